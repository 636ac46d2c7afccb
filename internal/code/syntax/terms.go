package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Terms presents a function for the summary of its body.
func (g *Grammar) Terms(_ *File, function *Function) term.Function {
	node, body := function.Node, function.Node.Part(Body)
	statements := []*Node{body}
	if body.IsA(Block) {
		statements = body.Children
	}
	if node.Docstring() != nil {
		statements = statements[1:]
	}
	return term.Function{
		Signature: term.Signature{
			Parameters:     parametersOf(node),
			ReturnsNothing: node.Part(Type).IsA(VoidType),
			IsAsync:        text.ContainsAny(node.Text[:body.Start-node.Start], "async ", "suspend ", "Promise<"),
		},
		Count: len(statements),
		Text:  func(i int) string { return statements[i].Text },
		Statement: func(i int) *term.Term {
			if only := statements[0].At(0); len(statements) == 1 && only.IsA(Yield) && !only.At(0).IsA(Identifier) {
				return term.Group(term.Return, g.ReadAll(only.Children...)...)
			}
			if statements[i] == body || statements[i].Role == Result {
				return term.Group(term.Return, g.Read(statements[i]))
			}
			return g.Read(statements[i])
		},
	}
}

func parametersOf(function *Node) []term.Parameter {
	declared := function.Part(Parameters).All()
	if only := function.Part(OnlyParameter); only != nil {
		declared = []*Node{only}
	}
	var parameters []term.Parameter
	for _, node := range declared {
		node.Walk(func(part *Node) bool {
			if part.IsA(Identifier, Shorthand) && part.Role != Type {
				parameters = append(parameters, term.Parameter{Name: part.Text, Type: node.Part(Type).String()})
			}
			return part.Role != Value && part.Role != Type && !part.IsA(Decorator, Modifiers)
		})
	}
	return parameters
}

// ReadAll gives the terms of the nodes that are not nil.
func (g *Grammar) ReadAll(nodes ...*Node) []*term.Term {
	return lists.Map(lists.Filter(nodes, func(node *Node) bool { return node != nil }), g.Read)
}

// Read gives the term of a statement or an expression.
func (g *Grammar) Read(node *Node) *term.Term {
	if node == nil || node.Role == Keyword {
		return term.Group(term.Block)
	}
	if g.Term != nil {
		if own := g.Term(g, node); own != nil {
			return own
		}
	}
	switch node.Kind {
	case Nothing, Import, Decorator:
		return term.Group(term.Block)
	case Block, Statement, Else, Declaration:
		return term.Group(term.Block, g.ReadAll(node.Children...)...)
	case Try: // Handlers run only if the body does something that can fail.
		return term.Group(term.Block, g.ReadAll(node.Part(Body), node.Child(Else), node.Child(Finally))...)
	case Return:
		return term.Group(term.Return, g.ReadAll(node.Children...)...)
	case Throw:
		return term.Group(term.Throw, g.ReadAll(node.At(0))...)
	case If:
		return &term.Term{Kind: term.Branch, Target: g.Read(node.Part(Condition)), Parts: g.ReadAll(node.Children[1:]...)}
	case Loop:
		return g.loop(node)
	case Locked: // To hold a lock is no work in itself.
		return g.Read(node.Part(Body))
	case Assert:
		return &term.Term{Kind: term.Branch, Target: g.Read(node.At(0)), Parts: []*term.Term{term.Group(term.Throw)}}
	case Increment, Update:
		if node.IsA(Increment) || node.Part(Value).String() == "1" {
			return g.assignment(term.Counts, node.At(0), nil)
		}
	case Variable, Binding:
		return g.assignment(term.Declares, node.Part(Target), node.Part(Value))
	case Assignment:
		return g.assignment(cmp.Or(node.Part(Operator).String(), "="), node.Part(Target), node.Part(Value))
	case Discard:
		return g.assignment("", node.At(0), nil)
	}
	return g.expression(node)
}

func (g *Grammar) loop(node *Node) *term.Term {
	if item, items := node.Part(Target), node.Part(Value); item != nil && items != nil {
		return &term.Term{Kind: term.Loop, Target: g.Read(item), Parts: g.ReadAll(items, node.Part(Body), node.Part(Alternative))}
	}
	if !node.Part(Start).IsA(Declaration) || !node.Part(Step).IsA(Increment) {
		return term.Group(term.Opaque)
	}
	// The condition of a loop with a counter may itself be the work.
	counter, once := node.Part(Start).Child(Variable).Part(Target), term.Leaf(term.Literal, "1")
	repeated := &term.Term{Kind: term.Loop, Target: g.Read(counter), Parts: []*term.Term{once, g.Read(node.Part(Body))}}
	return term.Group(term.Block, g.assignment(term.Declares, counter, nil), g.Read(node.Part(Condition)), repeated)
}

