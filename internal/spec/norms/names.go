package norms

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// placeIn finds the first mention of the thing, or gives -1.
func (t *Thing) placeIn(w words) int {
	names := slices.Clone(t.Names)
	if t.IsAccount {
		names = append(names, "account", "register", "registration", "sign up", "signup")
	}
	return w.index(strings.Join(names, "|"))
}

// core gives the words of a field's name that a sentence would use too.
func (f *Field) core() words {
	all := nameOf(f.Name)
	core := slices.DeleteFunc(slices.Clone(all), func(one word) bool { return one.is("id|at|is|cent|minor|date|time|num|number|of") })
	if len(core) == 0 {
		return all
	}
	return core
}

// startsAt gives how many words from a place on name the field: all of its name, or a word of it that is no other's.
func (f *Field) startsAt(w words, at int) int {
	core := f.core()
	if w.startsWith(at, core) {
		return len(core)
	}
	if !slices.ContainsFunc(core, func(one word) bool { return one.stem == w[at].stem }) ||
		len(w[at].text) < 4 || f.Thing.placeIn(w[at:at+1]) == 0 {
		return 0
	}
	if f.Thing.Find(func(other *Field) bool { return other.Name != f.Name && other.core().has(w[at].text) }) != nil {
		return 0
	}
	return 1
}

func (f *Field) placeIn(w words) int {
	for at := range w {
		if f.startsAt(w, at) > 0 {
			return at
		}
	}
	return -1
}

// fieldsIn gives the fields that pass a test and that some words name.
func (t *Thing) fieldsIn(w words, test func(*Field) bool) []*Field {
	return lists.Filter(t.Fields, func(f *Field) bool { return test(f) && f.placeIn(w) >= 0 })
}

// thingsIn gives the things that some words name, in their order. "Order item" names no order.
func (api *API) thingsIn(w words) (named []*Thing) {
	for at := 0; at < len(w); at++ {
		if api.isState(w[at].text) {
			continue // "Paid" names no payment.
		}
		var best *Thing
		length := 0
		for _, t := range api.Things {
			for _, name := range t.Names {
				if own := nameOf(name); len(own) > length && w.startsWith(at, own) {
					best, length = t, len(own)
				}
			}
			if best == nil && t.IsAccount && t.placeIn(w[at:min(at+2, len(w))]) == 0 {
				best = t
			}
		}
		if at += max(length-1, 0); best != nil && !slices.Contains(named, best) {
			named = append(named, best)
		}
	}
	return named
}

func (api *API) isState(text string) bool {
	return strings.HasSuffix(text, "d") &&
		slices.ContainsFunc(api.Things, func(t *Thing) bool { return t.Status() != nil && slices.Contains(t.Status().Enum, text) })
}

// fieldsOf gives the fields that some words of a sentence name:
// those of the things that it is about, or else of the only thing that has any.
func (api *API) fieldsOf(s *sentence, w words, test func(*Field) bool) []*Field {
	things := s.things
	if s.has("within one account|within an account|within each account|within the same account|per account") {
		things = s.objects()
	}
	for _, t := range things {
		if found := t.fieldsIn(w, test); len(found) > 0 {
			return found
		}
	}
	var found []*Field
	for _, t := range api.Things {
		own := t.fieldsIn(w, test)
		if len(own) > 0 && len(found) > 0 {
			return nil
		}
		found = append(found, own...)
	}
	isUnrelated := func(t *Thing) bool { return t != found[0].Thing.From && !slices.Contains(found[0].Thing.Holders(), t) }
	if len(found) > 0 && slices.ContainsFunc(s.objects(), isUnrelated) &&
		(!found[0].Thing.IsAccount || found[0].Is("name") && !found[0].Is("user")) {
		return nil // It is a word about something else.
	}
	return found
}
