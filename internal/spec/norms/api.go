package norms

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// API is the vocabulary that rules are grounded in.
type API struct {
	Things []*Thing
	// HasRoles says that its accounts show a role, or its operations name one.
	HasSignOut, HasRoles bool
}

// Thing is a kind of item that the API keeps.
type Thing struct {
	// Names holds what the API calls it, the usual name first.
	Names  []string
	Parent *Thing
	// From is the cart that it is made of, if any. Then its lines count as inputs.
	From   *Thing
	Fields []*Field
	// Deeds holds all that the API can do to it, and Guarded those of them that document a 403 or name a role.
	Deeds, Guarded []Deed
	// Leads gives the state that an action leads to, where its name does not say.
	Leads map[Deed]string
	// Verbs are the API's own words for making one, such as place or register.
	Verbs []string
	// IsAccount says that signing up makes one.
	IsAccount bool
}

// Type is what a field holds.
type Type int

// The types.
const (
	Text Type = iota
	Number
	Flag
	Time
	Many
	Object
)

// Field is a field of a thing.
type Field struct {
	Name  string
	Type  Type
	Thing *Thing
	// In is the list or object that it is a part of, if any.
	In   *Field
	Enum []string
	// Refers is the thing whose key it holds.
	Refers *Thing
	// IsInput says that it is sent on creation, IsEditable in an update, and IsShown that answers have it.
	IsInput, IsEditable, IsShown bool
	IsWhole, IsSigned            bool
}

// Name gives its usual name.
func (t *Thing) Name() string { return t.Names[0] }

// Can reports whether the API has a way to do a deed.
func (t *Thing) Can(deed Deed) bool { return slices.Contains(t.Deeds, deed) }

// Actions gives its deeds that not every thing has.
func (t *Thing) Actions() []Deed {
	return lists.Filter(t.Deeds, func(deed Deed) bool { return deed[0] != ':' })
}

// Find gives the first field that passes a test, or nil.
func (t *Thing) Find(test func(*Field) bool) *Field {
	if at := slices.IndexFunc(t.Fields, test); at >= 0 {
		return t.Fields[at]
	}
	return nil
}

// Status gives the field that holds its state, or nil.
func (t *Thing) Status() *Field {
	return t.Find(func(f *Field) bool {
		return f.In == nil && f.IsShown && len(f.Enum) > 1 && f.Is("status|state|stage|phase")
	})
}

// Target gives the state that a deed leads to, as far as names tell, or "".
func (t *Thing) Target(deed Deed) string {
	if status := t.Status(); status != nil && deed != "" && deed[0] != ':' {
		for _, state := range status.Enum {
			if nameOf(string(deed)).index(state) >= 0 {
				return state
			}
		}
	}
	return t.Leads[deed]
}

// Span gives the two inputs between which it lasts, or nils.
func (t *Thing) Span() (start, end *Field) {
	named := func(names string) *Field {
		return t.Find(func(f *Field) bool { return f.Type == Time && f.IsInput && f.In == nil && f.Is(names) })
	}
	start, end = named("start|begin|from|in|checkin|arrival|pickup|open"), named("end|finish|to|until|out|checkout|departure|return|close")
	if start == nil || end == nil || start == end {
		return nil, nil
	}
	return start, end
}

// Holders gives the things that one belongs to or refers to.
func (t *Thing) Holders() (holders []*Thing) {
	if t.Parent != nil {
		holders = append(holders, t.Parent)
	}
	for _, f := range t.Fields {
		if f.IsInput && f.Refers != nil && f.Refers != t && !f.Refers.IsAccount && !slices.Contains(holders, f.Refers) {
			holders = append(holders, f.Refers)
		}
	}
	return holders
}

// IsCart reports whether it only gathers what is to be ordered.
func (t *Thing) IsCart() bool { return wordsOf(strings.Join(t.Names, " ")).has("cart|basket") }

// Amount gives the input that says how much of a holder one takes, or nil.
func (t *Thing) Amount() *Field {
	numbers := lists.Filter(t.Fields, func(f *Field) bool {
		return f.Type == Number && f.IsInput && f.Refers == nil && !f.Is(prices+"|rating|score")
	})
	for _, f := range numbers {
		if f.Is("quantity|qty|unit|count|amount|delta|size|seat|guest|attendee|ticket") {
			return f
		}
	}
	if len(numbers) == 1 {
		return numbers[0]
	}
	return nil
}

// Is reports whether the field's name has one of some phrases, which | parts.
func (f *Field) Is(phrases string) bool { return nameOf(f.Name).has(phrases) }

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

// fieldsOf gives the fields that some words of a sentence name:
// those of the things that it is about, or else of the only thing that has any.
func (api *API) fieldsOf(s *sentence, w words, test func(*Field) bool) []*Field {
	for _, t := range s.things {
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
