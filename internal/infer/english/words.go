package english

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Word is a word or a mark of punctuation.
type Word struct {
	// Text is in lower case.
	Text string
	// Raw is as written.
	Raw string
}

// Words is a stretch of prose. Its methods accept indexes past either end.
type Words []Word

// Split gives the words and marks of a text. A possessive "'s" is a word of
// its own, and backticks and quotes are dropped.
func Split(text string) Words {
	runes := []rune(strings.ReplaceAll(text, "’", "'"))
	var words Words
	add := func(raw string) { words = append(words, Word{Text: strings.ToLower(raw), Raw: raw}) }
	for i := 0; i < len(runes); {
		end := i + 1
		switch r := runes[i]; {
		case isLetter(r):
			for end < len(runes) && (isLetter(runes[end]) || joins(runes, end)) {
				end++
			}
			stem, possessive := strings.CutSuffix(string(runes[i:end]), "'s")
			if add(stem); possessive {
				add("'s")
			}
		case !unicode.IsSpace(r) && !strings.ContainsRune("`\"'“”*", r):
			add(string(r))
		}
		i = end
	}
	return words
}

func isLetter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

// joins reports whether a mark is inside a word: sign-in, v1.2, can't, 10,000.
func joins(runes []rune, i int) bool {
	if i+1 == len(runes) || !isLetter(runes[i+1]) {
		return false
	}
	if runes[i] == ',' {
		return unicode.IsDigit(runes[i-1]) && i+3 < len(runes) && strings.Trim(string(runes[i+1:i+4]), "0123456789") == ""
	}
	return strings.ContainsRune("-.'", runes[i])
}

// At gives the text of a word, or "".
func (w Words) At(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i].Text
}

// Is reports whether a word is one of the texts.
func (w Words) Is(i int, texts ...string) bool { return slices.Contains(texts, w.At(i)) }

// From gives the words from an index on.
func (w Words) From(i int) Words { return w[min(i, len(w)):] }

// Index finds the first word that the test accepts, or gives -1.
func (w Words) Index(test func(string) bool) int {
	return slices.IndexFunc(w, func(word Word) bool { return test(word.Text) })
}

// Has reports whether one of the texts occurs.
func (w Words) Has(texts ...string) bool {
	return w.Index(func(text string) bool { return slices.Contains(texts, text) }) >= 0
}

// Sentences parts the words at full stops and semicolons.
func (w Words) Sentences() []Words {
	var sentences []Words
	start := 0
	for i := range len(w) + 1 {
		if i == len(w) || w.Is(i, ".", ";", "。") && !w.Is(i-1, "e.g", "i.e", "etc") {
			if i > start {
				sentences = append(sentences, w[start:i])
			}
			start = i + 1
		}
	}
	return sentences
}

// WithoutAsides drops what stands in parentheses.
func (w Words) WithoutAsides() Words {
	kept := make(Words, 0, len(w))
	depth := 0
	for _, word := range w {
		switch {
		case word.Text == "(":
			depth++
		case word.Text == ")":
			depth = max(depth-1, 0)
		case depth == 0:
			kept = append(kept, word)
		}
	}
	return kept
}

// SkipAdverbs gives the first index from i on that holds no adverb.
func (w Words) SkipAdverbs(i int) int {
	for IsAdverb(w.At(i)) {
		i++
	}
	return i
}

// IsAdverb reports whether a word only modifies a verb.
func IsAdverb(word string) bool {
	return List("adverb").Has(word) || len(word) > 4 && strings.HasSuffix(word, "ly") && !List("not-adverb").Has(word)
}

// IsContent reports whether a word can be part of a name: it is no mark and no grammar word.
func IsContent(word string) bool {
	return strings.IndexFunc(word, isLetter) == 0 && !grammarWords()[word] && !IsAdverb(word)
}

var grammarWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, list := range [...]List{Determiner, Preposition, Conjunction, Subordinator, Auxiliary, Modal, Negation, Pronoun} {
		for word := range vocabulary().lists[list].values {
			words[word] = true
		}
	}
	return words
})

// IsEnglish reports whether the words seem to be English.
func (w Words) IsEnglish() bool {
	balance := 0
	for _, word := range w {
		switch text := word.Text; {
		case List("foreign").Has(text) || strings.ContainsFunc(text, isOtherScript):
			balance--
		case len(text) > 2 && (Modal.Has(text) || Determiner.Has(text) || Preposition.Has(text) || Conjunction.Has(text)), text == "to":
			balance += 2
		}
	}
	return balance >= 0
}

func isOtherScript(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
