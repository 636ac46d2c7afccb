package specprobes

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// ample is a stock that no experiment uses up.
const ample = 50

// line is an amount of an item that a new one draws on.
type line struct {
	holder *script.Item
	amount string
}

// drawsOn gives the holder that a thing's amount is of, or nil.
func drawsOn(t *norms.Thing) *norms.Thing {
	amount := t.Amount()
	if amount == nil {
		return nil
	}
	if ref := t.Find(func(f *norms.Field) bool {
		return f.IsInput && f.In == amount.In && f.Refers != nil && !f.Refers.IsAccount
	}); ref != nil {
		return ref.Refers
	}
	return t.Parent
}

func isStock(f *norms.Field) bool {
	return f.Type == norms.Number && f.In == nil && f.Is("stock|inventory|available|on hand|balance|quantity|capacity|seats|copies") &&
		!f.Is("min|low|reorder|threshold")
}

// holder gives a new item of a thing with a level of stock, or else the listed one that is rank-th by its stock.
func (t *trial) holder(thing *norms.Thing, level, rank int, with script.Values) *script.Item {
	r, values := t.resources[thing], script.Values{}
	for _, f := range thing.Fields {
		if own := t.schemas[f]; isStock(f) && f.IsInput && (own.Maximum == nil || *own.Maximum >= float64(level)) {
			values[f.Name] = fmt.Sprint(level)
		}
	}
	maps.Copy(values, with)
	if t.CanMake(r) {
		if made := t.Attempt(script.Call{Op: r.Create, With: values, Variant: max(rank, 0) * 2}); made != nil {
			return made
		}
	}
	if it := t.Listing(r, rank); it != nil {
		return it
	}
	t.NotShown("no " + thing.Name() + " can be made or found")
	return &script.Item{Resource: r}
}

// order gives the creation of a thing with some lines. Where it is made of a cart, it fills that, and reports whether all went in.
func (t *trial) order(thing *norms.Thing, with script.Values, lines ...line) (c script.Call, isReady bool) {
	c = script.Call{Op: t.creation(thing), With: script.Values{}}
	maps.Copy(c.With, with)
	if thing.From != nil {
		for _, one := range lines {
			addition, _ := t.order(thing.From, nil, one)
			if t.by(t.maker(thing), func() { t.Request(addition) }); t.isRefused() {
				return addition, false
			}
		}
		c.NeedsNothing = true
		return c, true
	}
	if len(lines) == 0 {
		return c, true
	}
	amount := thing.Amount()
	ref := thing.Find(func(f *norms.Field) bool { return f.IsInput && f.Refers == t.things[lines[0].holder.Resource] })
	values := func(one line) script.Values {
		own := script.Values{}
		if amount != nil && one.amount != "" {
			own[amount.Name] = one.amount
		}
		switch {
		case ref == nil:
		case ref.Type == norms.Text && one.holder.Resource.IsKey(ref.Name) && len(one.holder.Keys) > 0:
			own[ref.Name] = `"` + one.holder.Keys[0] + `"`
		case ref.Type == norms.Text:
			own[ref.Name] = `"` + one.holder.ID + `"`
		default:
			own[ref.Name] = one.holder.ID
		}
		return own
	}
	c.Item = lines[0].holder
	maps.Copy(c.With, values(lines[0]))
	if len(lines) > 1 {
		list := lists.Find(t.Draft(c), func(f script.Field) bool { return f.Name == amount.In.Name && f.Items != nil })
		c.With[amount.In.Name] = "[" + strings.Join(lists.FlatMap(lines, func(one line) []string {
			return lists.Map(list.Items[:min(1, len(list.Items))], func(first script.Field) string {
				return script.Fields(lists.Map(first.Fields, func(f script.Field) script.Field {
					f.JSON = cmp.Or(values(one)[f.Name], f.JSON)
					return f
				})).Object()
			})
		}), ", ") + "]"
		maps.DeleteFunc(c.With, func(name, _ string) bool { return values(lines[0])[name] != "" })
	}
	return c, true
}

// takesLines reports whether one of a thing can draw on several holders.
func takesLines(t *norms.Thing) bool {
	return t.Amount() != nil && t.Amount().In != nil && t.Amount().In.Type == norms.Many
}

// maker gives who makes a thing: nil for whoever may.
func (t *trial) maker(thing *norms.Thing) *script.User {
	if (thing.From != nil || thing.IsCart()) && t.shopper == nil && t.HasUsers() {
		t.shopper = t.NewUser()
	}
	if thing.From != nil || thing.IsCart() {
		return t.shopper
	}
	return nil
}

// place makes an item with some lines.
func (t *trial) place(thing *norms.Thing, with script.Values, lines ...line) (it *script.Item) {
	c, isReady := t.order(thing, with, lines...)
	if !isReady {
		t.Say("require success")
		c = script.Call{Op: t.creation(thing), NeedsNothing: true}
	}
	if c.Op == nil {
		t.NotShown("no operation makes a " + thing.Name())
		return &script.Item{Resource: t.resources[thing]}
	}
	t.by(t.maker(thing), func() { it = t.Create(script.Require, c) })
	return cmp.Or(it, &script.Item{Resource: t.resources[thing]})
}

// usual gives the lines of an item that an experiment needs, whatever they are.
func (t *trial) usual(thing *norms.Thing) []line {
	if holder := drawsOn(thing); holder != nil && holder.Find(isStock) != nil {
		return []line{{t.holder(holder, ample, 0, nil), decimal(t.least(thing.Amount()))}}
	}
	return nil
}

// least gives the least amount that is sure to be taken.
func (w *world) least(amount *norms.Field) float64 {
	least := 1.0
	if own := w.schemas[amount]; own.Minimum != nil {
		least = max(least, *own.Minimum)
	}
	for _, rule := range w.rules {
		if rule.Kind == norms.Bound && rule.Field == amount && rule.Least != nil {
			least = max(least, *rule.Least)
		}
	}
	return least
}

// make makes a valid item.
func (t *trial) make(thing *norms.Thing, with script.Values) *script.Item {
	return t.place(thing, with, t.usual(thing)...)
}

// try sends a creation, and leaves the answer to the caller. A cart may refuse a line before that. It gives the call that was answered.
func (t *trial) try(thing *norms.Thing, with script.Values, lines ...line) script.Call {
	c, isReady := t.order(thing, with, lines...)
	if isReady {
		t.by(t.maker(thing), func() { t.Request(c) })
	}
	t.shopper = nil // Its cart may not be empty.
	return c
}
