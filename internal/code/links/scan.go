package links

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
)

// holder is the test or the function that a mention belongs to. It is empty for the file itself.
type holder struct {
	test     *testcases.Test
	function string
	declared int
}

// mention is an id or a spec's name, with its place.
type mention struct {
	holder
	key  string
	line int
	// spec is the one that is named or, for an id, the one that the same line ties it to.
	spec *Spec
}

// medium is the sort of text that is read.
type medium int

const (
	// label is a test's name or tag, where an id is always meant.
	label medium = iota
	prose
	// code is a test's body, where only an id in capitals is no variable.
	code
)

type scanner struct {
	*Linker
	file  *syntax.File
	tests *testcases.Facts
	ids   []mention
	// specs holds the mentions of specs by what they belong to.
	specs map[holder][]mention
	// holders gives the innermost holder of each line.
	holders []holder
	// disowned holds the ids of which a test or function says itself that they are not done.
	disowned map[disclaimer]bool
}

type disclaimer struct {
	holder
	key string
}

var (
	// deadTest matches a test that is commented out.
	deadTest = lazy.Regexp(`(?m)^[\s/*#]*((x?it|x?test|describe|t\.Run)(\.\w+)*\(["'\x60]|` +
		`func Test\w*\(|(async )?def test\w*\(|#\[(\w+::)?test\]|@Test\s*$|` +
		`\[(Fact|Theory|Test|TestMethod)\]|(x?it|test|describe) ["'].*\bdo\s*$|(public )?function test\w*\(|def test_\w+\s*$|@Test fun )`)
	// claiming matches the words before an id that make it a mark.
	claiming = lazy.Regexp(`(?i)^\W*$|\b(acceptance|scenarios?|criteri(on|a)|implements?|covers?|satisf(y|ies)|ac|(req|inv)-\w+)\b`)
)

// Scan finds the ids that a file's tests and functions name, or gives nil.
func (l *Linker) Scan(file *syntax.File) *Marks {
	if l == nil || file.IsGenerated {
		return nil
	}
	s := &scanner{Linker: l, file: file, tests: testcases.Scan(file), specs: map[holder][]mention{}, disowned: map[disclaimer]bool{}}
	for _, named := range s.specsIn(file.Path) {
		s.specs[holder{}] = append(s.specs[holder{}], mention{spec: named.spec})
	}
	s.readComments()
	for _, docstring := range syntax.Docstrings(file) {
		s.read(docstring.Text, docstring.Line, nil, prose)
	}
	if s.tests != nil {
		s.readTests()
	}
	if marks := append(s.resolve(), wordedMarks(s.tests)...); len(marks) > 0 {
		return &marks
	}
	return nil
}

// readComments reads each run of comments, unless it is a test that is commented out.
func (s *scanner) readComments() {
	adjoins := func(a, b syntax.Comment) bool {
		return b.Line <= a.EndLine+1 && strings.TrimSpace(s.file.Text[min(a.End, b.Start):b.Start]) == ""
	}
	for rest := s.file.Comments; len(rest) > 0; {
		count := 1
		for count < len(rest) && adjoins(rest[count-1], rest[count]) {
			count++
		}
		text, known := s.file.Text[rest[0].Start:min(rest[count-1].End, len(s.file.Text))], len(s.ids)
		s.read(text, rest[0].Line, nil, prose)
		if len(s.ids) > known && deadTest().MatchString(text) {
			s.ids = s.ids[:known]
		}
		rest = rest[count:]
	}
}

