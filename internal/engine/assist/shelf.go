package assist

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lists"
)

// shelf holds lines of background, and lends a part those that bear on it when not all of them fit.
// The time for a loan does not grow with the shelf.
type shelf struct {
	lines []string
	costs []int
	total int
	// byWord has the first lines with each word.
	byWord map[string][]int
}

// commonWord is the number of lines from which a word no longer says what a line is about.
const commonWord = 30

func shelfOf(lines ...string) *shelf {
	s := &shelf{byWord: map[string][]int{}}
	for _, line := range lines {
		s.add(line, "")
	}
	return s
}

// add shelves a line, to be found by its own words and by some others.
func (s *shelf) add(line, about string) {
	for word := range stems(line + " " + about) {
		if len(s.byWord[word]) < commonWord {
			s.byWord[word] = append(s.byWord[word], len(s.lines))
		}
	}
	cost := tokens(asJSON(line))
	s.lines, s.costs, s.total = append(s.lines, line), append(s.costs, cost), s.total+cost
}

// lend gives, in their order, lines that fit the room: those that share the rarest words with a text, and then the first ones.
func (s *shelf) lend(about string, room int) (lines []string, cost int) {
	return s.lendExcept(about, room, func(string) bool { return false })
}

func (s *shelf) lendExcept(about string, room int, isNeedless func(line string) bool) (lines []string, cost int) {
	if s.total <= room {
		return append([]string{}, s.lines...), s.total
	}
	scores := map[int]int{}
	if len(s.lines) > 0 {
		scores[0] = math.MaxInt32 // The first line is a document's title, or sets a list's style.
	}
	for word := range stems(about) {
		for _, i := range s.byWord[word] {
			scores[i] += commonWord / len(s.byWord[word])
		}
	}
	wanted := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(scores[b]-scores[a], a-b) })
	for i := range min(len(s.lines), room) {
		wanted = append(wanted, i)
	}
	lent := map[int]bool{}
	for _, i := range wanted {
		if !lent[i] && cost+s.costs[i] <= room && !isNeedless(s.lines[i]) {
			lent[i], cost = true, cost+s.costs[i]
		}
	}
	lines = []string{}
	for _, i := range slices.Sorted(maps.Keys(lent)) {
		lines = append(lines, s.lines[i])
	}
	return lines, cost
}

// stems gives the starts of a text's longer words, and pairs of characters in scripts that put no spaces between words.
func stems(text string) map[string]bool {
	const shortest, longest = 4, 5
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters := []rune(word)
		for i := 1; i < len(letters); i++ {
			if unicode.In(letters[i], unicode.Han, unicode.Katakana, unicode.Hangul, unicode.Thai) {
				found[string(letters[i-1:i+1])] = true
			}
		}
		if letters = []rune(strings.TrimSuffix(word, "s")); len(letters) >= shortest {
			found[string(letters[:min(len(letters), longest)])] = true
		}
	}
	return found
}

// linesOf gives the lines of a document that are not blank.
func linesOf(text string) []string {
	return slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, "\r", ""), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == ""
	})
}

// lendBeside is lend for the document that a part's topics come from. It spends no room on a line that only says one of them again.
func (s *shelf) lendBeside(part []topic, room int) (lines []string, cost int) {
	said := lists.Map(part, func(t topic) map[string]bool { return stems(t.text) })
	return s.lendExcept(wordsOf(part), room, func(line string) bool {
		words := slices.Collect(maps.Keys(stems(line)))
		return len(words) > 0 && slices.ContainsFunc(said, func(topic map[string]bool) bool {
			shared := lists.Count(words, func(word string) bool { return topic[word] })
			return shared*10 >= len(words)*9
		})
	})
}
