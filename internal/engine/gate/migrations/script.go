package migrations

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// token is a word, a quoted name or a mark of SQL. A string is the mark '.
type token struct {
	// word is in upper case, and empty for a quoted name.
	word, text string
	line       int
}

// script is the SQL that a migration runs, in order.
type script []token

var (
	dollarTag = lazy.Regexp(`^\$(?:[A-Za-z_]\w*)?\$`)
	// Only MySQL and E'' strings escape a quote with a backslash; elsewhere '\' is a whole string.
	escapedQuote = lazy.Regexp(`\\'\w|\w\\''`)
)

const (
	// maxDepth bounds brackets, comments, blocks, and strings that are run from within strings.
	maxDepth = 200
	// pastLimit is the word that ends a text which goes past that depth.
	pastLimit = "too deep"
)

// lexer reads one text of SQL into a script.
type lexer struct {
	*script
	// depth counts the strings around the text, and brackets those that its statement has open.
	depth, brackets int
	backslashes     bool
	// flat says that an inner opening of a comment was never closed, so comments do not nest here.
	flat bool
}

// add appends SQL that starts on a line of the migration's file.
func (s *script) add(sql string, line int) { (&lexer{script: s}).read(sql, line) }

func (s *lexer) read(sql string, line int) {
	s.backslashes = strings.Contains(sql, `\'`) && escapedQuote().MatchString(sql)
	for sql != "" && s.brackets <= maxDepth {
		size := s.addToken(sql, line)
		line += strings.Count(sql[:size], "\n")
		sql = sql[size:]
	}
	if s.brackets > maxDepth {
		s.push(token{word: pastLimit})
	}
	s.push(token{word: ";"})
}

func (s *script) push(t token) { *s = append(*s, t) }

func (s *script) isTooDeep() bool {
	return slices.ContainsFunc(*s, func(t token) bool { return t.word == pastLimit })
}

// addToken takes one token, blank or comment from the start of sql, and gives its size.
func (s *lexer) addToken(sql string, line int) int {
	switch first := sql[0]; {
	case first <= ' ':
		return max(1, len(sql)-len(strings.TrimLeft(sql, " ")))
	case strings.HasPrefix(sql, "--"), first == '#' && s.startsComment(sql, line):
		return through(sql, 0, "\n")
	case strings.HasPrefix(sql, "/*"):
		return s.blockComment(sql)
	case first == '\'':
		size := quoted(sql, s.backslashes)
		s.addString(strings.ReplaceAll(strings.TrimSuffix(sql[1:size], "'"), "''", "'"), line)
		return size
	case first == '"' || first == '`':
		size := quoted(sql, false)
		s.push(token{text: strings.Trim(sql[:size], sql[:1]), line: line})
		return size
	case first == '[' && bracketedName().MatchString(sql):
		size := through(sql, 0, "]")
		s.push(token{text: sql[1 : size-1], line: line})
		return size
	case first == '$' && dollarTag().MatchString(sql):
		tag := dollarTag().FindString(sql)
		size := through(sql, len(tag), tag)
		s.addString(strings.TrimSuffix(sql[len(tag):size], tag), line)
		return size
	}
	switch sql[0] {
	case '(':
		s.brackets++
	case ')':
		s.brackets--
	case ';':
		s.brackets = 0
	}
	size := 1
	for (isWordByte(sql[0]) || sql[0] == '#') && size < len(sql) && isWordByte(sql[size]) {
		size++
	}
	s.push(token{strings.ToUpper(sql[:size]), sql[:size], line})
	return size
}

var bracketedName = lazy.Regexp(`^\[[\w #]+\]`)

// startsComment tells MySQL's comment mark from an operator and from the name of a temporary table.
func (s *script) startsComment(sql string, line int) bool {
	last := s.at(len(*s) - 1)
	return strings.HasPrefix(sql, "# ") || last.word == ";" || last.line < line && !strings.HasPrefix(sql, "#>")
}

// addString leaves a string's words out, unless DO or EXECUTE runs them at once.
func (s *lexer) addString(content string, line int) {
	last := len(*s.script) - 1
	if s.is(last, "DO", "EXECUTE", "IMMEDIATE") || s.is(last-2, "DO") && s.is(last-1, "LANGUAGE") ||
		s.is(last, "(") && (s.is(last-1, "EXEC") || s.is(last-1, "FORMAT") && s.is(last-2, "EXECUTE")) {
		s.push(token{word: ";"})
		if s.depth < maxDepth {
			(&lexer{script: s.script, depth: s.depth + 1}).read(content, line)
		} else {
			s.push(token{word: pastLimit})
		}
		return
	}
	s.push(token{"'", "'", line})
}

func (s *script) at(index int) token {
	if index < 0 || index >= len(*s) {
		return token{word: ";"}
	}
	return (*s)[index]
}

func (s *script) is(index int, words ...string) bool { return slices.Contains(words, s.at(index).word) }

// skip gives the first index from start whose token is none of the words.
func (s *script) skip(start int, words ...string) int {
	for s.is(start, words...) {
		start++
	}
	return start
}

// name reads a table's or column's name without its schema, and gives the index after it.
func (s *script) name(start int) (name string, next int) {
	start = s.skip(start, "IF", "NOT", "EXISTS", "ONLY")
	for s.is(start+1, ".") {
		start += 2
	}
	return strings.ToLower(s.at(start).text), start + 1
}

// isEmpty reports whether the script does nothing, transaction control aside.
func (s *script) isEmpty() bool {
	for index := 0; index < len(*s); index++ {
		switch {
		case s.is(index, "PRAGMA") && s.is(index+1, "FOREIGN_KEYS"):
			index += 3
		case s.is(index, "SELECT") && s.is(index+1, "1", "'") && s.is(index+2, ";"):
			index++
		case !s.is(index, ";", "BEGIN", "START", "TRANSACTION", "COMMIT", "END"):
			return false
		}
	}
	return true
}

// unknownName stands for a table or column whose name is computed.
const unknownName = "?"

// addCall appends the SQL that a call of a schema builder stands for. Its names start with the table's.
func (s *script) addCall(call string, names []string, line int) {
	name := func(index int) string {
		if index >= len(names) {
			return `"` + unknownName + `"`
		}
		return `"` + strings.ReplaceAll(names[index], `"`, "") + `"`
	}
	switch strings.ToLower(strings.ReplaceAll(call, "_", "")) {
	case "createtable", "createmodel":
		if len(names) > 0 && names[0] != unknownName {
			s.add("CREATE TABLE "+name(0), line)
		}
	case "renametable":
		s.add(fmt.Sprintf("ALTER TABLE %s RENAME TO %s", name(0), name(1)), line)
	case "droptable", "droptableifexists", "dropjointable", "deletemodel":
		s.add("DROP TABLE "+name(0), line)
	case "dropcolumn", "removecolumn", "removefield", "removereference", "removebelongsto":
		s.add(fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", name(0), name(1)), line)
	case "dropcolumns", "removecolumns":
		for index := 1; index < max(2, len(names)); index++ {
			s.add(fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", name(0), name(index)), line)
		}
	case "truncate", "truncatetables":
		s.add("TRUNCATE "+name(0), line)
	}
}
