package markdown_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"# Title\n\n- **bold** and `code`\n  1. ~~gone~~ kept &amp; \\* <br> on\n\n> quoted\nlazily\n",
		"| a | b |\n|---|---|\n| `x\\|y` | *z* | more |\nshort\n", "Title\n===\n<!-- a\nb -->\n```go\n\tcode\n```\n    indented\n***\n",
		"[link](url) ![alt](u) **名前：**値 __init__ a/*/b", "• one\n• two\n\t– three\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document string) {
		if !utf8.ValidString(document) || strings.ContainsAny(document, "\r\x00") {
			t.Skip("workspace.Text gives no such text")
		}
		blocks, err := markdown.ParseProse(t.Context(), "a.md", document)
		if _, refused := errors.AsType[*refusal.Error](err); err != nil && !refused {
			t.Fatalf("the error is no refusal: %v", err)
		}
		checkBlocks(t, blocks, strings.Split(document, "\n"))
		if again, _ := markdown.ParseProse(t.Context(), "a.md", document); !reflect.DeepEqual(blocks, again) {
			t.Error("a second parse gives other blocks")
		}
		checkRoundTrip(t, document)
	})
}

func checkBlocks(t *testing.T, blocks []*markdown.Block, lines []string) {
	t.Helper()
	for _, block := range blocks {
		// A cell that fills up a short row has no place.
		if line := int(block.Line); line > len(lines) || line > 0 && int(block.Column) > utf8.RuneCountInString(lines[line-1])+1 {
			t.Fatalf("%+v lies outside the document", block)
		}
		for _, spans := range [][]markdown.Span{block.Text.Strong, block.Text.Code} {
			end := 0
			for _, span := range spans {
				if span.Start < end || span.End < span.Start || span.End > len(block.Text.Plain) {
					t.Fatalf("the spans of %+v overlap or lie outside it", block.Text)
				}
				end = span.End
			}
		}
		for i := range block.Text.Lines {
			if line := block.Text.Line(i).Plain; !utf8.ValidString(line) {
				t.Fatalf("the line %q of %+v is cut inside a character", line, block.Text)
			}
		}
		checkBlocks(t, block.Children, lines)
	}
}

// checkRoundTrip holds that any words come back from a table as they went in.
func checkRoundTrip(t *testing.T, cell string) {
	t.Helper()
	if strings.ContainsAny(cell, "\u200b\ufeff") {
		return
	}
	var page strings.Builder
	markdown.WriteTable(&page, []string{"a", "b"}, [][]string{{cell, "end"}})
	want := strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	tables, err := markdown.Tables("a.md", page.String())
	if err != nil || len(tables) != 1 || !reflect.DeepEqual(tables[0].Rows[0].Cells, []string{want, "end"}) {
		t.Errorf("%q came back as %v, %v", want, tables, err)
	}
}
