package trace_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/trace"
)

func expectAccount(t *testing.T, report *pb.Report, want string) {
	t.Helper()
	if got := testenv.Account(report); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFeatureIsTracedWhateverItsName(t *testing.T) {
	for _, name := range []string{
		"openspec/specs/archive/spec.md", "openspec/specs/archive/export/spec.md", "openspec/specs/templates/spec.md", "specs/archive/spec.md",
		".kiro/specs/email-templates/requirements.md", ".kiro/specs/checklists/requirements.md", "specs/template-editor.md",
		"specs/input-validation.md", "specs/field-mapping.md", "specs/openapi-import.md", "openspec/changes/add/specs/archive/spec.md",
		"specs/002-b/spec.mdx", "specs/002-b/feature.md",
	} {
		t.Run(name, func(t *testing.T) {
			report := run(t, project(t, name, specHead+isRule), evidence()...)
			if expectAccount(t, report, "BLOCKED"); len(report.GetTrace().GetRows()) != 3 {
				t.Errorf("got %v", report.GetTrace().GetSources())
			}
		})
	}
}

func TestWhatIsNotTracedIsAccountedFor(t *testing.T) {
	const form = "# Feature Specification: [FEATURE NAME]\n\n## Requirements\n\n- **FR-001**: System MUST [capability]\n"
	for _, c := range [][3]string{
		{"specs/archive/000-old/spec.md", specHead + isRule, "PASS specs/archive/=left_out:retired"},
		{"openspec/changes/archive/2026-old/specs/a/spec.md", specHead + isRule, "PASS openspec/changes/archive/=left_out:retired"},
		{"specs/_template/spec.md", form, "PASS specs/_template/spec.md=left_out:template"},
		{".kiro/settings/templates/specs/requirements.md", form, "PASS .kiro/settings/templates/specs/requirements.md=left_out:template"},
		{"specs/001-orders/checklists/requirements.md", "- [x] The spec MUST be clear\n", "PASS"},
		{"specs/roadmap.md", "# Roadmap\n\nSoon.\n", "PASS"},
		{"specs/002-kiln/spec.md", "# Kiln\n\nIt gets hot.\n", "BLOCKED specs/002-kiln/spec.md=unread:not_understood"},
		{".kiro/specs/kiln/requirements.md", "\x00", "BLOCKED .kiro/specs/kiln/requirements.md=unread:malformed"},
		{specPath, specHead + creates + lists + swap(isRule, "002", "010"), "BLOCKED FR-010 at line 13=unread:malformed"},
		{"specs/001-orders/tasks.md", "- [x] T001 Write main.go\n- [ ] T002 Write more.go\n", "PASS T002=left_out:not_chosen"},
		{specPath, specHead + creates + lists + "- **NFR-001**: It is quick\n", "PASS NFR-001=left_out:not_chosen"},
		{"web/Orders.vue", "<template/>", "CONDITIONAL_PASS web/Orders.vue=forgone:language"},
	} {
		t.Run(c[0], func(t *testing.T) { expectAccount(t, run(t, project(t, c[0], c[1]), evidence()...), c[2]) })
	}
}

func TestAnUnreadSpecCanBeExcluded(t *testing.T) {
	tree := project(t, "specs/002-kiln/spec.md", "# Kiln\n")
	request := &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{Path: tree.Dir}, Exclude: []string{"specs/002-kiln"}}
	request.Reports = stamped(t, tree, evidence())
	report, err := trace.Run(t.Context(), request, nil)
	if expectAccount(t, report, "PASS specs/002-kiln/=left_out:excluded"); err != nil {
		t.Error(err)
	}
}

func TestARequirementThatWasNotReadIsNotCalledARule(t *testing.T) {
	tree := project(t, specPath, specHead+creates+lists+"- **FR-002**: El sistema DEBE ofrecer un endpoint para listar los hornos.\n")
	report := run(t, tree, evidence()...)
	expect(t, report, "+++++ +++++ ?????")
	expectAccount(t, report, "BLOCKED FR-002=unread:language")
	expect(t, run(t, tree.Write("specs/001-orders/referee.pins.yaml", "requirements:\n  FR-002: rule\n"), evidence()...), "+++++ +++++ ---?-")
}

func TestAReportOfOtherFilesProvesNothing(t *testing.T) {
	tree := project(t)
	old := stamped(t, tree, evidence())
	expectAccount(t, run(t, tree.Write("gate.log", "PASS"), old...), "PASS")
	report := run(t, tree.Write("main.go", server+"// Edited.\n"), old...)
	expect(t, report, "+++?? +++??")
	expectAccount(t, report, "BLOCKED behavior report 1=forgone:stale gate report 1=forgone:stale")

	unstamped := evidence()
	unstamped[0].Tree = &pb.Tree{}
	expect(t, run(t, tree, unstamped...), "+++?+ +++?+")
}

