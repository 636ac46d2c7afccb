package syntax

import (
	"strings"
	"testing"
)

func TestOnlyAFileOfBracketsIsRefusedUnparsed(t *testing.T) {
	brackets := strings.Repeat("[", farDepth+1)
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"a.go", "package a\nvar a = " + brackets, true},
		{"a.go", "package a\nvar a = `" + brackets + "` // " + brackets, false},
		{"a.py", "a = " + brackets, true},
		{"a.py", strings.Repeat("a = '\\x1b[0m'\n", 2*MaxDepth), false},
		{"a.py", strings.Repeat("a = []\n", 2*farDepth), false},
	} {
		if got := strings.Contains(Parse(c.name, c.text).Unavailable, "nested deeper"); got != c.want {
			t.Errorf("%.30q: got %v", c.text, got)
		}
	}
}
