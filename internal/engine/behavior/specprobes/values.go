package specprobes

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/norms"
)

func unique(w *world, rule *norms.Rule) []experiment {
	op := w.creation(rule.Thing)
	if rule.Field == nil {
		return one(op, "takes one "+rule.Thing.Name()+" from a user, and no second", (*trial).repeat)
	}
	claim := "refuses a taken " + rule.Field.Name
	all := one(op, claim, func(t *trial) { t.duplicate(nil, false) })
	if pattern := w.schemas[rule.Field].Pattern; rule.Caseless && (pattern == "" || strings.Contains(pattern, `\w`) ||
		strings.Contains(pattern, "a-z") && strings.Contains(pattern, "A-Z")) {
		all = append(all, experiment{op, claim + " in another letter case", func(t *trial) { t.duplicate(nil, true) }})
	}
	if rule.PerOwner {
		all = append(all, experiment{op, "lets two users have one " + rule.Field.Name, (*trial).share})
	}
	for _, update := range w.updates(rule.Field) {
		all = append(all, experiment{update, claim, func(t *trial) { t.duplicate(update, false) }})
	}
	return all
}

// fresh gives a valid value for the rule's field that nothing has, and the same in another case.
func (t *trial) fresh() (json, recased string) {
	op, own := t.creation(t.Thing), t.schemas[t.Field]
	if json = t.Sample(op, t.Field.Name, own); strings.HasPrefix(json, `"{{`) && (own.MaxLength == 0 || own.MaxLength > len(json)) {
		return `"q` + json[1:], `"Q` + json[1:]
	}
	pattern, _ := regexp.Compile(own.Pattern)
	for _, other := range []string{strings.ToUpper(json), strings.ToLower(json)} {
		if other != json && !strings.ContainsAny(json, `{\`) && pattern != nil && pattern.MatchString(strings.Trim(other, `"`)) {
			return json, other
		}
	}
	return json, ""
}

// duplicate gives a new item, or with an update another one, the value that the first has.
func (t *trial) duplicate(update *model.Operation, inOtherCase bool) {
	name := t.Field.Name
	taken, again := t.fresh()
	for tries := 0; inOtherCase && again == "" && tries < 8; tries++ { // A value made from a pattern may have no letter.
		taken, again = t.fresh()
	}
	if !inOtherCase {
		again = taken
	} else if again == "" {
		t.NotShown("no valid " + name + " has another letter case")
	}
	first := t.make(t.Thing, script.Values{name: taken})
	made := t.Answer().Record()
	other, _ := t.fresh()
	second := t.make(t.Thing, script.Values{name: other})
	if update == nil {
		c := t.try(t.Thing, script.Values{name: again}, t.usual(t.Thing)...)
		t.expectNoSecond(c.Op, made)
		return
	}
	if t.Request(change(update, second, script.Values{name: again})); t.isAccepted() && len(t.statuses) == 0 {
		t.Read(second) // It may be a field that updates ignore.
		t.Say("expect record %s != %s", script.Literal(name), again)
		t.Say("require body holds {%s: %s}", script.Literal(name), other)
		return
	}
	t.expectRefusal(update)
	t.expectUnchanged(second)
	t.expectUnchanged(first)
	free, _ := t.fresh()
	t.Update(script.Require, change(update, second, script.Values{name: free}))
}

// expectNoSecond lets be an answer that gives the first item again, or the new one under a value of the server's choosing.
func (t *trial) expectNoSecond(op *model.Operation, first map[string]any) {
	if answer := t.Answer(); answer.IsSuccess() && len(t.statuses) == 0 {
		isSame := first["id"] != nil && step.Text(first["id"]) == step.Text(t.seen("id")) && answer.Status != http.StatusCreated
		isRenamed := t.Field != nil && t.seen(t.Field.Name) != nil &&
			!strings.EqualFold(step.Text(first[t.Field.Name]), step.Text(t.seen(t.Field.Name))) && first[t.Field.Name] != nil
		if isSame || isRenamed || answer.Status == http.StatusAccepted {
			t.NotShown("the repeat was neither refused nor seen to be stored")
		}
	}
	t.expectRefusal(op)
}

func (t *trial) share() {
	taken, _ := t.fresh()
	with, other := script.Values{t.Field.Name: taken}, t.User(2)
	t.make(t.Thing, with)
	t.by(other, func() {
		t.Create(script.Require, script.Call{Op: t.creation(t.Thing)})
		t.Request(script.Call{Op: t.creation(t.Thing), With: with})
	})
	t.Say("expect status 2xx")
}

func (t *trial) repeat() {
	t.make(t.Thing, nil)
	made := t.Answer().Record()
	t.Request(script.Call{Op: t.creation(t.Thing), Variant: 1})
	t.expectNoSecond(t.creation(t.Thing), made)
}