func (s *scanner) readTests() {
	for _, test := range s.tests.Tests {
		if !test.IsExample {
			s.read(test.Name, test.Line, &holder{test: test}, label)
		}
		for _, tag := range test.Tags {
			if test.IsExample || strings.HasSuffix(tag.Text, `"""`) {
				s.read(tag.Text, tag.Line, &holder{test: test}, prose)
			} else {
				s.read(tag.Text, tag.Line, &holder{test: test}, label)
			}
		}
	}
	for i, line := range strings.Split(syntax.WithoutComments(s.file), "\n") {
		if owner := s.holderOf(i + 1); owner.test != nil && i+1 != owner.test.Line && strings.ContainsFunc(line, unicode.IsDigit) {
			s.read(line, i+1, &owner, code)
		}
	}
}

// read notes the mentions in a text. Without an owner, each belongs to what holds its line.
func (s *scanner) read(text string, number int, owner *holder, in medium) {
	text = ids.Plain(text)
	disowned := sync.OnceValue(func() map[string]bool { return disownedLines(text, in) })
	for line := range strings.Lines(text) {
		hits := s.index.Find(line)
		specs := s.specsAmong(line, hits)
		at := func(key string, spec *Spec) mention {
			if owner != nil {
				return mention{*owner, key, number, spec}
			}
			return mention{s.holderOf(number), key, number, spec}
		}
		for _, named := range specs {
			m := at("", named.spec)
			s.specs[m.holder] = append(s.specs[m.holder], m)
		}
		for _, hit := range hits {
			if s.byID[hit.Key] == nil || slices.ContainsFunc(specs, func(n namedSpec) bool { return n.Start <= hit.Start && hit.End <= n.End }) {
				continue
			}
			switch m := at(hit.Key, tiedSpec(line, hit, specs)); {
			case m.holder == holder{}:
			case disowned()[line]:
				s.disowned[disclaimer{m.holder, m.key}] = true
			case m.isMeant(line, hit, in):
				s.ids = append(s.ids, m)
			}
		}
		number++
	}
}

// isMeant reports whether a text claims an id. One as short as S3 is also a variable or a product, so outside a label it needs a sign.
func (m mention) isMeant(line string, at ids.Hit, in medium) bool {
	id, before, after := line[at.Start:at.End], line[:at.Start], strings.TrimSpace(line[at.End:])
	isShort, isCapital := len(ids.Family(id)) == 1, unicode.IsUpper(rune(id[0]))
	switch {
	case in == code:
		return !isShort && strings.HasPrefix(id, ids.Family(id))
	case in == label || !isShort:
		return true
	}
	runsOn := strings.Trim(before, "/*#!\" \t") == "" && after != "" && unicode.IsLetter(rune(after[0]))
	return isCapital && (m.test != nil || m.spec != nil || claiming().MatchString(before) && !runsOn)
}

// disowning matches a line that names an id to say that it is not met, or not shown here.
var disowning = lazy.Regexp(`\b(?:TODO|FIXME|XXX|TBD|WIP)\b|(?i:^\W*(?:todo|fixme|pending|later|missing|skipped|deferred)\s*[:(]|@todo\b|` +
	`(?:\b(?:not|never|un)|n't)[ -]?(?:yet |been |be )*(?:implement|cover|test)(?:ed)?\b|\bnot (?:yet\b|done\b|built\b|checked here)|` +
	`\b(?:to be|will be|still to|yet to be|needs? to be) (?:implemented|covered|tested|done|built|written|added|do)\b|` +
	`\b(?:no|needs? a|lacks a) tests?\b|out of scope|\bis (?:still )?(?:pending|deferred|postponed)\W*$)`)

// disownedLines gives each such line, and those that go on with its sentence. Outside prose those words may be what is tested.
func disownedLines(text string, in medium) map[string]bool {
	lines, goesOn := map[string]bool{}, false
	for line := range strings.Lines(text) {
		words := strings.Trim(line, "/*#\" \t\r\n")
		disowns := in == prose && disowning().MatchString(line) || strings.Contains(line, "TODO")
		if goesOn = words != "" && (goesOn || disowns); goesOn {
			lines[line] = true
		}
		goesOn = goesOn && !strings.HasSuffix(words, ".")
	}
	return lines
}
