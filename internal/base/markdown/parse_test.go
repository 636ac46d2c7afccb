package markdown_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
)

func parse(t *testing.T, text string) []*markdown.Block {
	t.Helper()
	blocks, err := markdown.Parse(t.Context(), "a.md", text)
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestInlineText(t *testing.T) {
	for _, c := range []struct{ in, plain, strong string }{
		{"one\n  two  \nthree\\\nfour", "one two three four", ""},
		{"自転車を\n借りる\nnow", "自転車を借りる now", ""},
		{"자전거\n대여", "자전거 대여", ""},
		{"**a** *b* _c_ __D__ ***e***", "a b c D e", "a,D,e"},
		{"**名前：**値", "名前：値", "名前："},
		{"**Given ** a **b\nc**", "Given a b c", "Given,b c"},
		{"**GET /a/*** ok", "GET /a/* ok", "GET /a/*"},
		{"**a * b** and **c/**", "a * b and c/", "a * b,c/"},
		{`\*a\* &amp;amp; \&lt; &#65; a&copy=1; C:\dir`, `*a* &amp; &lt; A a&copy=1; C:\dir`, ""},
		{"`*a* &lt;` and ``b`c``", "`*a* &lt;` and ``b`c``", ""},
		{"a <x> b<!-- no --> <y z=\"1\"> c<br>d", `a <x> b <y z="1"> c d`, ""},
		{"<!-- no --> shown", "shown", ""},
		{"[words](a.md) [FR-1] <https://a.example>", "words [FR-1] <https://a.example>", ""},
		{"[FR-1]: Login", "[FR-1]: Login", ""},
	} {
		text := parse(t, c.in)[0].Text
		var strong []string
		for _, span := range text.Strong {
			strong = append(strong, text.Plain[span.Start:span.End])
		}
		if text.Plain != c.plain || strings.Join(strong, ",") != c.strong {
			t.Errorf("%q gave %q with %q in bold", c.in, text.Plain, strong)
		}
	}
}

func TestStarsThatAreNoEmphasisStay(t *testing.T) {
	for _, text := range []string{
		"a/*/b/*/c", "src/**/a and lib/**/b", "**/*.go or **/*.md", "__init__ and __main__.py", "2*3*4 and 2**8 or 2**9",
		"*.go and v1.*", "user_id and _id", "read:* or write:*", "a * b * c",
	} {
		if got := parse(t, text)[0].Text.Plain; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func describe(blocks []*markdown.Block) []string {
	var lines []string
	for _, block := range blocks {
		lines = append(lines, fmt.Sprintf("%d:%d %c %s", block.Line, block.Column, "PHICRGW"[block.Kind], block.Text.Plain))
		lines = append(lines, describe(block.Children)...)
	}
	return lines
}

func TestBlocksAndPositions(t *testing.T) {
	blocks := parse(t,
		"##\u00a0T\n\n<!--\n- hidden\n-->\n- a\n  1. b\n\n> q\n\n```Go\nx\n```\n---\n| é | f |\n|-|-|\n\n<details>\n- g\n\nU\n===\n\n    h\n")
	want := []string{
		"1:1 H T", "6:1 I a", "7:3 I b", "9:3 P q", "11:1 C x\n", "14:1 R ", "15:1 G ", "15:1 W ", "15:2 P é", "15:6 P f",
		"18:1 P <details>", "19:1 I g", "21:1 H U", "24:5 C h\n",
	}
	if got := describe(blocks); !slices.Equal(got, want) || blocks[0].Level != 2 || blocks[3].Language != "go" {
		t.Errorf("got %q", got)
	}
	if got := markdown.Flatten(blocks[:6]); !slices.Equal(got, []string{"T", "a", "b", "q", "x", "é | f"}) {
		t.Errorf("flattened to %q", got)
	}
}

func TestLinesOfAText(t *testing.T) {
	text := parse(t, "- one\n  **two** `x`\n  three")[0].Text
	line := text.Line(1)
	if line.Plain != "two `x`" || line.Lead() != "two" || text.Lead() != "" ||
		line.Lines[0].Position != (markdown.Position{Line: 2, Column: 3}) {
		t.Errorf("got %+v", line)
	}
	if !line.InCode(5) || line.InCode(3) || !text.StartsLine(4) || text.StartsLine(5) || text.Line(2).Plain != "three" {
		t.Errorf("got %+v", text)
	}
}

func TestLimits(t *testing.T) {
	parse(t, strings.Repeat("> ", 200)+"a")
	for _, text := range []string{
		strings.Repeat(">", 201), strings.Repeat("> ", 100_000) + "a\nb",
		strings.Repeat("1. ", 100_000) + "a", strings.Repeat("|a", 201) + "\n|-|",
	} {
		_, err := markdown.Parse(t.Context(), "a.md", "x\n\n"+text)
		if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Reason != refusal.LimitExceeded || refused.Location.GetLine() != 3 {
			t.Errorf("%.10q gave %v", text, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := markdown.Parse(ctx, "a.md", "- a\n- b\n\nc\n"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestStruckOutWords(t *testing.T) {
	for _, c := range []struct{ in, plain, struck string }{
		{"keep ~~not `this`~~ that", "keep that", "not `this`"},
		{"~~all\nof it~~", "", "all of it"},
		{"~5 to ~~9 in ~/bikes", "~5 to ~~9 in ~/bikes", ""},
	} {
		blocks, err := markdown.ParseProse(t.Context(), "a.md", c.in)
		if err != nil || blocks[0].Text.Plain != c.plain || blocks[0].Text.Struck != c.struck {
			t.Errorf("%q gave %+v, %v", c.in, blocks[0].Text, err)
		}
	}
	if got := parse(t, "~~kept~~")[0].Text.Plain; got != "~~kept~~" {
		t.Errorf("Parse gave %q", got)
	}
}
