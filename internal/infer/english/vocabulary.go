// Package english splits prose into words and knows what they are: their
// inflections, and the lists of vocabulary.txt that they are in.
package english

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed vocabulary.txt
var vocabularyText string

// List names a list of vocabulary.txt.
type List string

type wordList struct {
	// values has each entry, with what follows its "=", if anything does.
	values map[string]string
	// longest counts the words of the longest entry.
	longest int
}

type dictionary struct {
	lists map[List]*wordList
	// verbs gives each verb's list, less the "verb." before its name.
	verbs map[string]string
}

var vocabulary = sync.OnceValue(func() dictionary {
	all := dictionary{lists: map[List]*wordList{}, verbs: map[string]string{}}
	var name string
	for line := range strings.Lines(vocabularyText) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			name = strings.Trim(line, "[]")
			all.lists[List(name)] = &wordList{values: map[string]string{}}
		default:
			all.add(name, line)
		}
	}
	return all
})

func (d dictionary) add(name, line string) {
	list := d.lists[List(name)]
	for entry := range strings.SplitSeq(line, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(entry), "=")
		list.values[key] = value
		list.longest = max(list.longest, strings.Count(key, " ")+1)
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
	longest := vocabulary().lists[l].longest
	for start := range words {
		phrase := words[start].Text
		for end := start + 1; ; end++ {
			if l.Has(phrase) || l.Has(strings.TrimSuffix(phrase, "s")) {
				return true
			}
			if end == len(words) || end-start == longest {
				break
			}
			phrase += " " + words[end].Text
		}
	}
	return false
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
