package migrations

import (
	"strings"
)

func parseSQL(sql string) *script {
	var s script
	s.add(sql, 1)
	return &s
}

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// through gives the size of text up to and with the first end after start, or of all of it.
func through(text string, start int, end string) int {
	if found := strings.Index(text[start:], end); found >= 0 {
		return start + found + len(end)
	}
	return len(text)
}

func quoted(text string, backslashes bool) int {
	for index := 1; index < len(text); index++ {
		switch {
		case backslashes && text[index] == '\\', text[index] == text[0] && index+1 < len(text) && text[index+1] == text[0]:
			index++
		case text[index] == text[0]:
			return index + 1
		}
	}
	return len(text)
}

// blockComment gives a comment's size. PostgreSQL nests them, so an inner
// opening that stands apart, unlike the one in "files/*.sql", counts.
func (s *lexer) blockComment(sql string) int {
	depth := 1
	for index := 2; index < len(sql) && !s.flat; index++ {
		switch {
		case strings.HasPrefix(sql[index:], "/*") && sql[index-1] <= ' ':
			if depth++; depth > maxDepth {
				s.push(token{word: pastLimit})
				return len(sql)
			}
		case strings.HasPrefix(sql[index:], "*/"):
			if depth--; depth == 0 {
				return index + 2
			}
		}
	}
	s.flat = true
	return through(sql, 2, "*/")
}
