package specprobes

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/norms"
)

// own makes a holder. One that was there already is never deleted or changed.
func (t *trial) own(thing *norms.Thing, with script.Values) *script.Item {
	holder := t.holder(thing, ample, 0, with)
	if !holder.IsOwn {
		t.NotShown("the run cannot make a " + thing.Name())
	}
	return holder
}

// under gives the line by which an item of the rule's thing belongs to a holder.
func (t *trial) under(holder *script.Item) line {
	if amount := t.Thing.Amount(); amount != nil {
		return line{holder, decimal(t.least(amount))}
	}
	return line{holder: holder}
}

func cascade(w *world, rule *norms.Rule) []experiment {
	v, read := w.ways[rule.Holder][norms.Delete][0], w.resources[rule.Thing].Read
	if read == nil {
		return nil
	}
	return one(v.op, "also deletes its "+rule.Thing.Name(), func(t *trial) {
		holder := t.own(t.Holder, nil)
		it := t.place(t.Thing, nil, t.under(holder))
		t.Read(it)
		before := t.Answer()
		t.must(v, holder)
		if t.Request(script.Call{Op: read, Item: it}); t.isAccepted() && t.Answer().Text != before.Text && isMarkedGone(t.Answer().Record()) {
			t.NotShown("it is kept, and marked as deleted")
		}
		t.Say("expect status %d or %d or %d", http.StatusForbidden, http.StatusNotFound, http.StatusGone)
	})
}

func isMarkedGone(record map[string]any) bool {
	said := strings.ToLower(step.Encode(record))
	return strings.Contains(said, "deleted") || strings.Contains(said, "archived") || strings.Contains(said, "active")
}

func restrict(w *world, rule *norms.Rule) []experiment {
	v := w.ways[rule.Holder][norms.Delete][0]
	return one(v.op, "is refused while it has any "+rule.Thing.Name(), func(t *trial) {
		t.must(v, t.own(t.Holder, nil))
		holder := t.own(t.Holder, nil)
		it := t.place(t.Thing, nil, t.under(holder))
		if len(t.States) > 0 {
			t.reach(it, t.States[0])
		}
		t.do(v, holder)
		t.expectRefusal(v.op)
		t.ReadBack(script.Require, holder, v.op)
	})
}

// marked makes an item whose field has the rule's value.
func (t *trial) marked(f *norms.Field) *script.Item {
	json := t.Value
	if f.Type != norms.Flag {
		json = script.Literal(t.Value)
	}
	with := script.Values{}
	if f.IsInput {
		with[f.Name] = json
	}
	it := t.own(f.Thing, with)
	switch updates := t.updates(f); {
	case f.IsInput:
		t.Say("require body holds {%s: %s}", script.Literal(f.Name), json)
	case f == f.Thing.Status():
		t.reach(it, t.Value)
	case len(updates) > 0:
		t.Update(script.Require, change(updates[0], it, script.Values{f.Name: json}))
		t.Say("require body holds {%s: %s}", script.Literal(f.Name), json)
	default:
		t.NotShown("no operation sets " + f.Name)
	}
	return it
}

func unusable(w *world, rule *norms.Rule) []experiment {
	claim := "refuses a " + rule.Other.Thing.Name() + " whose " + rule.Other.Name + " is " + rule.Value
	return one(w.creation(rule.Thing), claim, func(t *trial) {
		t.place(t.Thing, nil, t.under(t.own(t.Other.Thing, nil)))
		t.expectRefusal(t.try(t.Thing, nil, t.under(t.marked(t.Other))).Op)
	})
}

func hidden(w *world, rule *norms.Rule) []experiment {
	op := w.resources[rule.Thing].List
	return one(op, "leaves out those whose "+rule.Field.Name+" is "+rule.Value, func(t *trial) {
		shown, left := t.own(t.Thing, nil), t.marked(t.Field)
		if t.Listed(shown, false) == "" {
			t.NotShown("nothing tells one " + t.Thing.Name() + " from another in the listing")
		}
		t.by(t.User(2), func() { t.Require(script.Call{Op: op, Item: shown}) })
		t.control("listing holds %s", t.Listed(shown, false))
		t.Say("expect listing lacks %s", t.Listed(left, false))
	})
}

// sorted makes two items, so that the order of their making is the wrong one unless that is what is asked for.
func sorted(w *world, rule *norms.Rule) []experiment {
	r, claim := w.resources[rule.Thing], "lists the oldest first"
	if rule.Field != nil {
		claim = "lists by " + rule.Field.Name
	} else if rule.Descending {
		claim = "lists the newest first"
	}
	if r.Create == nil || rule.Thing.Parent != nil && rule.Field == nil &&
		rule.Thing.Find(func(f *norms.Field) bool { return f.Is("rating") }) != nil {
		return nil
	}
	return one(r.List, claim, func(t *trial) {
		var first, second *script.Item
		if t.Field != nil {
			c, lines := t.calendar()
			second, first = t.book(nil, c.span(3, 4), lines), t.book(nil, c.span(0, 1), lines)
		} else {
			first = t.make(t.Thing, nil)
			t.Say("wait 1100ms") // Times may be kept to the second.
			if second = t.make(t.Thing, nil); t.Descending {
				first, second = second, first
			}
		}
		t.by(first.Maker, func() { t.ListAll(script.Call{Op: r.List, Item: first}) })
		if key := t.IDField(r, r.List); key == "" || len(first.Keys) != 1 {
			t.NotShown("the listing shows no ids")
		} else {
			t.expectBefore(key, first, second)
		}
	})
}

// expectBefore finds where the earlier of two items stands, and expects that to be the first.
func (t *trial) expectBefore(key string, first, second *script.Item) {
	place, name := 0, script.Literal(key)
	if answer := t.Answer(); answer != nil {
		ids := []string{t.ValueOf(first.Keys[0]), t.ValueOf(second.Keys[0])}
		place = max(slices.IndexFunc(answer.Items(), func(item any) bool {
			fields, _ := item.(map[string]any)
			return slices.Contains(ids, step.Text(fields[key]))
		}), 0)
	}
	for _, it := range []*script.Item{first, second} {
		t.Say("require body holds {%s: %s}", name, it.Keys[0])
	}
	t.Say("require $[%d][%s] matches /^(%s|%s)$/", place, name, first.Keys[0], second.Keys[0])
	t.Say("expect $[%d][%s] == %s", place, name, first.Keys[0])
	t.expectUnchanged(first)
}
