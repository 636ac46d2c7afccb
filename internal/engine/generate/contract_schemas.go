package generate

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// enumWord gives "low" for CONFIDENCE_LOW.
func enumWord(value fmt.Stringer) string { return english.NameOf(value.String()).Head() }

// referrer gives the $ref of an entity, which differs between a contract and a schema file.
type referrer func(*pb.Entity) *ordered.Map

var dialects = map[pb.SchemaDraft]string{
	pb.SchemaDraft_SCHEMA_DRAFT_2020_12: "https://json-schema.org/draft/2020-12/schema",
	pb.SchemaDraft_SCHEMA_DRAFT_07:      "http://json-schema.org/draft-07/schema#",
}

func reference(name string) *ordered.Map { return ordered.Of("$ref", "#/components/schemas/"+name) }

func listOf(items *ordered.Map) *ordered.Map { return ordered.Of("type", "array").Set("items", items) }

func errorSchema() *ordered.Map {
	return ordered.Of("type", "object").Set("required", []string{"error", "code"}).Set("properties",
		ordered.Of("error", ordered.Of("type", "string").Set("description", "What went wrong, for a person.")).
			Set("code", ordered.Of("type", "string").Set("description", "What went wrong, for a program.")))
}

// objectSchema uses only keywords that drafts 07 and 2020-12 share.
func objectSchema(description string, all []*fields.Field, refer referrer) *ordered.Map {
	properties := &ordered.Map{}
	var required []string
	for _, field := range all {
		properties.Set(field.Key, valueSchema(field, refer).
			SetIf(field.ReadOnly, "readOnly", true).
			SetIf(field.IsSecret() && !field.ReadOnly, "writeOnly", true).
			SetIf(field.Source != "", "description", quote(field.Source)))
		if field.Required {
			required = append(required, field.Key)
		}
	}
	return ordered.Of("type", "object").
		SetIf(description != "", "description", description).
		SetIf(len(all) == 0, "x-confidence", "low").
		SetIf(len(required) > 0, "required", required).
		SetIf(len(all) > 0, "properties", properties)
}

func valueSchema(field *fields.Field, refer referrer) *ordered.Map {
	schema := ordered.Of("type", field.Type).
		SetIf(field.Nullable && !field.List && len(field.Enum) == 0, "type", []string{field.Type, "null"}).
		SetIf(field.Format != "", "format", field.Format).
		SetIf(len(field.Enum) > 0, "enum", field.Enum)
	if field.Entity != nil {
		schema = refer(field.Entity)
	}
	low, high := "minLength", "maxLength"
	switch {
	case field.List:
		schema, low, high = listOf(schema), "minItems", "maxItems"
	case field.IsNumeric() && field.AboveMin:
		low, high = "exclusiveMinimum", "maximum"
	case field.IsNumeric():
		low, high = "minimum", "maximum"
	}
	if field.Min != nil {
		schema.Set(low, *field.Min).SetIf(field.AboveMin && !field.IsNumeric(), low, *field.Min+1)
	}
	if field.Max != nil {
		schema.Set(high, *field.Max)
	}
	return schema
}

// nameGoTypes gives an x-go-name to each schema whose name oapi-codegen uses for a type of its own.
// A Client is a common entity, and the Go made from its contract would not compile.
func (c *contract) nameGoTypes() {
	reserved := []string{
		"Client", "ClientInterface", "ClientOption", "ClientWithResponses", "HttpRequestDoer", "RequestEditorFn", "Handler", "MiddlewareFunc",
		"ServeMux", "ServerInterface", "RequiredParamError", "RequiredHeaderError",
	}
	for _, op := range c.operations {
		name := english.NameOf(op.public.GetOperationId()).Pascal()
		reserved = append(reserved, name+"Response", name+"Params", "New"+name+"Request")
	}
	isReserved := lists.Set(reserved)
	for _, name := range c.schemas.Keys() {
		if isReserved[name] {
			c.schemas.Child(name).Merge(ordered.Of("x-go-name", c.schemaNames.Take(name+"Model")))
		}
	}
}
