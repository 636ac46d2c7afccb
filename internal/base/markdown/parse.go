package markdown

import (
	"context"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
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
