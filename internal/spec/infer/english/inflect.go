package english

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/gertd/go-pluralize"
	"golang.org/x/text/unicode/norm"

	"github.com/specreferee/referee/internal/base/lists"
)

var inflector = sync.OnceValue(func() *pluralize.Client {
	client := pluralize.NewClient()
	client.AddIrregularRule("schema", "schemas")
	client.AddIrregularRule("index", "indexes")
	client.AddIrregularRule("cache", "caches")
	client.AddIrregularRule("api", "apis")
	for _, word := range []string{"data", "metadata", "feedback", "info", "progress"} {
		client.AddUncountableRule(word)
	}
	return client
})

// memo keeps inflections, each of which costs the inflector dozens of regular expressions.
type memo struct {
	forms sync.Map
	count atomic.Int64
}

var singulars, plurals memo

func (m *memo) of(noun string, inflect func(*pluralize.Client, string) string) string {
	// The bounds keep a server's memory from growing with what it has read.
	const mostWords, longestWord = 8192, 40
	if form, known := m.forms.Load(noun); known {
		return form.(string)
	}
	form := inflect(inflector(), noun)
	if len(noun) <= longestWord {
		if m.count.Add(1)%mostWords == 0 {
			m.forms.Clear()
		}
		m.forms.Store(strings.Clone(noun), strings.Clone(form))
	}
	return form
}

// Singular gives the singular of a lower-case noun.
func Singular(noun string) string {
	if !strings.HasSuffix(noun, "s") && noun != "people" && noun != "children" && noun != "criteria" ||
		len(noun) < 3 || strings.HasSuffix(noun, "ss") {
		return noun
	}
	if isRegularPlural(noun) {
		return noun[:len(noun)-1]
	}
	return singulars.of(noun, (*pluralize.Client).Singular)
}

// isRegularPlural knows the endings from which only the "s" goes, since building the inflector takes milliseconds.
func isRegularPlural(noun string) bool {
	switch noun {
	case "its", "sms", "news", "mews", "jeans", "corps", "pliers", "gallows",
		"scissors", "highjinks", "headquarters", "herpes", "diabetes", "shambles":
		return false
	}
	stem, plural := strings.CutSuffix(noun, "s")
	if !plural || strings.HasSuffix(noun, "testes") || strings.HasSuffix(noun, "measles") {
		return false
	}
	stem = strings.TrimSuffix(stem, "e")
	return len(stem) > 1 && strings.ContainsAny(stem[len(stem)-1:], "bdgklmnprtwy")
}

// Plural gives the plural of a lower-case noun.
func Plural(noun string) string {
	// Numbered names have no end, and would crowd the words out of the memo.
	if strings.TrimRight(noun, "0123456789") != noun {
		return noun + "s"
	}
	return plurals.of(noun, (*pluralize.Client).Plural)
}

// IsPlural reports whether a lower-case noun is a plural.
func IsPlural(noun string) bool { return Singular(noun) != noun }

// EndsInS reports whether a word has the "s" of a plural or of "she views".
func EndsInS(word string) bool {
	return len(word) > 2 && word[len(word)-1] == 's' && !strings.ContainsRune("sui", rune(word[len(word)-2]))
}

// Verb is a known verb as it stands in a text.
type Verb struct {
	// Base is the uninflected form, with its particle: "look up".
	Base string
	// Class names its list in the vocabulary, such as "read". It is empty for an unknown verb.
	Class string
	// Inflected says that the text has another form than Base.
	Inflected bool
	// End is the index of the word after it.
	End int
}

// VerbOf reads the start of a text as a verb.
func VerbOf(text string) Verb { return Split(text).VerbAt(0) }

// VerbAt reads the word at i as a verb, whatever its part in the sentence.
func (w Words) VerbAt(i int) Verb {
	word, particle, hyphenated := strings.Cut(w.At(i), "-")
	end := i + 1
	if !hyphenated {
		particle, end = w.At(i+1), i+2
	}
	verbs := vocabulary().verbs
	for _, base := range stems(word) {
		if class := verbs[base+" "+particle]; class != "" {
			return Verb{Base: base + " " + particle, Class: class, Inflected: base != word, End: end}
		}
		if class := verbs[base]; class != "" && !hyphenated {
			return Verb{Base: base, Class: class, Inflected: base != word, End: i + 1}
		}
	}
	return Verb{End: i + 1}
}

// stems gives every base form that a word could have.
func stems(word string) []string {
	found := []string{word}
	if base := List("irregular").Value(word); base != "" {
		return append(found, base)
	}
	for _, ending := range [...][2]string{
		{"s", ""}, {"es", ""}, {"ies", "y"}, {"ied", "y"}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
	} {
		stem, ok := strings.CutSuffix(word, ending[0])
		if !ok || len(stem) < 2 {
			continue
		}
		found = append(found, stem+ending[1])
		if last := len(stem) - 1; stem[last] == stem[last-1] {
			found = append(found, stem[:last])
		}
	}
	return found
}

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
	return lists.FlatMap(w, func(word Word) []string { return NameOf(word.Raw) })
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
func (n Name) Pascal() string { return strings.Join(lists.Map(n, Capitalize), "") }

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
