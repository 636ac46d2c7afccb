package probes

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// field is a value made from a schema, as JSON with placeholders.
type field struct {
	name, json string
	schema     *schema.Schema
	// fields are an object's, and items a list's.
	fields, items fields
	// mayVanish says that it need not come back: it is a secret, or the server has the last word on it.
	mayVanish bool
	// ignored says that the server may pay it no heed at all.
	ignored  bool
	required bool
}

type fields []field

func (all fields) object() string {
	var parts []string
	for _, f := range all {
		parts = append(parts, literal(f.name)+": "+f.json)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (all fields) names() (names []string) {
	for _, f := range all {
		names = append(names, f.name)
	}
	return names
}

func (all fields) list() string {
	var parts []string
	for _, f := range all {
		parts = append(parts, f.json)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// kept gives the fields that should come back in a record of some schema, which may be nil.
func (all fields) kept(record *schema.Schema) (kept fields) {
	for _, f := range all {
		back := record.Property(f.name)
		if record != nil && record.Properties != nil && back == nil {
			continue
		}
		if f, comesBack := f.kept(back); comesBack {
			kept = append(kept, f)
		}
	}
	return kept
}

func (f field) kept(back *schema.Schema) (field, bool) {
	isNested := func(s *schema.Schema) bool { return s.Type == "object" || s.Type == "array" }
	back = cmp.Or(back, &schema.Schema{})
	if f.mayVanish || back.WriteOnly || back.Type != "" && back.Type != f.schema.Type && (isNested(back) || isNested(f.schema)) {
		return f, false
	}
	if f.fields != nil {
		f.fields = f.fields.kept(back)
		f.json = f.fields.object()
		return f, f.fields != nil
	}
	if f.items != nil {
		only, comesBack := f.items[0].kept(back.Items)
		f.json = fields{only}.list()
		return f, comesBack
	}
	return f, true
}

func (f *field) text() string {
	if f == nil {
		return ""
	}
	return f.json
}

// record gives the fields of a body, out of a wrapper such as {"note": {…}}.
func (f *field) record() fields {
	if f == nil {
		return nil
	}
	if len(f.fields) == 1 && f.fields[0].fields != nil {
		return f.fields[0].fields
	}
	return f.fields
}

// with gives a body's text with other fields in its record.
func (f *field) with(record fields) string {
	if len(f.fields) == 1 && f.fields[0].fields != nil {
		return fields{{name: f.fields[0].name, json: record.object()}}.object()
	}
	return record.object()
}

// recordIn finds, through a reply's envelopes, the schema with most of some fields. It is nil if none has any.
func recordIn(reply *schema.Schema, names ...string) (best *schema.Schema) {
	const widest = 200
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	queue, most := []*schema.Schema{reply}, 0
	for i := 0; i < len(queue) && i < widest; i++ {
		if queue[i] == nil {
			continue
		}
		queue = append(queue, queue[i].Items)
		count := 0
		for _, property := range queue[i].Properties {
			if wanted[property.Name] {
				count++
			} else if property.Properties != nil || property.Items != nil {
				queue = append(queue, property.Schema)
			}
		}
		if count > most {
			best, most = queue[i], count
		}
	}
	return best
}
