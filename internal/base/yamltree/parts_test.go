package yamltree

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// Each text is cut wherever it can be. True marks those whose parts must be used.
var cutTexts = map[string]bool{
	"a:\n  b:\n    c: 1\n  d:\n    e:\n      - f\n  g:\nh:\n  i: 2\n":               true,
	"# c\n---\na:\n  b: |+\n    x:\n    y:\n\n# c\n  '/c/{d}':\n  - e:\n    f:\nz:": true,
	"a:\n  b: &x {c: 1}\n  d: *x\ne:\n  f: 1\n":                                     false,
	"a:\n  z: 0\n  b: &x {c: 1}\n  d:\n    <<: *x\n":                                false,
	"a:\n  z: 0\n  b: \"x\n  c:\n  d\"\n":                                           false,
	"a:\n  z: 0\n  b:\n  b:\n":                                                      false,
	"z: 0\na:\n...\nb:\n":                                                           false,
	"z: 0\na:\n---\nb:\n":                                                           false,
	"z: 0\na:\n    y: 0\n    b:\n  c:\n":                                            false,
	"z: 0\na:\n  {b: 1}\n  c:\n":                                                    false,
}

func show(node *Node) string {
	if node == nil {
		return "nothing"
	}
	var children []string
	for _, child := range node.Content {
		children = append(children, show(child))
	}
	return fmt.Sprintf("(%d %q %d:%d %s)", node.Kind, node.Value, node.Line, node.Column, children)
}

func partsAreUsed(t *testing.T, text string, size int) bool {
	t.Helper()
	joined := parseInParts(t.Context(), text, size)
	if joined == nil {
		return false
	}
	if whole, err := parseYAML(t.Context(), "f", text); err != nil || show(joined) != show(whole) {
		t.Errorf("%q\nin parts: %s\nwhole:    %s, %v", text, show(joined), show(whole), err)
	}
	return true
}

func TestPartsGiveTheTreeOfOneParse(t *testing.T) {
	for text, isNeeded := range cutTexts {
		isUsed := false
		for size := range len(text) / 2 {
			isUsed = partsAreUsed(t, text, size+1) || isUsed
		}
		if isNeeded && !isUsed {
			t.Errorf("%q is never cut", text)
		}
	}
}

func TestLargeDocumentKeepsItsLinesAndItsRefusals(t *testing.T) {
	var text strings.Builder
	text.WriteString("paths:\n")
	for i := range 9000 {
		fmt.Fprintf(&text, "  /things/%d:\n    get: {summary: List}\n", i)
	}
	root, err := Parse(t.Context(), "f", text.String())
	if last := root.Get("paths", "/things/8999", "get"); err != nil || !partsAreUsed(t, text.String(), partBytes) || last.Line != 18001 {
		t.Errorf("got %s, %v", show(last), err)
	}
	const want = `f:18002:3: not valid YAML or JSON: the key "/things/0" is repeated; it first appears on line 2`
	if _, err := Parse(t.Context(), "f", text.String()+"  /things/0:\n"); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func FuzzParts(f *testing.F) {
	for text := range cutTexts {
		f.Add(text, uint8(4))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		// Decoding has removed what is left out here. An alias bomb would take long to show.
		if utf8.ValidString(text) && !strings.Contains(text, "\r") && strings.Count(text, "*") < 9 {
			partsAreUsed(t, text, int(size%32)+1)
		}
	})
}
