// Package words splits names and comments into words, and knows the lists
// under vocabulary/ that they are in.
//
// In those files a [name] starts a list, and commas part its entries, which are
// split as any other text is.
package words

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lists"
)

// Words is a text as lower-case words.
type Words []string

// Split parts a text at punctuation and at changes of case: parseHTTPDate gives parse, http, date.
func Split(text string) Words {
	var words Words
	lower, start := []byte(text), -1
	for i, c := range lower {
		if isUpper(c) {
			lower[i] += 'a' - 'A'
		}
	}
	folded := string(lower)
	for i := range len(text) + 1 {
		inWord := i < len(text) && (isLower(folded[i]) || text[i] >= '0' && text[i] <= '9' || text[i] >= 0x80)
		if start >= 0 && (!inWord || startsWord(text, i)) {
			words, start = append(words, folded[start:i]), -1
		}
		if inWord && start < 0 {
			start = i
		}
	}
	return words
}

func startsWord(text string, i int) bool {
	return isUpper(text[i]) && (!isUpper(text[i-1]) || i+1 < len(text) && isLower(text[i+1]) && text[i+1:min(i+3, len(text))] != "s")
}

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

// First gives the first word, or "".
func (w Words) First() string {
	if len(w) == 0 {
		return ""
	}
	return w[0]
}

// Last gives the last word, or "".
func (w Words) Last() string { return w[max(len(w)-1, 0):].First() }

// Has reports whether one of some words is among them.
func (w Words) Has(some ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(some, word) })
}

// List names a list of the vocabulary.
type List string

//go:embed vocabulary/*.txt
var vocabularyFiles embed.FS

// vocabulary holds the entries of each list by their first word.
var vocabulary = sync.OnceValue(func() map[List]map[string][]Words {
	all := map[List]map[string][]Words{}
	files, _ := vocabularyFiles.ReadDir("vocabulary") // Embedded files can always be read.
	for _, file := range files {
		text, _ := vocabularyFiles.ReadFile("vocabulary/" + file.Name())
		var list map[string][]Words
		for line := range strings.Lines(string(text)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				list = map[string][]Words{}
				all[List(strings.Trim(line, "[]"))] = list
			default:
				for entry := range strings.SplitSeq(line, ",") {
					phrase := Split(entry)
					list[phrase[0]] = append(list[phrase[0]], phrase)
				}
			}
		}
	}
	return all
})

// Has reports whether the words are, as a whole, an entry of the list.
func (l List) Has(words ...string) bool {
	return slices.ContainsFunc(vocabulary()[l][Words(words).First()], func(entry Words) bool { return slices.Equal(entry, words) })
}

// Opens reports whether the words start with an entry of the list.
func (l List) Opens(words Words) bool { return opening(vocabulary()[l], words) != nil }

// In reports whether an entry of the list occurs in the words.
func (l List) In(words Words) bool { return l.Find(words) != "" }

// Find gives the first entry of the list that occurs in the words, or "".
func (l List) Find(words Words) string {
	list := vocabulary()[l]
	for i := range words {
		if entry := opening(list, words[i:]); entry != nil {
			return strings.Join(entry, " ")
		}
	}
	return ""
}

func opening(list map[string][]Words, words Words) Words {
	return lists.Find(list[words.First()], func(entry Words) bool { return slices.Equal(entry, words[:min(len(entry), len(words))]) })
}
