package specprobes

import (
	"cmp"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

const day = 24 * time.Hour

// calendar counts hours, or days where a span is of dates, from a moment that is this clause's own.
type calendar struct {
	start, end *norms.Field
	zero       time.Time
	unit       time.Duration
	layout     string
}

func (w *world) layoutOf(f *norms.Field) string {
	if w.schemas[f].Format == "date" {
		return time.DateOnly
	}
	return time.RFC3339
}

// calendar also settles on the holder that all its spans are of.
func (t *trial) calendar() (calendar, []line) {
	c, lines := calendar{unit: time.Hour}, t.usual(t.Thing)
	c.start, c.end = t.Thing.Span()
	if c.layout = t.layoutOf(c.start); c.layout == time.DateOnly {
		c.unit = day
	}
	call, _ := t.order(t.Thing, nil, lines...)
	var err error
	if c.zero, err = time.Parse(c.layout, strings.Trim(t.Draft(call).Get(c.start.Name), `"`)); err != nil {
		t.NotShown("no " + c.start.Name + " could be chosen")
	}
	return c, lines
}

func (c calendar) span(from, to float64) script.Values {
	at := func(count float64) string {
		return script.Literal(c.zero.Add(time.Duration(count * float64(c.unit))).Format(c.layout))
	}
	return script.Values{c.start.Name: at(from), c.end.Name: at(to)}
}

// rival gives who asks for a span that is taken: another user, if the span is of something that users share.
func (t *trial) rival(lines []line) *script.User {
	isShared := len(lines) > 0 && lines[0].holder.Maker != t.User(1)
	for _, holder := range t.Thing.Holders() {
		isShared = isShared || t.creation(holder) == nil || t.creation(holder).Lesson.NeedsGiven
	}
	if isShared && t.HasUsers() {
		return t.User(2)
	}
	return nil
}

func (t *trial) book(user *script.User, span script.Values, lines []line) (it *script.Item) {
	c, _ := t.order(t.Thing, span, lines...)
	t.by(user, func() { it = t.Create(script.Require, c) })
	return it
}

func (t *trial) ask(user *script.User, span script.Values, lines []line) {
	c, _ := t.order(t.Thing, span, lines...)
	t.by(user, func() { t.Request(c) })
}

func overlap(w *world, rule *norms.Rule) []experiment {
	op := w.creation(rule.Thing)
	all := one(op, "refuses a span that overlaps another", func(t *trial) {
		c, lines := t.calendar()
		t.book(nil, c.span(0, 2), lines)
		rival := t.rival(lines)
		t.book(rival, c.span(4, 5), lines)
		spans := [][2]float64{{1, 3}, {0, 2}, {-1, 1}, {-1, 3}}
		if c.unit != day {
			spans = append(spans, [2]float64{0.5, 1.5})
		}
		for _, span := range spans {
			t.ask(rival, c.span(span[0], span[1]), lines)
			t.expectRefusal(op)
		}
	})
	start, _ := rule.Thing.Span()
	for _, update := range w.updates(start) {
		all = append(all, experiment{update, "refuses a move onto another span, and saves nothing", func(t *trial) {
			c, lines := t.calendar()
			t.book(nil, c.span(0, 2), lines)
			moved := t.book(t.rival(lines), c.span(4, 5), lines)
			t.Update(script.Require, change(update, moved, c.span(5, 6)))
			t.refuse(change(update, moved, c.span(1, 3)))
			t.expectUnchanged(moved)
		}})
	}
	return all
}

func adjacent(w *world, rule *norms.Rule) []experiment {
	return one(w.creation(rule.Thing), "takes a span that starts as another ends", func(t *trial) {
		c, lines := t.calendar()
		first := t.book(nil, c.span(0, 1), lines)
		t.book(nil, c.span(4, 5), lines)
		t.ask(nil, c.span(1, 2), lines)
		t.Say("require status != 429")
		t.Say("expect status 2xx")
		t.expectUnchanged(first)
	})
}

func frees(w *world, rule *norms.Rule) (all []experiment) {
	for _, deed := range rule.Deeds {
		v := w.ways[rule.Thing][deed][0]
		all = append(all, experiment{v.op, v.doing() + "frees the span of a " + rule.Thing.Name(), func(t *trial) {
			c, lines := t.calendar()
			it := t.book(nil, c.span(0, 2), lines)
			t.ask(nil, c.span(0, 2), lines)
			t.Say("require status 4xx")
			t.expectUnchanged(it)
			t.reach(it, t.source(t.Thing, deed))
			t.must(v, it)
			t.ask(nil, c.span(0, 2), lines)
			t.Say("require status != 429")
			t.Say("expect status 2xx")
		}})
	}
	return all
}

// badSpan is for a span that ends before it starts, or lasts too long.
func badSpan(w *world, rule *norms.Rule) []experiment {
	claim := "refuses a span that ends before it starts"
	if rule.Kind == norms.Lasts {
		claim = "refuses a span of more than " + decimal(rule.Longest.Hours()) + " hours"
	}
	wrong := func(c calendar) script.Values {
		if rule.Kind == norms.Lasts {
			return c.span(2, 3+float64(rule.Longest/c.unit))
		}
		return c.span(3, 2)
	}
	op := w.creation(rule.Thing)
	all := one(op, claim, func(t *trial) {
		c, lines := t.calendar()
		t.book(nil, c.span(0, 1), lines)
		t.ask(nil, wrong(c), lines)
		t.expectRefusal(op)
	})
	_, end := rule.Thing.Span()
	for _, update := range w.updates(end) {
		all = append(all, experiment{update, claim, func(t *trial) {
			c, lines := t.calendar()
			it := t.book(nil, c.span(0, 1), lines)
			t.Update(script.Require, change(update, it, c.span(0, 2)))
			t.refuse(change(update, it, wrong(c)))
			t.expectUnchanged(it)
		}})
	}
	return all
}

func future(w *world, rule *norms.Rule) []experiment {
	op := w.creation(rule.Thing)
	return one(op, "refuses a "+rule.Field.Name+" in the past", func(t *trial) {
		// It is a Wednesday, in case weekends are refused.
		c := calendar{zero: time.Date(2020, time.January, 15, 10, 0, 0, 0, time.UTC), unit: time.Hour, layout: t.layoutOf(t.Field)}
		start, end := t.Thing.Span()
		if c.start, c.end = t.Field, t.Field; start == t.Field {
			c.end = cmp.Or(end, t.Field)
		}
		if c.layout == time.DateOnly {
			c.unit = day
		}
		t.make(t.Thing, nil)
		t.expectRefusal(t.try(t.Thing, c.span(0, 1), t.usual(t.Thing)...).Op)
	})
}
