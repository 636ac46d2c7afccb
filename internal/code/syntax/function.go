package syntax

import (
	"slices"
	"sort"
	"strings"
)

// Function is a function or method that has a name and a body. Its strings are
// parts of the file's text.
type Function struct {
	// Name is bare. A function value has that of its variable, property or field.
	Name string
	// Owner is the receiver, class or impl type, if any.
	Owner string
	// Line declares the name. FirstLine takes in the comments and decorators above.
	Line, FirstLine, EndLine int
	// Decorators holds decorators, annotations and attributes without their
	// markers, such as `app.get("/")`, `Override` or `cfg(test)`.
	Decorators []string
	// InTest says that the file, or in Rust the function or a module around it, is test code.
	InTest bool
	// IsValue says that it is an expression, named by where it is put.
	IsValue bool
	// Broken says that a part of it could not be parsed.
	Broken bool

	// Native is set by a Reader that is no Grammar, for its own use.
	Native any
	// Node is set by a Grammar, and has a Body.
	Node *Node
	// Container is the class, interface, enum, trait, impl or object that holds Node directly.
	Container *Node
}

// Functions lists a file's functions in source order, nested ones included.
func Functions(file *File) []*Function {
	return Derived(file, func(file *File) []*Function {
		if !file.IsParsed() {
			return nil
		}
		functions := file.Reader.Functions(file)
		for _, function := range functions {
			function.InTest = function.InTest || file.IsTest
			function.FirstLine = file.commentsAbove(function.FirstLine)
		}
		return functions
	})
}

// commentsAbove gives the first line of the comments that stand directly above a line, or that line.
func (f *File) commentsAbove(line int) int {
	i := sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Line >= line })
	for i--; i >= 0 && f.Comments[i].EndLine >= line-1; i-- {
		before := strings.TrimRight(f.Text[:f.Comments[i].Start], " \t")
		if before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		line = f.Comments[i].Line
	}
	return line
}

// Docstrings gives the docstring of the file and those of its functions, apart from tests.
func Docstrings(file *File) (docstrings []*Node) {
	holders := []*Node{file.Root}
	for _, function := range Functions(file) {
		if !function.InTest {
			holders = append(holders, function.Node)
		}
	}
	for _, holder := range holders {
		if docstring := holder.Docstring(); docstring != nil {
			docstrings = append(docstrings, docstring.At(0))
		}
	}
	return docstrings
}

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

func markText(mark *Node) string {
	text := strings.TrimSpace(mark.Text)
	if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "[") {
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
		Name: strings.Trim(name.Text, "\"'`"), Line: name.Line, FirstLine: declaration.Line, EndLine: node.EndLine,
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
	if node.IsA(Closure, Arrow, Lambda) {
		name, declaration = bound(node)
	}
	if name == nil && node.IsA(Routine, Constructor, Closure, Arrow, Lambda) {
		return node.Part(Name), node
	}
	return name, declaration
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
	for node := function.Node; node != nil && grammar != nil && grammar.IsConditional != nil; node = node.Parent {
		if grammar.IsConditional(node) {
			return true
		}
	}
	return false
}
