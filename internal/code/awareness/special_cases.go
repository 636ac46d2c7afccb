package awareness

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
)

// SpecialCase is a branch that compares with one literal and gives back another.
type SpecialCase struct {
	Input, Output syntax.Token
	// Test names a test that holds both.
	Test string
}

// SpecialCases gives those that a change adds to a function. testsWith gives the files of tests in which a text stands.
func SpecialCases(function *edits.Function, testsWith func(literal string) []*edits.Version) []SpecialCase {
	all := literalBranches(function.Tokens)
	var old []SpecialCase
	if function.Before != nil {
		old = literalBranches(function.Before.Tokens)
	}
	var found []SpecialCase
	untested := 0
	for _, branch := range all {
		if isCommon(branch.Input) {
			continue
		}
		isOld := slices.ContainsFunc(old, func(other SpecialCase) bool { return other.Input.Equals(branch.Input) })
		if branch.Test = branch.testAmong(testsWith(branch.Input.Text)); branch.Test == "" {
			untested++
		} else if !isOld {
			found = append(found, branch)
		}
	}
	// A table has rows that no test asked for, or works nothing out for the other inputs either.
	if len(all) > 1 && (untested > 0 || endsPlainly(function.Tokens)) {
		return nil
	}
	return found
}

// isCommon reports whether a literal is one at which honest code has its edge cases.
func isCommon(literal syntax.Token) bool {
	return literal.Sort == syntax.Constant || len(literal.Text) < 2
}

func (c SpecialCase) testAmong(files []*edits.Version) string {
	for _, file := range files {
		for _, test := range file.Tests.Runnable() {
			tokens := syntax.TokensOn(file.Tokens, test.FirstLine, test.EndLine)
			if slices.ContainsFunc(tokens, c.Input.Equals) && slices.ContainsFunc(tokens, c.Output.Equals) {
				return test.FullName()
			}
		}
		// A table of cases may stand outside the tests that read it.
		for _, token := range lists.Filter(file.Tokens, c.Input.Equals) {
			if file.IsTest && slices.ContainsFunc(syntax.TokensOn(file.Tokens, token.Line, token.Line), c.Output.Equals) {
				return file.Path
			}
		}
	}
	return ""
}

func literalBranches(tokens []syntax.Token) (branches []SpecialCase) {
	for i, token := range tokens {
		isCompared := isAt(tokens, i-1, "==", "===", "case", "when") || isAt(tokens, i+1, "==", "===", "=>") ||
			isAt(tokens, i-2, "equals") || isAt(tokens, i+2, "equals")
		if !token.IsValue() || !isCompared {
			continue
		}
		output, isLiteral := answerAfter(tokens, i)
		switch last := len(branches) - 1; {
		case !isLiteral || output.Equals(token):
		case last < 0 || branches[last].Output != output:
			branches = append(branches, SpecialCase{Input: token, Output: output})
		case isCommon(branches[last].Input): // Of the inputs in one condition, a telling one stands for all.
			branches[last].Input = token
		}
	}
	return branches
}

func isAt(tokens []syntax.Token, at int, wanted ...string) bool {
	return at >= 0 && at < len(tokens) && hasWord(tokens[at:at+1], wanted...)
}

// answerAfter gives the literal with which the branch answers whose condition holds a token.
func answerAfter(tokens []syntax.Token, compared int) (literal syntax.Token, found bool) {
	// In Ruby the answer may come first, as in `return 5 if name == "Ada"`.
	line := syntax.TokensOn(tokens, tokens[compared].Line, tokens[compared].Line)
	if at := slices.IndexFunc(line, func(t syntax.Token) bool { return t.Text == "if" }); at > 1 && line[0].Text == "return" {
		return literalAt(line[1:at])
	}
	for at := compared + 1; at < len(tokens) && tokens[at].Line <= tokens[compared].Line+1; at++ {
		if isAt(tokens, at, "return", "?", "=>", "->", "{", "then") && !isAt(tokens, at+1, "return", "{") {
			return literalAt(tokens[at+1:])
		}
	}
	return literal, false
}

// literalAt gives the first literal of the expression that some tokens start with, if nothing in that is worked out.
func literalAt(tokens []syntax.Token) (literal syntax.Token, found bool) {
	for i, token := range tokens {
		if token.Line != tokens[0].Line || hasWord(tokens[i:i+1], "}", "else") || found && hasWord(tokens[i:i+1], ":") {
			break
		}
		// The names of calls and types only convert it, as in Some(1) or "a".to_string().
		converts := i+1 < len(tokens) && (hasWord(tokens[i+1:i+2], "(") || hasWord(tokens[i+1:i+2], ":", ".") && isCapitalized(token.Text))
		switch {
		case token.IsValue() && !found:
			literal, found = token, true
		case token.Sort == syntax.Word && !converts && token.Text != "return":
			return literal, false
		}
	}
	return literal, found
}

func isCapitalized(name string) bool {
	return name != strings.ToLower(name) && name[:1] == strings.ToUpper(name[:1])
}

// endsPlainly reports whether the last thing that a function does is to fail or to give a literal.
func endsPlainly(tokens []syntax.Token) bool {
	for _, token := range slices.Backward(tokens) {
		if token.Sort == syntax.Mark {
			continue
		}
		line := syntax.TokensOn(tokens, token.Line, token.Line)
		fails := slices.ContainsFunc(line, func(t syntax.Token) bool {
			return t.Sort == syntax.Word && (text.OneOf(t.Text, failures...) || namesAny(t.Text, "err", "error", "errors", "errorf"))
		})
		for i, start := range slices.Backward(line) {
			if !start.IsValue() && text.OneOf(start.Text, "return", "=>", "->") {
				line = line[i+1:]
				break
			}
		}
		_, isLiteral := literalAt(line)
		return fails || isLiteral
	}
	return true
}