func (g *Grammar) assignment(operator string, target, value *Node) *term.Term {
	return term.Assignment(operator, g.Read(target), g.ReadAll(value)...)
}

func (g *Grammar) expression(node *Node) *term.Term {
	switch node.Kind {
	case Identifier, Reserved, Shorthand, TypeName:
		if node.Text == "None" {
			return term.Leaf(term.Literal, node.Text)
		}
		return term.Leaf(term.Name, node.Text)
	case String, RawString, Template, Strings, Number, Boolean, Null, Literal:
		return g.literal(node)
	case Await:
		if !node.At(0).IsA(Identifier) { // With a name, it waits for work that was started elsewhere.
			return g.Read(node.At(0))
		}
	case Wrapper, Propagate, Spread:
		return g.Read(node.At(0))
	case Pair, NamedArgument, Converted:
		return g.Read(cmp.Or(node.Part(Value), node.At(0)))
	case Member:
		return &term.Term{Kind: term.Member, Text: node.Last().String(), Target: g.Read(node.At(0))}
	case List, Tuple, Values, Dictionary, Object:
		if len(node.Children) == 1 && node.At(0).IsA(Spread) { // A copy: [...items].
			return g.Read(node.At(0))
		}
		return term.Group(term.Record, g.ReadAll(node.Children...)...)
	case Binary, Operation, Index:
		return g.operation(node)
	case Arrow:
		names := lists.Map(parametersOf(node), func(p term.Parameter) *term.Term { return term.Leaf(term.Name, p.Name) })
		return &term.Term{Kind: term.Closure, Target: term.Group(term.Record, names...), Parts: g.ReadAll(node.Part(Body))}
	case Call, Construction:
		if arguments := node.Part(Arguments); (arguments == nil || arguments.IsA(ArgumentList)) && node.Child(Members) == nil {
			return g.invocation(node, g.ReadAll(arguments.All()...))
		}
	}
	return term.Group(term.Opaque)
}

// literal reads one, which may be a string with values put into it.
func (g *Grammar) literal(node *Node) *term.Term {
	t := term.Leaf(term.Literal, node.Text)
	node.Walk(func(part *Node) bool {
		if part.IsA(Interpolation) {
			t.Kind, t.Parts = term.Template, append(t.Parts, g.Read(part.At(0)))
		}
		return !part.IsA(Interpolation)
	})
	return t
}

func (g *Grammar) operation(node *Node) *term.Term {
	if node.Child(Slice) != nil {
		return &term.Term{Kind: term.Slice, Target: g.Read(node.At(0))}
	}
	operands := lists.Filter(node.Children, func(part *Node) bool { return part.Role != Operator && part.Role != Keyword })
	operator := node.Part(Operator).String()
	if node.IsA(Index) {
		operator = "[]"
	}
	parts := g.ReadAll(operands...)
	for i := 1; i < len(parts); i++ {
		if leaves(parts[i]) { // It runs only if the first operand says so, as in `order ?: return`. The condition stands for any state.
			parts[i] = &term.Term{Kind: term.Branch, Target: term.Leaf(term.Name, "this"), Parts: []*term.Term{parts[i]}}
		}
	}
	return &term.Term{Kind: term.Operation, Text: operator, Parts: parts}
}

func leaves(t *term.Term) bool {
	return t.Kind == term.Return || t.Kind == term.Throw || t.Kind == term.Block && slices.ContainsFunc(t.Parts, leaves)
}

func (g *Grammar) invocation(node *Node, arguments []*term.Term) *term.Term {
	if node.IsA(Construction) {
		class, _, _ := strings.Cut(cmp.Or(node.Part(Callee), node.Part(Type)).String(), "<")
		return &term.Term{Kind: term.Construct, Text: class, Parts: arguments}
	}
	callee := term.Leaf(term.Name, node.Part(Name).String())
	if node.Part(Name) == nil {
		callee = g.Read(node.Part(Callee))
	} else if owner := node.Part(Owner); owner != nil {
		callee.Kind, callee.Target = term.Member, g.Read(owner)
	}
	return &term.Term{Kind: term.Call, Target: callee, Parts: arguments}
}
