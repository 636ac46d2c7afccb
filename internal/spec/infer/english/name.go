package english

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Name is the lower-case ASCII words of an identifier.
type Name []string

// NameOf splits text at marks and at changes of case. Accents are dropped, and
// so are letters that have no ASCII form.
func NameOf(text string) Name {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return Name{text}
	}
	runes := slices.DeleteFunc([]rune(norm.NFD.String(text)), unicode.IsMark)
	var spaced strings.Builder
	for i, r := range runes {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if i > 0 && unicode.IsUpper(r) && startsWord(runes, i) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// startsWord reports whether a capital starts a word: the K of apiKey and APIKey, not the D of IDs.
func startsWord(runes []rune, i int) bool {
	lowerAt := func(j int) bool { return j < len(runes) && unicode.IsLower(runes[j]) }
	return lowerAt(i-1) || lowerAt(i+1) && (runes[i+1] != 's' || lowerAt(i+2))
}

// Name gives the words as a name.
func (w Words) Name() Name {
	var name Name
	for _, word := range w {
		name = append(name, NameOf(word.Raw)...)
	}
	return name
}

// Head gives the last word, or "".
func (n Name) Head() string {
	if len(n) == 0 {
		return ""
	}
	return n[len(n)-1]
}

// Last gives at most the last count words.
func (n Name) Last(count int) Name { return n[max(len(n)-count, 0):] }

// Singular gives the name with a singular head.
func (n Name) Singular() Name { return n.withHead(Singular) }

// Plural gives the name with a plural head.
func (n Name) Plural() Name { return n.withHead(Plural) }

func (n Name) withHead(inflect func(string) string) Name {
	if len(n) == 0 {
		return nil
	}
	return append(slices.Clone(n[:len(n)-1]), inflect(n.Head()))
}

// String gives "line item".
func (n Name) String() string { return strings.Join(n, " ") }

// Kebab gives "line-item".
func (n Name) Kebab() string { return strings.Join(n, "-") }

// Camel gives "lineItem".
func (n Name) Camel() string {
	if len(n) == 0 {
		return ""
	}
	return n[0] + n[1:].Pascal()
}

// Pascal gives "LineItem".
func (n Name) Pascal() string {
	var out strings.Builder
	for _, word := range n {
		out.WriteString(Capitalize(word))
	}
	return out.String()
}

// Capitalize makes the first letter a capital.
func Capitalize(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + strings.TrimPrefix(text, string(first))
	}
	return ""
}

// Has reports whether one of the words is in the name.
func (n Name) Has(words ...string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(words, word) })
}
