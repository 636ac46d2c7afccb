package agreement

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/fields"
	"github.com/specreferee/referee/internal/spec/openapi"
)

type contract struct{ *features.Contract }

// enumOf finds the values that a contract lists for a field that has some in the spec.
func (c contract) enumOf(entity *pb.Entity, field *fields.Field) (listed openapi.Value) {
	if len(field.Enum) == 0 {
		return listed
	}
	own := text.Fold(infer.SchemaName(entity.GetName()))
	for _, wanted := range []string{own, own + "response", own + "dto", own + "read"} {
		for _, schema := range c.Schemas()[wanted] {
			if !listed.Exists() {
				listed = c.enumIn(c.propertyOf(schema, text.Fold(field.Key), 0), 0)
			}
		}
	}
	return listed
}

const deepest = 4

func (c contract) propertyOf(schema openapi.Value, folded string, depth int) (found openapi.Value) {
	for name, property := range c.Lookup(schema, "properties").Pairs() {
		if text.Fold(name.Text()) == folded {
			return property
		}
	}
	for _, part := range c.Lookup(schema, "allOf").Items() {
		if !found.Exists() && depth < deepest {
			found = c.propertyOf(part, folded, depth+1)
		}
	}
	return found
}

func (c contract) enumIn(schema openapi.Value, depth int) openapi.Value {
	listed := c.Lookup(schema, "enum")
	parts := []openapi.Value{c.Lookup(schema, "items")}
	for _, keyword := range []string{"allOf", "anyOf"} {
		for _, part := range c.Lookup(schema, keyword).Items() {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		if !listed.Exists() && part.Exists() && depth < deepest {
			listed = c.enumIn(part, depth+1)
		}
	}
	return listed
}
