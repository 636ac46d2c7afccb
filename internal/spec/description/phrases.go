package description

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// maxNameWords is the length of the longest name of a thing.
const maxNameWords = 3

// nounAt reads "their open support tickets", and gives its name as written and the index after it.
func nounAt(w english.Words, i int) (name english.Name, end int) {
	for english.Determiner.Has(w.At(i)) || english.Qualifier.Has(w.At(i)) {
		i++
	}
	for end = i; end < i+maxNameWords && english.IsContent(w.At(end)); end++ {
		if end > i && (english.IsPlural(w.At(end-1)) || strings.HasSuffix(w.At(end), "ed")) {
			break
		}
	}
	if end == i {
		return nil, i
	}
	return w[i:end].Name(), end
}

// thingAt reads a noun, and looks through "a list of" and "a customer's".
func thingAt(w english.Words, i int) (name english.Name, end int) {
	name, end = nounAt(w, i)
	head := name.Singular().Head()
	if w.Is(end, "'s") || w.Is(end, "of") && (english.Collection.Has(head) || isAttribute(name) || english.Wrapper.Has(head)) {
		return nounAt(w, end+1)
	}
	return name, end
}

func isAttribute(name english.Name) bool { return english.Attribute.HasNoun(name.Head()) }

func isActor(word string) bool {
	return english.Actor.HasNoun(word) || slices.Contains([]string{"i", "we", "you", "they", "people"}, word)
}

// isOperation tells what a caller does from verbs that lead to another, as "want" and "allow".
func isOperation(verb english.Verb) bool {
	return !slices.Contains([]string{"", "ask", "allow", "offer", "answer"}, verb.Class)
}

// statesAt reads "pending, shipped or delivered".
func statesAt(w english.Words, i int) (states []string) {
	for end := w.SkipAdverbs(i); english.IsContent(w.At(end)) || w.Is(end, "in") && w.Is(end+1, "progress", "review", "transit"); {
		state := w.At(end)
		if end++; state == "in" {
			state, end = state+" "+w.At(end), end+1
		}
		if english.IsContent(w.At(end)) || english.Determiner.Has(w.At(end)) || english.Pronoun.Has(w.At(end)) {
			break
		}
		states = append(states, state)
		if !w.IsJoint(end) {
			break
		}
		end = w.SkipJoints(end)
	}
	return states
}

// text puts words together again.
func text(w english.Words) string {
	var out strings.Builder
	for i, word := range w {
		if i > 0 && !w.Is(i, ",", ".", ")", ":", "'s", "/", "%") && !w.Is(i-1, "(", "/", "$") {
			out.WriteByte(' ')
		}
		out.WriteString(word.Raw)
	}
	return out.String()
}

func trimmed(w english.Words) english.Words {
	for w.IsJoint(len(w)-1) || w.Is(len(w)-1, ".", "!", "?", "then") {
		w = w[:len(w)-1]
	}
	return w
}
