// Package rules is the catalogue of every engine's rules, with why each matters and what to do.
package rules

import (
	"slices"
	"strings"
	"sync"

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
	if i := slices.IndexFunc(catalogue(), func(entry Entry) bool { return entry.ID == id }); i >= 0 {
		return catalogue()[i].rule, true
	}
	return check.Rule{}, false
}
