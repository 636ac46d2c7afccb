package knockouts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// testIndex ties the declared tests to the results of the project's own run, and to the functions that they may reach.
type testIndex struct {
	change    *codebase.Change
	functions []edits.User
	tests     []edits.User
	// passed holds each declared test's results, and declared the innermost test of each result.
	passed   map[*testcases.Test][]toolchain.TestResult
	declared map[[3]string]*testcases.Test
	lines    map[string]map[int]bool
}

func nameOf(result toolchain.TestResult) [3]string {
	return [3]string{result.Path, result.Suite, result.Name}
}

func newTestIndex(in Input) *testIndex {
	x := &testIndex{
		change: in.Lab.Code.Change, passed: map[*testcases.Test][]toolchain.TestResult{},
		declared: map[[3]string]*testcases.Test{}, lines: map[string]map[int]bool{},
	}
	run := testcases.NewRun(in.Results)
	for _, user := range lists.FlatMap(in.Mentions, func(m *edits.Mentions) []edits.User { return m.Users }) {
		if user.Test == nil {
			x.functions = append(x.functions, user)
			continue
		}
		x.tests = append(x.tests, user)
		for _, result := range run.Of(user.Test) {
			if x.declared[nameOf(result)] = user.Test; result.Status == toolchain.Passed {
				x.passed[user.Test] = append(x.passed[user.Test], result)
			}
		}
	}
	for _, file := range in.Coverage {
		x.lines[file.Path] = file.Lines
	}
	return x
}

// testsNear guesses the few tests that are likeliest to notice a function: those that name it or, failing that, its callers.
// A wrong guess costs only time, since all tests run before a knock-out counts as missed.
func (x *testIndex) testsNear(function *edits.Function, projects []string) []toolchain.TestResult {
	const mostTests, mostCallers, deepest = 12, 50, 4
	distance := map[*testcases.Test]int{}
	names := []string{edits.CalledAs(function.Name, function.Owner)}
	for depth, known := 0, 0; depth < deepest && len(distance) < mostTests && known < min(len(names), mostCallers); depth++ {
		fresh := names[known:min(len(names), mostCallers)]
		known = len(names)
		for _, user := range slices.Concat(x.tests, x.functions) {
			switch {
			case !slices.ContainsFunc(fresh, user.Names.Has):
			case user.Test != nil && x.passed[user.Test] != nil:
				distance[user.Test] = cmp.Or(distance[user.Test], depth+1)
			case user.Test == nil && !slices.Contains(names, user.Name):
				names = append(names, user.Name)
			}
		}
	}
	near := lists.Filter(x.tests, func(user edits.User) bool { return distance[user.Test] > 0 || x.isWritten(user.Test) })
	rank := func(user edits.User) int {
		rank := 4 * cmp.Or(distance[user.Test], deepest)
		if x.isWritten(user.Test) {
			rank -= 6
		}
		if stem := strings.TrimSuffix(path.Base(function.File.Path), path.Ext(function.File.Path)); strings.Contains(user.Test.File.Path, stem) {
			rank--
		}
		return rank
	}
	slices.SortStableFunc(near, func(a, b edits.User) int { return rank(a) - rank(b) })
	// A test that names the function, or that came with it, makes the further ones a waste of time.
	near = lists.Filter(near, func(user edits.User) bool { return rank(user) <= max(rank(near[0])+4, 4) })
	results := lists.FlatMap(near[:min(len(near), mostTests)], func(user edits.User) []toolchain.TestResult { return x.passed[user.Test] })
	return lists.Filter(results, func(result toolchain.TestResult) bool { return slices.Contains(projects, result.Project) })
}

func (x *testIndex) isWritten(test *testcases.Test) bool {
	return x.change.Files[test.File.Path].HasAnyLine(test.Line, test.EndLine)
}

// named gives tests as the code declares them, where it does.
func (x *testIndex) named(results []toolchain.TestResult) (tests []*pb.TestOutcome) {
	seen := map[[2]string]bool{}
	for _, result := range results {
		name := [2]string{result.Path, result.Name}
		if test := x.declared[nameOf(result)]; test != nil {
			name = [2]string{test.File.Path, test.FullName()}
		}
		if !seen[name] {
			seen[name], tests = true, append(tests, &pb.TestOutcome{Path: name[0], Name: redact.Text(name[1]), Status: result.Status.Proto()})
		}
	}
	return tests
}

// reach is what coverage says of a function.
type reach int

const (
	unmeasured reach = iota
	notRan
	ran
)

// coverageOf passes over the first line where it can, since in Python and JavaScript that runs when the function is declared.
func (x *testIndex) coverageOf(function *edits.Function) (found reach) {
	bodyLine := strings.Count(function.File.Text[:function.Plan.At], "\n") + 1
	for line := min(max(function.Line+1, bodyLine), function.EndLine); line <= function.EndLine; line++ {
		if hasRun, hasCode := x.lines[function.File.Path][line]; hasRun {
			return ran
		} else if hasCode {
			found = notRan
		}
	}
	return found
}
