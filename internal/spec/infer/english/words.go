package english

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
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
	text = strings.Map(plainMark, text)
	words := make(Words, 0, strings.Count(text, " ")+2)
	add := func(raw string) { words = append(words, Word{Text: strings.ToLower(raw), Raw: raw}) }
	for text != "" {
		r, end := utf8.DecodeRuneInString(text)
		switch {
		case isLetter(r):
			end = wordLength(text)
			stem, possessive := strings.CutSuffix(text[:end], "'s")
			add(stem)
			if possessive {
				add("'s")
			}
		case !unicode.IsSpace(r) && !strings.ContainsRune("`\"'“”*", r):
			add(text[:end])
		}
		text = text[end:]
	}
	return slices.Clip(words)
}

// plainMark undoes what editors and input methods make of punctuation.
func plainMark(r rune) rune {
	switch r {
	case '’':
		return '\''
	case '‐', '‑':
		return '-'
	case '（', '）', '：', '，':
		return r - '（' + '('
	}
	return r
}

func wordLength(text string) int {
	previous := ' '
	for i, r := range text {
		if !isLetter(r) && !joins(previous, text[i:]) {
			return i
		}
		previous = r
	}
	return len(text)
}

func isLetter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

// joins reports whether the mark that starts a text is inside a word: sign-in, v1.2, can't, 10,000.
func joins(previous rune, text string) bool {
	switch text[0] {
	case ',':
		return unicode.IsDigit(previous) && len(text) > 3 && strings.Trim(text[1:4], "0123456789") == ""
	case '-', '.', '\'':
		next, _ := utf8.DecodeRuneInString(text[1:])
		return isLetter(next)
	}
	return false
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

// Find gives the index of the first word that is one of the texts, or -1.
func (w Words) Find(texts ...string) int {
	return w.Index(func(text string) bool { return slices.Contains(texts, text) })
}

// Has reports whether one of the texts occurs.
func (w Words) Has(texts ...string) bool { return w.Find(texts...) >= 0 }

// First gives at most the first count words.
func (w Words) First(count int) Words { return w[:min(count, len(w))] }

// Until gives the words before the first that the test accepts.
func (w Words) Until(test func(string) bool) Words {
	if end := w.Index(test); end >= 0 {
		return w[:end]
	}
	return w
}

// Skip gives the first index from i on that holds none of the texts.
func (w Words) Skip(i int, texts ...string) int {
	for w.Is(i, texts...) {
		i++
	}
	return i
}

// IsJoint reports whether the word at i parts the members of a list.
func (w Words) IsJoint(i int) bool { return w.Is(i, joints...) }

// SkipJoints gives the first index from i on that holds no such word.
func (w Words) SkipJoints(i int) int { return w.Skip(i, joints...) }

var joints = []string{",", "and", "or", "/"}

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

// Distinct gives the texts in order, without repeats.
func Distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
