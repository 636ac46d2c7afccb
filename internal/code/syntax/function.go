package syntax

import (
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
