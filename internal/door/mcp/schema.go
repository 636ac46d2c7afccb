package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// addTool gives each argument one type, since hosts that pass a schema on to Gemini get a 400 for a list of types.
func addTool[In, Out any](server *sdk.Server, tool *sdk.Tool, handle sdk.ToolHandlerFor[In, Out]) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // The SDK does the same for a type that has no schema.
	}
	dropNull(schema)
	tool.InputSchema = schema
	sdk.AddTool(server, tool, handle)
}

// dropNull undoes what the library adds for Go's nil.
func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if types := slices.DeleteFunc(slices.Clone(schema.Types), func(name string) bool { return name == "null" }); len(types) == 1 {
		schema.Type, schema.Types = types[0], nil
	}
	dropNull(schema.Items)
	dropNull(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}

// withoutNulls takes an argument that is null for one that is left out, which a schema of one type cannot say.
func withoutNulls(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, isCall := request.(*sdk.CallToolRequest); isCall && call.Params != nil && bytes.Contains(call.Params.Arguments, []byte("null")) {
			var arguments any
			decoder := json.NewDecoder(bytes.NewReader(call.Params.Arguments))
			if decoder.UseNumber(); decoder.Decode(&arguments) == nil {
				deleteNulls(arguments)
				call.Params.Arguments, _ = json.Marshal(arguments) // It was JSON a moment ago.
			}
		}
		return next(ctx, method, request)
	}
}

func deleteNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if deleteNulls(inner); inner == nil {
				delete(value, key)
			}
		}
	case []any:
		for _, inner := range value {
			deleteNulls(inner)
		}
	}
}
