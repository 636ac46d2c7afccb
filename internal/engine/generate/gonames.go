package generate

import (
	"slices"

	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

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
	slices.Sort(reserved)
	for _, name := range c.schemas.Keys() {
		if _, clashes := slices.BinarySearch(reserved, name); clashes {
			c.schemas.Child(name).Merge(ordered.Of("x-go-name", c.schemaNames.Take(name+"Model")))
		}
	}
}
