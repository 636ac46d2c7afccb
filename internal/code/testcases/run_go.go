package testcases

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// ofGo gives the results of a test's subtests in place of its own pass, since
// a test whose subtests all skip is said to pass.
func (r *Run) ofGo(test *Test) []toolchain.TestResult {
	name, folder := GoName(test.FullName()), path.Dir(test.File.Path)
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

// GoName writes a name as go test does.
func GoName(name string) string {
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
