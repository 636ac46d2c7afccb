package pins_test

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/pins"
)

func TestBadSchemasAndStatusesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"schemas: {order: {fields: {a: string}}}":                           "a schema's name",
		"schemas: {Order: {for: x}}":                                        "needs fields",
		"schemas: {Order: {a: string}}":                                     "no key here",
		"schemas: {Order: {fields: {a: {type: uuid, readOnly: maybe}}}}":    "readOnly is true or false",
		"entities: {Order: {a: Strng}}":                                     "the type of a",
		"requirements: {FR-001: GET /a 600}":                                "is no operation",
		"requirements: {FR-001: [{method: GET, path: /a, statuses: [[]]}]}": "is no operation",
	} {
		if _, err := pins.Apply(t.Context(), &pb.Source{}, workspace.TextDocument("pins", text)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOnlyGenerationReadsSchemas(t *testing.T) {
	document := workspace.TextDocument("pins", `schemas:
  Sale: {for: Order, fields: {a: string}, model: m}
  Purchase: {for: Order, fields: {b: string}, digest: old}
  Invoice: {fields: {c: string}, model: m}`)
	src := &pb.Source{Entities: []*pb.Entity{{Name: "Order"}}}
	if findings, err := pins.Apply(t.Context(), src, document); err != nil || findings != nil || src.GetEntities()[0].GetSchema() != nil {
		t.Fatal(findings, err, src)
	}
	findings, err := pins.ApplyWithSchemas(t.Context(), src, document)
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0].GetMessage(), "still holds") ||
		len(src.GetEntities()) != 2 || src.GetEntities()[0].GetName() != "Purchase" {
		t.Error(findings, err, src)
	}
	if _, err := pins.WithProposals(t.Context(), workspace.TextDocument("pins", "schemas: {A: {fields: {a: string}}}"), src); err == nil {
		t.Error("proposals were added to a section on one line")
	}
}

func TestAProposedSchemaIsReadBackAndLosesNoLine(t *testing.T) {
	const before = "schemas:\n    Mine: {fields: {a: string}}\n    Old: {for: 注文, fields: {b: string}, model: m}\n# Below.\nrequirements: {}\n"
	schema := &pb.PinnedSchema{Name: "Order", SpecName: "注文", Model: "m", Fields: []*pb.PinnedField{
		{Name: "null", Type: "string", Values: []string{"no", "1", "a, b]", `"#`}, Required: new(true), ReadOnly: new(true)},
		{Name: "parts", Type: "object", Entity: "Mine", List: true, Required: new(false)},
	}}
	src := &pb.Source{Entities: []*pb.Entity{{Name: "注文", Schema: schema}}}
	saved, err := pins.WithProposals(t.Context(), workspace.TextDocument("pins", before), src)
	if err != nil || !strings.Contains(saved.GetText(), "#   Old: {for") || !strings.Contains(saved.GetText(), "\n# Below.\nrequirements") {
		t.Fatal(err, saved.GetText())
	}
	src.GetEntities()[0].Schema = nil
	if _, err := pins.ApplyWithSchemas(t.Context(), src, saved); err != nil || !proto.Equal(src.GetEntities()[0].GetSchema(), schema) {
		t.Error(err, src, saved.GetText())
	}
	if again, err := pins.WithProposals(t.Context(), saved, src); err != nil || again.GetText() != saved.GetText() {
		t.Error(err, again.GetText())
	}
}
