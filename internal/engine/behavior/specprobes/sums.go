package specprobes

import (
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// rounding is how far a sum of money may be off.
const rounding = " ± 0.011"

func total(w *world, rule *norms.Rule) []experiment {
	op := w.creation(rule.Thing)
	_, end := rule.Thing.Span()
	if end == nil {
		return one(op, "works "+rule.Field.Name+" out from each "+rule.Other.Name+" and "+rule.Thing.Amount().Name, (*trial).sumLines)
	}
	claim := "works " + rule.Field.Name + " out from the " + rule.Other.Name + " and the duration"
	all := one(op, claim, func(t *trial) { t.sumSpans(nil) })
	for _, update := range w.updates(end) {
		all = append(all, experiment{update, claim, func(t *trial) { t.sumSpans(&way{op: update}) }})
	}
	return all
}

// scale brings a price to the unit of the total, where only one of the two is in cents.
func (t *trial) scale() string {
	switch inCents := func(f *norms.Field) bool { return f.Is("cent|minor") }; {
	case inCents(t.Field) && !t.Other.IsWhole:
		return " * 100"
	case inCents(t.Other) && !t.Field.IsWhole:
		return " / 100"
	}
	return ""
}

// sumLines asks only that a total grows with its lines if the spec adds something to it, such as tax.
func (t *trial) sumLines() {
	least := t.least(t.Thing.Amount())
	lines := []line{{t.holder(t.Other.Thing, ample, 0, nil), decimal(least + 2)}}
	if takesLines(t.Thing) {
		lines = append(lines, line{t.holder(t.Other.Thing, ample, 1, nil), decimal(least + 1)})
	}
	if t.Loose {
		smaller := t.place(t.Thing, nil, line{lines[0].holder, decimal(least)})
		for count := range lines {
			before := t.number(smaller, t.Field)
			t.shopper = nil
			smaller = t.place(t.Thing, nil, lines[:count+1]...)
			t.expectNumber(smaller, t.Field, "> "+before+" + 0")
		}
		return
	}
	var terms []string
	for _, one := range lines {
		terms = append(terms, t.number(one.holder, t.Other)+" * "+one.amount+t.scale())
	}
	t.expectNumber(t.place(t.Thing, nil, lines...), t.Field, "== "+strings.Join(terms, " + ")+rounding)
}

// sumSpans compares a span with a longer one, which is new or with an update the same.
func (t *trial) sumSpans(update *way) {
	c, lines := t.calendar()
	if t.Other.Is("day|daily|night|nightly") {
		c.unit = day
	}
	it := t.book(nil, c.span(0, 2), lines)
	want, holder := "> "+t.number(it, t.Field)+" + 0", it.Related(t.resources[t.Other.Thing])
	if isPerUnit := t.Other.Is("hour|hourly") && c.unit != day || t.Other.Is("night|nightly"); isPerUnit && !t.Loose && holder != nil {
		price := t.number(holder, t.Other) + t.scale()
		t.expectNumber(it, t.Field, "== "+price+" * 2"+rounding)
		want = "== " + price + " * 3" + rounding
	}
	if update == nil {
		it = t.book(nil, c.span(3, 6), lines)
	} else {
		t.Update(script.Require, change(update.op, it, c.span(0, 3)))
	}
	t.expectNumber(it, t.Field, want)
}

func frozen(w *world, rule *norms.Rule) (all []experiment) {
	for _, update := range w.updates(rule.Other) {
		all = append(all, experiment{
			update, "leaves the " + rule.Field.Name + " of an earlier " + rule.Thing.Name() + " as it was",
			func(t *trial) {
				holder := t.holder(t.Other.Thing, ample, 0, script.Values{t.Other.Name: "20"})
				it := t.place(t.Thing, nil, line{holder: holder})
				before := t.number(it, t.Field)
				t.Update(script.Require, change(update, holder, script.Values{t.Other.Name: "35"}))
				t.look(holder)
				t.control("record %s == 35 + 0", script.Literal(t.Other.Name))
				t.expectNumber(it, t.Field, "== "+before)
			},
		})
	}
	return all
}

// tally adds two items by two users, since each may be allowed only one, and changes and removes the last.
func tally(w *world, rule *norms.Rule) []experiment {
	op := w.creation(rule.Thing)
	return one(op, "shows in the "+rule.Other.Name+" of its "+rule.Other.Thing.Name(), func(t *trial) {
		holder := t.make(t.Other.Thing, nil)
		want, margin := []string{"2", "3.5"}, " ± 0.051"
		if t.Other.IsWhole {
			margin = " ± 0.5"
		}
		if t.Field == nil {
			before := t.number(holder, t.Other)
			want, margin = []string{before + " + 1", before + " + 2"}, ""
		}
		var last *script.Item
		for i, value := range []int{2, 5} {
			c, _ := t.order(t.Thing, nil, line{holder: holder})
			if t.Field != nil {
				c.With[t.Field.Name] = fmt.Sprint(value)
			}
			var user *script.User
			if isShared := t.Thing.Find(func(f *norms.Field) bool { return f.Is("rating|star|score|vote") }) != nil; isShared && t.HasUsers() {
				user = t.User(2 + i) // The holder's maker may not be allowed to rate it.
			}
			t.by(user, func() { last = t.Create(script.Require, c) })
			t.expectNumber(holder, t.Other, "== "+want[i]+margin+script.Within(op))
		}
		t.rateAgain(holder, last, margin)
		for _, v := range t.ways[t.Thing][norms.Delete] {
			if t.do(v, last); !t.isRefused() {
				t.Say("require success")
				t.expectNumber(holder, t.Other, "== "+want[0]+margin+script.Within(v.op))
			}
		}
	})
}

// rateAgain changes the last of two values, 2 and 5, to 4.
func (t *trial) rateAgain(holder, last *script.Item, margin string) {
	if t.Field != nil && last != nil {
		for _, update := range t.updates(t.Field)[:min(1, len(t.updates(t.Field)))] {
			if t.Request(change(update, last, script.Values{t.Field.Name: "4"})); !t.isRefused() {
				t.Say("require success")
				t.expectNumber(holder, t.Other, "== 3"+margin+script.Within(update))
			}
		}
	}
}
