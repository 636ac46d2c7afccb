package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// LoadAnyVersion is Load, except that it gives a Swagger 2.0 document as OpenAPI 3.0, with the order and the places of the original.
func LoadAnyVersion(ctx context.Context, contract *pb.Document, files []*pb.Document) (*Document, error) {
	original, err := Load(ctx, contract, files)
	if err != nil || !original.Root.Get("swagger").Exists() || original.Root.Get("openapi").Exists() {
		return original, err
	}
	text, err := convert(original.Root.Node)
	if err != nil {
		return nil, refusal.In(refusal.DocumentMalformed, contract.GetPath(), "cannot be read as one file of Swagger 2.0: %v", err)
	}
	root, err := yamltree.Parse(ctx, contract.GetPath(), text)
	if err != nil {
		return nil, err
	}
	relocate(root, original.Root.Node, original.Root.Node)
	document, err := walkFile(ctx, &file{path: contract.GetPath(), root: root}, nil)
	if err == nil {
		document.IsConverted, document.Unread = true, original.Unread
	}
	return document, err
}

func convert(root *yamltree.Node) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // The library takes for granted that no part is null.
			err = fmt.Errorf("a part of it is empty or of the wrong type (%v)", cause)
		}
	}()
	var written strings.Builder
	writeJSON(&written, root, "")
	var old openapi2.T
	if err := json.Unmarshal([]byte(written.String()), &old); err != nil {
		return "", err
	}
	old.Host = "" // It is never called, and the library refuses one with a path.
	if len(old.Consumes) == 0 {
		old.Consumes = []string{"application/json"}
	}
	inlineResponses(&old)
	converted, err := openapi2conv.ToV3(&old) // Its loader follows no reference out of the document.
	if err != nil {
		return "", err
	}
	content, err := json.Marshal(converted)
	return string(content), err
}

// inlineResponses lets a shared response have the media types that its operation produces. One that refers to a schema, as some
// generators write it, has that body.
func inlineResponses(old *openapi2.T) {
	for _, item := range old.Paths {
		for _, operation := range item.Operations() {
			for _, response := range operation.Responses.Map() {
				if shared := old.Responses[strings.TrimPrefix(response.Ref, "#/responses/")]; shared != nil && len(operation.Produces) > 0 {
					*response = *shared
				}
				if strings.HasPrefix(response.Ref, "#/definitions/") {
					response.Schema, response.Ref = &openapi2.SchemaRef{Ref: response.Ref}, ""
				}
			}
		}
	}
}

// writeJSON quotes the versions, which YAML would let be numbers.
func writeJSON(out *strings.Builder, node *yamltree.Node, key string) {
	truth, isBool := node.Bool()
	switch {
	case node.IsNull():
		out.WriteString("null")
	case isBool:
		fmt.Fprint(out, truth)
	case node.IsNumber() && json.Valid([]byte(node.Value)) && key != "swagger" && key != "version":
		out.WriteString(node.Value)
	case node.IsList():
		out.WriteByte('[')
		for i, item := range node.Items() {
			out.WriteString(","[:min(i, 1)])
			writeJSON(out, item, "")
		}
		out.WriteByte(']')
	case node.IsMap():
		out.WriteByte('{')
		separator := ""
		for name, value := range node.Pairs() {
			quoted, _ := json.Marshal(name.Value) // A string always marshals.
			fmt.Fprintf(out, "%s%s:", separator, quoted)
			writeJSON(out, value, name.Value)
			separator = ","
		}
		out.WriteByte('}')
	default:
		quoted, _ := json.Marshal(node.Value)
		out.Write(quoted)
	}
}

// relocate gives each node the place of its original, or else of the nearest one above it, and sorts mappings by place.
func relocate(node, original, above *yamltree.Node) {
	if original != nil {
		above = original
	}
	node.Line, node.Column = above.Line, above.Column
	for _, item := range node.Items() {
		relocate(item, nil, above)
	}
	if !node.IsMap() {
		return
	}
	originals := map[string][2]*yamltree.Node{}
	for key, value := range original.Pairs() {
		originals[key.Value] = [2]*yamltree.Node{key, value}
	}
	if definitions := original.Get("definitions"); definitions != nil && node.Get("components") != nil {
		schemas := &yamltree.Node{Kind: yamltree.String, Value: "schemas", Line: definitions.Line}
		components := &yamltree.Node{Kind: yamltree.Map, Content: []*yamltree.Node{schemas, definitions}, Line: definitions.Line}
		originals["components"] = [2]*yamltree.Node{components, components}
	}
	pairs := slices.Collect(slices.Chunk(slices.Clone(node.Content), 2))
	for _, pair := range pairs {
		relocate(pair[0], originals[pair[0].Value][0], above)
		relocate(pair[1], originals[pair[0].Value][1], above)
	}
	slices.SortStableFunc(pairs, func(a, b []*yamltree.Node) int {
		return slices.Compare([]int32{a[0].Line, a[0].Column}, []int32{b[0].Line, b[0].Column})
	})
	node.Content = slices.Concat(pairs...)
}
