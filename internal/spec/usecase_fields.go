package spec

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/ids"
)

// fields reads the typed fields of one mapping in a use case. The first fault
// is kept in *err and later ones are ignored, so callers check once.
type fields struct {
	path string
	node *yamltree.Node
	// A message calls the mapping by its owner and id, or else by its place in the owner, counted from 1.
	owner, id string
	place     int
	err       *error
}

func (f fields) refuse(at *yamltree.Node, format string, args ...any) {
	if *f.err == nil {
		*f.err = refusal.At(refusal.SourceInvalid, at.Location(f.path), "%s %s", f.name(), fmt.Sprintf(format, args...))
	}
}

func (f fields) name() string {
	if f.place > 0 {
		return fmt.Sprintf("entry %d of %s", f.place, f.owner)
	}
	return strings.TrimSpace(f.owner + " " + f.id)
}

// get finds a field however its name is spelled: source_step, sourceStep or "Source Step".
func (f fields) get(name string) (found *yamltree.Node) {
	for key, value := range f.node.Pairs() {
		if !isSpellingOf(name, key.Text()) {
			continue
		}
		if found != nil {
			f.refuse(key, "has the field %s twice, in two spellings; keep one", name)
		}
		found = value
	}
	return found
}

func isSpellingOf(name, key string) bool {
	// Most keys are told apart by their first or last letter, whatever its case.
	const lower = 'a' - 'A'
	return key == name || key != "" && key[0]|lower == name[0] &&
		key[len(key)-1]|lower == name[len(name)-1] && text.Fold(key) == text.Fold(name)
}

func (f fields) wrongType(name string, value *yamltree.Node, want string) {
	f.refuse(value, "has %s for its %s, which must be %s", value.Describe(), name, want)
}

func (f fields) of(node *yamltree.Node, owner string, place int) fields {
	f = fields{path: f.path, node: node, owner: owner, place: place, err: f.err}
	// In braces, YAML takes "step：1" for a key with no value.
	for key, value := range node.Pairs() {
		if value.IsNull() && strings.Contains(key.Text(), "：") {
			f.refuse(key, `has a full-width colon in %q, where YAML takes only ": "`, key.Text())
		}
	}
	return f
}

// oneLine spares the copy where the words are plain ASCII and one space apart.
func oneLine(words string) string {
	for i := range len(words) {
		if c := words[i]; c < ' ' || c > '~' || c == ' ' && (i == 0 || i == len(words)-1 || words[i-1] == ' ') {
			return strings.Join(strings.Fields(words), " ")
		}
	}
	return words
}

func (f fields) text(name string) string {
	value := f.get(name)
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
		f.wrongType(name, f.get(name), "a step's number")
	}
	return number
}

func parseStepNumber(text string) (int32, bool) {
	number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	return int32(number), err == nil
}

func (f fields) list(name string) *yamltree.Node {
	value := f.get(name)
	if !value.IsNull() && !value.IsList() {
		f.wrongType(name, value, "a list")
	}
	return value
}

// entries gives the mappings in a list, whose ids must differ.
func (f fields) entries(name, noun string) []fields {
	list := f.list(name)
	entries, firstLine := make([]fields, 0, list.Len()), make(map[string]int32, list.Len())
	for i, item := range list.Items() {
		entry := f.of(item, name, i+1)
		if !item.IsMap() {
			entry.refuse(item, "is %s, but must be a mapping", item.Describe())
			continue
		}
		id := entry.required("id")
		entry.owner, entry.id, entry.place = noun, id, 0
		if line, repeated := firstLine[ids.Key(id)]; repeated {
			entry.refuse(item, "repeats the id on line %d; give each %s its own", line, noun)
		}
		firstLine[ids.Key(id)] = item.Line
		entries = append(entries, entry)
	}
	return entries
}

// conditions reads a list of sentences, one sentence, or {success, failure}.
func (f fields) conditions(name string) (success, failure []string) {
	value := f.get(name)
	if !value.IsMap() {
		return f.sentences(name, value), nil
	}
	outcomes := f.of(value, name, 0)
	onSuccess, onFailure := outcomes.get("success"), outcomes.get("failure")
	if onSuccess == nil && onFailure == nil && value.Len() > 0 {
		f.wrongType(name, value, "a list of sentences, or lists under success and failure")
	}
	return f.sentences(name, onSuccess), f.sentences(name, onFailure)
}

func (f fields) sentences(name string, value *yamltree.Node) []string {
	// YAML takes the lines of a list with other bullets for one text.
	if bullet, items, _ := strings.Cut(oneLine(value.Text()), " "); text.OneOf(bullet, "•", "◦", "‣", "・", "+", "–", "—", "*", "-") {
		return strings.Split(items, " "+bullet+" ")
	}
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
