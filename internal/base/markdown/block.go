// Package markdown reads Markdown into blocks of plain text with positions,
// and writes plain text into Markdown.
package markdown

import (
	"sort"
	"strings"
	"unicode"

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

// Text is inline content on one line, without emphasis marks or comments.
type Text struct {
	Plain  string
	Struck string      // The words that ParseProse took out of Plain.
	Strong []Span      // What was bold, in order and not overlapping.
	Code   []Span      // The code spans, backticks included, in order.
	Lines  []LineStart // Where the file's lines begin in Plain, in order.
}

// Span is a range of bytes in Text.Plain.
type Span struct{ Start, End int }

// LineStart ties an offset in Text.Plain to its place in the file.
type LineStart struct {
	Position
	Offset int
}

// Lead gives the bold words that open the text, if any.
func (t Text) Lead() string {
	if len(t.Strong) == 0 || t.Strong[0].Start > 0 {
		return ""
	}
	return t.Plain[:t.Strong[0].End]
}

// InCode reports whether the byte at offset belongs to a code span.
func (t Text) InCode(offset int) bool {
	i := sort.Search(len(t.Code), func(i int) bool { return t.Code[i].End > offset })
	return i < len(t.Code) && t.Code[i].Start <= offset
}

// StartsLine reports whether a line of the file begins at offset.
func (t Text) StartsLine(offset int) bool {
	i := t.lineFrom(offset)
	return i < len(t.Lines) && t.Lines[i].Offset == offset
}

// Slice gives the text between two offsets, less surrounding space.
func (t Text) Slice(start, end int) Text {
	end = start + len(strings.TrimRightFunc(t.Plain[start:end], unicode.IsSpace))
	start = end - len(strings.TrimLeftFunc(t.Plain[start:end], unicode.IsSpace))
	part := Text{Plain: t.Plain[start:end], Strong: clip(t.Strong, start, end), Code: clip(t.Code, start, end)}
	for _, line := range t.Lines[t.lineFrom(start):t.lineFrom(end)] {
		part.Lines = append(part.Lines, LineStart{line.Position, line.Offset - start})
	}
	return part
}

// Line gives the words of the file's line that Lines[i] starts.
func (t Text) Line(i int) Text {
	if i+1 < len(t.Lines) {
		return t.Slice(t.Lines[i].Offset, t.Lines[i+1].Offset)
	}
	return t.Slice(t.Lines[i].Offset, len(t.Plain))
}

func (t Text) lineFrom(offset int) int {
	return sort.Search(len(t.Lines), func(i int) bool { return t.Lines[i].Offset >= offset })
}

func clip(spans []Span, start, end int) []Span {
	var clipped []Span
	first := sort.Search(len(spans), func(i int) bool { return spans[i].End > start })
	for _, span := range spans[first:] {
		if span.Start >= end {
			break
		}
		clipped = append(clipped, Span{max(span.Start, start) - start, min(span.End, end) - start})
	}
	return clipped
}

// Unspaced reports whether a character belongs to writing that puts no space
// between words: Chinese and Japanese, with their punctuation.
func Unspaced(r rune) bool {
	return r >= 0x3000 && (r <= 0x30FF || (r >= 0xFF00 && r <= 0xFF9F) || unicode.Is(unicode.Han, r))
}