func TestAnOldFailureNeedsANewRun(t *testing.T) {
	tree := project(t, specPath, specHead+creates+swap(isRule, "002", "010"), contractPath,
		contractHead+posts, "main.go", swap(server, "GET /orders", "GET /health"))
	old := stamped(t, tree, []*pb.Report{behaviorReport(failed, "FR-010")})[0]
	tree.Write("README.md", "# Orders")
	expect(t, run(t, tree, evidence()[0], behaviorReport(passed, "FR-001"), old), "+++++ ---+?")
	expect(t, run(t, tree, append(evidence(), old)...), "+++++ ---++", "claim-only FR-010")
}

func TestAReportThatFailsFailsTheTrace(t *testing.T) {
	for i, name := range []string{"gate report 1", "behavior report 1"} {
		reports := evidence()
		reports[i].Verdict = pb.Verdict_VERDICT_FAIL
		expect(t, run(t, project(t), reports...), "+++++ +++++", "report-failed "+name)
		reports[i].Verdict = pb.Verdict_VERDICT_BLOCKED
		expectAccount(t, run(t, project(t), reports...), "CONDITIONAL_PASS "+name+"=forgone:prerequisite")
	}
}

func TestATestThatDisownsAnIDDoesNotCoverIt(t *testing.T) {
	for comment, cell := range map[string]string{
		"// TODO: FR-010 is not implemented yet":                    "?",
		"// Covers FR-010.\n// FIXME(ann): FR-010 in name only":     "?",
		"// todo: these are open\n// - FR-010":                      "?",
		"// This doesn't cover FR-010":                              "?",
		"// FR-010 will be tested later":                            "?",
		"// FR-010: a missing todo is not listed":                   "+",
		"// TODO: make it faster.\n// It is the test of FR-010 too": "+",
	} {
		t.Run(comment, func(t *testing.T) {
			expect(t, run(t, project(t, "main_test.go", swap(goTests, "// Covers FR-010.", comment)), evidence()...), "+++++ +++"+cell+"+")
		})
	}
}

func TestNoAddedFileTurnsAStopIntoAPass(t *testing.T) {
	stops := [][2]string{
		{"main.go", swap(server, `"GET /orders"`, `"GET /health"`)},
		{"main.go", swap(server, "json.NewEncoder(w).Encode(orders)", `panic("not implemented")`)},
		{contractPath, contractHead + posts},
		{"main_test.go", swap(goTests, "FR-010", "nothing")},
		{"tasks.md", "- [x] T001 Create src/gone.go\n"},
	}
	additions := [][2]string{
		{"notes.txt", "later"},
		{"gate.log", "x"},
		{"pay.ex", "def pay, do: nil"},
		{"x.py", "\x00"},
		{"x.go", "package main\nfunc ("},
		{"specs/002-x/spec.md", "\x00"},
		{"specs/003-x/spec.md", "# X\n"},
		{"specs/archive/1/spec.md", specHead + lists},
		{"other/openapi.yaml", "openapi: ["},
		{"specs/001-orders/tasks.md", "\x00"},
		{"specs/001-orders/referee.pins.yaml", "["},
		{"specs/001-orders/templates/mail.md", "{{name}}"},
	}
	random := rand.New(rand.NewPCG(12, 2))
	for round := range 25 {
		tree := project(t, stops[round%len(stops)][:]...)
		for range 4 {
			added := additions[random.IntN(len(additions))]
			report, err := try(t, tree.Write(added[:]...), evidence()...)
			if err == nil && strings.Contains(report.GetVerdict().String(), "PASS") {
				t.Fatalf("round %d passed after %s", round, added[0])
			}
		}
	}
}

// stamped gives the reports as made of a tree, unless they say otherwise.
func stamped(tb testing.TB, tree testenv.Tree, reports []*pb.Report) (copies []*pb.Report) {
	tb.Helper()
	for _, report := range reports {
		copied := &pb.Report{Verdict: report.GetVerdict(), Checks: report.GetChecks(), Details: report.GetDetails(), Tree: report.GetTree()}
		if copied.GetTree() == nil {
			copied.Tree = codebase.ReadTree(tb.Context(), tree.Dir).Stamp()
		}
		copies = append(copies, copied)
	}
	return copies
}
