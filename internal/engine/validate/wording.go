package validate

import (
	"maps"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const (
	// A word that more requirements than this use tells none of them apart.
	maxUses = 6
	// A word counts by its rarity, and a suggestion needs more than one unique word's worth.
	uniqueWordScore = 60
	stemLength      = 6
)

// wordIndex finds the requirement whose words a text shares most.
type wordIndex struct {
	readings []infer.Reading
	users    map[string][]int
}

func newWordIndex(readings []infer.Reading) wordIndex {
	index := wordIndex{readings, map[string][]int{}}
	for i, reading := range readings {
		for _, stem := range stems(reading.GetText()) {
			index.users[stem] = append(index.users[stem], i)
		}
	}
	return index
}

// closest gives a requirement's id, or nothing if none stands out.
func (w wordIndex) closest(text string) string {
	scores := map[int]int{}
	for _, stem := range stems(text) {
		if users := w.users[stem]; len(users) <= maxUses {
			for _, i := range users {
				scores[i] += uniqueWordScore / len(users)
			}
		}
	}
	id, best := "", uniqueWordScore
	for _, i := range slices.Sorted(maps.Keys(scores)) {
		if scores[i] > best {
			id, best = w.readings[i].GetId(), scores[i]
		}
	}
	return id
}

func stems(text string) []string {
	var found []string
	for _, word := range english.NameOf(text) {
		if english.IsContent(word) && len(word) > 3 {
			word = english.Singular(word)
			found = append(found, word[:min(len(word), stemLength)])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
