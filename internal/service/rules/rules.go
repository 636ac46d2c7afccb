// Package rules is the catalogue of every engine's rules, with why each matters and what to do.
package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Entry is a rule as the catalogue explains it.
type Entry struct {
	ID       string `json:"id"`
	Severity string `json:"severity"`
	// Group is the engine that reports by the rule, or the part that several share.
	Group   string `json:"group"`
	Summary string `json:"summary"`
	Help    string `json:"help"`
	rule    check.Rule
}

// PinOverruled belongs to no engine: `referee mcp` reports by it.
var PinOverruled = new(check.RuleSet).Warning("pins.overruled", "An agent passed a pin for a requirement that a person has pinned.",
	"A person's pin wins, so the agent's was not used. Ask that person to change theirs, or leave it as it is.")

var catalogue = sync.OnceValue(func() (entries []Entry) {
	add := func(group string, rules []check.Rule) {
		for _, rule := range slices.SortedFunc(slices.Values(rules), func(a, b check.Rule) int { return strings.Compare(a.ID, b.ID) }) {
			severity := strings.ToLower(strings.TrimPrefix(rule.Severity.String(), "SEVERITY_"))
			entries = append(entries, Entry{rule.ID, severity, group, rule.Summary, rule.Help, rule})
		}
	}
	for _, engine := range service.Engines {
		add(run.EngineName(engine.ID), engine.Rules())
	}
	add("pins", append(pins.Rules(), PinOverruled))
	add("assist", assist.Rules())
	return entries
})

// All lists the rules by group, and then by id.
func All() []Entry { return slices.Clone(catalogue()) }

// Lookup finds the rule with an id.
func Lookup(id string) (check.Rule, bool) {
	entry := lists.Find(catalogue(), func(entry Entry) bool { return entry.ID == id })
	return entry.rule, entry.ID != ""
}

// Find gives the rule with an id, or else those of the group or with the prefix.
func Find(name string) []Entry {
	name = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "*")
	_, isID := Lookup(name)
	return slices.DeleteFunc(All(), func(entry Entry) bool {
		if isID {
			return entry.ID != name
		}
		return entry.Group != name && !strings.HasPrefix(entry.ID, name)
	})
}

// Near suggests the ids that a name most resembles, by the pairs of letters that they share.
func Near(name string) (ids []string) {
	const most, leastLikeness = 3, 0.5
	asked, likeness := pairs(strings.ToLower(name)), map[string]float64{}
	for _, entry := range catalogue() {
		family, rest, _ := strings.Cut(entry.ID, ".")
		best := max(overlap(asked, pairs(entry.ID)), overlap(asked, pairs(family)), overlap(asked, pairs(rest)))
		if best >= leastLikeness {
			ids, likeness[entry.ID] = append(ids, entry.ID), best
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return ids[:min(len(ids), most)]
}

func pairs(text string) map[string]bool {
	text = " " + text + " "
	set := map[string]bool{}
	for i := range len(text) - 1 {
		set[text[i:i+2]] = true
	}
	return set
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for pair := range b {
		if a[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}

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
