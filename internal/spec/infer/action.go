package infer

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

const (
	lightVerbs english.List = "light"
	nominals   english.List = "nominal"
	// reach is how many words a phrase or a lead-in may have. It keeps reading linear.
	reach = 12
)

// Action is what a description asks for.
type Action struct {
	verb string
	kind Kind
	// others are the kinds of the other plausible readings.
	others []Kind
	object phrase
}

// Intent reads the main verb of an interaction's request description.
func Intent(description string) Action {
	actions := actionsOf(description)
	if len(actions) == 0 {
		return Action{}
	}
	main := actions[0]
	for _, next := range actions[1:] {
		if next.kind.isOperation() {
			main.others = append(append(main.others, next.kind.firm()), next.others...)
		}
		if len(main.object.name) == 0 {
			main.object = next.object
		}
	}
	return main
}

// Expected names the method that suits the action, or is empty with no clear verb.
func (a Action) Expected() string { return a.kind.expected() }

// Accepts reports whether an operation's method suits some plausible reading.
func (a Action) Accepts(method, path string) bool {
	method = strings.ToUpper(method)
	return a.kind.accepts(method, path) || slices.ContainsFunc(a.others, func(other Kind) bool {
		if other.expected() == "" {
			return !isSafe(method)
		}
		return other.accepts(method, path)
	})
}

// actionsOf reads the main verb, then those joined to it: "finds the loan and deletes it".
func actionsOf(description string) []Action {
	sentences := english.Split(description).WithoutAsides().Sentences()
	if len(sentences) == 0 {
		return nil
	}
	words := predicate(sentences[0])
	if len(words) == 0 {
		return nil
	}
	actions := []Action{actionAt(words, 0)}
	for i := 1; i < len(words); i++ {
		if !english.Conjunction.Has(words.At(i-1)) && !words.Is(i-1, ",", "/") {
			continue
		}
		at := words.SkipAdverbs(i)
		verb := words.VerbAt(at)
		agrees := english.EndsInS(words.At(at)) == english.EndsInS(words.At(0)) || english.Determiner.Has(words.At(verb.End))
		if verb.Class != "" && agrees && (verb.End < len(words) || i <= 2) {
			actions = append(actions, actionAt(words, at))
		}
		i = at
	}
	return actions
}

// actionAt reads the verb at i, looking through those that only carry another.
func actionAt(words english.Words, i int) Action {
	verb := words.VerbAt(i)
	action := Action{verb: verb.Base, kind: kindOf(verb), object: phraseAt(words, verb.End)}
	light := lightVerbs.Has(verb.Base)
	inner, carried := Action{}, false
	if light || action.kind == ask || action.kind == "" {
		inner, carried = infinitive(words, verb, action.object)
	}
	if !carried && (light || action.kind == ask) {
		inner, carried = nominal(words, action.object)
	}
	switch {
	case carried:
		if action.kind == Create || verb.Base == "request" && !inner.kind.reads() {
			inner.others = append(inner.others, Create) // A request to do it may itself be what is created.
		}
		return inner
	case verb.Base == "request" || verb.Base == "ask":
		action.kind = consult
		if action.object.indefinite && !action.object.wrapped {
			action.kind = produce
		}
	case action.kind == Read && action.object.written.Has("search", "export"):
		action.others = []Kind{Search}
	case action.kind == Create && light && action.object.written.Has("updated", "revised", "changed"):
		action.others = []Kind{Change}
	}
	return action
}

// infinitive reads "asks to cancel", "submits a request to delete" and "requests that it be removed".
func infinitive(words english.Words, verb english.Verb, object phrase) (Action, bool) {
	for i := verb.End; i < min(len(words), verb.End+reach); i++ {
		next := words.SkipAdverbs(i + 1)
		inner := words.VerbAt(next)
		switch {
		case !kindOf(inner).isOperation():
		case words.Is(i, "be") && (verb.Base == "request" || verb.Base == "ask"):
			subject := verb.End
			if words.Is(subject, "that", "for") {
				subject++
			}
			return Action{verb: inner.Base, kind: kindOf(inner), object: phraseAt(words, subject)}, true
		case words.Is(i, "to") && !inner.Inflected && (i == verb.End || verb.Class != ""):
			// "sends the file to review" names a place, unless an object follows.
			if i == verb.End || inner.End < len(words) || slices.Contains(object.written, "request") {
				return actionAt(words.First(next+3*reach), next), true
			}
		}
	}
	return Action{}, false
}

// nominal reads an object that names the action: "the deletion of", "a search query", "changes to".
func nominal(words english.Words, object phrase) (Action, bool) {
	written := object.written
	if len(written) > 1 && english.Wrapper.HasNoun(written.Head()) || written.Last(1).Has("term", "terms", "command") {
		written = written[:len(written)-1]
	}
	base := nominals.Value(english.Singular(written.Head()))
	if base == "" {
		return Action{}, false
	}
	action := Action{verb: base, kind: kindOf(english.VerbOf(base)), object: object}
	switch before := withoutQualifiers(written[:len(written)-1]); {
	case base == "list" && words.Is(object.headEnd, "of"):
	case words.Is(object.headEnd, "of", "to", "for", "on"):
		action.object = phraseAt(words, object.headEnd+1)
	case action.kind == Create:
	case len(before) > 0 && nominals.Value(before.Head()) == "":
		action.object = phrase{name: before.Singular(), many: base == "list"}
	default:
		action.object = phrase{}
	}
	if base == "update" && words.Is(object.headEnd, "on", "about") {
		action.others = []Kind{Read} // "requests an update on her order"
	}
	return action, true
}
