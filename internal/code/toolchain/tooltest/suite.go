package tooltest

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Plant is a fault to put in a sample project.
type Plant struct {
	Edits []Edit
	// File is where it must be reported: by default, the first edit's file.
	File string
	// At is text on the line that must be reported. For a coverage gap, that line must not have run.
	At string
}

// Suite is what every toolchain must do with its sample project.
type Suite struct {
	Toolchain toolchain.Toolchain
	// Sample names a folder of testdata/projects.
	Sample string
	// Prepare, if set, gets each copy first, as for linking installed packages into it.
	Prepare func(tb testing.TB, dir string)
	// Caches names the files and folders that the tools may leave behind.
	Caches []string

	BuildError, FailingTest, LintError, CoverageGap Plant
}

// Run checks that the sample passes each step, and that each plant shows in its own step only.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	for _, c := range []struct {
		name  string
		plant Plant
		check func(testing.TB, *toolchain.Project, place)
	}{
		{"clean", Plant{}, s.clean},
		{"build error", s.BuildError, s.buildError},
		{"failing test", s.FailingTest, s.failingTest},
		{"lint error", s.LintError, s.lintError},
		{"coverage gap", s.CoverageGap, s.coverageGap},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := Copy(t, s.Sample, c.plant.Edits...)
			if s.Prepare != nil {
				s.Prepare(t, dir)
			}
			project, before := Open(t, dir), s.snapshot(t, dir)
			c.check(t, project, c.plant.place(t, project))
			if after := s.snapshot(t, dir); !maps.Equal(before, after) {
				t.Errorf("the tree changed: it held %v, and holds %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
			}
		})
	}
}

type place struct {
	file string
	line int
}

func (p Plant) place(tb testing.TB, project *toolchain.Project) place {
	tb.Helper()
	if len(p.Edits) == 0 {
		return place{}
	}
	file := cmp.Or(p.File, p.Edits[0].File)
	text, err := project.Code.Read(file)
	must(tb, err)
	above, _, found := strings.Cut(text, p.At)
	if !found || p.At == "" {
		tb.Fatalf("%s does not hold %q", file, p.At)
	}
	return place{file, strings.Count(above, "\n") + 1}
}

func (s Suite) clean(tb testing.TB, project *toolchain.Project, _ place) {
	tb.Helper()
	if found := s.Toolchain.Detect(project.Code); !slices.Equal(found, []string{"."}) {
		tb.Errorf("detected %q", found)
	}
	Passes(tb, s.Toolchain.Build(tb.Context(), project))
	tested := Passes(tb, s.Toolchain.Test(tb.Context(), project))
	if len(tested.Tests) == 0 || Percent(tested.Coverage) <= 90 {
		tb.Errorf("%d tests cover %.1f%%: %+v", len(tested.Tests), Percent(tested.Coverage), tested)
	}
	Passes(tb, s.Toolchain.Lint(tb.Context(), project))
	Passes(tb, s.Toolchain.Smoke(tb.Context(), project))
	s.trial(tb, project, tested.Tests)
}

// trial checks that a fork runs one chosen test, and shows a fault that is planted only there.
func (s Suite) trial(tb testing.TB, project *toolchain.Project, all []toolchain.TestResult) {
	tb.Helper()
	fork, err := project.Code.Fork(tb.Context(), filepath.Join(tb.TempDir(), "fork"))
	must(tb, err)
	defer fork.Close()
	forked := *project
	forked.Code, forked.Trial = fork.Codebase, &toolchain.Trial{Tests: all[:1]}
	ran := Passes(tb, s.Toolchain.Test(tb.Context(), &forked))
	if !slices.Contains(ran.Tests, all[0]) || ran.Coverage != nil {
		tb.Errorf("chose %+v, and got %+v", all[0], ran)
	}
	Apply(tb, fork.Dir, s.FailingTest.Edits...)
	forked.Trial.Tests = nil
	if ran = s.Toolchain.Test(tb.Context(), &forked); !ran.HasFailure() || ran.DoesNotBuild {
		tb.Errorf("the fork's fault does not show: %+v", ran)
	}
}

func (s Suite) buildError(tb testing.TB, project *toolchain.Project, want place) {
	tb.Helper()
	FailsAt(tb, s.Toolchain.Build(tb.Context(), project), want.file, want.line)
}

func (s Suite) failingTest(tb testing.TB, project *toolchain.Project, want place) {
	tb.Helper()
	Passes(tb, s.Toolchain.Build(tb.Context(), project))
	tested := s.Toolchain.Test(tb.Context(), project)
	if !slices.ContainsFunc(tested.Tests, func(test toolchain.TestResult) bool {
		return test.Status == toolchain.Failed && test.Message != "" && want == place{test.FailurePath, test.FailureLine}
	}) {
		tb.Errorf("no test failed at %v: %+v", want, tested)
	}
	Passes(tb, s.Toolchain.Lint(tb.Context(), project))
}

func (s Suite) lintError(tb testing.TB, project *toolchain.Project, want place) {
	tb.Helper()
	Passes(tb, s.Toolchain.Build(tb.Context(), project))
	Passes(tb, s.Toolchain.Test(tb.Context(), project))
	FailsAt(tb, s.Toolchain.Lint(tb.Context(), project), want.file, want.line)
}

func (s Suite) coverageGap(tb testing.TB, project *toolchain.Project, want place) {
	tb.Helper()
	Passes(tb, s.Toolchain.Build(tb.Context(), project))
	files := Passes(tb, s.Toolchain.Test(tb.Context(), project)).Coverage
	if Percent(files) >= 90 || !slices.ContainsFunc(files, func(file toolchain.FileCoverage) bool {
		ran, hasCode := file.Lines[want.line]
		return file.Path == want.file && hasCode && !ran
	}) {
		tb.Errorf("want under 90%% and a gap at %v; got %.1f%%: %+v", want, Percent(files), files)
	}
}

// Passes ends the test unless a step was done and found nothing, not even a warning.
func Passes(tb testing.TB, outcome toolchain.Outcome) toolchain.Outcome {
	tb.Helper()
	if outcome.HasFailure() || len(outcome.Problems) > 0 || outcome.Blocked != "" || outcome.Skipped != "" {
		tb.Fatalf("the step did not pass: %+v", outcome)
	}
	return outcome
}

// FailsAt checks that a step found an error at a line.
func FailsAt(tb testing.TB, outcome toolchain.Outcome, file string, line int) {
	tb.Helper()
	if outcome.Blocked != "" || !slices.ContainsFunc(outcome.Problems, func(problem toolchain.Problem) bool {
		return !problem.Warning && problem.Message != "" && problem.Path == file && problem.Line == line
	}) {
		tb.Errorf("no error at %s:%d: %+v", file, line, outcome)
	}
}

// Percent gives the total coverage of files.
func Percent(files []toolchain.FileCoverage) float64 {
	var covered, total int
	for _, file := range files {
		covered, total = covered+file.Covered, total+file.Total
	}
	return 100 * float64(covered) / float64(max(total, 1))
}

func (s Suite) snapshot(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	tree, files := os.DirFS(dir), map[string]string{}
	must(tb, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		isCache := err == nil && slices.Contains(s.Caches, entry.Name())
		if isCache && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || isCache || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files[name] = string(content)
		return err
	}))
	return files
}
