package syntax

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sort"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
)

// parseLimitMicros bounds the parser's recovery from errors, which can be very slow.
const parseLimitMicros = 30_000_000

// largeParse lets large files take turns, so that the peak of memory does not grow with the number of cores.
var largeParse sync.Mutex

func (g *Grammar) parse(f *File) {
	if len(f.Text) > g.MaxBytes()/8 {
		largeParse.Lock()
		defer largeParse.Unlock()
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(g.Load(f.Path))
	parser.SetOperationLimit(parseLimitMicros)
	tree, err := g.parseBest(parser, f.Text)
	if err != nil {
		f.Unavailable = "the parser gave up: " + err.Error()
		return
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	// The binding keeps every node that the cursor met, and its finalizer would hold them through one more collection.
	runtime.SetFinalizer(cursor, nil)
	c := copier{grammar: g, file: f, cursor: cursor, names: map[sitter.Symbol]string{}, lineEnds: lineEnds(f.Text)}
	f.Root = c.copy(nil, tree.RootNode().HasError(), 0)
	if c.tooDeep {
		f.RefuseAsTooDeep()
	}
}

// parseBest gives the tree of the first spelling that has no error, or else of the last.
func (g *Grammar) parseBest(parser *sitter.Parser, text string) (tree *sitter.Tree, err error) {
	spellings := []string{text}
	if g.Spellings != nil {
		spellings = slices.Compact(g.Spellings(text))
	}
	for _, spelling := range spellings {
		if tree != nil {
			tree.Close()
		}
		// The binding's handling of a cancellable context races with closing the parser.
		if tree, err = parser.ParseCtx(context.Background(), nil, []byte(spelling)); err != nil || !tree.RootNode().HasError() {
			break
		}
	}
	return tree, err
}

// copier crosses into C as seldom as it can, since each crossing costs more than the rest.
type copier struct {
	grammar *Grammar
	file    *File
	cursor  *sitter.TreeCursor
	// names holds the symbols of named nodes, and "" for tokens.
	names    map[sitter.Symbol]string
	lineEnds []int
	tooDeep  bool
}

// copy gives the node at the cursor, or nil for one that Node leaves out.
func (c *copier) copy(parent *Node, mayBeBroken bool, depth int) *Node {
	if c.tooDeep = c.tooDeep || depth > MaxDepth; c.tooDeep {
		return nil
	}
	source := c.cursor.CurrentNode()
	symbol, field := source.Symbol(), c.cursor.CurrentFieldName()
	kind, known := c.names[symbol]
	if !known && (source.IsNamed() || slices.Contains(c.grammar.Keywords, source.Type())) {
		kind = source.Type()
	}
	c.names[symbol] = kind
	broken := mayBeBroken && source.HasError()
	if broken && (source.IsError() || source.IsMissing()) {
		c.file.ErrorLine = cmp.Or(c.file.ErrorLine, c.lineAt(int(source.StartByte())))
	}
	if kind == "" && field == "" {
		return nil
	}
	// A spelling may end with a line break that the text lacks.
	start, end := min(int(source.StartByte()), len(c.file.Text)), min(int(source.EndByte()), len(c.file.Text))
	node := &Node{Field: field, Text: c.file.Text[start:end], Start: start, Parent: parent, Broken: broken}
	node.Symbol, node.Line, node.EndLine = cmp.Or(kind, node.Text), c.lineAt(start), c.lineAt(max(start, end-1))
	c.grammar.classify(node)
	if node.Kind == Remark {
		c.file.Comments = append(c.file.Comments, Comment{node.Text, node.Line, node.EndLine, start, end})
		return nil
	}
	if c.cursor.GoToFirstChild() {
		for more := true; more; more = c.cursor.GoToNextSibling() {
			if child := c.copy(node, broken, depth+1); child != nil {
				node.Children = append(node.Children, child)
			}
		}
		c.cursor.GoToParent()
	}
	if c.grammar.Refine != nil {
		c.grammar.Refine(node)
	}
	for around := node; node.Kind == Unparsed && around != nil; around = around.Parent { // Refine may have found it.
		around.Broken = true
	}
	if node.Broken { // Some errors have no node of their own.
		c.file.ErrorLine = cmp.Or(c.file.ErrorLine, node.Line)
	}
	return node
}

// lineEnds gives the offset of each line break.
func lineEnds(text string) (ends []int) {
	for i := range len(text) {
		if text[i] == '\n' {
			ends = append(ends, i)
		}
	}
	return ends
}

func (c *copier) lineAt(offset int) int { return sort.SearchInts(c.lineEnds, offset) + 1 }
