package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
)

func TestProseIsReadAsItWasMeant(t *testing.T) {
	var outline func(blocks []*markdown.Block) string
	outline = func(blocks []*markdown.Block) string {
		var out strings.Builder
		for _, block := range blocks {
			kind := map[markdown.Kind]string{markdown.Heading: "#", markdown.Item: "-", markdown.Code: "`"}[block.Kind]
			fmt.Fprintf(&out, "(%d:%d %s%s%s)", block.Line, block.Column, kind, block.Text.Plain, outline(block.Children))
		}
		return out.String()
	}
	for text, want := range map[string]string{
		"• a\n  ◦ b\n":                   "(1:1 -a(2:3 -b))",
		"Text\n– a\n– b\n":               "(1:1 Text)(2:1 -a)(3:1 -b)",
		"- a\n  – wrapped\n":             "(1:1 -a – wrapped)",
		"1．a\n2）b\n\n1．5 is more\n":      "(1:1 -a)(2:1 -b)(4:1 1．5 is more)",
		"#Title\n##2. Part\n#12 and\n#b": "(1:1 #Title)(2:1 #2. Part)(3:1 #12 and #b)",
		"# A\n    - b\n      - c\nd":     "(1:1 #A)(2:5 -b(3:7 -c d))",
		"\x1b[1;31m# A\x1b[0m":           "(1:1 #A)",
		"- a\n\n    - b\n":               "(1:1 -a(3:5 -b))",
		"```\n• a\n##b\n```\n• c":        "(1:1 `• a\n##b\n)(5:1 -c)",
		"    code\n\n•••• 1234":          "(1:5 `code\n)(3:1 •••• 1234)",
	} {
		blocks, err := markdown.ParseProse(t.Context(), "a.md", text)
		if got := outline(blocks); err != nil || got != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}
