package specprobes

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// scarce gives a holder that has little, and how much that is.
func (t *trial) scarce() (holder *script.Item, level float64) {
	level = t.least(t.Field) + 2
	with := script.Values{}
	if t.Other.IsInput {
		with[t.Other.Name] = decimal(level)
	}
	holder = t.holder(t.Other.Thing, int(level), -1, with)
	t.look(holder)
	if seen, isNumber := numberOf(t.seen(t.Other.Name)); isNumber {
		level = seen
	}
	t.Say("require record %s == %s", script.Literal(t.Other.Name), decimal(level))
	if most := t.schemas[t.Field].Maximum; most != nil && *most <= level {
		t.NotShown("no " + t.Other.Thing.Name() + " has less than can be asked for")
	}
	return holder, level
}

// drawing gives the amount that takes so much from a holder.
func (t *trial) drawing(amount float64) string {
	if t.Field.IsSigned {
		amount = -amount
	}
	return decimal(amount)
}

func within(w *world, rule *norms.Rule) []experiment {
	claim := "keeps " + rule.Field.Name + " within the " + rule.Other.Thing.Name() + "'s " + rule.Other.Name
	all := one(w.creation(rule.Thing), claim, (*trial).exceed)
	for _, update := range w.updates(rule.Field) {
		all = append(all, experiment{update, claim, func(t *trial) {
			holder, level := t.scarce()
			it := t.place(t.Thing, nil, line{holder, decimal(t.least(t.Field))})
			t.Require(change(update, it, script.Values{t.Field.Name: decimal(t.least(t.Field))}))
			t.refuse(change(update, it, script.Values{t.Field.Name: decimal(level + 1)}))
			t.expectUnchanged(it)
		}})
	}
	return all
}

// exceed asks for one more than there is, after a line that there is enough for, and then for all that there is.
func (t *trial) exceed() {
	plenty := line{t.holder(t.Other.Thing, ample, 0, nil), t.drawing(t.least(t.Field))}
	t.place(t.Thing, nil, plenty)
	holder, level := t.scarce()
	lines, before := []line{{holder, t.drawing(level + 1)}}, ""
	if takesLines(t.Thing) && t.differ(plenty.holder, holder) {
		lines, before = []line{plenty, lines[0]}, t.number(plenty.holder, t.Other)
	}
	c := t.try(t.Thing, nil, lines...)
	if t.isAccepted() && t.isTakenLater() {
		t.NotShown("the " + t.Other.Name + " is taken at a later step, which may be the one that is refused")
	}
	t.expectRefusal(c.Op)
	t.expectNumber(holder, t.Other, "== "+decimal(level))
	if before != "" {
		t.expectNumber(plenty.holder, t.Other, "== "+before)
	}
	if holder.IsOwn && !t.hasMost(level) {
		t.try(t.Thing, nil, line{holder, t.drawing(level)})
		if t.isRefused() && t.Thing.Parent == t.Other.Thing && t.Other.Thing.Status() != nil {
			t.NotShown("the " + t.Other.Thing.Name() + " may be in no state for it")
		}
		t.Say("require status != 429")
		t.Say("expect status 2xx")
	}
}

// differ is false where a listing had only one item to choose.
func (t *trial) differ(a, b *script.Item) bool {
	return t.Answer() == nil || t.ValueOf(a.ID) != t.ValueOf(b.ID)
}

func (t *trial) isTakenLater() bool {
	takings := lists.Filter(t.rules, func(rule *norms.Rule) bool { return rule.Kind == norms.Takes && rule.Other == t.Other })
	return len(takings) > 0 && !slices.ContainsFunc(takings, func(rule *norms.Rule) bool { return len(rule.Deeds) == 0 })
}

// hasMost reports whether the spec bounds the amount below some level.
func (t *trial) hasMost(level float64) bool {
	return slices.ContainsFunc(t.rules, func(rule *norms.Rule) bool { return rule.Field == t.Field && rule.Most != nil && *rule.Most < level })
}

// draw makes an item that draws on one holder or two, and gives the levels that they had before.
func (t *trial) draw() (it *script.Item, lines []line, before []string) {
	for rank := range 2 {
		if rank == 0 || takesLines(t.Thing) {
			holder := t.holder(t.Other.Thing, ample, rank, nil)
			if rank > 0 && !t.differ(holder, lines[0].holder) {
				break
			}
			lines, before = append(lines, line{holder, decimal(t.least(t.Field) + float64(1+rank))}), append(before, t.number(holder, t.Other))
		}
	}
	return t.place(t.Thing, nil, lines...), lines, before
}

// takes is also for an amount that is added.
func takes(w *world, rule *norms.Rule) []experiment {
	v, deed := &way{op: w.creation(rule.Thing)}, norms.Create
	if len(rule.Deeds) > 0 {
		deed = rule.Deeds[0]
		v = w.ways[rule.Thing][deed][0]
	}
	claim, sign := "lowers", " - "
	if rule.Kind == norms.Adds {
		claim, sign = "changes", " + "
	}
	return one(v.op, v.doing()+claim+" the "+rule.Other.Name+" by the "+rule.Field.Name, func(t *trial) {
		it, lines, before := t.draw()
		if deed != norms.Create {
			t.reach(it, t.source(t.Thing, deed))
			t.must(v, it)
		}
		for i, one := range lines {
			t.expectNumber(one.holder, t.Other, "== "+before[i]+sign+one.amount+script.Within(v.op))
		}
	})
}

func restores(w *world, rule *norms.Rule) (all []experiment) {
	for _, deed := range rule.Deeds {
		v, states := w.ways[rule.Thing][deed][0], w.sources(rule.Thing, deed)
		if len(states) == 0 {
			states = []string{w.source(rule.Thing, deed)}
		}
		for _, state := range states {
			claim := v.doing() + "gives the " + rule.Other.Name + " back once"
			if len(states) > 1 {
				claim += ", if the " + rule.Thing.Name() + " was " + state
			}
			all = append(all, experiment{v.op, claim, func(t *trial) { t.restore(v, state) }})
		}
	}
	return all
}

func (t *trial) restore(v *way, state string) {
	it, lines, before := t.draw()
	t.reach(it, state)
	t.look(lines[0].holder)
	t.control("record %s < %s", script.Literal(t.Other.Name), before[0])
	t.must(v, it)
	for i, one := range lines {
		t.expectNumber(one.holder, t.Other, "== "+before[i]+script.Within(v.op))
	}
	t.do(v, it)
	t.expectNumber(lines[0].holder, t.Other, "== "+before[0])
}

func empties(w *world, rule *norms.Rule) []experiment {
	if w.reader(rule.Holder) == nil {
		return nil
	}
	return one(w.creation(rule.Thing), "empties the cart", func(t *trial) {
		holder := t.holder(drawsOn(t.Holder), ample, 0, nil)
		added, mark := t.place(t.Holder, nil, line{holder, "1"}), t.markOf(t.Holder, holder)
		t.look(added)
		t.control("listing holds %s", mark)
		t.place(t.Thing, nil)
		t.look(added)
		t.Say("expect listing lacks %s", mark)
	})
}
