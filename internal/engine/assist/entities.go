package assist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

// The most entities in one answer, fields in one entity, and values in one field.
const (
	mostEntities = 150
	mostFields   = 100
	mostValues   = 64
)

func (p *proposer) takeEntities(answers []*pb.EntityAnswer) {
	for i, said := range answers {
		named := p.entities[pins.EntityKey(said.GetName())]
		entity := cmp.Or(p.entities[pins.EntityKey(said.GetSpecName())], named)
		if p.awaited[entity] {
			continue
		}
		fields, cause := p.checkedFields(said.GetFields())
		switch existing := entity.GetSchema(); {
		case i >= mostEntities:
			cause = fmt.Sprintf("the answer has passed its limit of %d entities", mostEntities)
		case existing != nil && existing.GetModel() == "":
			cause = "a person has pinned it"
		case existing != nil && (!p.mayReplace || p.shaped[entity]):
			cause = "it has a schema already"
		case !pins.IsSchemaName(said.GetName()) || p.secrets.Text(said.GetName()) != said.GetName():
			cause = "its name is not one word of ASCII letters and digits that starts with a capital"
		case named != nil && named != entity || strings.EqualFold(said.GetName(), infer.ErrorSchema):
			cause = "another schema has its name"
		}
		if cause != "" {
			p.told.drop(p.quote(said.GetName(), 60), entity.GetLocation(), cause)
			continue
		}
		schema := &pb.PinnedSchema{Name: said.GetName(), SpecName: pins.SpecName(entity), Fields: fields, Model: p.name}
		if entity == nil {
			entity = &pb.Entity{Name: said.GetName()}
			p.src.Entities = append(p.src.Entities, entity)
		} else if entity.GetSchema() != nil {
			schema.SpecName = entity.GetSchema().GetSpecName()
		}
		entity.Schema, p.shaped[entity], p.entities[pins.EntityKey(said.GetName())] = schema, true, entity
		p.settledEntities.add(said.GetName(), entity.GetDescription())
	}
}

var fieldName = lazy.Regexp(`^[\pL_$@][\pL\pN_.-]{0,79}$`)

// checkedFields gives an entity's fields as pins, or says why it cannot.
func (p *proposer) checkedFields(answers []*pb.FieldAnswer) (fields []*pb.PinnedField, cause string) {
	if len(answers) == 0 || len(answers) > mostFields {
		return nil, fmt.Sprintf("it has %d fields, and must have from 1 to %d", len(answers), mostFields)
	}
	seen := map[string]bool{}
	for _, said := range answers {
		field := &pb.PinnedField{Name: said.GetName(), Required: new(said.GetRequired())}
		if said.GetReadOnly() {
			field.ReadOnly = new(true)
		}
		if len(said.GetValues()) > 0 {
			field.Values = said.GetValues()
		}
		words := append([]string{said.GetName(), said.GetType()}, said.GetValues()...)
		switch {
		case !fieldName().MatchString(said.GetName()):
			return nil, p.quote(said.GetName(), 60) + " is no name for a field"
		case slices.ContainsFunc(words, func(word string) bool { return p.secrets.Text(word) != word }):
			return nil, "a field holds what looks like a secret"
		case len(field.GetValues()) > mostValues || slices.ContainsFunc(field.GetValues(), func(v string) bool { return !isShortLine(v) }):
			return nil, fmt.Sprintf("the values of %s are not up to %d short lines", said.GetName(), mostValues)
		case !pins.SetType(field, said.GetType()):
			return nil, fmt.Sprintf("the type of %s, %s, is unknown or does not suit its values", said.GetName(), p.quote(said.GetType(), 40))
		}
		if key := pins.EntityKey(said.GetName()); !seen[key] {
			fields, seen[key] = append(fields, field), true
		}
	}
	return fields, ""
}

// settleTypes makes a plain object of each field whose entity no part has given.
func (p *proposer) settleTypes() {
	for entity := range p.shaped {
		for _, field := range entity.GetSchema().GetFields() {
			if p.entities[pins.EntityKey(field.GetEntity())] == nil {
				field.Entity = ""
			}
		}
	}
}
