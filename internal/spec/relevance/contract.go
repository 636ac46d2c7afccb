package relevance

import (
	"strings"

	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// OperationsOf describes a contract's operations, in the contract's order.
func OperationsOf(document *openapi.Document) (operations []Operation) {
	for _, op := range document.Operations {
		described := Operation{
			Method: op.Model.GetMethod(), Path: op.Model.GetPath(), Name: op.Model.GetOperationId(), Summary: op.Model.GetSummary(),
			Description:    op.Get("description").Text(),
			RequirementIDs: append(op.Get("x-source-interaction").IDs(), op.Model.GetRequirementIds()...),
		}
		for _, parameter := range op.Parameters() {
			described.Fields = append(described.Fields, document.Lookup(parameter, "name").Text())
		}
		bodies := []openapi.Value{op.Get("requestBody")}
		for status, response := range op.Get("responses").Pairs() {
			if strings.HasPrefix(status.Text(), "2") {
				bodies = append(bodies, response)
			}
		}
		seen := map[*yamltree.Node]bool{}
		for _, body := range bodies {
			for _, media := range document.Lookup(body, "content").Pairs() {
				described.Fields = append(described.Fields, fieldsOf(document, media.Get("schema"), 2, seen)...)
			}
		}
		operations = append(operations, described)
	}
	return operations
}

// fieldsOf names a schema's properties, to a depth that gets past an envelope.
func fieldsOf(document *openapi.Document, schema openapi.Value, depth int, seen map[*yamltree.Node]bool) (names []string) {
	if schema = document.Resolve(schema); !schema.Exists() || depth == 0 || seen[schema.Node] {
		return nil
	}
	seen[schema.Node] = true
	for name, property := range schema.Get("properties").Pairs() {
		names = append(append(names, name.Text()), fieldsOf(document, property, depth-1, seen)...)
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, part := range schema.Get(keyword).Items() {
			names = append(names, fieldsOf(document, part, depth, seen)...)
		}
	}
	return append(names, fieldsOf(document, schema.Get("items"), depth, seen)...)
}
