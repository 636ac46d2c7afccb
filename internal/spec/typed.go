package spec

import (
	"strings"
	"sync"
)

var (
	// plainSpaces replaces the spaces that look like a plain one, and are none to YAML or Markdown.
	plainSpaces = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u3000", " ") })
	// wideColon captures a key that an input method closed with a full-width colon.
	wideColon = pattern(`(?m)^( *(?:- +)?[a-z_]+)： ?`)
	tabIndent = pattern(`(?m)^ *\t`)
)

// fencedUseCase finds a use case in a document's first fenced block, as a chat
// gives it. The YAML keeps its line numbers. A spec that only shows one is none.
func fencedUseCase(text string) (yaml string, found bool) {
	start := strings.Index("\n"+text, "\n```")
	if start < 0 {
		return "", false
	}
	_, body, _ := strings.Cut(text[start:], "\n")
	above := text[:len(text)-len(body)]
	body, below, _ := strings.Cut(body, "\n```")
	keys := scanKeys(body)
	isUseCase := keys.data && keys.workType || strings.HasPrefix(strings.TrimSpace(body), "{") && strings.Contains(body, `"work_type"`)
	if !isUseCase || scanKeys(above).data || citedID().MatchString(above+below) || obligation().MatchString(above+below) {
		return "", false
	}
	return blankLines(above) + body + "\n", true
}
