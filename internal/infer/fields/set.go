package fields

import (
	"slices"

	"github.com/specreferee/referee/internal/infer/english"
)

// Set is fields with distinct names, in the order in which they were added.
type Set struct {
	All    []*Field
	byName map[string]*Field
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
	case known.Type == "string":
		for _, value := range field.Enum {
			if !slices.Contains(known.Enum, value) {
				known.Enum = append(slices.Clip(known.Enum), value)
			}
		}
	}
}

// Find gives the field with a name, or nil.
func (s *Set) Find(name english.Name) *Field { return s.byName[name.Camel()] }
