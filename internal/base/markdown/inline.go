package markdown

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxEntityLength is the length of the longest HTML entity.
const maxEntityLength = 34

// textBuilder joins the inline nodes of a block into a Text.
type textBuilder struct {
	*file
	text   Text
	plain  []byte
	inCell bool

	lines       []text.Segment // The block's lines, from the current one on.
	space, wrap bool           // What is owed before the next character.
	strongDepth int
	strikeDepth int
	struck      []byte
	strongStart int // -1 until the bold words have a character.
}

func (f *file) inline(block ast.Node) Text {
	openMarks{}.pair(block)
	b := textBuilder{file: f, lines: block.Lines().Sliced(0, block.Lines().Len()), wrap: true, inCell: block.Kind() == kindTablePart}
	b.addChildren(block)
	b.text.Plain, b.text.Struck = string(b.plain), strings.Join(strings.Fields(string(b.struck)), " ")
	return b.text
}

func (b *textBuilder) addChildren(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if b.wrap {
			b.moveTo(node)
		}
		switch node := node.(type) {
		case *ast.Text:
			b.write(unescape(node.Segment.Value(b.source)))
			if node.SoftLineBreak() || node.HardLineBreak() {
				b.wrap, b.struck = true, append(b.struck, ' ')
			}
		case *mark:
			b.addMark(node)
		case *ast.CodeSpan:
			b.addCode(node)
		case *ast.RawHTML:
			b.addHTML(node.Segments.Value(b.source))
		default:
			b.addChildren(node)
		}
	}
}

// moveTo makes the line of node the current one.
func (b *textBuilder) moveTo(node ast.Node) {
	offset := node.Pos()
	if words, ok := node.(*ast.Text); ok {
		offset = words.Segment.Start
	}
	for len(b.lines) > 1 && b.lines[1].Start <= offset {
		b.lines = b.lines[1:]
	}
}

func (b *textBuilder) addMark(m *mark) {
	b.strikeDepth += m.strikes
	if m.opensStrong {
		if b.strongDepth++; b.strongDepth == 1 {
			b.strongStart = -1
		}
	}
	b.write(bytes.Repeat([]byte{m.char}, m.unpaired))
	if m.closesStrong {
		if b.strongDepth--; b.strongDepth == 0 && b.strongStart >= 0 {
			b.text.Strong = append(b.text.Strong, Span{b.strongStart, len(b.plain)})
		}
	}
}

func (b *textBuilder) addCode(node *ast.CodeSpan) {
	opening := b.source[node.Pos():]
	fence := opening[:len(opening)-len(bytes.TrimLeft(opening, "`"))]
	b.write(fence)
	start := len(b.plain) - len(fence)
	for part := node.FirstChild(); part != nil; part = part.NextSibling() {
		code := part.(*ast.Text).Segment.Value(b.source)
		if b.inCell {
			code = bytes.ReplaceAll(code, []byte(`\|`), []byte("|"))
		}
		b.write(code)
	}
	b.write(fence)
	if b.strikeDepth == 0 {
		b.text.Code = append(b.text.Code, Span{start, len(b.plain)})
	}
}

func (b *textBuilder) addHTML(tag []byte) {
	switch {
	case bytes.HasPrefix(tag, []byte("<!--")):
	case bytes.EqualFold(bytes.Trim(tag, "</ >"), []byte("br")):
		b.wrap = true
	default:
		b.write(tag)
	}
}

// write adds words, with one plain space for each run of white space.
func (b *textBuilder) write(words []byte) {
	if b.strikeDepth > 0 {
		b.struck = append(b.struck, words...)
		return
	}
	b.plain = slices.Grow(b.plain, len(words))
	for _, r := range string(words) {
		if unicode.IsSpace(r) {
			b.space = true
			continue
		}
		if r == '\u200b' || r == '\ufeff' {
			continue
		}
		b.separate(r)
		if b.strongStart < 0 {
			b.strongStart = len(b.plain)
		}
		b.plain = utf8.AppendRune(b.plain, r)
	}
}

func (b *textBuilder) separate(next rune) {
	if !b.space && !b.wrap {
		return
	}
	last, _ := utf8.DecodeLastRune(b.plain)
	if joined := b.wrap && Unspaced(last) && Unspaced(next); len(b.plain) > 0 && !joined {
		b.plain = append(b.plain, ' ')
	}
	if b.wrap {
		b.text.Lines = append(b.text.Lines, LineStart{b.position(b.lines[0].Start), len(b.plain)})
	}
	b.space, b.wrap = false, false
}

// unescape resolves backslash escapes and entities in one pass, so that the
// result of one is never read as the other.
func unescape(raw []byte) []byte {
	if !bytes.ContainsAny(raw, `\&`) {
		return raw
	}
	var out []byte
	for i := 0; i < len(raw); i++ {
		if raw[i] == '\\' && i+1 < len(raw) && util.IsPunct(raw[i+1]) {
			i++
		} else if value, length := entity(raw[i:]); length > 0 {
			out = append(out, value...)
			i += length - 1
			continue
		}
		out = append(out, raw[i])
	}
	return out
}

func entity(raw []byte) (value string, length int) {
	if raw[0] != '&' {
		return "", 0
	}
	length = bytes.IndexByte(raw[:min(len(raw), maxEntityLength)], ';') + 1
	// A longer value means that only a prefix matched, as in "&copy=1;".
	if value = html.UnescapeString(string(raw[:length])); len(value) >= length || utf8.RuneCountInString(value) > 1 {
		return "", 0
	}
	return value, length
}
