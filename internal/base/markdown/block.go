// Package markdown reads Markdown into blocks of plain text with positions,
// and writes plain text into Markdown.
package markdown

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Kind is the sort of a block.
type Kind int

// Lists and block quotes are no blocks: what they hold stands in their place.
const (
	Paragraph Kind = iota
	Heading
	Item  // Text is its first paragraph; Children are the rest of it.
	Code  // Text keeps its line ends.
	Rule  // A thematic break.
	Grid  // A table. Children are its rows, the header first.
	Cells // A table row. Children are paragraphs, one for each column.
)

// Position is a line and a column in characters, both counted from 1.
type Position struct{ Line, Column int32 }

// In gives the position as a place in the file at path.
func (p Position) In(path string) *pb.Location {
	return &pb.Location{Path: path, Line: p.Line, Column: p.Column}
}

// Block is one part of a document.
type Block struct {
	Position
	Kind     Kind
	Level    int    // Of a heading.
	Language string // Of fenced code, in lower case.
	Text     Text
	Written  string // Of a table's cell that has markup: the cell as the file has it.
	Children []*Block
}

// Texts gives the words of each of the block's children, such as a row's cells.
func (b *Block) Texts() []string {
	texts := make([]string, len(b.Children))
	for i, child := range b.Children {
		texts[i] = child.Text.Plain
	}
	return texts
}

// Flatten gives all the words of the blocks and their descendants, one line
// for each paragraph, item, table row and piece of code.
func Flatten(blocks []*Block) []string {
	return flatten(nil, blocks)
}

func flatten(lines []string, blocks []*Block) []string {
	for _, block := range blocks {
		line, rest := block.Text.Plain, block.Children
		switch block.Kind {
		case Cells:
			line, rest = strings.Join(block.Texts(), " | "), nil
		case Code:
			line = strings.Join(strings.Fields(line), " ")
		}
		if line != "" {
			lines = append(lines, line)
		}
		lines = flatten(lines, rest)
	}
	return lines
}
