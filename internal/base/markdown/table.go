package markdown

import (
	"bytes"
	"context"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// maxColumns bounds the empty cells with which short rows are filled up.
const maxColumns = 200

// Table is a table as plain text. Each row has as many cells as the header.
type Table struct {
	Header []string
	Rows   []Row
}

// Row is a line of a table below its header.
type Row struct {
	Cells    []string
	Location *pb.Location
}

// Tables gives a document's tables, undoing what WriteTable does to the cells.
func Tables(path, document string) ([]Table, error) {
	blocks, err := Parse(context.Background(), path, document)
	return appendTables(nil, path, blocks), err
}

func appendTables(tables []Table, path string, blocks []*Block) []Table {
	for _, block := range blocks {
		if block.Kind != Grid {
			tables = appendTables(tables, path, block.Children)
			continue
		}
		table := Table{Header: block.Children[0].Texts()}
		for _, row := range block.Children[1:] {
			table.Rows = append(table.Rows, Row{row.Texts(), row.In(path)})
		}
		tables = append(tables, table)
	}
	return tables
}

// Values gives a row's cells as data: with their marks and inner spaces, and only their backslash escapes undone.
func (b *Block) Values() []string {
	values := b.Texts()
	for i, cell := range b.Children {
		switch {
		case strings.HasPrefix(cell.Written, "`"):
			values[i] = strings.ReplaceAll(cell.Written, `\|`, "|") // Code has no other escape.
		case cell.Written != "":
			values[i] = string(util.UnescapePunctuations([]byte(cell.Written)))
		}
	}
	return values
}

// tablePart is a table, a row or a cell in the syntax tree.
type tablePart struct {
	ast.BaseBlock
	kind  Kind
	plain bool // It is a cell with no inline markup.
}

var kindTablePart = ast.NewNodeKind("TablePart")

func (*tablePart) Kind() ast.NodeKind { return kindTablePart }

func (*tablePart) Dump([]byte, int) {}

// IsRaw spares a plain cell goldmark's inline parsers.
func (p *tablePart) IsRaw() bool { return p.plain }

// isPlain reports whether some words are ASCII, one space apart, with nothing that Markdown could take for markup.
func isPlain(words []byte) bool {
	isAlphanumeric := func(i int) bool { return i >= 0 && i < len(words) && util.IsAlphaNumeric(words[i]) }
	for i, c := range words {
		switch c {
		case '\\', '`', '*', '[', ']', '<', '&', '~':
			return false
		case '_':
			if !isAlphanumeric(i-1) || !isAlphanumeric(i+1) {
				return false
			}
		}
		if c < ' ' || c > '~' || c == ' ' && i > 0 && words[i-1] == ' ' {
			return false
		}
	}
	return true
}

func newTablePart(kind Kind, offset int) *tablePart {
	part := &tablePart{kind: kind}
	part.SetPos(offset)
	return part
}

func (f *file) fillTablePart(block *Block, part *tablePart) {
	block.Kind = part.kind
	if part.plain {
		words := part.Lines().At(0)
		block.Text = Text{Plain: string(words.Value(f.source)), Lines: []LineStart{{f.position(words.Start), 0}}}
		return
	}
	if part.kind == Paragraph {
		block.Text, block.Written = f.inline(part), string(part.Lines().Value(f.source))
		return
	}
	block.Children = f.appendBlocks(nil, part)
	if part.kind != Grid {
		return
	}
	width, blank := len(block.Children[0].Children), &Block{}
	for _, row := range block.Children {
		for len(row.Children) < width {
			row.Children = append(row.Children, blank)
		}
	}
}

// tableFinder turns the end of a paragraph into a table. It stands in for
// goldmark's extension, which drops the words of surplus cells and whose
// package compiles patterns at every start of the program.
type tableFinder struct{ guard *guard }

func (t tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source := reader.Source()
	lines := paragraph.Lines().Sliced(0, paragraph.Lines().Len())
	for i := 1; i < len(lines); i++ {
		if !isDelimiterRow(lines[i].Value(source)) {
			continue
		}
		header := newRow(source, lines[i-1], maxColumns+1)
		if header.ChildCount() > maxColumns {
			t.guard.refuse(lines[i-1].Start, "the table has more than the limit of %d columns", maxColumns)
			return
		}
		table := newTablePart(Grid, header.Pos())
		table.AppendChild(table, header)
		for _, line := range lines[i+1:] {
			table.AppendChild(table, newRow(source, line, header.ChildCount()))
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, table)
		if paragraph.Lines().SetSliced(0, i-1); i == 1 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

func isDelimiterRow(line []byte) bool {
	return len(bytes.Trim(line, "|-: \t\n")) == 0 && bytes.ContainsRune(line, '-') && bytes.ContainsRune(line, '|')
}

// newRow cuts a line at its pipes. The last of the columns takes what is left.
func newRow(source []byte, line text.Segment, columns int) *tablePart {
	line = line.TrimLeftSpace(source)
	line = line.TrimRightSpace(source)
	row := newTablePart(Cells, line.Start)
	start, stop := line.Start, line.Stop
	isBorder := func(i int) bool { return source[i] == '|' && (i == line.Start || source[i-1] != '\\') }
	if start < stop && isBorder(start) {
		start++
	}
	if start < stop && isBorder(stop-1) {
		stop--
	}
	for i := start; i <= stop; i++ {
		if i < stop && (!isBorder(i) || row.ChildCount() == columns-1) {
			continue
		}
		cell, words := newTablePart(Paragraph, start), text.NewSegment(start, i)
		if words = words.TrimLeftSpace(source); !words.IsEmpty() {
			words = words.TrimRightSpace(source)
			cell.Lines().Append(words)
			cell.plain = isPlain(words.Value(source))
		}
		row.AppendChild(row, cell)
		start = i + 1
	}
	return row
}
