package pins

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/yamltree"
)

var (
	types   = []string{"string", "integer", "number", "boolean", "object"}
	formats = []string{"date", "date-time", "time", "duration", "email", "uri", "uuid", "password"}
)

func (f *file) readEntity(key, value *yamltree.Node) error {
	entity := entityPin{name: key.Text(), location: key.Location(f.path)}
	if value.Len() == 1 && value.Get("fields").IsMap() && value.Get("fields", "type") == nil {
		value = value.Get("fields")
	}
	err := f.each(value, func(name, written *yamltree.Node) error {
		field, err := f.readField(name, written)
		entity.fields = append(entity.fields, field)
		return err
	})
	f.entities = append(f.entities, entity)
	return err
}

// readField reads a type or format, a list of values, or those under their keys.
func (f *file) readField(name, written *yamltree.Node) (_ *pb.PinnedField, err error) {
	values := map[string]*yamltree.Node{"type": written}
	if written.IsList() {
		values = map[string]*yamltree.Node{"enum": written}
	} else if written.IsMap() {
		if values, err = f.keys(written, "type", "format", "enum", "required"); err != nil {
			return nil, err
		}
	}
	field := &pb.PinnedField{Name: name.Text(), Format: values["format"].Text()}
	field.Type, field.List = strings.CutSuffix(strings.ToLower(values["type"].Text()), "[]")
	for _, member := range values["enum"].Items() {
		field.Values = append(field.Values, member.Text())
	}
	if slices.Contains(formats, field.GetType()) {
		field.Type, field.Format = "string", field.GetType()
	}
	if field.GetFormat() != "" || field.Values != nil {
		field.Type = cmp.Or(field.GetType(), "string")
	}
	if required, isSaid := values["required"].Bool(); isSaid {
		field.Required = &required
	} else if values["required"] != nil {
		return nil, f.refuse(values["required"], "required is true or false")
	}
	if !slices.Contains(types, field.GetType()) || field.Values != nil && field.GetType() != "string" {
		return nil, f.refuse(cmp.Or(values["type"], name), "the type of %s must be a list of words, or one of %s, with [] after it for a list",
			name.Text(), strings.Join(slices.Concat(types, formats), ", "))
	}
	return field, nil
}
