package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// mark is a run of asterisks, underscores or tildes. Marks pair as authors mean them
// rather than by CommonMark, which takes the stars out of a/*/b/*/c and leaves
// them in **名前：**値.
type mark struct {
	ast.BaseInline
	char          byte
	opens, closes bool
	unpaired      int // How many of its characters stay as text.
	opensStrong   bool
	closesStrong  bool
	strikes       int // 1 where it starts struck-out words, -1 where it ends them.
}

var kindMark = ast.NewNodeKind("Mark")

func (*mark) Kind() ast.NodeKind { return kindMark }

func (*mark) Dump([]byte, int) {}

type markParser struct{ marks string }

func (p markParser) Trigger() []byte { return []byte(p.marks) }

func (markParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	line, _ := reader.PeekLine()
	rest := bytes.TrimLeft(line, string(line[:1]))
	after := ' '
	if len(rest) > 0 {
		after, _ = utf8.DecodeRune(rest)
	}
	m := &mark{char: line[0], unpaired: len(line) - len(rest)}
	if name := dunderLength(line); name > 0 {
		_, at := reader.Position()
		reader.Advance(name)
		return ast.NewTextSegment(at.WithStop(at.Start + name))
	}
	reader.Advance(m.unpaired)
	m.classify(before, after, rest)
	return m
}

// dunderLength measures a name such as __init__ at the start of line.
func dunderLength(line []byte) int {
	name, ok := bytes.CutPrefix(line, []byte("__"))
	rest := bytes.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz")
	if !ok || len(rest) == len(name) || !bytes.HasPrefix(rest, []byte("__")) {
		return 0
	}
	return len(line) - len(rest) + 2
}

func (m *mark) classify(before, after rune, rest []byte) {
	m.opens, m.closes = !unicode.IsSpace(after), !unicode.IsSpace(before)
	if m.char == '~' {
		m.opens, m.closes = m.opens && m.unpaired == 2, m.closes && m.unpaired == 2
		return
	}
	if m.char == '*' && m.unpaired > 1 {
		glob := (before == '/' && after == '/') || bytes.HasPrefix(rest, []byte("/*"))
		// After a space it closes only if it cannot open, as in "**Given ** a".
		m.closes = !glob && (m.closes || !m.opens)
		m.opens = m.opens && !glob && !isWordCharacter(before) && (before != '/' || unicode.IsLetter(after))
		return
	}
	m.opens = m.opens && !isWordCharacter(before) && !strings.ContainsRune(`/.:-=`, before) && !strings.ContainsRune(`/.,)`, after)
	m.closes = m.closes && !isWordCharacter(after) && !strings.ContainsRune(`/=(`, before)
}

func isWordCharacter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !Unspaced(r) && !unicode.Is(unicode.Hangul, r)
}

// openMarks holds the marks that wait for a partner. Single and double marks
// wait apart, so that a stray star inside bold words stays text.
type openMarks map[markStyle][]*mark

type markStyle struct {
	char  byte
	width int
}

// pair matches the marks under parent, each with the nearest that is open.
func (open openMarks) pair(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		m, ok := node.(*mark)
		if !ok {
			open.pair(node)
			continue
		}
		switch m.unpaired {
		case 1, 2:
			open.add(m, m.unpaired)
		case 3:
			open.add(m, 2)
			open.add(m, 1)
		}
	}
}

func (open openMarks) add(m *mark, width int) {
	style := markStyle{m.char, width}
	waiting := open[style]
	if !m.closes || len(waiting) == 0 {
		if m.opens {
			open[style] = append(waiting, m)
		}
		return
	}
	opener := waiting[len(waiting)-1]
	open[style] = waiting[:len(waiting)-1]
	opener.unpaired -= width
	m.unpaired -= width
	if m.char == '~' {
		opener.strikes, m.strikes = 1, -1
	} else if width == 2 {
		opener.opensStrong, m.closesStrong = true, true
	}
}
