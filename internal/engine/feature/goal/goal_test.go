package goal_test

import (
	"context"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	_ "github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/feature/goal"
	"github.com/specreferee/referee/internal/spec/pins"
)

const (
	specPath  = "specs/001-rooms/spec.md"
	tasksPath = "specs/001-rooms/tasks.md"
	head      = "# Rooms\n\n## Requirements\n\n- **FR-001**: Users MUST be able to book a room.\n"
	overlap   = "The system MUST reject a booking that overlaps another with 409."
	code      = "package rooms\n"

	done     = pb.Standing_STANDING_DONE
	unproven = pb.Standing_STANDING_UNPROVEN
)

func specWith(rule string) string { return head + "- **FR-002**: " + rule + "\n" }

// project keeps a record between checks, as the service does.
type project struct {
	testenv.Tree
	t        *testing.T
	record   *pb.CheckRecord
	accepted []string
	exclude  []string
	listed   []*pb.Reliance
}

func newProject(t *testing.T, files ...string) *project {
	t.Helper()
	return &project{Tree: testenv.NewTree(t, append([]string{"README.md", "Rooms"}, files...)...), t: t, record: &pb.CheckRecord{}}
}

func (p *project) branch() *project {
	p.Commit("Base").Git("checkout", "-qb", "work")
	return p
}

// check takes every requirement and task to have one standing, and gives the findings as "rule subject".
func (p *project) check(standing pb.Standing) (said string, findings []*pb.Finding) {
	ctx := p.t.Context()
	code, err := codebase.Open(ctx, p.Dir, codebase.Options{IsRead: features.IsOfFeature})
	if err != nil {
		p.t.Fatal(err)
	}
	defer code.Close()
	set, _ := features.Find(ctx, code)
	settings := config.Default()
	settings.Exclude = p.exclude
	keeper := goal.NewKeeper(ctx, &lab.Bench{Code: code, Config: settings, ConfigFile: config.FileName}, set, p.record)
	report, err := check.Run(ctx, nil, pb.Engine_ENGINE_CHECK, []check.Check[any]{{
		ID: "goal", Accepted: p.accepted, Run: func(ctx context.Context, pass *check.Pass, _ any) error {
			p.listed = keeper.Check(ctx, pass, set.Features)
			return nil
		},
	}, {ID: "rest", Run: func(_ context.Context, pass *check.Pass, _ any) error {
		if standing != done {
			pass.Block("something is unproven")
		}
		return nil
	}}}, nil)
	if err != nil {
		p.t.Fatal(err)
	}
	judged := goal.Standings{Requirements: map[*features.Requirement]pb.Standing{}}
	for _, f := range set.Features {
		for _, r := range f.Requirements {
			judged.Requirements[r] = standing
		}
	}
	keeper.Remember(report, judged)
	findings = report.GetChecks()[0].GetFindings()
	for _, finding := range findings {
		if finding.GetReview() != pb.Review_REVIEW_ACCEPTED {
			said += strings.TrimPrefix(finding.GetRule(), "check.") + " " + strings.Join(finding.GetSubjects(), "") + ";"
		}
	}
	return said, findings
}

func (p *project) expect(standing pb.Standing, want string) []*pb.Finding {
	p.t.Helper()
	got, findings := p.check(standing)
	if got != want {
		p.t.Errorf("got %q, want %q: %v", got, want, findings)
	}
	return findings
}

func TestWhatWeakensARequirement(t *testing.T) {
	p := newProject(t, specPath, specWith(overlap)).branch()
	p.Write("rooms.go", code)
	for rule, isWeaker := range map[string]bool{
		"The system MUST reject,\n  with **409**, a booking that overlaps another.":     false,
		"The system SHALL reject bookings that overlap another with 409 and a message.": false,
		"The system SHOULD reject a booking that overlaps another with 409.":            true,
		"The system MUST reject a booking that overlaps another with 409, if feasible.": true,
		"The system MUST reject a booking that overlaps another.":                       true,
		"The system MUST log a booking that overlaps another with 409.":                 true,
		"The system MUST NOT reject a booking that overlaps another with 409.":          true,
		"~~" + overlap + "~~": true,
	} {
		p.Write(specPath, specWith(rule))
		p.record.Reset()
		if got, findings := p.check(unproven); (got == "goal-moved FR-002;") != isWeaker {
			t.Errorf("%s: got %v", rule, findings)
		}
	}
	p.Write(specPath, head+"- **FR-007**: "+overlap+"\n")
	p.record.Reset()
	p.expect(unproven, "")
}

