package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// Field is a value made from a schema, as JSON with placeholders.
type Field struct {
	Name, JSON string
	Schema     *schema.Schema
	// Fields are an object's, and Items a list's.
	Fields, Items Fields
	// MayVanish says that it need not come back: it is a secret, or the server has the last word on it.
	MayVanish bool
	// Ignored says that the server may pay it no heed at all.
	Ignored, Required bool

	// isFree says that no schema lists it, and isKept that its fresh value stands under a saved name.
	isFree, isKept bool
	// isUnsure is shared by all copies of a sole flag, and says that the server may have changed it.
	isUnsure *bool
}

// Fields are those of an object, in order.
type Fields []Field

// Values gives JSON by the name of a field or a parameter. Placeholders may stand in it, and an empty text leaves the field out.
type Values map[string]string

// Object writes the fields as JSON.
func (all Fields) Object() string {
	return "{" + strings.Join(lists.Map(all, func(f Field) string { return Literal(f.Name) + ": " + f.JSON }), ", ") + "}"
}

// Names lists their names.
func (all Fields) Names() []string { return lists.Map(all, func(f Field) string { return f.Name }) }

// Get gives the JSON of the first of some fields that there is, in any spelling, or nothing.
func (all Fields) Get(names ...string) string {
	for _, name := range names {
		if f := lists.Find(all, func(f Field) bool { return text.Fold(f.Name) == text.Fold(name) }); f.JSON != "" {
			return f.JSON
		}
	}
	return ""
}

// Values gives them for a Call, to send the same again.
func (all Fields) Values() Values {
	values := Values{}
	for _, f := range all {
		values[f.Name] = f.JSON
	}
	return values
}

func (all Fields) list() string {
	return "[" + strings.Join(lists.Map(all, func(f Field) string { return f.JSON }), ", ") + "]"
}

// flat lists the fields at every depth.
func (all Fields) flat() Fields {
	return lists.FlatMap(all, func(f Field) []Field { return slices.Concat(Fields{f}, f.Fields.flat(), f.Items.flat()) })
}

// Kept gives the fields that should come back in a record of some schema, which may be nil.
func (all Fields) Kept(record *schema.Schema) (kept Fields) {
	for _, f := range all {
		back := record.Property(f.Name)
		if record != nil && record.Properties != nil && back == nil && !f.isFree {
			continue
		}
		if f, comesBack := f.kept(back); comesBack {
			kept = append(kept, f)
		}
	}
	return kept
}

func (f Field) kept(back *schema.Schema) (Field, bool) {
	isNested := func(s *schema.Schema) bool { return s.Type == "object" || s.Type == "array" }
	back = cmp.Or(back, &schema.Schema{})
	if f.MayVanish || f.isUnsure != nil && *f.isUnsure || back.WriteOnly ||
		back.Type != "" && back.Type != f.Schema.Type && (isNested(back) || isNested(f.Schema)) {
		return f, false
	}
	if f.Fields != nil {
		f.Fields = f.Fields.Kept(back)
		f.JSON = f.Fields.Object()
		return f, f.Fields != nil
	}
	if f.Items != nil {
		only, comesBack := f.Items[0].kept(back.Items)
		f.JSON = Fields{only}.list()
		return f, comesBack
	}
	return f, true
}

func (f Field) isFresh() bool { return f.isKept || strings.Contains(f.JSON, "{{random") }

// fresh gives the one field by which an item is best known, or none.
func (all Fields) fresh() Fields {
	fresh := lists.Filter(all, Field.isFresh)
	if required := lists.Filter(fresh, func(f Field) bool { return f.Required }); required != nil {
		return required[:1]
	}
	return fresh[:min(len(fresh), 1)]
}

// fieldOf gives a value from the document as a field.
func fieldOf(name string, value any) Field {
	f := Field{Name: name, JSON: Literal(value), Schema: &schema.Schema{}}
	if items, isList := value.([]any); isList {
		f.Items = lists.Map(items, func(item any) Field { return fieldOf(name, item) })
	}
	object, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		f.Fields = append(f.Fields, fieldOf(key, object[key]))
	}
	return f
}
