package rules

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/base/markdown"
)

// Text explains one rule, or lists several.
func Text(entries []Entry) string {
	if len(entries) == 1 {
		entry := entries[0]
		return fmt.Sprintf("%s (%s, %s)\n\n%s\n\n%s\n", entry.ID, entry.Severity, entry.Group, entry.Summary, entry.Help)
	}
	width := 0
	for _, entry := range entries {
		width = max(width, len(entry.ID))
	}
	var out strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&out, "%-*s  %-8s  %s\n", width, entry.ID, entry.Severity, entry.Summary)
	}
	return out.String()
}

// JSON gives an object whose "rules" are the entries.
func JSON(entries []Entry) (string, error) {
	text, err := json.MarshalIndent(map[string][]Entry{"rules": entries}, "", "  ")
	return string(text) + "\n", err
}

const introduction = "# Rules\n\n" +
	"Every finding names its rule. A critical finding or an error fails its check; a warning or a note does not.\n" +
	"`referee rules ID` explains one rule, and `referee rules -o docs/rules.md` writes this page.\n"

// Markdown gives the rule reference, with a table for each group.
func Markdown(entries []Entry) string {
	var out strings.Builder
	out.WriteString(introduction)
	for i, entry := range entries {
		if i == 0 || entries[i-1].Group != entry.Group {
			fmt.Fprintf(&out, "\n## %s\n\n| Rule | Severity | Meaning | Why it matters, and what to do |\n|---|---|---|---|\n", entry.Group)
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s |\n", entry.ID, entry.Severity, markdown.Escape(entry.Summary), entry.Help)
	}
	return out.String()
}