func TestASpecThatIsBornOnTheBranch(t *testing.T) {
	p := newProject(t).branch()
	p.Write(specPath, specWith("The system MUST refuse an overlapping stay with 409."),
		tasksPath, "- [ ] T001 Sketch a plan\n").Commit("Draft")
	p.Write(specPath, specWith(overlap), tasksPath, "- [ ] T001 Book rooms\n- [ ] T002 Check overlaps\n").Commit("Clarify")
	p.Write("rooms.go", code).Commit("Build")
	p.expect(unproven, "")
	p.Write(specPath, head, tasksPath, "- [x] T001 Book rooms\n").Commit("Ask for less")
	p.record.Reset()
	p.expect(done, "goal-moved FR-002;goal-moved T002;")
}

func TestTheRecordHoldsWhatWasNeverCommitted(t *testing.T) {
	p := newProject(t, specPath, specWith(overlap), "rooms.go", code)
	p.expect(unproven, "")
	p.Write(specPath, head)
	p.expect(done, "goal-moved FR-002;")
	p.accepted = []string{p.expect(done, "goal-moved FR-002;")[0].GetFingerprint()}
	p.expect(done, "")
	if p.accepted = nil; len(p.expect(done, "")) > 0 {
		t.Error("the accepted removal is still in the record")
	}
}

func TestWhatWasDoneMayGoWhileItsCodeStays(t *testing.T) {
	for changed, want := range map[string]string{code: "goal-changed FR-002;", code + "// Less.\n": "goal-moved FR-002;"} {
		p := newProject(t, specPath, specWith(overlap), "rooms.go", code)
		p.expect(done, "")
		p.Write(specPath, head, "rooms.go", changed)
		p.expect(done, want)
	}
}

func TestAMergedFeatureMayGetANewFigure(t *testing.T) {
	for tasks, want := range map[string]string{"- [x] T001 Cap it\n": "goal-changed FR-002;", "- [ ] T001 Cap it\n": "goal-moved FR-002;"} {
		p := newProject(t, specPath, specWith("A stay MUST last at most 14 days."), tasksPath, tasks).branch()
		p.Write(specPath, specWith("A stay MUST last at most 30 days."), "rooms.go", code)
		p.expect(done, want)
	}
}

func TestOpenSpecRetiresAndArchivesInTheOpen(t *testing.T) {
	const (
		main    = "openspec/specs/rooms/spec.md"
		booking = "### Requirement: Booking\nUsers SHALL book rooms.\n\n"
		waiting = "### Requirement: Waiting\nUsers SHALL wait in line.\n\n"
	)
	p := newProject(t, main, "## Requirements\n\n"+booking,
		"openspec/changes/wait/specs/rooms/spec.md", "## ADDED Requirements\n\n"+
			waiting, "openspec/changes/wait/tasks.md", "- [ ] 1.1 Queue\n").branch()
	p.Git("rm", "-rq", "openspec/changes/wait")
	p.Write(main, "## Requirements\n\n"+booking+waiting, "openspec/changes/archive/1-wait/tasks.md", "- [x] 1.1 Queue\n", "rooms.go", code)
	p.expect(done, "")
	p.Write("openspec/changes/drop/specs/rooms/spec.md", "## REMOVED Requirements\n\n### Requirement: Booking\n", "rooms.go", code+"\n")
	p.expect(done, "goal-changed Booking;")
}

func signOff() string {
	return strings.Replace(pins.SignOffForm(&pb.Requirement{Id: "FR-002", Text: overlap}), "by: ,", "by: Kim,", 1)
}

func TestASignOffOfTheChangesOwnNeedsAPerson(t *testing.T) {
	const pinsPath = "specs/001-rooms/referee.pins.yaml"
	p := newProject(t, specPath, specWith(overlap)).branch()
	p.Write(pinsPath, signOff(), "rooms.go", code)
	p.expect(done, "self-excused ;")

	p = newProject(t, specPath, specWith(overlap), pinsPath, signOff()).branch()
	p.Write(pinsPath, "# Moved down.\n"+signOff(), "rooms.go", code)
	p.expect(done, "")
}

func TestWithNoBaseTheLastPassServes(t *testing.T) {
	p := newProject(t, specPath, specWith(overlap), "specs/001-rooms/referee.pins.yaml", signOff())
	p.exclude = []string{"legacy/"}
	if p.expect(done, ""); len(p.listed) != 2 {
		t.Errorf("the first verdict rests on %v", p.listed)
	}
	if p.expect(done, ""); p.listed != nil {
		t.Errorf("the second lists %v again", p.listed)
	}
	p.exclude = append(p.exclude, "rooms.go")
	p.expect(done, "self-excused ;")
	p.expect(done, "self-excused ;")
}
