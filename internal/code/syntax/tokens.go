package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Token is a word, a literal or a mark. Code that differs only in layout, comments or quotes has the same tokens.
type Token struct {
	// Text has no quotes for a string.
	Text string
	Sort TokenSort
	Line int
}

// TokenSort tells tokens apart.
type TokenSort uint8

// The sorts of token. A Constant is true, false or a language's null.
const (
	Mark TokenSort = iota
	Word
	Numeral
	Quoted
	Constant
)

// IsValue reports whether the token is a literal.
func (t Token) IsValue() bool { return t.Sort >= Numeral }

// Equals ignores the line.
func (t Token) Equals(other Token) bool { return t.Text == other.Text && t.Sort == other.Sort }

var (
	token = lazy.Regexp(`"""(?s:.*?)"""|'''(?s:.*?)'''|\x60[^\x60]*\x60|"(?:[^"\\\n]|\\.)*"|[&<]'\w+[ ,>]|'(?:[^'\\\n]|\\.)*'|` +
		`\d\w*(?:\.\d\w*)?|[\pL_$][\pL\d_$]*|[=!]==?|[<>:]=|[-=]>|&&|\|\||[^\s,;]`)
	quotes    = lazy.Regexp("[\"'`]")
	constants = []string{"true", "false", "True", "False", "nil", "null", "None", "undefined"}
)

// Tokenize splits a file in one way for all languages. That is enough to compare two versions of it, though not to parse one.
func Tokenize(file *File) []Token {
	return Derived(file, func(file *File) (tokens []Token) {
		text, line, end := withoutProse(file), 1, 0
		for _, at := range token().FindAllStringIndex(text, -1) {
			line += strings.Count(text[end:at[0]], "\n")
			tokens, end = append(tokens, readToken(text[at[0]:at[1]], line)), at[0]
		}
		return tokens
	})
}

// bareText is a file's text without its prose.
type bareText string

// TokensIn gives the tokens between two offsets, without their lines.
func TokensIn(file *File, start, end int) (tokens []Token) {
	text := Derived(file, func(file *File) bareText { return bareText(withoutProse(file)) })
	for _, written := range token().FindAllString(string(text[start:max(start, end)]), -1) {
		tokens = append(tokens, readToken(written, 0))
	}
	return tokens
}

func readToken(text string, line int) Token {
	switch first, _ := utf8.DecodeRuneInString(text); {
	case len(text) > 1 && strings.ContainsRune("\"'`", first):
		return Token{strings.ReplaceAll(strings.Trim(text, text[:1]), `\`+text[:1], text[:1]), Quoted, line}
	case unicode.IsDigit(first):
		return Token{strings.ReplaceAll(text, "_", ""), Numeral, line}
	case slices.Contains(constants, text):
		return Token{text, Constant, line}
	case unicode.IsLetter(first) || first == '_' || first == '$':
		return Token{text, Word, line}
	}
	return Token{text, Mark, line}
}

// withoutProse puts spaces in the place of comments and docstrings, and disarms the quotes that open no string, as in /[`]/.
func withoutProse(file *File) string {
	text := []byte(file.Text)
	blank := func(start, end int) {
		for i := start; i < min(end, len(text)); i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	for _, comment := range file.Comments {
		blank(comment.Start, comment.End)
	}
	file.Root.Walk(func(node *Node) bool {
		if node.Role == Doc {
			blank(node.Start, node.Start+len(node.Text))
		}
		if node.Kind == Other && node.Children == nil && len(node.Text) > 1 {
			copy(text[node.Start:], quotes().ReplaceAllLiteralString(node.Text, "~"))
		}
		return !node.IsA(String, RawString, Strings)
	})
	return string(text)
}

// TokensOn gives those of some tokens that start on the lines from first to last.
func TokensOn(tokens []Token, first, last int) []Token {
	byLine := func(token Token, line int) int { return token.Line - line }
	start, _ := slices.BinarySearchFunc(tokens, first, byLine)
	end, _ := slices.BinarySearchFunc(tokens, last+1, byLine)
	return tokens[start:max(start, end):max(start, end)]
}
