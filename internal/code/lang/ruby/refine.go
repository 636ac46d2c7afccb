package ruby

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

func refine(node *syntax.Node) {
	switch node.Symbol {
	case "program":
		findCalls(node, map[string]bool{})
		markStatements(node)
	case "class", "module":
		refineClass(node)
	case "method", "singleton_method", "block", "do_block":
		refineFunction(node)
	case "lambda":
		node.Adopt(node.Part(syntax.Parameters), node.Part(syntax.Body, syntax.Body))
	case "body_statement", "begin":
		refineHandlers(node)
	case "if_modifier", "unless_modifier":
		node.Adopt(node.Part(syntax.Condition), node.Span(syntax.Block, node.Part(syntax.Body).As(syntax.NoRole)))
	case "else", "ensure":
		node.Adopt(node.Span(syntax.Block, node.Children...))
	case "for":
		node.Part(syntax.Value).At(0).As(syntax.Value)
		node.Flatten("in")
	case "return":
		if values := node.At(0); len(values.All()) > 1 {
			values.Kind = syntax.Values
		} else {
			node.Flatten("argument_list")
		}
	case "parenthesized_statements":
		if len(node.Children) != 1 {
			node.Kind = syntax.Block
		}
	case "assignment":
		if node.Part(syntax.Target).Is("identifier", "constant", "left_assignment_list") {
			node.Kind = syntax.Binding
		}
	case "call":
		refineCall(node)
	}
}

// refineClass counts the modules that a class takes in among its bases.
func refineClass(class *syntax.Node) {
	for _, statement := range class.Part(syntax.Body).All() {
		if statement.IsA(syntax.Call) && text.OneOf(statement.Part(syntax.Name).String(), "include", "extend", "prepend") {
			for _, module := range statement.Part(syntax.Arguments).All() {
				base := &syntax.Node{Kind: syntax.Identifier, Role: syntax.Bases, Text: module.Text[strings.LastIndex(module.Text, ":")+1:]}
				base.Start, base.Line, base.EndLine, base.Parent = module.End()-len(base.Text), module.Line, module.Line, class
				class.Children = append(class.Children, base)
			}
		}
	}
}

func refineFunction(function *syntax.Node) {
	if function.Part(syntax.Body) == nil {
		body := function.Span(syntax.Block).As(syntax.Body)
		if strings.HasSuffix(function.Text, "end") {
			body.Start -= len("end")
		} else if strings.HasSuffix(function.Text, "}") {
			body.Start--
		}
		function.Children = append(function.Children, body)
	}
	if function.Part(syntax.Name).String() == "initialize" {
		function.Kind = syntax.Constructor
	}
}

// refineHandlers makes a Try of a body that has rescue or ensure.
func refineHandlers(body *syntax.Node) {
	first := slices.IndexFunc(body.Children, func(part *syntax.Node) bool { return part.Is("rescue", "ensure") })
	if first < 0 {
		return
	}
	tried := body.Span(syntax.Block, body.Children[:first]...).As(syntax.Body)
	body.Adopt(body.Span(syntax.Try, append([]*syntax.Node{tried}, body.Children[first:]...)...))
}

func refineCall(call *syntax.Node) {
	call.Adopt(lists.Filter(call.Children, func(part *syntax.Node) bool { return part.Role != syntax.Operator })...)
	if block := call.Get("block"); block != nil {
		call.AddArgument(block)
	}
	owner, name, arguments := call.Part(syntax.Owner), call.Part(syntax.Name).String(), call.Part(syntax.Arguments)
	switch {
	case call.Field == "left" && call.Parent.IsA(syntax.Assignment, syntax.Update):
		call.Kind = syntax.Member
	case name == "new" && owner.Is("constant", "scope_resolution"):
		call.Kind = syntax.Construction
		call.Adopt(owner.As(syntax.Type), arguments)
	case owner != nil:
	case name == "raise", name == "fail":
		call.Kind = syntax.Throw
		call.Adopt(arguments.All()...)
	case name == "require", name == "require_relative":
		call.Kind = syntax.Import
	case arguments.At(0).IsA(syntax.Routine, syntax.Constructor): // private def total
		call.Kind, arguments.Kind = syntax.Members, syntax.Members
	}
}

// findCalls makes a call of each bare name that is no variable, which only the names before it tell.
func findCalls(node *syntax.Node, variables map[string]bool) {
	if node.IsA(syntax.Routine, syntax.Constructor, syntax.Class) {
		variables = map[string]bool{}
	}
	for _, child := range node.Children {
		switch {
		case !child.Is("identifier"):
			findCalls(child, variables)
		case isDeclared(child):
			variables[child.Text] = true
		case child.Role != syntax.Name && !variables[child.Text] && !text.OneOf(child.Text, "_1", "_2", "it"):
			name := *child
			child.Kind, child.Symbol, name.Field = syntax.Call, "call", "method"
			child.Adopt(name.As(syntax.Name))
			refineCall(child)
		}
	}
}

func isDeclared(name *syntax.Node) bool {
	around := name.Parent
	return name.Role == syntax.Target && !around.IsA(syntax.Binary) ||
		name.Role != syntax.Value && text.HasAnySuffix(around.Symbol, "parameters", "parameter", "_pattern", "_assignment_list") &&
			!around.Is("right_assignment_list") ||
		around.Is("exception_variable", "rest_assignment", "destructured_left_assignment")
}

// markStatements also marks the last one of each function, which is its value.
func markStatements(root *syntax.Node) {
	root.Walk(func(node *syntax.Node) bool {
		if node.IsA(syntax.Block) || node == root {
			node.MarkStatements()
		}
		if node.IsA(syntax.Block) && node.Parent.IsA(syntax.Routine, syntax.Arrow) {
			markResult(node)
		}
		return true
	})
}

func markResult(body *syntax.Node) {
	for _, statement := range slices.Backward(body.All()) {
		if !statement.IsA(syntax.Nothing) {
			statement.Role = syntax.Result
			return
		}
	}
}
