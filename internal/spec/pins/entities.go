package pins

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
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
		field, err := f.readField(name, written, false)
		entity.fields = append(entity.fields, field)
		return err
	})
	f.entities = append(f.entities, entity)
	return err
}

// readField reads a type or format, a list of values, or those under their keys. Only a schema's field can be an entity or read-only.
func (f *file) readField(name, written *yamltree.Node, isInSchema bool) (_ *pb.PinnedField, err error) {
	keys := []string{"type", "format", "enum", "required"}
	if isInSchema {
		keys = append(keys, "readonly")
	}
	values := map[string]*yamltree.Node{"type": written}
	if written.IsList() {
		values = map[string]*yamltree.Node{"enum": written}
	} else if written.IsMap() {
		if values, err = f.keys(written, keys...); err != nil {
			return nil, err
		}
	}
	field := &pb.PinnedField{Name: name.Text(), Format: values["format"].Text()}
	for _, member := range values["enum"].Items() {
		field.Values = append(field.Values, member.Text())
	}
	if field.Required, err = f.readFlag(values["required"], "required"); err != nil {
		return nil, err
	}
	if field.ReadOnly, err = f.readFlag(values["readonly"], "readOnly"); err != nil {
		return nil, err
	}
	if !SetType(field, values["type"].Text()) || field.GetEntity() != "" && !isInSchema {
		return nil, f.refuse(cmp.Or(values["type"], name), "the type of %s must be a list of words, or one of %s, with [] after it for a list",
			name.Text(), strings.Join(slices.Concat(types, formats), ", "))
	}
	return field, nil
}

func (f *file) readFlag(value *yamltree.Node, name string) (flag *bool, err error) {
	if said, isSaid := value.Bool(); isSaid {
		flag = &said
	} else if value != nil {
		err = f.refuse(value, "%s is true or false", name)
	}
	return flag, err
}

// IsSchemaName reports whether a name can be a pinned schema's, and so a field's type.
func IsSchemaName(name string) bool { return schemaName().MatchString(name) }

var schemaName = lazy.Regexp(`^[A-Z][A-Za-z0-9]{0,79}$`)

// SetType gives a field the type that is written so, and reports whether that is one, and suits its values.
func SetType(field *pb.PinnedField, written string) bool {
	written, field.List = strings.CutSuffix(written, "[]")
	switch field.Type = strings.ToLower(written); {
	case slices.Contains(formats, field.GetType()):
		field.Type, field.Format = "string", field.GetType()
	case written == "" && (field.GetFormat() != "" || field.Values != nil):
		field.Type = "string"
	case !slices.Contains(types, field.GetType()) && IsSchemaName(written):
		field.Type, field.Entity = "object", written
	}
	return slices.Contains(types, field.GetType()) && (field.Values == nil || field.GetType() == "string")
}
