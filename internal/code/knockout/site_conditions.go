package knockout

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// MadeTrue is what the edit says that forces a condition to hold.
const MadeTrue = "the condition is made true"

func operatorOf(node *syntax.Node) string {
	return node.Part(syntax.Operator).String() + node.Part(syntax.Keyword).String()
}

func operandsOf(node *syntax.Node) []*syntax.Node {
	return lists.Filter(node.All(), func(part *syntax.Node) bool { return part.Role != syntax.Operator && part.Role != syntax.Keyword })
}

func isNegation(node *syntax.Node) bool {
	return node.IsA(syntax.Operation) && len(operandsOf(node)) == 1 && text.HasAnyPrefix(node.Text, "!", "not ", "not(")
}

// isTruth reports whether an expression plainly gives true or false.
func isTruth(node *syntax.Node) bool {
	switch operator := operatorOf(node); {
	case node.IsA(syntax.Wrapper):
		return isTruth(node.At(0))
	case !node.IsA(syntax.Binary, syntax.Operation):
		return false
	case text.OneOf(operator, "&&", "and", "||", "or"):
		return slices.ContainsFunc(operandsOf(node), isTruth)
	default:
		return isNegation(node) || text.OneOf(operator, "==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "not in", "is", "is not")
	}
}

func (f *finder) condition(node *syntax.Node) {
	switch outer := node.Parent; {
	case node.Role == syntax.Condition && !outer.IsA(syntax.Loop) && !strings.HasPrefix(node.Text, "let "):
		kind, taken, other := Predicate, []syntax.Token(nil), []syntax.Token(nil)
		if outer.IsA(syntax.If) {
			kind, taken, other = Branch, f.effectOf(outer.Child(syntax.Block, syntax.Return, syntax.Throw, syntax.Statement)), f.otherwise(outer)
		}
		skips := f.IsInverted != nil && f.IsInverted(outer)
		f.force(kind, node, skips, taken)
		if !Refuses(taken) { // To refuse everything shows only that something is accepted.
			f.force(kind, node, !skips, other)
		}
	case isTruth(node) && (outer.IsA(syntax.Return) || node.Role == syntax.Body || node.Role == syntax.Result):
		f.force(Predicate, node, true, nil)
		f.force(Predicate, node, false, nil)
	}
}

// effectOf gives a short branch. A long one does too much for its words to say what the condition is for.
func (f *finder) effectOf(body *syntax.Node) []syntax.Token {
	const mostLines = 8
	if body == nil || body.EndLine-body.Line > mostLines || body.Child(syntax.If, syntax.Loop) != nil {
		return nil
	}
	return f.tokens(body)
}

// otherwise gives what runs if a branch is not taken: its else, or the refusal that follows its return.
func (f *finder) otherwise(branch *syntax.Node) []syntax.Token {
	if other := branch.Child(syntax.Else); other != nil {
		return f.effectOf(other.Last())
	}
	next := branch.Parent.At(slices.Index(branch.Parent.All(), branch) + 1)
	if branch.Child(syntax.Block).Last().IsA(syntax.Return) && next.IsA(syntax.Throw, syntax.Return, syntax.Statement) {
		return f.tokens(next)
	}
	return nil
}

// force makes a site of each part of a condition that alone keeps it from having a value: each side of an "or" that is to be false.
func (f *finder) force(kind SiteKind, node *syntax.Node, value bool, effect []syntax.Token) {
	operator, operands := operatorOf(node), operandsOf(node)
	switch {
	case node.IsA(syntax.Wrapper) && len(operands) == 1:
		f.force(kind, operands[0], value, effect)
	case isNegation(node) && isTruth(operands[0]):
		f.force(kind, operands[0], !value, effect)
	case node.IsA(syntax.Binary) && (value && text.OneOf(operator, "&&", "and") || !value && text.OneOf(operator, "||", "or")):
		for _, operand := range operands {
			f.force(kind, operand, value, effect)
		}
	case value && len(operands) == 3 && node.Part(syntax.Keyword) != nil: // 1 <= x <= 5
		lower, upper := f.file.Text[node.Start:end(operands[1])], f.file.Text[operands[1].Start:end(node)]
		f.add(kind, node, syntax.TokensIn(f.file, node.Start, end(operands[1])), rewrite(node, "NEW", upper, "the first bound is taken out")).
			Effect = effect
		f.add(kind, node, syntax.TokensIn(f.file, operands[1].Start, end(node)), rewrite(node, "NEW", lower, "the second bound is taken out")).
			Effect = effect
	default:
		form, says := f.False, "the condition is made false"
		if value {
			form, says = f.True, MadeTrue
		}
		if Refuses(effect) {
			says = "the check is taken out"
		}
		f.add(kind, node, f.withVariables(node, 2), rewrite(node, form, "", says)).Effect = effect
	}
}

// withVariables gives an expression, and what was last put in the variables that it reads whole.
func (f *finder) withVariables(node *syntax.Node, depth int) []syntax.Token {
	tokens := f.tokens(node)
	node.Walk(func(part *syntax.Node) bool {
		isWhole := part.IsA(syntax.Identifier) && part.Role != syntax.Callee && part.Role != syntax.Name &&
			(!part.Parent.IsA(syntax.Member, syntax.Index) || part != part.Parent.At(0))
		if !isWhole || depth == 0 {
			return true
		}
		switch value := lastValue(part); {
		case value == nil:
		case part.Text == "err" && len(value.Part(syntax.Arguments).All()) > 1: // The error may be about any argument, or none.
			tokens = append(tokens, f.tokens(value.Part(syntax.Callee))...)
		case value.EndLine-value.Line < 4 && !isFunction(value):
			tokens = append(tokens, f.withVariables(value, depth-1)...)
		}
		return true
	})
	return tokens
}

func lastValue(name *syntax.Node) (value *syntax.Node) {
	function := name
	for function != nil && !isFunction(function) {
		function = function.Parent
	}
	function.Walk(func(node *syntax.Node) bool {
		given := node.Part(syntax.Value)
		if node.IsA(syntax.Variable, syntax.Binding, syntax.Assignment, syntax.Loop) && given != nil && end(given) <= name.Start &&
			slices.Contains(strings.Fields(strings.ReplaceAll(node.Part(syntax.Target).String(), ",", " ")), name.Text) {
			value = given
		}
		return node.Start < name.Start
	})
	return value
}
