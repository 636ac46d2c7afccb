package awareness

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
)

// source finds a file's statements by their tokens and indentation, which serves every language alike.
type source struct {
	*edits.Version
	lines []string
	signs language.TestSigns
}

func newSource(v *edits.Version) *source {
	return &source{v, strings.Split(v.Text, "\n"), lang.Named(v.Language).TestSigns}
}

// spell writes tokens as a language.Sign reads them, and gives the offset of each.
func spell(tokens []syntax.Token) (code string, starts []int) {
	var written strings.Builder
	asOneWord := strings.NewReplacer(" ", "_", "\n", "_", `"`, "'")
	for _, token := range tokens {
		starts = append(starts, written.Len())
		if token.Sort == syntax.Quoted {
			token.Text = `"` + asOneWord.Replace(token.Text) + `"`
		}
		written.WriteString(token.Text + " ")
	}
	return written.String(), starts
}

func (s *source) on(line int) []syntax.Token { return syntax.TokensOn(s.Tokens, line, line) }

func (s *source) indent(line int) int {
	return len(s.lines[line-1]) - len(strings.TrimLeft(s.lines[line-1], " \t"))
}

// functionAt gives the innermost function around a line, or one with no name.
func (s *source) functionAt(line int) *edits.Function {
	for _, function := range slices.Backward(s.Functions) {
		if function.Line <= line && line <= function.EndLine {
			return function
		}
	}
	return &edits.Function{}
}

func (s *source) isInTest(line int) bool { return s.IsInTest(line) || s.functionAt(line).InTest }

// statementAt gives the tokens of the statement that a line is part of, with its blocks.
func (s *source) statementAt(line int) []syntax.Token {
	first := s.indexOf(line)
	for first > 0 && (s.Tokens[first-1].Line == s.Tokens[first].Line || s.goesOn(first)) {
		first--
	}
	indent, end := s.indent(s.Tokens[first].Line), first+1
	for ; end < len(s.Tokens); end++ {
		token := s.Tokens[end]
		if token.Line == s.Tokens[end-1].Line || s.indent(token.Line) > indent || s.goesOn(end) {
			continue
		}
		if s.indent(token.Line) < indent || !text.OneOf(token.Text, ")", "]", "}", "{", "else", "elif", "elsif", "elseif", "end") {
			break
		}
	}
	return s.Tokens[first:end]
}

func (s *source) indexOf(line int) int {
	at, _ := slices.BinarySearchFunc(s.Tokens, line, func(token syntax.Token, line int) int { return token.Line - line })
	return at
}

// goesOn reports whether the token that starts a line continues the line before, or is what an attribute there marks.
func (s *source) goesOn(at int) bool {
	last, next := s.Tokens[at-1], s.Tokens[at]
	return !last.IsValue() && text.OneOf(last.Text, "&&", "||", "(", "=", "?", "and", "or", `\`) ||
		!next.IsValue() && text.OneOf(next.Text, "&&", "||", "?", ":", ".", "and", "or") ||
		last.Text == "]" && s.on(last.Line)[0].Text == "#"
}

// openerOf gives the line that opens the list of options or arguments in which a line stands.
func (s *source) openerOf(line int) []syntax.Token {
	for _, token := range slices.Backward(s.Tokens[:s.indexOf(line)]) {
		if s.indent(token.Line) < s.indent(line) {
			if opener := s.on(token.Line); !hasWord(opener, "if", "for", "while") && s.functionAt(line).Line != token.Line {
				return opener
			}
			break
		}
	}
	return nil
}

var failures = []string{"panic", "throw", "raise"}

func hasWord(tokens []syntax.Token, wanted ...string) bool {
	return slices.ContainsFunc(tokens, func(token syntax.Token) bool { return !token.IsValue() && text.OneOf(token.Text, wanted...) })
}

func isImport(statement []syntax.Token) bool {
	isExport := statement[0].Text == "export" && !hasWord(statement, "=", "(") || hasWord(statement, "exports") && !hasWord(statement, "(")
	return text.OneOf(statement[0].Text, "import", "from", "use", "using") ||
		isExport || hasWord(statement, "require") && hasWord(statement, "=")
}

func isBranch(statement []syntax.Token) bool {
	first := slices.IndexFunc(statement, func(token syntax.Token) bool { return !text.OneOf(token.Text, "}", "else") })
	return first >= 0 && text.OneOf(statement[first].Text, "if", "elif", "elsif", "elseif", "unless")
}

// nesting says by how much a token changes the depth of round and square brackets.
func nesting(token syntax.Token) int {
	if token.Sort != syntax.Mark {
		return 0
	}
	return strings.Count("([", token.Text) - strings.Count(")]", token.Text)
}

// effectsOf gives the statements that a branch chooses among. Any other statement is its own effect.
func effectsOf(statement []syntax.Token) (effects [][]syntax.Token) {
	if !isBranch(statement) {
		// What a function or an expression's branches hold says nothing of why they are chosen.
		if at := slices.IndexFunc(statement, func(token syntax.Token) bool { return token.Text == "{" }); at > 0 &&
			hasWord(statement[:at], "fn", "if") {
			statement = statement[:at]
		}
		return [][]syntax.Token{statement}
	}
	depth, inCondition, isNew := 0, true, true
	for i, token := range statement {
		follows := i > 0 && statement[i-1].Text == ")" && token.Sort == syntax.Word && !text.OneOf(token.Text, "and", "or", "in", "not", "is")
		isBrace := token.Sort == syntax.Mark && text.OneOf(token.Text, "{", "}", ":")
		if depth == 0 {
			isNew = isNew || follows || i > 0 && statement[i-1].Line != token.Line && token.Text != "."
			follows = follows || statement[len(statement)-1].Text == "end" && token.Line > statement[0].Line // Ruby's condition ends with its line.
			inCondition = inCondition && !follows && (!isBrace || i == 0) || hasWord(statement[i:i+1], "if", "elif")
		}
		if !inCondition && (depth > 0 || !isBrace && token.Text != "else" && token.Text != "end") {
			if isNew {
				effects, isNew = append(effects, nil), false
			}
			effects[len(effects)-1] = append(effects[len(effects)-1], token)
		}
		depth += nesting(token)
	}
	return effects
}

// nameGiven gives the variable, key or function that takes the value of a statement, if there is one.
func nameGiven(statement []syntax.Token, function *edits.Function) string {
	switch {
	case isBranch(statement):
		return ""
	case function.Name != "" && (statement[0].Text == "return" || function.Line == function.EndLine):
		return function.Name
	}
	for i, token := range statement {
		if i > 0 && token.Sort == syntax.Mark && text.OneOf(token.Text, "=", ":=", ":") {
			return statement[i-1].Text
		}
		if nesting(token) != 0 {
			break
		}
	}
	if namesAny(function.Name, "test", "tests", "testing") { // Rust gives a function's value without a keyword.
		return function.Name
	}
	return ""
}
