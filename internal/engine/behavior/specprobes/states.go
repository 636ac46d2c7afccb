package specprobes

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// forEachMove gives an experiment for each way of doing a rule's deed, in each of its states that an item can be taken to.
func forEachMove(w *world, rule *norms.Rule, claim string, run func(t *trial, v *way, state string)) (all []experiment) {
	thing := rule.Thing
	for _, v := range w.ways[thing][rule.Deeds[0]] {
		for _, state := range rule.States {
			if w.creation(thing) != nil && (state == thing.Status().Enum[0] || thing.MoveTo(state) != "") {
				all = append(all, experiment{v.op, v.doing() + claim + " while the " + thing.Name() + " is " + state, func(t *trial) {
					run(t, v, state)
				}})
			}
		}
	}
	return all
}

func allowed(w *world, rule *norms.Rule) []experiment {
	if deed := rule.Deeds[0]; len(rule.States) == 0 && w.creation(rule.Thing) != nil {
		v := w.ways[rule.Thing][deed][0]
		return one(v.op, "makes the "+rule.Thing.Name()+" "+rule.Thing.Target(deed), func(t *trial) { t.allow(v, t.source(t.Thing, deed)) })
	}
	return forEachMove(w, rule, "works", (*trial).allow)
}

// allow takes a refusal for a fault only if the request cannot be its cause: it has worked in another state, or it has no data.
func (t *trial) allow(v *way, state string) {
	deed := t.Deeds[0]
	for _, other := range t.sources(t.Thing, deed) {
		if other != state && !v.hasWorked && t.Thing.MoveTo(state) != "" {
			t.do(v, t.in(other))
		}
	}
	it, hadWorked := t.in(state), v.hasWorked
	t.do(v, it)
	isPlain := len(bodyOf(v.op).Properties) == len(v.with) && !t.Loose && deed != norms.Delete
	if t.isRefused() && !t.Answer().IsDenial() && (isPlain || hadWorked && (deed != norms.Edit || t.Answer().Status == http.StatusConflict)) {
		t.Say("require status != 402 or 429")
		t.Say("expect status 2xx")
	} else {
		t.Say("expect success")
	}
	if target := t.Thing.Target(deed); target != "" {
		t.shows(script.Expect, it, t.Field.Name, script.Literal(target)+script.Within(v.op))
	} else if deed != norms.Delete {
		t.shows(script.Expect, it, t.Field.Name, script.Literal(state))
	}
}

func barred(w *world, rule *norms.Rule) []experiment {
	return forEachMove(w, rule, "is refused and changes nothing", (*trial).bar)
}

func (t *trial) bar(v *way, state string) {
	deed := t.Deeds[0]
	control, proof := deed, v
	if states := t.Field.Enum; t.Thing.Target(deed) == states[0] && len(t.sources(t.Thing, deed)) == 0 && v.with != nil {
		// Nothing leads back to the start, so another move shows that the request is sound.
		if control = t.Thing.MoveTo(states[1]); control == "" {
			t.NotShown("no move was seen to work")
			return
		}
		proof = t.ways[t.Thing][control][0]
	}
	if !proof.hasWorked {
		t.must(proof, t.in(t.source(t.Thing, control)))
	}
	it := t.in(state)
	user := it.Maker
	if proof.needsGiven {
		user = t.Given
	}
	t.by(user, func() { t.Request(t.call(v, it)) })
	// Repeating a move may be answered as a success, unless the spec forbids that very thing.
	if isRepeat := t.Thing.Target(deed) == state; !isRepeat || !t.isAccepted() || t.forbidsRepeat(deed, state) {
		t.expectRefusal(v.op)
	}
	t.shows(script.Expect, it, t.Field.Name, script.Literal(state))
	if deed == norms.Edit {
		t.expectUnchanged(it)
	}
}

func (t *trial) forbidsRepeat(deed norms.Deed, state string) bool {
	return slices.ContainsFunc(t.rules, func(rule *norms.Rule) bool {
		return rule.Kind == norms.Barred && rule.Thing == t.Thing && rule.Deeds[0] == deed && slices.Equal(rule.States, []string{state})
	})
}

func initial(w *world, rule *norms.Rule) []experiment {
	json := script.Literal(rule.Value)
	if rule.Least != nil {
		json = decimal(*rule.Least)
	} else if rule.Field.Type == norms.Flag {
		json = rule.Value
	}
	op := w.creation(rule.Thing)
	if bodyOf(op).Requires(rule.Field.Name) {
		return nil
	}
	return one(op, "starts "+rule.Field.Name+" as "+json, func(t *trial) {
		it := t.make(t.Thing, script.Values{t.Field.Name: ""})
		t.shows(script.Expect, it, t.Field.Name, json)
		t.expectUnchanged(it)
	})
}
