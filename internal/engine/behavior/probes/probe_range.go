package probes

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// limitWords gives the side that a word bounds: below zero the lower. With 2, the bound itself surely belongs to the range.
var limitWords = map[string]int{
	"min": -2, "minimum": -2, "gte": -2, "from": -1, "gt": -1, "after": -1, "since": -1, "above": -1, "start": -1,
	"max": 2, "maximum": 2, "lte": 2, "to": 1, "lt": 1, "before": 1, "until": 1, "below": 1, "end": 1,
}

var isDate = lazy.Regexp(`^[1-9]\d{3}-\d\d-\d\d`)

// bound tries a lower or an upper bound on a number or a time.
func (f *filter) bound(words model.Words) bool {
	at := len(words) - 1 // The last word decides in start_before.
	if at > 0 && limitWords[words[at]] == 0 {
		at = 0
	}
	if at < 0 || limitWords[words[at]] == 0 {
		return false
	}
	side := limitWords[words[at]]
	if strings.HasPrefix(f.takes.Format, "date") {
		f.period(side < 0)
		return true
	}
	if f.field, f.own, f.isSure = f.fieldFor(slices.Delete(words, at, at+1)); !isNumeric(f.own) {
		return false
	}
	f.stock(3, func(i int) script.Values {
		if number := uneven(f.shelf.takes(f.field), i); number != "" {
			return script.Values{f.field: number}
		}
		return nil
	})
	all := f.survey()
	one := f.find(all, "with "+f.field, anyValue)
	// 9 and 25 also show a comparison as text.
	other := f.find(slices.Concat(all[min(len(f.made), len(all), 2):], all), "with another "+f.field, func(value any) bool {
		return step.Order(value, f.of(one)) != 0
	})
	if step.Order(f.of(one), f.of(other))*side > 0 {
		one, other = other, one
	}
	inside, near := f.keep(one, f.field)
	outside, far := f.keep(other, f.field)
	f.Say("require %s %s %s", near, map[bool]string{true: ">", false: "<"}[side < 0], far)
	f.lists(f.verb(), far, inside)
	if side*side > 1 {
		f.lists(f.verb(), near, inside)
	} else {
		f.list(script.Values{f.name: near})
	}
	if lacks := "$[*][" + script.Literal(f.key) + "] not contains " + outside; f.isSure || f.Holds(lacks) {
		f.Say("expect %s", lacks)
	} else { // The units may differ, but in none does the utmost bound let the item through.
		f.omits(map[bool]string{true: "999999999", false: "0"}[side < 0], outside)
	}
	return true
}

// period uses times so far off that it does not matter which of an item's times is meant.
func (f *filter) period(isLower bool) {
	wide, narrow := "1971-01-01", "2099-01-01"
	if f.takes.Format != "date" {
		wide, narrow = wide+"T00:00:00Z", narrow+"T00:00:00Z"
	}
	if !isLower {
		wide, narrow = narrow, wide
	}
	f.stock(1, noValues)
	f.field = f.key
	first := f.find(f.survey(), "at all", anyValue)
	step.EachLeaf("", first.fields, func(_ string, leaf any) {
		if moment, _ := leaf.(string); isDate().MatchString(moment) && (moment > "2098" || moment < "1972" && first.mark == "") {
			f.NotShown("the times of the first item of " + f.op.Route() + " lie too far off")
		}
	})
	mark, _ := f.keep(first, f.key)
	f.omits(script.Literal(narrow), mark)
	f.lists(script.Require, script.Literal(wide), mark)
}
