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
	start, end = named("start|begin|from|in|checkin|arrival|pickup|open|issue"),
		named("end|finish|to|until|out|checkout|departure|return|close|due")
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
