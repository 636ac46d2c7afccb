// Package english splits prose into words and knows what they are: their
// inflections, and the lists under vocabulary/ that they are in.
//
// In those files a [name] starts a list, and commas part its entries. Entries
// are lower case, singular and uninflected unless a list says otherwise. Add
// only words that are common across domains.
package english

import (
	"embed"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
)

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

// List names a list of the vocabulary.
type List string

type wordList struct {
	// values has each entry, with what follows its "=", if anything does.
	values map[string]string
	// openings has the first words of each entry of several: "out", "out of".
	openings map[string]bool
}

type dictionary struct {
	lists map[List]*wordList
	// verbs gives each verb's list, less the "verb." before its name.
	verbs map[string]string
}

var vocabulary = sync.OnceValue(func() dictionary {
	all := dictionary{lists: map[List]*wordList{}, verbs: map[string]string{}}
	files, _ := vocabularyFiles.ReadDir("vocabulary") // Embedded files can always be read.
	for _, file := range files {
		text, _ := vocabularyFiles.ReadFile("vocabulary/" + file.Name())
		all.read(string(text))
	}
	return all
})

func (d dictionary) read(text string) {
	var name string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			name = strings.Trim(line, "[]")
			d.lists[List(name)] = &wordList{values: map[string]string{}, openings: map[string]bool{}}
		default:
			d.add(name, line)
		}
	}
}

func (d dictionary) add(name, line string) {
	list := d.lists[List(name)]
	for entry := range strings.SplitSeq(line, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(entry), "=")
		list.values[key] = value
		for i := range len(key) {
			if key[i] == ' ' {
				list.openings[key[:i]] = true
			}
		}
		if class, ok := strings.CutPrefix(name, "verb."); ok {
			d.verbs[key] = class
		}
	}
}

// Has reports whether the list holds the word exactly.
func (l List) Has(word string) bool {
	_, found := vocabulary().lists[l].values[word]
	return found
}

// HasNoun reports whether the list holds the word or its singular.
func (l List) HasNoun(word string) bool { return l.Has(word) || l.Has(Singular(word)) }

// Value gives what the list pairs with the word, or "".
func (l List) Value(word string) string { return vocabulary().lists[l].values[word] }

// In reports whether some entry of the list occurs in the words.
func (l List) In(words Words) bool {
	list := vocabulary().lists[l]
	has := func(phrase string) bool { _, found := list.values[phrase]; return found }
	for start := range words {
		phrase := words[start].Text
		for end := start + 1; ; end++ {
			if stem, plural := strings.CutSuffix(phrase, "s"); has(phrase) || plural && has(stem) {
				return true
			}
			if end == len(words) || !list.openings[phrase] {
				break
			}
			phrase += " " + words[end].Text
		}
	}
	return false
}

// Titles reports whether a heading, or a part of it between marks, says an entry of the list and
// nothing more: "Deferred requirements" and "Payments (deferred)" do, and "Deferred payments" does not.
func (l List) Titles(heading Words) bool {
	start := 0
	for i := range len(heading) + 1 {
		if i < len(heading) && !heading.Is(i, "(", ")", "[", "]", ":", ".", "-", "–", "—", "|") {
			continue
		}
		if l.isAllOf(heading[start:i]) {
			return true
		}
		start = i + 1
	}
	return false
}

func (l List) isAllOf(words Words) bool {
	const longestEntry = 3
	found := false
	for i := 0; i < len(words); i++ {
		length := min(longestEntry, len(words)-i)
		for length > 0 && !l.isEntry(words[i:i+length]) {
			length--
		}
		if length > 0 {
			found, i = true, i+length-1
		} else if !isFiller(words[i].Text) {
			return false
		}
	}
	return found
}

func (l List) isEntry(words Words) bool {
	phrase := strings.Join(lists.Map(words, func(word Word) string { return word.Text }), " ")
	return l.Has(phrase) || l.Has(strings.TrimSuffix(phrase, "s"))
}

func isFiller(word string) bool {
	return !IsContent(word) || strings.ContainsAny(word, "0123456789") ||
		List("heading-filler").HasNoun(word) || List("sign.aside").HasNoun(word) || List("sign.foreign").HasNoun(word)
}

// The lists of grammar words.
const (
	Determiner   List = "determiner"
	Preposition  List = "preposition"
	Conjunction  List = "conjunction"
	Subordinator List = "subordinator"
	Auxiliary    List = "auxiliary"
	Modal        List = "modal"
	Negation     List = "negation"
	Pronoun      List = "pronoun"
	Qualifier    List = "qualifier"
)

// The lists of nouns.
const (
	Actor       List = "actor"
	System      List = "system"
	Collection  List = "collection"
	Wrapper     List = "wrapper"
	Attribute   List = "attribute"
	NotResource List = "not-resource"
)
