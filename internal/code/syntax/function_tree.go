package syntax

import (
	"slices"
	"strings"
)

// Functions lists those of the tree.
func (g *Grammar) Functions(file *File) []*Function {
	var functions []*Function
	marksTest := func(mark *Node) bool { return g.MarksTest != nil && g.MarksTest(markText(mark)) }
	var visit func(parent *Node, inTest bool)
	visit = func(parent *Node, inTest bool) {
		// Attributes, and the decorators of methods, are the siblings before what they mark.
		var marks []*Node
		for _, node := range parent.All() {
			if node.IsA(Decorator) {
				if strings.HasPrefix(node.Text, "#!") { // It marks what is around it.
					inTest = inTest || marksTest(node)
				} else {
					marks = append(marks, node)
				}
				continue
			}
			isTest := inTest || slices.ContainsFunc(marks, marksTest)
			if function := functionAt(node, marks); function != nil {
				function.InTest = isTest
				functions = append(functions, function)
			}
			marks = nil
			visit(node, isTest)
		}
	}
	visit(file.Root, false)
	return functions
}

// Handlers finds the last argument of calls such as app.post("/loans", ...).
func (*Grammar) Handlers(file *File) (handlers []*Function) {
	file.Root.Walk(func(node *Node) bool {
		handler := node.Last()
		if !node.IsA(ArgumentList) || !handler.IsA(Arrow, Closure) || handler.Part(Name) != nil {
			return true
		}
		if route := strings.Trim(node.At(0).Text, "\"'`"); strings.HasPrefix(route, "/") {
			handlers = append(handlers, &Function{
				Name: strings.ToUpper(node.Parent.Part(Callee, Name).String()) + " " + route,
				Line: handler.Line, FirstLine: handler.Line, EndLine: handler.EndLine, Node: handler, Broken: handler.Broken,
			})
		}
		return true
	})
	return handlers
}

func markText(mark *Node) string {
	text := strings.TrimSpace(mark.Text)
	if strings.HasPrefix(text, "#") {
		return strings.TrimSuffix(strings.TrimLeft(text, "#!["), "]")
	}
	return strings.TrimPrefix(text, "@")
}

func functionAt(node *Node, marks []*Node) *Function {
	name, declaration := declared(node)
	if name == nil || node.Part(Body) == nil {
		return nil
	}
	function := &Function{
		Name: strings.Trim(name.Text, `"'`), Line: name.Line, FirstLine: declaration.Line, EndLine: node.EndLine,
		Node: node, IsValue: declaration != node, Container: containerOf(declaration), Broken: node.Broken,
	}
	function.Owner = nameOfContainer(function.Container)
	for _, mark := range slices.Concat(marks, declaration.Child(Modifiers).All(), declaration.Children) {
		if mark.IsA(Decorator) {
			function.Decorators = append(function.Decorators, markText(mark))
			function.FirstLine = min(function.FirstLine, mark.Line)
		}
	}
	if node.Parent.IsA(Export) {
		function.FirstLine = min(function.FirstLine, node.Parent.Line)
	}
	return function
}

// declared gives the name of a function and the node that declares it, or nil for any other node.
func declared(node *Node) (name, declaration *Node) {
	switch node.Kind {
	case Routine, Constructor:
		return node.Part(Name), node
	case Closure, Arrow, Lambda:
		if name, declaration = bound(node); name != nil {
			return name, declaration
		}
		return node.Part(Name), node
	}
	return nil, nil
}

// bound gives the variable, property or field in which a value is put.
func bound(value *Node) (name, declaration *Node) {
	for value.Parent.IsA(Wrapper) {
		value = value.Parent
	}
	switch declaration = value.Parent; {
	case value.Role != Value:
	case declaration.IsA(Variable, Field, Binding, Assignment):
		name = declaration.Part(Target)
	case declaration.IsA(Pair):
		name = declaration.Part(Key)
	}
	if name.IsA(Member) {
		name = name.Last()
	}
	if !name.IsA(Identifier, Property, String) {
		return nil, nil
	}
	return name, declaration
}

func containerOf(declaration *Node) *Node {
	node := declaration.Parent
	for node.IsA(Members, Block) {
		node = node.Parent
	}
	if node.IsA(Class, Abstract, Extension, Variant, Object, Construction) {
		return node
	}
	return nil
}

func nameOfContainer(container *Node) string {
	name := container.Part(Name)
	switch {
	case container.IsA(Extension, Construction):
		for name = container.Part(Type); name.Part(Type) != nil; {
			name = name.Part(Type)
		}
	case name == nil && container != nil:
		name, _ = bound(container)
	}
	bare, _, _ := strings.Cut(name.String(), "<")
	return bare
}

// IsConditional reports whether what lies around a function keeps it to some platforms.
func (f *File) IsConditional(function *Function) bool {
	grammar, _ := f.Reader.(*Grammar)
	for node := function.Node; node != nil && grammar.IsConditional != nil; node = node.Parent {
		if grammar.IsConditional(node) {
			return true
		}
	}
	return false
}
