package edits

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Names is a set of the words in some source. It keeps a checksum of each, so that a whole code base's fit in little memory.
type Names []uint32

func namesIn(source string) (names Names) {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for word := range strings.FieldsFuncSeq(source, isBreak) {
		names = append(names, crc32.ChecksumIEEE([]byte(word)))
	}
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}

// Has reports whether a word is in the set.
func (n Names) Has(word string) bool {
	_, found := slices.BinarySearch(n, crc32.ChecksumIEEE([]byte(word)))
	return found
}

// Mentions holds the names that each function and test of a file uses. It is a cheap guess at what calls what.
type Mentions struct {
	Path string
	// Declared holds the names of its functions and their classes, apart from tests.
	Declared Names
	Users    []User
}

// User is a function or a test.
type User struct {
	// Name is a function's, and that of its class if it is a constructor. It is empty for a Test.
	Name  string
	Test  *testcases.Test
	Names Names
}

// ReadMentions reads those of a file.
func ReadMentions(file *syntax.File) *Mentions {
	m, lines := &Mentions{Path: file.Path}, strings.SplitAfter(file.Text, "\n")
	namesOn := func(first, last int) Names {
		return namesIn(strings.Join(lines[min(max(first, 1)-1, len(lines)):min(max(first, last), len(lines))], ""))
	}
	for _, test := range testcases.Scan(file).Runnable() {
		if !test.IsRow {
			m.Users = append(m.Users, User{Test: test, Names: namesOn(test.FirstLine, test.EndLine)})
		}
	}
	var declared []string
	for _, function := range syntax.Functions(file) {
		m.Users = append(m.Users,
			User{Name: strings.Clone(CalledAs(function.Name, function.Owner)), Names: namesOn(function.Line, function.EndLine)})
		if !function.InTest {
			declared = append(declared, function.Name, function.Owner)
		}
	}
	m.Declared = namesIn(strings.Join(declared, " "))
	return m
}

// CalledAs gives the name by which code uses a function. That of a constructor or an operator is its class's.
func CalledAs(name, owner string) string {
	if owner != "" && (text.OneOf(name, "constructor", "initialize", "__construct", "__invoke") ||
		strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")) {
		return owner
	}
	return strings.TrimRight(strings.TrimPrefix(name, "#"), "?!=")
}
