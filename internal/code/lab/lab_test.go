package lab_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
	_ "github.com/specreferee/referee/internal/code/lang" // It says which files are tests.
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// rig opens one lab after another on a tree. Its tests end as it is told, and it notes the experiments that reach them.
type rig struct {
	*testing.T
	tree    testenv.Tree
	tools   toolchain.Installation
	outcome func(context.Context, lab.Experiment) toolchain.Outcome
	ran     []lab.Experiment
}

func newRig(t *testing.T) *rig {
	t.Helper()
	testenv.Cache(t)
	return &rig{T: t, tree: testenv.NewTree(t, "a.go", "real", "a_test.go", "tests", "other.go", "1")}
}

func (r *rig) answers(outcome toolchain.Outcome) {
	r.outcome = func(context.Context, lab.Experiment) toolchain.Outcome { return outcome }
}

func (r *rig) run(work func(*lab.Lab, *check.Pass)) {
	code, err := codebase.Open(r.Context(), r.tree.Dir, codebase.Options{})
	if err != nil {
		r.Fatal(err)
	}
	defer code.Close()
	memory := &lab.Memory{
		Store: cache.Open(), Code: code, Scratch: "referee-gate-1",
		Describe: func(context.Context) []toolchain.Installation { return []toolchain.Installation{r.tools} },
	}
	l := &lab.Lab{Code: code, Folder: filepath.Join(r.TempDir(), "fork"), Turn: &sync.Mutex{}, Memory: memory}
	l.Test = func(ctx context.Context, _ *codebase.Codebase, experiment lab.Experiment) toolchain.Outcome {
		r.ran = append(r.ran, experiment)
		return r.outcome(ctx, experiment)
	}
	r.ran = nil
	defer l.Close()
	defer memory.Close(r.Context())
	_, _ = check.Try(r.Context(), func(pass *check.Pass) error { work(l, pass); return nil })
}

func (r *rig) do(experiment lab.Experiment) (result lab.Result) {
	r.run(func(l *lab.Lab, pass *check.Pass) { result = l.Run(r.Context(), pass, experiment) })
	return result
}

func failing(message string) toolchain.Outcome {
	return toolchain.Outcome{Tests: []toolchain.TestResult{{Name: "TestA", Path: "a_test.go", Status: toolchain.Failed, Message: message}}}
}

var (
	passing  = toolchain.Outcome{Tests: []toolchain.TestResult{{Name: "TestA", Status: toolchain.Passed}}}
	knockOut = lab.Experiment{Files: lab.Files{"a.go": []byte("constant")}, IsKnockOut: true, Limit: time.Hour}
)

func TestOnlyWhatWouldHappenAgainIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		experiment lab.Experiment
		outcome    toolchain.Outcome
		between    func(*rig)
		isKept     bool
	}{
		"a pass":             {outcome: passing, isKept: true},
		"a caught knock-out": {experiment: knockOut, outcome: failing("no"), isKept: true},
		"a compiler's error": {outcome: toolchain.Outcome{Problems: []toolchain.Problem{{Line: 3}}}, isKept: true},
		"a failure":          {outcome: failing("no")},
		"a flaky pass":       {outcome: toolchain.Outcome{Tests: []toolchain.TestResult{{Status: toolchain.Passed, IsFlaky: true}}}},
		"a crash":            {experiment: knockOut, outcome: toolchain.Outcome{Problems: []toolchain.Problem{{Message: "killed"}}}},
		"a missing tool":     {outcome: toolchain.Outcome{Blocked: "pytest is not installed"}},
		"a timeout":          {experiment: lab.Experiment{Limit: 1}, outcome: passing},
		"one asked afresh":   {experiment: lab.Experiment{IsAfresh: true}, outcome: passing},
		"a new tool":         {outcome: passing, between: func(r *rig) { r.tools.Versions = "2" }},
		"a silent tool":      {outcome: passing, between: func(r *rig) { r.tools.IsUnknown = true }},
		"a new variable":     {outcome: passing, between: func(r *rig) { r.Setenv("TZ", "Asia/Tokyo") }},
		"another shell":      {outcome: passing, between: func(r *rig) { r.Setenv("SHLVL", "9") }, isKept: true},
		"a cache in the tree": {outcome: passing, between: func(r *rig) {
			r.Setenv(cache.FolderVariable, filepath.Join(r.tree.Dir, "__pycache__"))
			r.do(lab.Experiment{})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.answers(c.outcome)
			first := r.do(c.experiment)
			if c.between != nil {
				c.between(r)
			}
			if second := r.do(c.experiment); (r.ran == nil) != c.isKept ||
				!slices.Equal(first.Tests, second.Tests) || c.isKept && second.Spent != 0 {
				t.Errorf("it ran %d times, and gave %+v", len(r.ran), second)
			}
		})
	}
}

func TestNothingIsKeptOfATreeThatIsEditedMeanwhile(t *testing.T) {
	r := newRig(t)
	r.outcome = func(context.Context, lab.Experiment) toolchain.Outcome {
		r.tree.Write("other.go", "2")
		return passing
	}
	r.do(lab.Experiment{})
	r.tree.Write("other.go", "1")
	if r.do(lab.Experiment{}); r.ran == nil {
		t.Error("the result was kept")
	}
}

func TestAKeptTimeMakesNoKnockOutTimeOut(t *testing.T) {
	r := newRig(t)
	r.answers(passing)
	r.do(lab.Experiment{})
	hurried := knockOut
	hurried.Limit, hurried.IsPaced = 1, true
	r.run(func(l *lab.Lab, pass *check.Pass) {
		l.Run(t.Context(), pass, lab.Experiment{})
		if result := l.Run(t.Context(), pass, hurried); result.TimedOut || len(r.ran) != 3 || r.ran[1].Files != nil {
			t.Errorf("after %d runs it gave %+v", len(r.ran), result)
		}
	})
}

func TestAKnockOutIsConfirmedOnlyByTheSameFailure(t *testing.T) {
	for name, c := range map[string]struct {
		file    string
		outcome toolchain.Outcome
		runs    int
		holds   bool
	}{
		"no edit":             {holds: true},
		"an edit elsewhere":   {"other.go", failing("a_test.go:14: got 0"), 1, true},
		"it no longer fails":  {"other.go", passing, 1, false},
		"it fails otherwise":  {"other.go", failing("no database"), 1, false},
		"an edit of the test": {"a_test.go", failing("a_test.go:12: got 0"), 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.run(func(l *lab.Lab, _ *check.Pass) {
				l.Noticed(t.Context(), knockOut, failing("a_test.go:12: got 0").Tests, time.Second)
			})
			if r.answers(c.outcome); c.file != "" {
				r.tree.Write(c.file, "edited")
			}
			r.run(func(l *lab.Lab, pass *check.Pass) {
				failed, _ := l.Reconfirm(t.Context(), pass, knockOut)
				if (failed != nil) != c.holds || len(r.ran) != c.runs || c.runs > 0 && len(r.ran[0].Tests) != 1 {
					t.Errorf("it ran %v, and gave %v", r.ran, failed)
				}
				edited := lab.Experiment{Files: lab.Files{"a.go": []byte(strings.Repeat("constant", 2))}, Limit: time.Hour}
				if failed, _ := l.Reconfirm(t.Context(), pass, edited); failed != nil {
					t.Error("another knock-out is confirmed")
				}
			})
		})
	}
}
