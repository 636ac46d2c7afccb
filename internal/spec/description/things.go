package description

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// maxFacts bounds the sentences and the states that are kept for one thing.
const maxFacts = 50

// outcomes are the states that verbs leave a thing in.
var outcomes = map[string]string{
	"cancel": "cancelled", "revoke": "revoked", "deactivate": "deactivated", "approve": "approved", "reject": "rejected",
	"accept": "accepted", "decline": "declined", "confirm": "confirmed", "complete": "completed", "close": "closed",
	"publish": "published", "archive": "archived", "ship": "shipped",
}

// thing is a key entity in the making.
type thing struct {
	name    english.Name
	facts   []string
	states  []string // Those that the text names.
	reached []string // Those that its actions lead to.
}

// things holds what a description is about, in order of first mention.
type things struct {
	all    []*thing
	byName map[string]*thing
	last   *thing // What "it" and "them" stand for.
}

// mention gives nil for a name that is no thing to keep.
func (t *things) mention(name english.Name) *thing {
	if len(name) > 1 && (isAttribute(name) || english.Wrapper.HasNoun(name.Head()) && !english.IsPlural(name.Head())) {
		if whole := t.byName[name[:len(name)-1].String()]; whole != nil {
			return whole
		}
	}
	name = name.Singular()
	if len(name) == 0 || isAttribute(name) || english.NotResource.Has(name.Head()) || name[0][0] <= '9' {
		return nil
	}
	if t.byName[name.String()] == nil {
		t.byName[name.String()] = &thing{name: name}
		t.all = append(t.all, t.byName[name.String()])
	}
	t.last = t.byName[name.String()]
	return t.last
}

func keep(list []string, more ...string) []string {
	for _, one := range more {
		if len(list) < maxFacts && !slices.Contains(list, one) {
			list = append(list, one)
		}
	}
	return list
}

// actOn notes what an action says of its object, and gives that object, if it has one.
func (t *things) actOn(a action) *thing {
	object, end := t.last, 1
	if !a.rest.Is(0, "it", "them") {
		var name english.Name
		name, end = thingAt(a.rest, 0)
		object = t.mention(name)
	}
	if object == nil {
		return nil
	}
	t.mentionOthers(a.rest, end)
	t.last = object
	if at := a.rest.Find("with"); at >= 0 && makes(a.verb) {
		object.has(a.rest[at+1:])
	}
	for i := range a.rest {
		if a.rest.Is(i, "is", "are") && a.rest.Is(i-1, "it", "they", "that", "status") || a.rest.Is(i, "while", "as") && i == end {
			object.states = keep(object.states, statesAt(a.rest, i+1)...)
		}
	}
	if state := outcomes[a.verb.Base]; state != "" {
		object.reached = keep(object.reached, state)
	}
	return object
}

func makes(verb english.Verb) bool {
	return slices.Contains([]string{"create", "make", "manage", "change", ""}, verb.Class)
}

// mentionOthers notes further objects, and the thing that they are added to.
func (t *things) mentionOthers(rest english.Words, end int) {
	for rest.IsJoint(end) || rest.Is(end, "to", "on") && english.Determiner.Has(rest.At(end+1)) {
		var name english.Name
		if name, end = thingAt(rest, rest.SkipJoints(end+1)); !isActor(name.Head()) {
			t.mention(name)
		}
	}
}

func (t *thing) has(fields english.Words) {
	if fields = trimmed(fields.Until(english.Subordinator.Has)); len(fields) > 0 {
		t.facts = keep(t.facts, "Has "+text(fields)+".")
	}
}

// learn reads a statement about a thing: what it has, belongs to or can be.
func (t *things) learn(w english.Words) {
	name, at := nounAt(w, 0)
	if w.Is(at-1, "belong", "belongs", "contain", "contains") && len(name) > 0 {
		name, at = name[:len(name)-1], at-1
	}
	if w.Is(0, "it", "they") {
		at = 1
	}
	modal := english.Modal.Has(w.At(at)) && !english.Negation.Has(w.At(at))
	if modal {
		at++
	}
	states := statesAt(w, at+1)
	switch {
	case w.Is(at, "has", "have", "contains", "contain"):
		if about := t.topic(w, name); about != nil {
			about.has(w.From(at + 1))
		}
	case w.Is(at, "belongs", "belong"):
		if about := t.topic(w, name); about != nil {
			about.facts = keep(about.facts, "Belongs "+text(trimmed(w.From(at+1)))+".")
		}
	case w.Is(at, "is", "are", "be") && len(states) > 1 && w.Has("or") && (!modal || !isDone(w, at+1)):
		if about := t.topic(w, name); about != nil {
			about.states = keep(about.states, states...)
		}
	}
}

func (t *things) topic(w english.Words, name english.Name) *thing {
	if w.Is(0, "it", "they") || len(name) == 0 {
		return t.last
	}
	return t.mention(name)
}

// isDone reports whether the word at i says what is done to a thing: "edited".
func isDone(w english.Words, i int) bool {
	verb := w.VerbAt(i)
	return isOperation(verb) && verb.Inflected && !strings.HasSuffix(w.At(i), "ing")
}

// passives reads "Orders can be edited or cancelled by an admin".
func passives(w english.Words) []action {
	_, end := nounAt(w, 0)
	if end == 0 || !w.Is(end, "can", "may") || !w.Is(end+1, "be") {
		return nil
	}
	var found []action
	i := end + 2
	for isDone(w, i) && len(found) < maxActions {
		found = append(found, action{verb: w.VerbAt(i), rest: english.Split(lowerFirst(text(w[:end])))})
		i = w.SkipJoints(w.VerbAt(i).End)
	}
	if name, _ := nounAt(w, i+1); w.Is(i, "by") && isActor(name.Head()) {
		for j := range found {
			found[j].actor = name.String()
		}
	}
	return found
}

// describe gives what stands after the thing's name under Key Entities.
func (t *thing) describe() string {
	facts := slices.Clone(t.facts)
	if states := keep(slices.Clone(t.states), t.reached...); len(t.states) > 0 && len(states) > 1 {
		facts = append(facts, "Has a status ("+strings.Join(states, ", ")+").")
	} else if len(t.states) > 0 {
		facts = append(facts, "Has a status.")
	}
	return strings.Join(facts, " ")
}
