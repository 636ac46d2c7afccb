package markdown

import (
	"bytes"
	"context"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/specreferee/referee/internal/base/refusal"
)

const (
	// maxDepth is the deepest nesting of list items and quotes.
	maxDepth = 200
	// maxMisses is how often an inline construct may fail to close in one block.
	maxMisses = 100
)

// newParser leaves out link reference definitions, which would hide a line
// such as "[FR-001]: Login".
func newParser(g *guard, marks string) parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			nesting{parser.NewListParser(), g}, parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			nesting{parser.NewBlockquoteParser(), g}, comments{parser.NewHTMLBlockParser()}, parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			&bounded{InlineParser: parser.NewCodeSpanParser()}, &bounded{InlineParser: parser.NewLinkParser()},
			&bounded{InlineParser: parser.NewRawHTMLParser()}, markParser{marks},
		)...),
		parser.WithParagraphTransformers(inOrder(tableFinder{g})...),
	)
}

func inOrder(parts ...any) []util.PrioritizedValue {
	values := make([]util.PrioritizedValue, len(parts))
	for i, part := range parts {
		values[i] = util.Prioritized(part, i)
	}
	return values
}

// guard holds the reason to stop a parse, since goldmark returns no errors.
type guard struct {
	ctx  context.Context
	path string
	file *file
	err  error
}

func (g *guard) stopped() bool {
	if g.err == nil {
		g.err = g.ctx.Err()
	}
	return g.err != nil
}

func (g *guard) refuse(offset int, format string, args ...any) {
	if g.err == nil {
		g.err = refusal.At(refusal.LimitExceeded, g.file.position(offset).In(g.path), format, args...)
	}
}

// stoppable skips the rest of the document once the guard says stop.
type stoppable struct {
	text.Reader
	guard *guard
}

func (r stoppable) AdvanceLine() {
	if r.guard.stopped() {
		line, _ := r.Position()
		r.SetPosition(line, text.NewSegment(len(r.Source()), len(r.Source())))
	}
	r.Reader.AdvanceLine()
}

// nesting is the parser of a container, held to maxDepth.
type nesting struct {
	parser.BlockParser
	guard *guard
}

func (n nesting) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if n.guard.err != nil {
		return nil, parser.NoChildren
	}
	_, start := reader.Position()
	node, state := n.BlockParser.Open(parent, reader, pc)
	depth := 0
	for above := parent; node != nil && above != nil; above = above.Parent() {
		if above.Kind() != ast.KindList {
			depth++
		}
	}
	if depth > maxDepth {
		n.guard.refuse(start.Start, "nesting is deeper than the limit of %d levels", maxDepth)
	}
	return node, state
}

// comments opens an HTML block for a comment alone, so that the Markdown which
// follows a tag such as <details>, or a comment on its line, is still read.
type comments struct{ parser.BlockParser }

func (c comments) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimSpace(line)
	end := []byte("-->")
	if !bytes.HasPrefix(line, []byte("<!--")) || (bytes.Contains(line, end) && !bytes.HasSuffix(line, end)) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

// bounded rests an inline parser after maxMisses in a block. Each miss may
// scan the rest of the block, which would otherwise take quadratic time.
type bounded struct {
	parser.InlineParser
	block  ast.Node
	misses int
}

func (b *bounded) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if parent != b.block {
		b.block, b.misses = parent, 0
	}
	if b.misses >= maxMisses {
		return nil
	}
	node := b.InlineParser.Parse(parent, reader, pc)
	if node == nil || node.Kind() == ast.KindText {
		b.misses++
	}
	return node
}

func (b *bounded) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := b.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, reader, pc)
	}
}
