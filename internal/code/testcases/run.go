package testcases

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Run holds the results of a run of the tests, for looking up.
type Run struct {
	// found lists each result under its path, with each of its keys.
	found map[[2]string][]toolchain.TestResult
	// declared counts the tests of each name in a file.
	declared map[*Facts]map[string]int
}

// NewRun indexes results.
func NewRun(results []toolchain.TestResult) *Run {
	r := &Run{map[[2]string][]toolchain.TestResult{}, map[*Facts]map[string]int{}}
	for _, result := range results {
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

// stem cuts off the parameters and subtests of a name.
func stem(name string) string {
	if end := strings.IndexAny(name, "[(/{"); end >= 0 {
		name = name[:end]
	}
	return strings.TrimSpace(name)
}

// Of gives the results of a declared test: one for each of its cases, and none if it never ran.
func (r *Run) Of(test *Test) []toolchain.TestResult {
	file := test.File
	if file.Language == syntax.Go {
		return r.ofGo(test)
	}
	if r.declared[file] == nil {
		r.declared[file] = map[string]int{}
		for _, other := range file.Runnable() {
			r.declared[file][other.Name]++
		}
	}
	declared := r.declared[file]
	isPattern := strings.Contains(test.Name, Wildcard)
	key := stem(test.Name)
	if isPattern || HasTag(test.Tags, "rstest", "test_case") {
		key = anyName
	} else if file.dialect().HasTitles {
		key = strings.TrimSpace(test.Name)
	}
	var exact, loose []toolchain.TestResult
	for _, result := range r.candidates(key, file.Path) {
		name, suite := nameAndSuite(test, result)
		switch {
		case !fits(test.Name, name), name != test.Name && declared[name] > 0:
		case inSuite(test, suite, result.Path != ""):
			exact = append(exact, result)
		case result.Path != "" && declared[test.Name] == 1 && !isPattern:
			loose = append(loose, result) // It is inherited, or declared by a function that a group calls.
		}
	}
	switch {
	case len(exact) > 0:
		return exact
	case len(loose) > 0:
		return loose
	}
	return r.byFullTitle(test)
}

// byFullTitle finds results as the JUnit reporters of Vitest and Jest write them, with all titles in the name.
func (r *Run) byFullTitle(test *Test) []toolchain.TestResult {
	var found []toolchain.TestResult
	for _, separator := range []string{" > ", " "} {
		name := strings.Join(append(test.Titles(), test.Name), separator)
		key := strings.TrimSpace(name)
		if strings.Contains(name, Wildcard) {
			key = stem(name)
		}
		for _, result := range r.candidates(key, test.File.Path) {
			suite := strings.TrimSpace(result.Suite)
			if fits(name, result.Name) && (suite == name || strings.HasSuffix("/"+test.File.Path, "/"+suite)) {
				found = append(found, result)
			}
		}
	}
	return slices.Compact(found)
}

// candidates gives the results with a key that are in one of the places, or name none.
func (r *Run) candidates(key string, places ...string) []toolchain.TestResult {
	return lists.FlatMap(append(places, ""), func(place string) []toolchain.TestResult { return r.found[[2]string{place, key}] })
}

// nameAndSuite gives a result's names without what tells its cases apart.
func nameAndSuite(test *Test, result toolchain.TestResult) (name, suite string) {
	if test.File.dialect().HasTitles {
		return result.Name, result.Suite
	}
	if outer, ok := strings.CutSuffix("::"+result.Suite, "::"+test.Name); ok && HasTag(test.Tags, "rstest", "test_case") {
		return test.Name, outer
	}
	return stem(result.Name), result.Suite
}

// inSuite reports whether a suite is the test's. Where the result names no file, the suite must.
func inSuite(test *Test, suite string, placed bool) bool {
	titles := test.Titles()
	parts := strings.FieldsFunc(suite, func(r rune) bool { return strings.ContainsRune(".:$/", r) })
	folders := strings.Split(strings.TrimSuffix(test.File.Path, path.Ext(test.File.Path)), "/")
	outer := parts[:max(0, len(parts)-len(titles))]
	if test.File.dialect().HasTitles {
		return fits(strings.Join(titles, " > "), suite) || fits(strings.Join(titles, " "), suite)
	}
	return slices.Equal(parts[len(outer):], titles) && test.File.dialect().IsSuiteOf(folders, outer, placed)
}

// EndsWith reports whether the last parts of a path are those of another.
func EndsWith(whole, end []string) bool {
	return len(whole) >= len(end) && slices.Equal(whole[len(whole)-len(end):], end)
}

// ofGo gives the results of a test's subtests in place of its own pass, since
// a test whose subtests all skip is said to pass.
func (r *Run) ofGo(test *Test) []toolchain.TestResult {
	name, folder := goName(test.FullName()), path.Dir(test.File.Path)
	key, _, isPattern := strings.Cut(name, Wildcard)
	if isPattern {
		key = key[:max(0, strings.LastIndex(key, "/"))]
	}
	var own, below []toolchain.TestResult
	for _, result := range r.candidates(key, test.File.Path, folder) {
		inPackage := result.Path == test.File.Path || result.Path == folder ||
			result.Path == "" && (folder == "." || strings.HasSuffix("/"+result.Suite, "/"+folder))
		switch {
		case !inPackage:
		case fits(name, result.Name) || fits(name+"#"+Wildcard, result.Name):
			own = append(own, result)
		case fits(name+"/"+Wildcard, result.Name):
			below = append(below, result)
		}
	}
	if len(below) > 0 && !slices.ContainsFunc(own, func(result toolchain.TestResult) bool { return result.Status != toolchain.Passed }) {
		return below
	}
	return own
}

// goName writes a name as go test does.
func goName(name string) string {
	var written strings.Builder
	for _, r := range name {
		switch {
		case unicode.IsSpace(r):
			written.WriteByte('_')
		case !strconv.IsPrint(r):
			written.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			written.WriteRune(r)
		}
	}
	return written.String()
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