// beyond gives a value just past a limit, with its description. It gives none where there can be no such value.
func (w *world) beyond(f *norms.Field, limit *float64, direction float64) (json, described string) {
	if limit == nil {
		return "", ""
	}
	switch own, count := w.schemas[f], int(*limit+direction); {
	case f.Type == norms.Number && !f.IsWhole && *limit > 0 && *limit < 1:
		json = "0"
	case f.Type == norms.Number:
		json = decimal(*limit + direction)
	case f.Type == norms.Many && count == 0:
		return "[]", "no " + f.Name
	case f.Type != norms.Text || count < 0 || count > step.MaxFreshLength || own.Format != "" && own.Format != "password":
		return "", ""
	case count == 0:
		return `""`, "an empty " + f.Name
	default:
		return fmt.Sprintf(`"{{random.beyond:%d}}"`, count), fmt.Sprintf("a %s of %d characters", f.Name, count)
	}
	return json, "a " + f.Name + " of " + json
}

func bound(w *world, rule *norms.Rule) (all []experiment) {
	for i, limit := range []*float64{rule.Least, rule.Most} {
		json, described := w.beyond(rule.Field, limit, float64(2*i-1))
		if json == "" {
			continue
		}
		if rule.Field.IsInput {
			all = append(all, experiment{w.creation(rule.Thing), "refuses " + described, func(t *trial) { t.createBeyond(json) }})
		}
		for _, update := range w.updates(rule.Field) {
			if rule.Thing.IsCart() && json == "0" || json == `""` && !bodyOf(w.creation(rule.Thing)).Requires(rule.Field.Name) {
				continue // That is how a line or a text is removed.
			}
			all = append(all, experiment{update, "refuses " + described, func(t *trial) {
				it := t.make(t.Thing, nil)
				t.Request(change(update, it, script.Values{t.Field.Name: json}))
				t.expectOutOfBounds(update, json)
				t.expectUnchanged(it)
				t.Require(change(update, it, script.Values{t.Field.Name: it.Fields.Get(t.Field.Name)}))
			}})
		}
	}
	return all
}

func (t *trial) createBeyond(json string) {
	t.make(t.Thing, nil)
	for _, holder := range t.Thing.Holders() { // A second one for the same holder may be refused for that.
		t.Another(t.resources[holder])
	}
	with, lines := script.Values{t.Field.Name: json}, []line(nil)
	if holder := drawsOn(t.Thing); t.Field == t.Thing.Amount() && holder != nil {
		amount, _ := numberOf(json)
		with, lines = nil, []line{{t.holder(holder, max(ample, int(amount)), 0, nil), json}}
	} else if t.Field.Type != norms.Many {
		lines = t.usual(t.Thing)
	} else if t.Thing.From != nil {
		with, t.shopper = nil, nil
	}
	t.expectOutOfBounds(t.try(t.Thing, with, lines...).Op, json)
}

// expectOutOfBounds lets be a value that the server brings within its bounds, unless the spec names a refusal.
func (t *trial) expectOutOfBounds(op *model.Operation, json string) {
	if answer := t.Answer(); answer.IsSuccess() && len(t.statuses) == 0 && t.Field.In == nil {
		stored, isNumber := numberOf(t.seen(t.Field.Name))
		if sent, _ := numberOf(json); isNumber && t.Field.Type == norms.Number && stored != sent {
			t.NotShown("the value was neither refused nor stored")
		}
	}
	t.expectRefusal(op)
}

func quota(w *world, rule *norms.Rule) []experiment {
	const mostTried, places = 25, 2
	op := w.creation(rule.Thing)
	if rule.Other != nil {
		return one(op, "takes no more than the "+rule.Other.Name, func(t *trial) {
			holder := t.make(t.Other.Thing, script.Values{t.Other.Name: fmt.Sprint(places)})
			for range places {
				t.by(t.NewUser(), func() { t.Create(script.Require, script.Call{Op: op, Item: holder}) })
			}
			if t.by(t.NewUser(), func() { t.Request(script.Call{Op: op, Item: holder}) }); t.isAccepted() &&
				strings.Contains(t.Answer().Text, "wait") {
				t.NotShown("it was put on a waiting list")
			}
			t.expectRefusal(op)
		})
	}
	if *rule.Most > mostTried || rule.Thing.From != nil {
		return nil
	}
	return one(op, fmt.Sprintf("takes %v and no more", *rule.Most), func(t *trial) {
		t.As(t.NewUser())
		for range int(*t.Most) {
			t.Create(script.Require, script.Call{Op: op})
			for _, holder := range t.Thing.Holders() {
				if holder != t.Holder && holder != t.Thing.Parent {
					t.Another(t.resources[holder])
				}
			}
		}
		t.refuse(script.Call{Op: op})
	})
}
