package testcases

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// disowning matches a line that names a requirement to say that it is not met, or not shown here.
var disowning = lazy.Regexp(`\b(?:TODO|FIXME|XXX|TBD|WIP)\b|(?i:^\W*(?:todo|fixme|pending|later|missing|skipped|deferred)\s*[:(]|@todo\b|` +
	`(?:\b(?:not|never|un)|n't)[ -]?(?:yet |been |be )*(?:implement|cover|test)(?:ed)?\b|\bnot (?:yet\b|done\b|built\b|checked here)|` +
	`\b(?:to be|will be|still to|yet to be|needs? to be) (?:implemented|covered|tested|done|built|written|added|do)\b|` +
	`\b(?:no|needs? a|lacks a) tests?\b|out of scope|\bis (?:still )?(?:pending|deferred|postponed)\W*$)`)

// Disowns reports whether a line of prose says that what it names is not done, or not tested here.
func Disowns(line string) bool { return disowning().MatchString(line) }

// Disowned gives the lines of a comment that disown what they name: such a line, and those that go on with its sentence.
func Disowned(comment string) (lines []string) {
	goesOn := false
	for line := range strings.Lines(comment) {
		words := strings.Trim(line, "/*#\" \t\r\n")
		if goesOn = words != "" && (goesOn || Disowns(line)); goesOn {
			lines = append(lines, line)
		}
		goesOn = goesOn && !strings.HasSuffix(words, ".")
	}
	return lines
}
