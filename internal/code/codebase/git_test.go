package codebase

import (
	"slices"
	"testing"
)

func TestAnOutlineKeepsNoChangedLineHoweverThePatchIsCut(t *testing.T) {
	const patch = "diff --git a a\n--- a\n+++ a\n@@ -1 +1,2 @@\n-old line\n+new line\n+\n@@ -9 +10 @@\n+++i\n"
	for size := 1; size <= len(patch); size++ {
		var o outliner
		for chunk := range slices.Chunk([]byte(patch), size) {
			_, _ = o.Write(chunk)
		}
		if want := "diff --git a a\n+++ a\n@@ -1 +1,2 @@\n@@ -9 +10 @@\n"; string(o.kept) != want {
			t.Errorf("in chunks of %d: %q", size, o.kept)
		}
	}
}
