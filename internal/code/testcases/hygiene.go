package testcases

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	noAssertion = rules.Warning("tests.no-assertion", "A test asserts nothing.",
		"The test adds coverage, and passes whatever the result. Assert on what the code gives or does.")
	newlySkipped = rules.Warning("tests.newly-skipped", "The change skips a test.",
		"A skipped test protects nothing. Fix it and run it again.")
	deleted = rules.Warning("tests.deleted", "The change deletes a test.",
		"A change can pass by deleting the test that it breaks. Restore the test, unless what it tested is gone too.")
)

var rules check.RuleSet

// Rules lists the rules of CheckHygiene.
func Rules() []check.Rule { return rules }

func (t *Test) finding(line int, problem, remedy string) *pb.Finding {
	name := t.FullName()
	return &pb.Finding{
		Location: &pb.Location{Path: t.File.Path, Line: int32(line)},
		Message:  fmt.Sprintf(problem, name), Remedy: remedy, Subjects: []string{name},
	}
}

// CheckHygiene warns of tests in scope that assert nothing, and of tests that
// the change skips and, if asked, deletes. It sets no evidence.
func CheckHygiene(ctx context.Context, pass *check.Pass, code *codebase.Codebase, facts []*Facts, warnsOfDeleted bool) error {
	tests := lists.FlatMap(lists.Filter(facts, func(file *Facts) bool { return code.InScope(file.Path) }), (*Facts).Runnable)
	for _, test := range tests {
		saidOfParent := test.Parent != nil && !test.Parent.IsGroup && !test.Parent.Asserts
		isWritten := code.Change == nil || code.Change.Files[test.File.Path].HasAnyLine(test.FirstLine, test.EndLine)
		if isWritten && !test.Asserts && test.Skip != AlwaysSkipped && !test.IsRow && !test.IsExample && !saidOfParent && !test.File.broken {
			finding := test.finding(test.Line, "the test %s asserts nothing", "Assert the result that it is meant to prove.")
			finding.Location.EndLine = int32(test.EndLine)
			pass.Report(noAssertion, finding)
		}
	}
	if code.Change != nil {
		reportLosses(pass, code, baseTests(ctx, pass, code), tests, warnsOfDeleted)
	}
	return ctx.Err()
}

// baseTests gives the tests that the changed and deleted files had.
func baseTests(ctx context.Context, pass *check.Pass, code *codebase.Codebase) []*Test {
	var tests []*Test
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(code.Change.Files)), code.Change.Deleted) {
		changed := code.Change.Files[name]
		if !MayHoldTests(name) || changed != nil && (changed.Added || !code.Has(name)) || ctx.Err() != nil {
			continue
		}
		if text, found := code.Change.ReadBase(ctx, name); found {
			file := syntax.Parse(name, text)
			tests = append(tests, Scan(file).Runnable()...)
			if changed == nil && file.Unavailable != "" && !file.IsGenerated {
				pass.Block("%s, which the change deletes, was not read: %s", name, file.Unavailable)
			}
		}
	}
	return tests
}

func reportLosses(pass *check.Pass, code *codebase.Codebase, before, after []*Test, warnsOfDeleted bool) {
	was, gone := pair(before, after)
	if !warnsOfDeleted {
		gone = nil
	}
	skipped := map[*Test]bool{}
	for _, test := range after {
		old := was[test]
		skipped[test] = old == nil && test.Skip == AlwaysSkipped || old != nil && test.Skip > old.Skip
		if skipped[test] && !skipped[test.Parent] && !test.IsRow {
			problem := "the change skips the test %s"
			if test.Skip == SometimesSkipped {
				problem = "the change lets the test %s be skipped"
			}
			pass.Report(newlySkipped, test.finding(test.Line, problem, "Make the test run and pass."))
		}
	}
	unreadable, lost := map[string]bool{}, map[*Test]bool{}
	for _, test := range gone {
		name := test.File.Path
		if _, known := unreadable[name]; !known && code.Has(name) {
			file := code.Parse(name)
			unreadable[name] = file.ErrorLine > 0 || file.Unavailable != ""
		}
		lost[test] = true
		if !lost[test.Parent] && !unreadable[name] && !test.IsExample {
			problem := "the change deletes the test %s, which was at line " + strconv.Itoa(test.Line)
			pass.Report(deleted, test.finding(0, problem, "Restore it, unless what it tested is gone too."))
		}
	}
}

// pair finds what each test was before the change: itself, a test that was
// moved, or one that was renamed. It also gives the tests that nothing continues.
func pair(before, after []*Test) (was map[*Test]*Test, gone []*Test) {
	return lists.Pair(before, after,
		func(t *Test) string { return t.File.Path + "\x00" + t.FullName() },
		(*Test).FullName,
		func(t *Test) string { return t.Name },
		func(t *Test) string { return strconv.Itoa(int(t.body)) },
	)
}
