package syntax

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Grammar reads a language through tree-sitter, and lowers it by tables. Each hook may be nil.
type Grammar struct {
	// Load gives the parser's tables for a file.
	Load func(path string) *sitter.Language
	// Kinds lists the grammar's symbols for each kind, with spaces between them.
	Kinds map[Kind]string
	// Roles lists its fields likewise. One written as symbol.field holds under that parent only, and comes first.
	Roles map[Role]string
	// NestsComments says that a block comment may hold another.
	NestsComments bool
	// Keywords are the tokens that stand for a value, and that the grammar gives no node of their own.
	Keywords []string

	// Spellings gives what the parser reads in the place of a file's text, each made by Respell. The first that has no error is kept.
	Spellings func(text string) []string
	// Refine sets the kind of a node, or the roles of its children, where the tables cannot.
	Refine func(*Node)
	// Term reads a node that is particular to the language, or gives nil.
	Term func(*Grammar, *Node) *term.Term
	// MarksTest reports whether a decorator makes test code of what it marks.
	MarksTest func(decorator string) bool
	// IsConditional reports whether what a node holds is compiled or defined only on some platforms.
	IsConditional func(*Node) bool

	once  sync.Once
	kinds map[string]Kind
	roles map[[2]string]Role
}

func (g *Grammar) index() {
	g.kinds, g.roles = map[string]Kind{"ERROR": Unparsed}, map[[2]string]Role{}
	for kind, symbols := range g.Kinds {
		for symbol := range strings.FieldsSeq(symbols) {
			g.kinds[symbol] = kind
		}
	}
	for role, fields := range g.Roles {
		for field := range strings.FieldsSeq(fields) {
			dot := strings.IndexByte(field, '.')
			g.roles[[2]string{field[:max(dot, 0)], field[dot+1:]}] = role
		}
	}
}

// classify gives a node its kind and its role.
func (g *Grammar) classify(node *Node) {
	g.once.Do(g.index)
	node.Kind = g.kinds[node.Symbol]
	if node.Field != "" {
		node.Role = cmp.Or(g.roles[[2]string{node.Parent.Symbol, node.Field}], g.roles[[2]string{"", node.Field}])
	}
}

// MaxBytes is small, since a tree takes some 230 times its file's size while tree-sitter makes it.
func (*Grammar) MaxBytes() int { return 1 << 20 }

// Parse sets the file's Root.
func (g *Grammar) Parse(file *File) {
	if HasFarTooManyBrackets(file.Text) {
		file.RefuseAsTooDeep()
		return
	}
	g.parse(file)
	if g.NestsComments && slices.ContainsFunc(file.Comments, isTooDeepComment) {
		file.RefuseAsTooDeep()
	}
}

// EachValue leaves out a module of tests too.
func (*Grammar) EachValue(file *File, visit func(line int, written string, isString bool)) {
	file.Root.Walk(func(node *Node) bool {
		isString := node.IsA(String, Template)
		if node.IsA(Identifier) || isString && !node.Parent.IsA(Statement) {
			visit(node.Line, node.Text, isString)
		}
		return !isString && !node.IsA(MarkupAttribute) && (!node.IsA(Module) || node.Part(Name).String() != "tests")
	})
}

// Imports gives those at the top level.
func (*Grammar) Imports(file *File) (imports []string) {
	for _, node := range file.Root.All() {
		switch {
		case node.IsA(Import, Export) && node.Part(Source) != nil:
			imports = append(imports, node.Part(Source).Text)
		case node.IsA(Import), node.IsA(Declaration) && node.At(0).Part(Value, Callee).String() == "require":
			imports = append(imports, node.Text)
		}
	}
	return imports
}

// Unparsed leaves out a part without a bracket or a def, which holds no function.
func (*Grammar) Unparsed(file *File) (parts []Lines) {
	file.Root.Walk(func(node *Node) bool {
		if node.IsA(Unparsed) && text.ContainsAny(node.Text, "(", "def ") {
			parts = append(parts, Lines{node.Line, node.EndLine})
		}
		return node.Broken
	})
	return parts
}
