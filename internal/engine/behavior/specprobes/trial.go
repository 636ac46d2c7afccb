package specprobes

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/norms"
)

// trial writes the steps of one experiment. While the clause is only planned there are no answers, and it writes as if all went well.
type trial struct {
	*script.Script
	*world
	*norms.Rule
	// statuses are those that any of its statements names for a refusal.
	statuses []int
	// shopper fills carts. It is a new user, whose cart is empty.
	shopper *script.User
}

// by has some steps done by a user. With nil, that is whoever may.
func (t *trial) by(user *script.User, write func()) {
	t.As(user)
	write()
	t.As(nil)
}

func (t *trial) isAccepted() bool { return t.Answer().IsSuccess() }

func (t *trial) isRefused() bool { return t.Answer() != nil && !t.Answer().IsSuccess() }

// expectRefusal takes any refusal of the data, unless the spec names one that the operation documents. 400 and 422 are alike.
func (t *trial) expectRefusal(op *model.Operation) {
	t.Say("require status != 401 or 429")
	named := lists.Filter(t.statuses, func(status int) bool { return op.Documents(strconv.Itoa(status)) })
	if slices.Contains(named, http.StatusBadRequest) || slices.Contains(named, http.StatusUnprocessableEntity) {
		named = append(named, http.StatusBadRequest, http.StatusUnprocessableEntity)
	}
	if len(named) == 0 {
		t.Say("expect status 4xx")
		return
	}
	t.Say("expect status %s", strings.Join(lists.Map(slices.Compact(slices.Sorted(slices.Values(named))), strconv.Itoa), " or "))
}

// control checks what makes an experiment mean something. If it does not hold nothing is shown, and if it does it is evidence.
func (t *trial) control(format string, args ...any) {
	t.Say("require "+format, args...)
	t.Say("expect "+format, args...)
}

// refuse sends what breaks the rule.
func (t *trial) refuse(c script.Call) {
	t.Request(c)
	t.expectRefusal(c.Op)
}

// look reads an item as whoever made it.
func (t *trial) look(it *script.Item) {
	if thing := t.things[it.Resource]; thing != nil && thing.IsCart() && t.reader(thing) != nil {
		t.by(it.Maker, func() { t.Require(script.Call{Op: t.reader(thing)}) })
		return
	}
	t.Read(it)
}

// shows checks a field of an item, by its id or else in the listing.
func (t *trial) shows(verb script.Verb, it *script.Item, field, json string) {
	r := it.Resource
	if id := t.IDField(r, r.List); r.Read == nil && id != "" && len(it.Keys) == 1 {
		t.Require(script.Call{Op: r.List, Item: it})
		t.Say("%s listing holds %s", verb, script.Fields{{Name: id, JSON: it.Keys[0]}, {Name: field, JSON: json}}.Object())
		return
	}
	t.look(it)
	t.Say("%s record %s == %s", verb, script.Literal(field), json)
}

// number gives a placeholder for what a field of an item now is.
func (t *trial) number(it *script.Item, field *norms.Field) string {
	t.look(it)
	return t.Save(field.Name)
}

// expectNumber checks a field against a formula. Work that is done in the background gets a moment.
func (t *trial) expectNumber(it *script.Item, field *norms.Field, formula string) {
	t.look(it)
	t.Say("require record %s exists", script.Literal(field.Name))
	t.Say("expect record %s %s", script.Literal(field.Name), formula)
}

// seen gives a field of the last answer's record.
func (t *trial) seen(field string) any { return t.Answer().Record()[field] }

func numberOf(value any) (float64, bool) {
	number, err := strconv.ParseFloat(step.Text(value), 64)
	return number, err == nil
}

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// do sends a deed as the item's maker, and again with the given credential if that user is denied. It leaves the answer to the caller.
func (t *trial) do(v *way, it *script.Item) {
	send := func(user *script.User) { t.by(user, func() { t.Request(t.call(v, it)) }) }
	if v.needsGiven {
		send(t.Given)
		return
	}
	send(it.Maker)
	if t.Answer().IsDenial() && t.Given != nil && it.Maker != t.Given {
		send(t.Given)
		v.needsGiven = t.isAccepted() && !v.hasWorked
	}
	v.hasWorked = v.hasWorked || t.isAccepted()
}

// must does a deed that only prepares.
func (t *trial) must(v *way, it *script.Item) {
	t.do(v, it)
	t.Say("require success")
}

// reach takes a new item to a state, by the moves that the spec or the order of the states suggests. "" is the state that it is in.
func (t *trial) reach(it *script.Item, state string) {
	thing := t.things[it.Resource]
	if state == "" {
		return
	}
	start := thing.Status().Enum[0]
	if it.Resource.Read != nil {
		t.look(it)
		own, _ := t.seen(thing.Status().Name).(string)
		start = cmp.Or(own, start)
	}
	var path []norms.Deed
	for at := state; at != start && at != ""; {
		deed := thing.MoveTo(at)
		if deed == "" || slices.Contains(path, deed) {
			if t.Answer() != nil {
				t.NotShown("no operation makes a " + thing.Name() + " " + at)
			}
			return
		}
		path, at = append(path, deed), t.source(thing, deed)
	}
	for _, deed := range slices.Backward(path) {
		t.must(t.ways[thing][deed][0], it)
	}
	t.shows(script.Require, it, thing.Status().Name, script.Literal(state))
}

// in makes an item of the rule's thing, in a state.
func (t *trial) in(state string) *script.Item {
	it := t.make(t.Thing, nil)
	t.reach(it, state)
	return it
}

// keepsState notes an item's state, and gives the check that it is still in it.
func (t *trial) keepsState(it *script.Item) (check func()) {
	thing := t.things[it.Resource]
	if thing.Status() == nil || it.Resource.Read == nil {
		return func() {}
	}
	t.look(it)
	before := t.Save(thing.Status().Name)
	return func() { t.shows(script.Expect, it, thing.Status().Name, before) }
}

// expectUnchanged reads an item back with the fields that it was made with, but for its state.
func (t *trial) expectUnchanged(it *script.Item) {
	kept := *it
	kept.Fields = lists.Filter(it.Fields, func(f script.Field) bool { return !model.IsState(f.Name) })
	t.ReadBack(script.Expect, &kept, it.Resource.Create)
}

// updates lists the updates of a thing that take a field.
func (w *world) updates(f *norms.Field) []*model.Operation {
	return lists.Filter(w.resources[f.Thing].Updates, func(op *model.Operation) bool {
		return f.In == nil && f.IsEditable && bodyOf(op).Property(f.Name) != nil && op != w.creation(f.Thing)
	})
}

// creation is nil for a thing that cannot be made.
func (w *world) creation(t *norms.Thing) *model.Operation { return w.resources[t].Create }

// one gives a lone experiment.
func one(op *model.Operation, claim string, run func(*trial)) []experiment {
	return []experiment{{op, claim, run}}
}
