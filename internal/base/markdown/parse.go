package markdown

import (
	"bytes"
	"context"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/specreferee/referee/internal/base/refusal"
)

// Parse reads a document whose lines end in "\n". The error is a refusal, or
// the context's.
func Parse(ctx context.Context, path, document string) ([]*Block, error) {
	if err := refuseEarly(ctx, path, document, Parse); err != nil {
		return nil, err
	}
	// A no-break space is easily typed after a # or a list marker, and looks like a plain one.
	return parse(ctx, path, newFile([]byte(strings.ReplaceAll(document, "\u00a0", " "))), "*_")
}

// ParseProse is Parse for a document that people write and revise by hand. It takes ~~struck-out~~
// words out of the text, and reads lists and headings as they were meant: "• item", "##Title".
func ParseProse(ctx context.Context, path, document string) ([]*Block, error) {
	if err := refuseEarly(ctx, path, document, ParseProse); err != nil {
		return nil, err
	}
	mended, lost := mend(PlainSpaces(document))
	file := newFile(mended)
	file.lost = lost
	return parse(ctx, path, file, "*_~")
}

// refuseEarly parses the start of a document that looks too deep, which spares a copy of the whole.
func refuseEarly(ctx context.Context, path, document string, parse func(context.Context, string, string) ([]*Block, error)) error {
	const suspectMargin = 8 * maxDepth
	end := 0
	for line := range strings.Lines(document) {
		if end += len(line); end > len(document)/2 {
			break
		}
		if len(line) > suspectMargin && strings.Trim(line[:suspectMargin], " \t>") == "" {
			_, err := parse(ctx, path, document[:end])
			return err
		}
	}
	return nil
}

func parse(ctx context.Context, path string, file *file, marks string) ([]*Block, error) {
	guard := &guard{ctx: ctx, path: path, file: file}
	root := newParser(guard, marks).Parse(stoppable{text.NewReader(file.source), guard})
	if guard.stopped() {
		return nil, guard.err
	}
	return file.appendBlocks(nil, root), nil
}

// file turns the syntax tree of its source into blocks.
type file struct {
	source     []byte
	lineStarts []int
	lost       map[int]int32 // The characters that mend took from a line.
	// The latest answer of position, from which the next one counts on.
	lastOffset int
	last       Position
}

func newFile(source []byte) *file {
	f := &file{source: source, lineStarts: []int{0}}
	for offset, b := range f.source {
		if b == '\n' {
			f.lineStarts = append(f.lineStarts, offset+1)
		}
	}
	return f
}

func (f *file) position(offset int) Position {
	offset = min(max(offset, 0), len(f.source))
	line := sort.SearchInts(f.lineStarts, offset+1)
	if int(f.last.Line) != line || offset < f.lastOffset {
		f.last, f.lastOffset = Position{int32(line), 1}, f.lineStarts[line-1]
	}
	f.last.Column += int32(utf8.RuneCount(f.source[f.lastOffset:offset]))
	f.lastOffset = offset
	return Position{f.last.Line, max(f.last.Column+f.lost[line], 1)}
}

func (f *file) appendBlocks(blocks []*Block, parent ast.Node) []*Block {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindList || node.Kind() == ast.KindBlockquote {
			blocks = f.appendBlocks(blocks, node)
		} else if block := f.block(node); block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// block gives nil for a node that shows nothing.
func (f *file) block(node ast.Node) *Block {
	block := &Block{Position: f.position(node.Pos())}
	switch node := node.(type) {
	case *ast.Heading:
		block.Kind, block.Level, block.Text = Heading, node.Level, f.inline(node)
	case *ast.ListItem:
		block.Kind, block.Children = Item, f.appendBlocks(nil, node)
		if len(block.Children) > 0 && block.Children[0].Kind == Paragraph {
			block.Text, block.Children = block.Children[0].Text, block.Children[1:]
		}
	case *ast.FencedCodeBlock:
		block.Kind, block.Text = Code, f.code(node)
		block.Language = strings.ToLower(string(node.Language(f.source)))
	case *ast.CodeBlock:
		block.Kind, block.Text = Code, f.code(node)
	case *ast.ThematicBreak:
		block.Kind = Rule
	case *tablePart:
		f.fillTablePart(block, node)
	case *ast.Paragraph, *ast.TextBlock:
		if block.Text = f.inline(node); block.Text.Plain != "" {
			block.Position = block.Text.Lines[0].Position
		} else if block.Text.Struck == "" {
			return nil
		}
	default:
		return nil
	}
	return block
}

func (f *file) code(node ast.Node) Text {
	var plain strings.Builder
	var lines []LineStart
	if count := node.Lines().Len(); count > 0 {
		plain.Grow(node.Lines().At(count-1).Stop - node.Lines().At(0).Start + len("\n"))
	}
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		lines = append(lines, LineStart{f.position(line.Start), plain.Len()})
		plain.Write(line.Value(f.source))
	}
	return Text{Plain: plain.String(), Lines: lines}
}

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
