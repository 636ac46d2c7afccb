package syntax

import (
	"strings"
	"testing"
)

func TestOnlyAFileOfBracketsIsRefusedUnparsed(t *testing.T) {
	brackets := strings.Repeat("[", farDepth+1)
	for _, c := range []struct {
		language Language
		text     string
		want     bool
	}{
		{Go, "package a\nvar a = " + brackets, true},
		{Go, "package a\nvar a = `" + brackets + "` // " + brackets, false},
		{Python, "a = " + brackets, true},
		{Python, strings.Repeat("a = '\\x1b[0m'\n", 2*maxDepth), false},
		{Python, strings.Repeat("a = []\n", 2*farDepth), false},
	} {
		if got := (&File{Language: c.language, Text: c.text}).isFarTooDeep(); got != c.want {
			t.Errorf("%.30q: got %v", c.text, got)
		}
	}
}
