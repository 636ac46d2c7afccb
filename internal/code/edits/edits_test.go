package edits_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/syntax"
)

func TestOnlyAnEditOfCodeChangesAFunctionsTokens(t *testing.T) {
	const source = "const odd = /[`']/;\n\nfunction fee(items) {\n  return label('fee', items * 3);\n}\n\nconst more = `x`;\n"
	keyOf := func(text string) string {
		version := edits.ReadVersion(syntax.Parse("a.js", text))
		return edits.Key(version.Functions[0].Tokens)
	}
	for _, c := range []struct {
		old, now  string
		isChanged bool
	}{
		{"* 3", "* 4", true},
		{"'fee'", "'charge'", true},
		{"'fee', ", "\n    \"fee\", // What for.\n", false},
		{"function fee", "function charge", false},
		{"/[`']/", "/a/", false},
	} {
		if isChanged := keyOf(strings.Replace(source, c.old, c.now, 1)) != keyOf(source); isChanged != c.isChanged {
			t.Errorf("%q to %q: changed = %v", c.old, c.now, isChanged)
		}
	}
}
