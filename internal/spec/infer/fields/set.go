package fields

import (
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Set is fields with distinct names, in the order in which they were added.
type Set struct {
	All    []*Field
	byName map[string]*Field
	// values indexes the enums that have been added to.
	values map[*Field]map[string]bool
}

// Add keeps the first field of each name, and gathers the values of later ones.
func (s *Set) Add(field Field) {
	known := s.Find(field.Name)
	switch {
	case len(field.Name) == 0:
	case known == nil:
		if s.byName == nil {
			s.byName = map[string]*Field{}
		}
		s.byName[field.Name.Camel()], s.All = &field, append(s.All, &field)
	case known.Type == "string" && len(field.Enum) > 0:
		s.gather(known, field.Enum)
	}
}

func (s *Set) gather(field *Field, values []string) {
	seen := s.values[field]
	if len(seen) != len(field.Enum) || seen == nil {
		// The values may be shared with the field that this one is a copy of.
		field.Enum, seen = slices.Clone(field.Enum), map[string]bool{}
		for _, value := range field.Enum {
			seen[value] = true
		}
		if s.values == nil {
			s.values = map[*Field]map[string]bool{}
		}
		s.values[field] = seen
	}
	for _, value := range values {
		if !seen[value] {
			seen[value], field.Enum = true, append(field.Enum, value)
		}
	}
}

// Find gives the field with a name, or nil.
func (s *Set) Find(name english.Name) *Field { return s.byName[name.Camel()] }
