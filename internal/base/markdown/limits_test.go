package markdown_test

import (
	"context"
	"runtime"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/markdown"
)

func TestADeepListIsRefusedWithoutACopyAndDeepCodeIsRead(t *testing.T) {
	var list strings.Builder
	for level := range 5000 {
		list.WriteString(strings.Repeat("  ", level) + "- a\n")
	}
	for _, parse := range []func(context.Context, string, string) ([]*markdown.Block, error){markdown.Parse, markdown.ParseProse} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := parse(t.Context(), "a.md", list.String())
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil ||
			!strings.HasPrefix(err.Error(), "a.md:201:") || allocated > uint64(list.Len()/2) {
			t.Errorf("got %v, with %d bytes", err, allocated)
		}
		if blocks, err := parse(t.Context(), "a.md", "```\n"+list.String()+"```\n# End\n"); err != nil || len(blocks) != 2 {
			t.Errorf("as code: %d blocks, %v", len(blocks), err)
		}
	}
}

func TestALargeBlockOfCodeIsCopiedOnce(t *testing.T) {
	document := "```\n" + strings.Repeat(strings.Repeat("a", 5000)+"\n", 1000) + "```\n"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := markdown.Parse(t.Context(), "a.md", document)
	runtime.ReadMemStats(&after)
	// The other copy is the parser's source.
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || allocated > 3*uint64(len(document)) {
		t.Errorf("got %v, with %d bytes", err, allocated)
	}
}
