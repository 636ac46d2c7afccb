package acceptance

import (
	"strings"
	"testing"
)

func TestCriteriaAsPeopleTypeThem(t *testing.T) {
	replace := func(oldAndNew ...string) func(string) string { return strings.NewReplacer(oldAndNew...).Replace }
	forms := map[string]func(string) string{
		"tabs":                replace("# ", "#\t", "- ", "-\t", ": ", ":\t"),
		"non-breaking spaces": replace(": ", ":\u00a0", "o O", "o\u00a0O"),
		"full-width colons":   replace(": ", "："),
		"non-breaking hyphen": replace("C-", "C\u2011"),
		"en dash":             replace("-1", "–1", "-2", "–2"),
		"no space after #":    replace("### ", "###"),
		"plus":                replace("\n- ", "\n+ "),
		"numbered":            replace("\n- ", "\n1) "),
		"bullet":              replace("\n- ", "\n• "),
		"dash":                replace("\n- ", "\n– "),
		"colour codes":        replace("### AC", "\x1b[1m### AC", "numbers", "numbers\x1b[0m"),
		"lower case":          strings.ToLower,
		"upper case":          strings.ToUpper,
		"wrapped":             replace(" numbers", "\n  numbers"),
		"title above":         func(text string) string { return "For review\n\n" + text },
	}
	for _, c := range []struct{ name, text, want string }{
		{"acceptance.md", "# T\n### AC-1: adds numbers\n### S5b: b\n### NF-2: c\n### AC-CTX-1: d\n", "AC-1,S5B,NF-2,AC-CTX-1"},
		{"acceptance.md", "# T\n\n- AC-1: adds numbers\n- [ ] AC-CTX-2: b\n", "AC-1,AC-CTX-2"},
		{"acceptance.md", "## Acceptance criteria\n\n- adds numbers\n- subtracts\n", "#1,#2"},
		{"a.feature", "Feature: a\n@AC-1\nScenario: b\nScenario Outline: c\n", "AC-1,#1"},
	} {
		for name, form := range forms {
			if got := strings.ToUpper(idsOf(t, c.name, form(c.text))); got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}
