package adopt

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// wordSpace compares a text with the requirements by the rare words that they share, in any language.
type wordSpace struct {
	// having holds the places of the requirements that have a term.
	having  map[string][]int
	lengths []float64
}

func newWordSpace(terms [][]string) *wordSpace {
	s := &wordSpace{having: map[string][]int{}, lengths: make([]float64, len(terms))}
	for i := range terms {
		for _, term := range terms[i] {
			s.having[term] = append(s.having[term], i)
		}
	}
	for i := range terms {
		for _, term := range terms[i] {
			s.lengths[i] += square(s.rarity(term))
		}
	}
	return s
}

// square rounds its result, so that no processor fuses it with a sum and gives other bytes.
func square(x float64) float64 { return float64(x * x) }

func (s *wordSpace) rarity(term string) float64 {
	return math.Log(1 + float64(len(s.lengths))/float64(len(s.having[term])))
}

// compare gives the cosine between some weighted terms and each requirement. A term that no requirement has counts as a common one.
func (s *wordSpace) compare(weights map[string]float64) []float64 {
	scores, length := make([]float64, len(s.lengths)), 0.0
	for _, term := range slices.Sorted(maps.Keys(weights)) {
		if s.having[term] == nil {
			length += square(weights[term])
			continue
		}
		length += square(weights[term] * s.rarity(term))
		for _, at := range s.having[term] {
			scores[at] += float64(weights[term] * square(s.rarity(term)))
		}
	}
	for at := range scores {
		if scores[at] > 0 {
			scores[at] /= math.Sqrt(length * s.lengths[at])
		}
	}
	return scores
}

// termsOf gives the starts of a text's stems, and pairs of characters where a script has no spaces.
func termsOf(text string) (terms []string) {
	const start = 6
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		if !markdown.Unspaced(r) {
			spaced.WriteRune(r)
			previous = 0
			continue
		}
		spaced.WriteByte(' ')
		if unicode.IsLetter(previous) && unicode.IsLetter(r) {
			terms = append(terms, string([]rune{previous, r}))
		}
		previous = r
	}
	for _, stem := range relevance.Stems(spaced.String()) {
		letters := []rune(stem)
		terms = append(terms, string(letters[:min(len(letters), start)]))
	}
	return slices.Compact(slices.Sorted(slices.Values(terms)))
}

// methodOfKind gives the method that a kind of verb suggests. As a term, it is in capitals and so is no word.
var methodOfKind = map[infer.Kind]string{
	infer.Read: "GET", infer.Search: "GET", infer.Create: "POST", infer.Change: "PATCH", infer.Remove: "DELETE", infer.End: "DELETE",
}

func termsOfRequirement(reading infer.Reading) []string {
	terms := termsOf(strings.Join(append([]string{ids.Header(reading.Requirement), reading.GetText()}, reading.GetDetails()...), " "))
	for i := range reading.Words {
		if verb := reading.Words.VerbAt(i); methodOfKind[infer.Kind(verb.Class)] != "" && !verb.Inflected {
			terms = append(terms, methodOfKind[infer.Kind(verb.Class)])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(terms)))
}

// wordsOf gives the texts that a route is compared by. Its path counts most.
func (l *linker) wordsOf(route *Route) map[string]float64 {
	const pathWeight, ownWeight, otherWeight = 3, 2, 0.6
	weights := map[string]float64{strings.Replace(route.Method, "PUT", "PATCH", 1): pathWeight}
	add := func(text string, weight float64) {
		for _, term := range termsOf(text) {
			weights[term] = max(weights[term], weight)
		}
	}
	add(route.described.Summary+" "+route.described.Description, ownWeight)
	add(route.elsewhere, otherWeight)
	for _, c := range route.citations {
		for _, tag := range storyTag().FindAllString(c.text, -1) {
			add(l.stories[ids.Key(tag)], otherWeight)
		}
	}
	add(route.Resource.String(), pathWeight)
	add(english.NameOf(route.OperationID).String(), ownWeight)
	segments := split(infer.Shape(route.Path))
	add(english.NameOf(strings.Join(segments[len(prefixOf(segments)):], " ")).String(), ownWeight)
	return weights
}

// likeliest gives the first place with the highest score, if there is any.
func likeliest(among []int, scores []float64) []int {
	if len(among) == 0 {
		return nil
	}
	best := among[0]
	for _, at := range among {
		if scores[at] > scores[best] {
			best = at
		}
	}
	return []int{best}
}

// standingOut gives the place whose score is enough, and clearly more than any other's.
func standingOut(among []int, scores []float64, enough float64) []int {
	const lead = 1.15
	best := likeliest(among, scores)
	if best == nil || scores[best[0]] < enough ||
		slices.ContainsFunc(among, func(at int) bool { return at != best[0] && scores[at]*lead > scores[best[0]] }) {
		return nil
	}
	return best
}
