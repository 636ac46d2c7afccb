package attempts_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service/attempts"
)

// reportOf reads a letter as a run: a pass, a block, a pass that skips the check, a review, or a failure of that name.
func reportOf(run rune) *pb.Report {
	result := &pb.CheckResult{Id: "tests"}
	report := &pb.Report{Verdict: pb.Verdict_VERDICT_PASS, Checks: []*pb.CheckResult{result}}
	switch run {
	case 'P':
	case 'B':
		report.Verdict = pb.Verdict_VERDICT_BLOCKED
	case 'S':
		result.SkipReason = pb.SkipReason_SKIP_REASON_NOT_CHOSEN
	case 'R':
		report = reportOf('x')
		report.Details = &pb.Report_Gate{Gate: &pb.GateDetails{Escalation: pb.Escalation_ESCALATION_REVIEW_NEEDED}}
	default:
		report.Verdict, result.Findings = pb.Verdict_VERDICT_FAIL, []*pb.Finding{{Severity: pb.Severity_SEVERITY_ERROR, Fingerprint: string(run)}}
	}
	return report
}

func TestEscalation(t *testing.T) {
	const none = pb.Escalation_ESCALATION_UNSPECIFIED
	const exhausted, breaker = pb.Escalation_ESCALATION_RETRIES_EXHAUSTED, pb.Escalation_ESCALATION_CIRCUIT_BREAKER
	for runs, want := range map[string]pb.Escalation{
		"xyy": none, "xyxy": exhausted, "xxx": breaker, "xxPx": none, "xBBx": none, "xxBx": breaker, "xxSx": breaker,
		"xRRRx": none, "xxRx": breaker,
	} {
		var state attempts.State
		for _, run := range runs {
			state.Record(reportOf(run), "")
		}
		if got := state.Escalation(4); got != want {
			t.Errorf("%s: got %v", runs, got)
		}
	}
}

func TestFilesCountEveryConcurrentAttemptByFolderAndTask(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	fail := func(folder, task string) (failures int) {
		if err := (attempts.Files{}).Update(t.Context(), folder, task,
			func(s *attempts.State) { s.Failures++; failures = s.Failures }); err != nil {
			t.Error(err)
		}
		return failures
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { fail("/a", "../task") })
	}
	all.Wait()
	if same, otherTask, otherFolder := fail("/a", "../task"), fail("/a", "b"), fail("/b", "../task"); same != 9 ||
		otherTask != 1 || otherFolder != 1 {
		t.Errorf("got %d, %d, %d", same, otherTask, otherFolder)
	}
}

func TestStateOfANewerReleaseIsRefusedUntouched(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_STATE_HOME", home)
	count := func(s *attempts.State) { s.Failures++ }
	err := attempts.Files{}.Update(t.Context(), "/a", "t", count)
	files, _ := filepath.Glob(filepath.Join(home, "referee", "attempts", "*.json"))
	if err != nil || len(files) != 1 || os.WriteFile(files[0], []byte(`{"version": 2}`), 0o600) != nil {
		t.Fatal(files, err)
	}
	err = attempts.Files{}.Update(t.Context(), "/a", "t", count)
	if content, _ := os.ReadFile(files[0]); err == nil || string(content) != `{"version": 2}` {
		t.Errorf("got %v, and the file holds %s", err, content)
	}
}

func TestStateIsKeptUnderHomeUntilAPass(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_STATE_HOME", "")
	t.Setenv("HOME", home)
	for _, failures := range []int{1, 0} {
		err := attempts.Files{}.Update(t.Context(), "/a", "t", func(s *attempts.State) { s.Failures = failures })
		if files, _ := filepath.Glob(filepath.Join(home, ".local", "state", "referee", "attempts", "*.json")); err != nil ||
			len(files) != failures {
			t.Errorf("with %d failures: got %v, %v", failures, files, err)
		}
	}
	t.Setenv("HOME", "")
	if err := (attempts.Files{}).Update(t.Context(), "/a", "t", func(*attempts.State) {}); err == nil {
		t.Error("attempts were counted with nowhere to keep them")
	}
}

func TestARunThatStartsOverCountsOnce(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for i, c := range []struct {
		run  string
		want int
	}{{"a", 1}, {"a", 1}, {"b", 2}, {"a", 2}, {"", 3}, {"", 4}} {
		err := attempts.Files{}.Update(t.Context(), "folder", "task", func(state *attempts.State) {
			if state.Record(reportOf('x'), c.run); state.Failures != c.want || state.Repeats != c.want {
				t.Errorf("after step %d: %+v", i, state)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
