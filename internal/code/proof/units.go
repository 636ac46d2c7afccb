package proof

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/syntax"
)

// unit is a function, a type, or a variable outside any function.
type unit struct {
	path, name    string
	line, endLine int
	// firstLine takes in its decorators.
	firstLine           int
	isFunction, isClass bool
	// runsWithOuter says that no code need name it for it to run, as with a closure, a constructor or a validator.
	runsWithOuter bool
	outer         *unit
	inner         []*unit
	// tokens leaves out those of the functions inside it, and repeats.
	tokens []syntax.Token
}

var unitFacts = facts.Define("units", func(file *syntax.File) *[]*unit {
	idiom := lang.Named(file.Language).Sites
	if idiom == nil || file.IsGenerated {
		return nil
	}
	var units []*unit
	named := map[int]*syntax.Function{}
	for _, function := range syntax.Functions(file) {
		named[function.Line] = function
	}
	var visit func(node *syntax.Node, outer *unit)
	visit = func(node *syntax.Node, outer *unit) {
		if u := unitAt(node, outer, named); u != nil {
			if u.path, u.outer = file.Path, outer; outer != nil {
				outer.inner = append(outer.inner, u)
			}
			units, outer = append(units, u), u
		}
		for _, child := range node.All() {
			visit(child, outer)
		}
	}
	if root := idiom.TreeOf(file); root != nil {
		visit(root, nil)
	}
	for _, u := range units {
		u.keepTokens(syntax.Tokenize(file))
	}
	return &units
})

func unitAt(node *syntax.Node, outer *unit, named map[int]*syntax.Function) *unit {
	u := &unit{line: node.Line, firstLine: node.Line, endLine: node.EndLine}
	name := node.Part(syntax.Name)
	switch {
	case node.IsA(syntax.Routine, syntax.Constructor, syntax.Closure, syntax.Arrow, syntax.Lambda):
		if name != nil {
			u.line = name.Line
		}
		u.isFunction, u.runsWithOuter = true, true
		if function := named[u.line]; function != nil && (outer == nil || !outer.isFunction || outer.line != u.line) {
			u.name, u.firstLine = strings.Clone(strings.TrimRight(function.Name, "?!")), function.FirstLine
			u.runsWithOuter = strings.HasPrefix(u.name, "__") || u.name == "constructor" || node.IsA(syntax.Constructor) ||
				strings.Contains(strings.Join(function.Decorators, " "), "valid")
		}
	case node.IsA(syntax.Class):
		u.name, u.isClass = strings.Clone(name.String()), true
	case node.IsA(syntax.Variable, syntax.Binding, syntax.Field) && (outer == nil || outer.isClass) && named[node.Line] == nil:
		u.name, u.runsWithOuter = strings.Clone(node.Part(syntax.Target).String()), true
	default:
		return nil
	}
	return u
}

func (u *unit) keepTokens(all []syntax.Token) {
	seen := map[syntax.Token]bool{}
	for _, token := range syntax.TokensOn(all, u.firstLine, u.endLine) {
		isInner := slices.ContainsFunc(u.inner, func(inner *unit) bool {
			return inner.isFunction && !inner.runsWithOuter && inner.holds(token.Line)
		})
		if token.Line = 0; !isInner && !seen[token] && token.Sort != syntax.Mark {
			token.Text = strings.Clone(token.Text)
			seen[token], u.tokens = true, append(u.tokens, token)
		}
	}
}

func (u *unit) holds(line int) bool { return u.firstLine <= line && line <= u.endLine }

// namesIn gives the words among some tokens.
func namesIn(tokens []syntax.Token) []string {
	return lists.Map(lists.Filter(tokens, func(token syntax.Token) bool { return token.Sort == syntax.Word }),
		func(token syntax.Token) string { return token.Text })
}
