package demand

import (
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// frame holds the words with which requirements are stated, whatever they are about.
var frame = sync.OnceValue(func() map[string]bool {
	return lists.Set(relevance.Stems(`
		system service api server application app backend platform endpoint library module function tool command user client caller
		consumer able ability way request response body payload json http code header error message exception return respond reply
		answer reject refuse deny prevent fail raise throw accept allow provide support ensure enforce require validate validation
		valid invalid success successful attempt try submit send receive give supply specify contain include carry hold use create add
		store save persist record get retrieve fetch read view list show display update change modify edit set delete remove make
		assign generate keep leave remain unchanged indicate describe explain descriptive clear appropriate exist existing new single
		specific given same own other another more less fewer greater than most least exceed long longer short shorter length
		character digit number value field parameter query detail data information id identifier unique array result match matching
		correspond optional optionally first last per time current whole integer string range inclusive limit maximum minimum up case
		letter normalize normalise let mark further convert whitespace around lead trail surround found find empty non order newest
		oldest recent previously associated full call happen occur two three four five six seven eight nine ten zero percent cent
		dollar decimal place need treat apply regardless ignore`))
})

func isConceptWord(word string) bool {
	return slices.ContainsFunc(concepts, func(c *Concept) bool { return c.asked().FindString(word) == word })
}

// stemsAt gives those of a word that is particular to a text.
func stemsAt(words english.Words, i int) []string {
	if i < 0 || i >= len(words) || !english.IsContent(words.At(i)) || isConceptWord(words.At(i)) || words.At(i)[0] <= '9' {
		return nil
	}
	if isSystemName(words, i) {
		return nil
	}
	isAnswer := func(word string) bool {
		return text.HasAnyPrefix(word, "respon", "return", "http", "reject", "error")
	}
	if words.Is(i, "status") && (words.Is(i+1, "code") || isAnswer(words.At(i-1)) || isAnswer(words.At(i-2)) || isAnswer(words.At(i-3)) ||
		words.Is(i-1, "with", "a") && !english.IsContent(words.At(i+1))) {
		return nil
	}
	return lists.Filter(relevance.Stems(words[i].Raw), func(stem string) bool { return !frame()[stem] })
}

// isSystemName tells the name in "THE Help_Desk SHALL".
func isSystemName(words english.Words, i int) bool {
	first, last := i, i
	for english.IsContent(words.At(first - 1)) {
		first--
	}
	for english.IsContent(words.At(last + 1)) {
		last++
	}
	return words.Is(first-1, "the") && words.Is(last+1, "shall") && words[i].Raw != words[i].Text
}

// takeVerb notes what a caller does. A word such as "deleted" names a state, unless it follows "be".
func (d *Demand) takeVerb(words english.Words, i int) {
	word := words.At(i)
	class := english.VerbOf(word).Class
	if class != "" || english.Modal.Has(words.At(i-1)) || words.Is(i-1, "to") {
		d.Verbs, d.Classes = append(d.Verbs, relevance.Stems(word)...), append(d.Classes, class)
	}
	if class != "" && (!strings.HasSuffix(word, "ed") || words.Is(i-1, "be")) && !english.Determiner.Has(words.At(i-1)) {
		d.Deeds = append(d.Deeds, relevance.Stems(word)...)
	}
}

func (d *Demand) takeTerms(words english.Words) {
	for i := range words {
		d.takeVerb(words, i)
		d.takeTerm(words, i)
		if words.Is(i, "and", "or") && d.Has(Required, Unique, Absent, Filter, Order, Trimmed, Cased, Format) {
			d.takeItems(words, i)
		}
	}
}

func (d *Demand) takeTerm(words english.Words, i int) {
	word := words[i]
	before := i - 1
	for english.Determiner.Has(words.At(before)) {
		before--
	}
	isState := words.Is(i-1, "is", "are", "been", "was", "has", "have", "already") && !strings.HasSuffix(word.Text, "s") ||
		english.IsContent(words.At(i+1)) && (text.HasAnySuffix(word.Text, "ed", "ive", "due") || strings.HasPrefix(word.Text, "un"))
	isPlace := before < i-1 && words.Is(before, "in", "from", "into", "to") && !english.IsContent(words.At(i+1))
	isActor := english.Modal.Has(words.At(i+1)) && words.Is(i+1, "can", "may") || words.Is(i+2, "be") && words.Is(i+3, "able") ||
		english.VerbOf(words.At(before)).Class == "allow" || words.Is(before, "when", "if") && english.VerbOf(words.At(i+1)).Class != ""
	for _, stem := range stemsAt(words, i) {
		at := slices.IndexFunc(d.Terms, func(term Term) bool { return term.Stem == stem })
		if at < 0 {
			at, d.Terms = len(d.Terms), append(d.Terms, Term{Word: word.Text, Stem: stem, IsPlace: isPlace, IsActor: isActor})
		}
		d.Terms[at].IsActor = d.Terms[at].IsActor && isActor
		d.Terms[at].IsSought = d.Terms[at].IsSought || words.Is(i-1, "unknown", "nonexistent", "non-existent") ||
			words.Is(i+1, "does") || words.Is(i+1, "that") && words.Is(i+2, "does")
		d.Terms[at].IsState, d.Terms[at].IsNamed = d.Terms[at].IsState || isState, d.Terms[at].IsNamed || !isState
	}
}

// takeItems reads the list that a joint ends: "title, author or ISBN".
func (d *Demand) takeItems(words english.Words, joint int) {
	next := joint + 1
	for english.Determiner.Has(words.At(next)) || words.Is(next, "by", "its") {
		next++
	}
	isVerb := next == joint+1 && english.VerbOf(words.At(next)).Class != "" && english.Determiner.Has(words.At(next+1))
	places := []int{next}
	for at := joint - 1; ; at-- {
		if words.Is(at, ",") {
			at--
		}
		places = append(places, at)
		for start := at; at > start-2 && english.IsContent(words.At(at-1)) || english.Determiner.Has(words.At(at-1)); {
			at--
		}
		if !words.Is(at-1, ",") {
			break
		}
	}
	if isVerb || stemsAt(words, places[0]) == nil || stemsAt(words, places[1]) == nil {
		return
	}
	slices.Sort(places)
	for _, at := range places {
		stems := stemsAt(words, at)
		if stems != nil && !slices.ContainsFunc(d.Needs, func(need Need) bool { return slices.Equal(need.Item, stems) }) {
			d.Needs = append(d.Needs, Need{Text: "the rule for " + words[at].Raw, Item: stems})
		}
	}
}
