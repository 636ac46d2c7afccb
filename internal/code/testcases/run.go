package testcases

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Run holds the results of a run of the tests, for looking up.
type Run struct {
	// found lists each result under its path, with each of its keys.
	found map[[2]string][]toolchain.TestResult
	// scenarios lists the results of each feature file, and unplaced those that name none.
	scenarios map[string][]toolchain.TestResult
	unplaced  []toolchain.TestResult
	// declared counts the tests of each name in a file.
	declared map[*Facts]map[string]int
}

// NewRun indexes results.
func NewRun(results []toolchain.TestResult) *Run {
	r := &Run{
		found: map[[2]string][]toolchain.TestResult{}, scenarios: map[string][]toolchain.TestResult{}, declared: map[*Facts]map[string]int{},
	}
	for _, result := range results {
		if name := result.Scenario.Path; name != "" {
			r.scenarios[name] = append(r.scenarios[name], result)
		} else {
			r.unplaced = append(r.unplaced, result)
		}
		for _, key := range keysOf(strings.TrimSpace(result.Name)) {
			r.found[[2]string{result.Path, key}] = append(r.found[[2]string{result.Path, key}], result)
		}
	}
	return r
}

// anyName is the key of every result.
const anyName = ""

// keysOf gives what a result may be asked for by: its name, its stem, and the names of the Go tests around it.
func keysOf(name string) []string {
	keys := []string{anyName, name, stem(name)}
	for i, r := range name {
		if r == '/' || r == '#' {
			keys = append(keys, name[:i])
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// dataSet is how PHPUnit and Pest begin to name a case.
const dataSet = " with data set "

// stem cuts off the parameters and subtests of a name.
func stem(name string) string {
	name, _, _ = strings.Cut(name, dataSet)
	if end := strings.IndexAny(name, "[(/{"); end >= 0 {
		name = name[:end]
	}
	return strings.TrimSpace(name)
}

// Of gives the results of a declared test: one for each of its cases, and none if it never ran.
func (r *Run) Of(test *Test) []toolchain.TestResult {
	file := test.File
	switch {
	case file.Language == syntax.Go:
		return r.ofGo(test)
	case file.Language == syntax.Gherkin:
		return r.ofScenario(test)
	case test.IsExample:
		return r.ofExample(test)
	}
	if r.declared[file] == nil {
		r.declared[file] = map[string]int{}
		for _, other := range file.Runnable() {
			for _, name := range append([]string{other.Name}, other.Aliases...) {
				r.declared[file][name]++
			}
		}
	}
	for _, name := range append([]string{test.Name}, test.Aliases...) {
		if found := r.named(test, name); found != nil {
			return found
		}
	}
	return r.byFullTitle(test)
}

// named gives the results that a test has under one of its names.
func (r *Run) named(test *Test, own string) []toolchain.TestResult {
	file, declared := test.File, r.declared[test.File]
	isPattern := strings.Contains(own, Wildcard)
	key := stem(own)
	if isPattern || HasTag(test.Tags, "rstest", "test_case") {
		key = anyName
	} else if file.dialect().HasTitles {
		key = strings.TrimSpace(own)
	}
	var exact, loose []toolchain.TestResult
	for _, result := range r.candidates(key, file.Path) {
		name, suite := nameAndSuite(test, result, declared)
		switch {
		case !fits(own, name), name != own && declared[name] > 0:
		case inSuite(test, suite, result.Path != ""):
			exact = append(exact, result)
		case result.Path != "" && declared[own] == 1 && !isPattern:
			loose = append(loose, result) // It is inherited, or declared by a function that a group calls.
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// byFullTitle finds results as the JUnit reporters of Vitest, Jest and RSpec write them, with all titles in the name.
func (r *Run) byFullTitle(test *Test) []toolchain.TestResult {
	var found []toolchain.TestResult
	titles := append(test.Titles(), test.Name)
	spaced := strings.Join(titles, " ")
	// RSpec puts no space between a class and its method.
	for _, name := range slices.Compact([]string{strings.Join(titles, " > "), spaced, joinsMethod.Replace(spaced)}) {
		key := strings.TrimSpace(name)
		if strings.Contains(name, Wildcard) {
			key = stem(name)
		}
		for _, result := range r.candidates(key, test.File.Path) {
			suite := strings.TrimSpace(result.Suite)
			if fits(name, result.Name) && (suite == name || strings.HasSuffix("/"+test.File.Path, "/"+suite) || suite == dotted(test.File.Path)) {
				found = append(found, result)
			}
		}
	}
	return slices.Compact(found)
}

var joinsMethod = strings.NewReplacer(" #", "#", " .", ".", " ::", "::")

func dotted(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
}

// candidates gives the results with a key that are in one of the places, or name none.
func (r *Run) candidates(key string, places ...string) []toolchain.TestResult {
	return lists.FlatMap(append(places, ""), func(place string) []toolchain.TestResult { return r.found[[2]string{place, key}] })
}

// nameAndSuite gives a result's names without what tells its cases apart.
func nameAndSuite(test *Test, result toolchain.TestResult, declared map[string]int) (name, suite string) {
	if test.File.dialect().HasTitles {
		return result.Name, result.Suite
	}
	if outer, ok := strings.CutSuffix("::"+result.Suite, "::"+test.Name); ok && HasTag(test.Tags, "rstest", "test_case") {
		return test.Name, outer
	}
	// A name may hold brackets itself, so the longest that is declared counts.
	for end := len(result.Name); end > 0; end = lastCase(result.Name[:end]) {
		if name = strings.TrimSpace(result.Name[:end]); declared[name] > 0 {
			return name, result.Suite
		}
	}
	if strings.Contains(test.Name, Wildcard) {
		return result.Name, result.Suite
	}
	return stem(result.Name), result.Suite
}

// lastCase gives where the last part of a name starts that may tell cases apart, or -1.
func lastCase(name string) int {
	return max(strings.LastIndexAny(name, "[("), strings.LastIndex(name, dataSet))
}

// inSuite reports whether a suite is the test's. Where the result names no file, the suite must.
func inSuite(test *Test, suite string, placed bool) bool {
	titles, namespace := suiteOf(test)
	parts := strings.FieldsFunc(suite, func(r rune) bool { return strings.ContainsRune(`.:$/\+`, r) })
	folders := strings.Split(strings.TrimSuffix(test.File.Path, path.Ext(test.File.Path)), "/")
	outer := parts[:max(0, len(parts)-len(titles))]
	if test.File.dialect().HasTitles {
		return fits(strings.Join(titles, " > "), suite) || fits(strings.Join(titles, " "), suite)
	}
	return slices.Equal(parts[len(outer):], titles) &&
		(namespace != "" && namespace == strings.Join(outer, ".") || test.File.dialect().IsSuiteOf(folders, outer, placed))
}

// suiteOf gives the titles that make up a test's suite, and the namespace around them.
func suiteOf(test *Test) (titles []string, namespace string) {
	for group := test.Parent; group != nil; group = group.Parent {
		if namespace = group.Namespace; !group.IsInName {
			titles = slices.Insert(titles, 0, group.Name)
		}
	}
	return titles, namespace
}

// ByNamespace is the IsSuiteOf of a language whose tests state their Namespace. It takes the suites that have none.
func ByNamespace(_, outer []string, isPlaced bool) bool { return isPlaced || len(outer) == 0 }

// EndsWith reports whether the last parts of a path are those of another.
func EndsWith(whole, end []string) bool {
	return len(whole) >= len(end) && slices.Equal(whole[len(whole)-len(end):], end)
}

// fits reports whether a name is the pattern with its wildcards filled in.
func fits(pattern, name string) bool {
	first, rest, isPattern := strings.Cut(pattern, Wildcard)
	if !isPattern {
		return strings.TrimSpace(pattern) == strings.TrimSpace(name)
	}
	name, ok := strings.CutPrefix(name, first)
	parts := strings.Split(rest, Wildcard)
	for _, part := range parts[:len(parts)-1] {
		if ok {
			_, name, ok = strings.Cut(name, part)
		}
	}
	return ok && strings.HasSuffix(name, parts[len(parts)-1])
}
