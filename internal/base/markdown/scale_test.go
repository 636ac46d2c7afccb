package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
)

func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct{ name, start, opening, closing string }{
		{"items", "", "• **FR-001**: Riders MUST `unlock` a bike\n  at any dock.\n", ""},
		{"paragraph", "", "some *more* words\n", ""},
		{"rows", "| a | b |\n|-|-|\n", "| basic_flow | /rooms/{id} |\n", ""},
		{"brackets", "", "[", "]"},
		{"links", "", "[a ", "](b)"},
		{"images", "", "![a ", "](b)"},
		{"emphasis", "", "*a **b ", " b** a*"},
		{"links-in-a-row", "", "[a](b) *c* ", ""},
		{"tags", "", "<a ", "`"},
		{"blank-lines", strings.Repeat("- ", 100) + "a", "\n", ""},
	} {
		for _, times := range []int{1, 10} {
			document := shape.start + strings.Repeat(shape.opening, 2000*times) + "x" + strings.Repeat(shape.closing, 2000*times)
			b.Run(fmt.Sprintf("%s/%dx", shape.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					_, _ = markdown.ParseProse(b.Context(), "a.md", document) // To refuse is as good as to read.
				}
			})
		}
	}
}
