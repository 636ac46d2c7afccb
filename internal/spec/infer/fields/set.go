package fields

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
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
		field.Enum, seen = slices.Clone(field.Enum), lists.Set(field.Enum)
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

// Find gives the field with a name, or nil. The set may be nil.
func (s *Set) Find(name english.Name) *Field {
	if s == nil {
		return nil
	}
	return s.byName[name.Camel()]
}

// merge gives the declared fields, with the values and limits that only the prose states.
// The prose's other fields stay only where the data model seems to list just a few additions.
func merge(declared, prose *Set) *Set {
	partial := len(declared.All) < min(len(prose.All), maxNameWords)
	for _, told := range prose.All {
		switch field := declared.Find(told.Name); {
		case field == nil && partial:
			declared.Add(*told)
		case field == nil || field.Type != told.Type || field.List != told.List:
		case len(field.Enum) == 0 && len(told.Enum) > 0:
			field.setValues(told.Enum)
		case field.Min == nil && field.Max == nil && len(field.Enum) == 0:
			field.Min, field.Max, field.AboveMin = told.Min, told.Max, told.AboveMin
		}
	}
	return declared
}

// withoutDigests drops what is stored in place of a secret. A password's hash stands for the password.
func withoutDigests(stored *Set) *Set {
	kept := &Set{}
	for _, field := range stored.All {
		switch digest := field.Name.Has("hash", "hashed", "salt", "digest", "encrypted"); {
		case digest && field.Name.Has("password"):
			password := Named(english.Name{"password"})
			password.Required = field.Required
			kept.Add(password)
		case !digest || !field.Name.Has("secret", "key", "token", "salt", "credentials"):
			kept.Add(*field)
		}
	}
	return kept
}

// pin puts what pins settle in place of what was inferred.
func (s *Set) pin(pins []*pb.PinnedField) {
	for _, pin := range pins {
		name := english.NameOf(pin.GetName())
		if len(name) == 0 {
			name = english.Name{pin.GetName()}
		}
		s.Add(Named(name))
		field := s.Find(name)
		if field.Type != pin.GetType() && (pin.GetType() != "integer" && pin.GetType() != "number" || !field.IsNumeric()) ||
			field.List != pin.GetList() || len(pin.GetValues()) > 0 {
			field.Min, field.Max, field.AboveMin = nil, nil, false
		}
		field.Key, field.Type, field.Format = pin.GetName(), pin.GetType(), pin.GetFormat()
		field.Entity, field.Enum, field.List = nil, english.Distinct(pin.GetValues()), pin.GetList()
		if pin.Required != nil {
			field.Required, field.Defaulted = pin.GetRequired(), false
		}
	}
}

// AsID gives a relation as the id, or ids, of what it refers to.
func (f *Field) AsID(target *Set) Field {
	field := *f
	field.Entity, field.Type, field.Format, field.Enum = nil, "string", "", nil
	if id := target.Find(english.Name{"id"}); id != nil && id.Entity == nil {
		field.Type, field.Format = id.Type, id.Format
	}
	if !f.Name.Has("id", "ids") {
		field.Name = append(f.Name.Singular(), "id")
		if f.List {
			field.Name[len(field.Name)-1] = "ids"
		}
		field.Key = field.Name.Camel()
		if strings.Contains(f.Key, "_") {
			field.Key = strings.Join(field.Name, "_")
		}
	}
	return field
}

// unlink turns into ids the relations that would make entities embed each other without end.
// Of a parent and its children, it is the child that gives way.
func unlink(entities []*pb.Entity, sets map[*pb.Entity]*Set) {
	holdsList := map[[2]*pb.Entity]bool{}
	for _, entity := range entities {
		for _, field := range sets[entity].All {
			if field.List {
				holdsList[[2]*pb.Entity{entity, field.Entity}] = true
			}
		}
	}
	entered, left := map[*pb.Entity]bool{}, map[*pb.Entity]bool{nil: true}
	var visit func(entity *pb.Entity)
	visit = func(entity *pb.Entity) {
		if left[entity] {
			return
		}
		entered[entity] = true
		kept := &Set{}
		for _, field := range sets[entity].All {
			if target := field.Entity; target != nil &&
				(entered[target] && !left[target] || !field.List && holdsList[[2]*pb.Entity{target, entity}]) {
				kept.Add(field.AsID(sets[target]))
				continue
			}
			visit(field.Entity)
			kept.Add(*field)
		}
		sets[entity], left[entity] = kept, true
	}
	for _, entity := range entities {
		visit(entity)
	}
}
