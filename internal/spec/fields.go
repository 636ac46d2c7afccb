package spec

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/yamltree"
)

// fields reads the typed fields of one mapping in a use case. The first fault
// is kept in *err and later ones are ignored, so callers check once.
type fields struct {
	path  string
	node  *yamltree.Node
	owner string // The mapping, as a message names it.
	err   *error
}

func (f fields) refuse(at *yamltree.Node, format string, args ...any) {
	if *f.err == nil {
		*f.err = refusal.At(refusal.SourceInvalid, at.Location(f.path), "%s %s", f.owner, fmt.Sprintf(format, args...))
	}
}

func (f fields) wrongType(name string, value *yamltree.Node, want string) {
	f.refuse(value, "has %s for its %s, which must be %s", value.Describe(), name, want)
}

func (f fields) of(node *yamltree.Node, owner string) fields {
	f.node, f.owner = node, owner
	return f
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (f fields) text(name string) string {
	value := f.node.Get(name)
	if value.IsMap() || value.IsList() {
		f.wrongType(name, value, "text")
	}
	return oneLine(value.Text())
}

func (f fields) required(name string) string {
	text := f.text(name)
	if text == "" {
		f.refuse(f.node, "lacks the required field %s", name)
	}
	return text
}

func (f fields) stepNumber(name string) int32 {
	number, ok := parseStepNumber(f.required(name))
	if !ok {
		f.wrongType(name, f.node.Get(name), "a step's number")
	}
	return number
}

func parseStepNumber(text string) (int32, bool) {
	number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	return int32(number), err == nil
}

func (f fields) list(name string) *yamltree.Node {
	value := f.node.Get(name)
	if !value.IsNull() && !value.IsList() {
		f.wrongType(name, value, "a list")
	}
	return value
}

// entries gives the mappings in a list, whose ids must differ.
func (f fields) entries(name, noun string) []fields {
	var entries []fields
	firstLine := map[string]int{}
	for i, item := range f.list(name).Items() {
		entry := f.of(item, fmt.Sprintf("entry %d of %s", i+1, name))
		if !item.IsMap() {
			entry.refuse(item, "is %s, but must be a mapping", item.Describe())
			continue
		}
		id := entry.required("id")
		entry.owner = noun + " " + id
		if line, repeated := firstLine[FoldID(id)]; repeated {
			entry.refuse(item, "repeats the id on line %d; give each %s its own", line, noun)
		}
		firstLine[FoldID(id)] = item.Line
		entries = append(entries, entry)
	}
	return entries
}

// conditions reads a list of sentences, one sentence, or {success, failure}.
func (f fields) conditions(name string) (success, failure []string) {
	value := f.node.Get(name)
	if !value.IsMap() {
		return f.sentences(name, value), nil
	}
	onSuccess, onFailure := value.Get("success"), value.Get("failure")
	if onSuccess == nil && onFailure == nil && value.Len() > 0 {
		f.wrongType(name, value, "a list of sentences, or lists under success and failure")
	}
	return f.sentences(name, onSuccess), f.sentences(name, onFailure)
}

func (f fields) sentences(name string, value *yamltree.Node) []string {
	if !value.IsList() {
		return f.appendSentence(nil, name, value)
	}
	var sentences []string
	for _, item := range value.Items() {
		sentences = f.appendSentence(sentences, name, item)
	}
	return sentences
}

func (f fields) appendSentence(sentences []string, name string, value *yamltree.Node) []string {
	text := value.Text()
	for key, rest := range value.Pairs() {
		// YAML takes an unquoted sentence with a colon for a mapping.
		if value.Len() == 1 && rest.Text() != "" {
			text = key.Text() + ": " + rest.Text()
		}
	}
	if text != "" {
		return append(sentences, oneLine(text))
	}
	if value.Len() > 0 {
		f.wrongType(name, value, "sentences")
	}
	return sentences
}
