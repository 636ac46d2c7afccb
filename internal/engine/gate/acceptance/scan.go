package acceptance

import (
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Facts holds the places where one file names criteria.
type Facts struct {
	path  string
	tests *testcases.Facts
	marks []mark
}

// holder is the test or the function that a mention belongs to. It is empty for the file itself.
type holder struct {
	test     *testcases.Test
	function string
	declared int
}

// mark ties a test or a function to a criterion.
type mark struct {
	holder
	criterion *criterion
	line      int
	// lacksSpec says that it does not count, as it could mean another spec.
	lacksSpec bool
}

// mention is a hit with its place.
type mention struct {
	*entry
	holder
	line int
	// tied is the spec that the same line names.
	tied *sheet
}

type scanner struct {
	*index
	file *syntax.File
	ids  []mention
	// specs holds the mentions of specs by what they belong to.
	specs map[holder][]mention
	named map[*sheet]bool
	// holders gives the innermost holder of each line.
	holders []holder
	// disowned holds the ids of which a test or function says itself that they are not done.
	disowned map[disclaimer]bool
}

type disclaimer struct {
	holder
	*entry
}

var (
	// deadTest matches a test that is commented out.
	deadTest = lazy.Regexp(`(?m)^[\s/*#]*((x?it|x?test|describe|t\.Run)(\.\w+)*\(["'` + "`" + `]|func Test\w*\(|(async )?def test\w*\(|#\[(\w+::)?test\]|@Test\s*$)`)
	// claiming matches the words before an id that make it a mark.
	claiming = lazy.Regexp(`(?i)^\W*$|\b(acceptance|scenarios?|criteri(on|a)|implements?|covers?|satisf(y|ies)|ac|(req|inv)-\w+)\b`)
)

// Scan finds the criteria that a file's tests and functions name, or gives nil.
func (c *Criteria) Scan(file *syntax.File) *Facts {
	if c == nil || file.IsGenerated || file.Unavailable != "" {
		return nil
	}
	s := &scanner{index: c.index, file: file, specs: map[holder][]mention{}, named: map[*sheet]bool{}, disowned: map[disclaimer]bool{}}
	facts := &Facts{path: file.Path, tests: testcases.Scan(file)}
	for _, found := range s.find(file.Path) {
		if found.spec != nil {
			s.noteSpec(mention{entry: found.entry})
		}
	}
	s.readComments()
	if facts.tests != nil {
		for _, test := range facts.tests.Tests {
			s.read(test.Name, test.Line, &holder{test: test}, true)
			for _, tag := range test.Tags {
				s.read(tag.Text, tag.Line, &holder{test: test}, !strings.HasSuffix(tag.Text, `"""`))
			}
		}
	}
	for _, docstring := range syntax.Docstrings(file) {
		s.read(docstring.Text, docstring.Line, nil, false)
	}
	for _, id := range s.ids {
		if !s.disowned[disclaimer{id.holder, id.entry}] {
			facts.marks = append(facts.marks, s.resolve(id)...)
		}
	}
	if len(facts.marks) == 0 {
		return nil
	}
	return facts
}

// readComments reads each run of comments, unless it is a test that is commented out.
func (s *scanner) readComments() {
	for rest := s.file.Comments; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Line <= rest[count-1].EndLine+1 && strings.TrimSpace(s.file.Text[min(rest[count-1].End, rest[count].Start):rest[count].Start]) == "" {
			count++
		}
		text, known := s.file.Text[rest[0].Start:min(rest[count-1].End, len(s.file.Text))], len(s.ids)
		if s.read(text, rest[0].Line, nil, false); len(s.ids) > known && deadTest().MatchString(text) {
			s.ids = s.ids[:known]
		}
		rest = rest[count:]
	}
}

// read notes the mentions in a text. Without an owner, each belongs to what holds its line.
func (s *scanner) read(text string, number int, owner *holder, isName bool) {
	text = plainHyphens(text)
	disowned := sync.OnceValue(func() []string { return testcases.Disowned(text) })
	for line := range strings.Lines(text) {
		hits := s.find(line)
		for i, found := range hits {
			m := mention{entry: found.entry, line: number}
			if owner != nil {
				m.holder = *owner
			} else if found.spec != nil || len(found.chosen) > 0 {
				m.holder = s.holderOf(number)
			}
			switch m.tied = tiedSpec(line, hits, i); {
			case found.spec != nil:
				s.noteSpec(m)
			case len(found.chosen) == 0 || m.holder == holder{}:
			case !isName && slices.Contains(disowned(), line):
				s.disowned[disclaimer{m.holder, m.entry}] = true
			case isName || m.isMeant(line, found.token):
				s.ids = append(s.ids, m)
			}
		}
		number++
	}
}

func (s *scanner) noteSpec(m mention) {
	s.specs[m.holder], s.named[m.spec] = append(s.specs[m.holder], m), true
}

// isMeant reports whether prose claims a criterion. An id as short as S3 is
// also a variable or a product, so in an implementation it needs a sign.
func (m mention) isMeant(line string, at token) bool {
	id, before := line[at.start:at.end], line[:at.start]
	if len(family(id)) > 1 {
		return true
	}
	leads := strings.Trim(before, "/*#!\" \t") == ""
	after := strings.TrimSpace(line[at.end:])
	runsOn := leads && after != "" && (isLower(after[0]) || isUpper(after[0]))
	return isUpper(id[0]) && (m.test != nil || m.tied != nil || claiming().MatchString(before) && !runsOn)
}

// tiedSpec gives the spec that a line puts an id with: "S1 of SPEC-8", else the one before it, else the one after.
func tiedSpec(line string, hits []hit, at int) *sheet {
	if next := at + 1; next < len(hits) && hits[next].spec != nil &&
		slices.Contains([]string{"(", "[", "of", "in", "from"}, strings.TrimSpace(line[hits[at].end:hits[next].start])) {
		return hits[next].spec
	}
	for _, found := range slices.Backward(hits[:at]) {
		if found.spec != nil {
			return found.spec
		}
	}
	if i := slices.IndexFunc(hits[at:], func(found hit) bool { return found.spec != nil }); i >= 0 {
		return hits[at+i].spec
	}
	return nil
}

// Cite gives a function that tells which criterion the function declared at a line is marked with, or "".
func (c *Criteria) Cite(facts []*Facts) func(path string, line int) string {
	type place struct {
		path string
		line int
	}
	citations := map[place]string{}
	for _, file := range facts {
		for _, m := range slices.Backward(file.marks) {
			if m.test == nil && !m.lacksSpec {
				citations[place{file.path, m.declared}] = m.criterion.citation()
			}
		}
	}
	return func(path string, line int) string { return citations[place{path, line}] }
}
