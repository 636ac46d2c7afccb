package rules

import (
	"cmp"
	"slices"
	"strings"
)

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
