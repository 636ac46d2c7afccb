package description

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// maxActions bounds the actions of one statement, each of which repeats words of it.
const maxActions = 20

// action is one verb of a statement, with the words that go with it.
type action struct {
	actor     string // Empty where the statement names none.
	verb      english.Verb
	rest      english.Words // From the object on.
	forbidden bool
}

// actionsIn finds the verbs of a statement. Those of a list share the object of the last.
func actionsIn(w english.Words) []action {
	var found []action
	var open action
	for i := 0; i < len(w) && len(found) < maxActions; i++ {
		if len(found) > 0 {
			found[len(found)-1].rest = w[open.verb.End:i]
		}
		next, ok := opensAt(w, i)
		if !ok && len(found) > 0 && continuesAt(w, i, found[len(found)-1].rest) {
			next, ok = action{actor: open.actor, forbidden: open.forbidden}, true
		}
		if !ok {
			continue
		}
		next.verb = w.VerbAt(i)
		next.verb.Base = cmp.Or(next.verb.Base, w.At(i))
		if last := len(found) - 1; last >= 0 {
			found[last].rest = beforeNextClause(found[last].rest)
		}
		open, found, i = next, append(found, next), next.verb.End-1
	}
	if last := len(found) - 1; last >= 0 && len(found) < maxActions {
		found[last].rest = trimmed(w.From(open.verb.End))
	}
	for i, one := range slices.Backward(found) {
		if len(one.rest) == 0 && i+1 < len(found) && one.actor == found[i+1].actor && !infer.Kind(one.verb.Class).IsAuth() {
			found[i].rest = found[i+1].rest
		}
	}
	return found
}

// beforeNextClause drops the joint before the next verb, with that verb's subject.
func beforeNextClause(rest english.Words) english.Words {
	for i := range slices.Backward(rest) {
		if rest.IsJoint(i) || rest.Is(i, "but", "so", "then") {
			return trimmed(rest[:i])
		}
	}
	return rest
}

// opensAt reports whether the first verb of a clause stands at i.
func opensAt(w english.Words, i int) (action, bool) {
	verb, before := w.VerbAt(i), i-1
	if !english.IsContent(w.At(i)) || verb.Class != "" && !isOperation(verb) || w.Is(i, "able", "belong") {
		return action{}, false
	}
	var found action
	for ; english.IsAdverb(w.At(before)) || w.Is(before, "not", "never"); before-- {
		found.forbidden = found.forbidden || w.Is(before, "not", "never")
	}
	switch word := w.At(before); {
	case english.Modal.Has(word):
		found.forbidden = found.forbidden || english.Negation.Has(word)
		found.actor = subject(w, before)
		return found, !english.System.Has(w.At(before-1)) || isOperation(verb)
	case word == "to" && (w.Is(before-1, "able", "allowed") || w.VerbAt(before-1).Class == "ask"):
		start := before - 1
		for english.Modal.Has(w.At(start-1)) || english.Auxiliary.Has(w.At(start-1)) || w.Is(start-1, "not") {
			start--
			found.forbidden = found.forbidden || english.Negation.Has(w.At(start))
		}
		found.actor = subject(w, start)
		return found, true
	case word == "to" && isActor(w.At(before-1)):
		found.actor = subject(w, before)
	case isSubjectOf(w, before, verb):
		found.actor = subject(w, before+1)
	case before < 0 || word == ":" || word == "to" && english.System.Has(w.At(before-1)):
		return found, isOperation(verb) && !verb.Inflected && !w.From(i+1).First(2).Has("has", "have", "is", "are", "can", "must")
	case word == "for" && english.System.Has(w.At(before-1)):
		return found, isOperation(verb) && !english.EndsInS(w.At(i))
	default:
		return found, false
	}
	return found, isOperation(verb)
}

// isSubjectOf reports whether the word at i is one who does the verb after it: "librarians add", "a user adds".
func isSubjectOf(w english.Words, i int, verb english.Verb) bool {
	word := w.At(i)
	plural := english.IsPlural(word) || english.Pronoun.Has(word)
	opensClause := i == 0 || w.Is(i-1, "where", "lets", "let", ":")
	return (isActor(word) || plural && opensClause) && verb.Inflected != plural
}

// continuesAt tells the next verb of a list from a field such as "start date".
func continuesAt(w english.Words, i int, sofar english.Words) bool {
	before := i - 1
	for english.IsAdverb(w.At(before)) || w.Is(before, "then") {
		before--
	}
	verb := w.VerbAt(i)
	if !w.IsJoint(before) || !english.IsContent(w.At(i)) {
		return false
	}
	if next := w.At(verb.End); english.Determiner.Has(next) || next == "it" || next == "them" {
		return true
	}
	if !isOperation(verb) {
		return false
	}
	object, _ := nounAt(w, verb.End)
	inFields := sofar.Has("with", "by")
	return infer.Kind(verb.Class).IsAuth() || len(trimmed(sofar)) == 0 || !inFields && (!verb.Inflected || len(object) > 0) ||
		english.IsPlural(object.Head()) && !isAttribute(object)
}

// subject gives the noun that ends before end, unless it is the system or a pronoun.
func subject(w english.Words, end int) string {
	start := end
	for start > end-2 && english.IsContent(w.At(start-1)) && (start == end || w.VerbAt(start-1).Class == "") {
		start--
	}
	if start == end && w.Is(0, "as") {
		role, _ := nounAt(w, 1)
		return role.String()
	}
	if start == end || english.System.Has(w.At(end-1)) {
		return ""
	}
	return lowerFirst(text(w[start:end]))
}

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
		end++
		if state == "in" {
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
