package pins_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/pins"
)

func source() *pb.Source {
	return &pb.Source{
		Requirements: []*pb.Requirement{{Id: "FR-001", Text: "One."}, {Id: "1.2", Text: "Two."}},
		Entities:     []*pb.Entity{{Name: "Order Item"}},
	}
}

// apply says on one line what some pins settle and what is found, or why they are refused.
func apply(t *testing.T, text string) string {
	t.Helper()
	src := source()
	findings, err := pins.Apply(t.Context(), src, pins.Choose(nil, []*pb.Document{workspace.TextDocument("a/"+pins.FileName, text)}))
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, requirement := range src.GetRequirements() {
		if pin := requirement.GetPin(); pin != nil {
			parts = append(parts, requirement.GetId(), strings.TrimPrefix(pin.GetKind().String(), "REQUIREMENT_KIND_"), pin.GetModel())
			for _, operation := range pin.GetOperations() {
				parts = append(parts, operation.GetMethod(), operation.GetPath(), operation.GetOperationId())
			}
		}
	}
	for _, f := range src.GetEntities()[0].GetPinnedFields() {
		parts = append(parts, fmt.Sprint(f.GetName(), ":", f.GetType(), "/", f.GetFormat(), f.GetValues(), f.GetList(), f.GetRequired()))
	}
	for _, finding := range findings {
		parts = append(parts, finding.GetRule())
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func TestApply(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing yet\n": "",
		"\ufeffRequirements:\r\n  fr-001: Rule\r\n":                                                "FR-001 RULE",
		"requirements:\n  1.2: get /a/{id}.csv readA\n":                                            "1.2 ENDPOINT GET /a/{id}.csv readA",
		"requirements:\n  FR-001:\n    operations: [{method: POST, path: '/a:x', operationId: b}]": "FR-001 ENDPOINT POST /a:x b",
		"proposals: {FR-001: [GET /a]}\nrequirements: {FR-001: rule}":                              "FR-001 RULE",
		"proposals: {FR-001: [GET /]}":                                                             "FR-001 ENDPOINT a model GET /",
		"proposals: {FR-001: {kind: rule, digest: old}}":                                           "pins.stale",
		"requirements: {FR-001: {kind: rule, digest: old}, FR-009: rule}":                          "FR-001 RULE pins.stale pins.unused",
		"entities: {OrderItem: {at: date, tags: 'string[]', size: [S, M], " +
			"n: {type: integer, required: true}}, Other: {}}": "at:string/date[] false false " +
			"tags:string/[] true false size:string/[S M] false false n:integer/[] false true pins.unused",
	} {
		if got := apply(t, text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nrequirments: {}":                                           `:2:1: "requirments" is no key`,
		"version: '1'\nrequirements: {FR-001: rul}":                   "or a kind: endpoint or rule",
		"version: 2":                                                  ":1:10: this release reads version 1",
		"requirements: [FR-001]":                                      ":1:15: names with their values",
		"requirements:\n  FR-001: {kind: x}":                          ":2:18: the pin for FR-001 needs",
		"requirements:\n  FR-001: {kind: rule, operations: GET /a}":   ":2:3: FR-001 is pinned as a rule",
		"requirements:\n  FR-001: FETCH /a":                           ":2:11: \"FETCH /a\" is no operation",
		"requirements:\n  FR-001: GET /a/../b":                        "is no operation",
		"requirements:\n  FR-001: GET /{a}/{a}":                       "one parameter twice",
		"entities:\n  OrderItem: {n: money}":                          ":2:18: the type of n",
		"entities:\n  OrderItem: {n: {type: string, required: sure}}": "true or false",
	} {
		if got := apply(t, text); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestProposalsLeaveEveryOtherLineAlone(t *testing.T) {
	src := source()
	src.Requirements[1].Pin = &pb.Pin{Model: "m: \"1\"\nx", Operations: []*pb.PinnedOperation{{Method: "GET", Path: "/a/{id}:"}}}
	const own, after = "# Mine.\nrequirements:\n  FR-001: rule # Why.\n", "\n# Types.\nentities: {}\n"
	for before, wants := range map[string][2]string{
		"":                            {"# A pin", "\n"},
		strings.TrimSuffix(own, "\n"): {own, "\n"},
		own + "proposals:\n  FR-009: rule\n" + after: {own, after},
	} {
		updated, err := pins.WithProposals(t.Context(), workspace.TextDocument("", before), src)
		text := updated.GetText()
		if err != nil || !strings.HasPrefix(text, wants[0]) || !strings.HasSuffix(text, wants[1]) ||
			!strings.Contains(apply(t, text), `1.2 ENDPOINT m: "1" x GET /a/{id}:`) {
			t.Errorf("%q became %q, %v", before, text, err)
		}
	}
	if _, err := pins.WithProposals(t.Context(), workspace.TextDocument("", "{requirements: {FR-001: rule}}"), src); err == nil {
		t.Error("flow YAML was rewritten")
	}
}

func TestProposalsLoseNoLine(t *testing.T) {
	src := source()
	src.Requirements[1].Pin = &pb.Pin{Model: "m", Operations: []*pb.PinnedOperation{{Method: "GET", Path: "/new"}}}
	id := strconv.Quote(src.Requirements[1].GetId())
	for _, before := range []string{
		"proposals:\n  # Checked.\n  FR-009: rule # Why.\n  " + id + ":\n    operations: [GET /mine]\n",
		"proposals:\n    FR-009: rule # Why.\n    " + id + ": [GET /mine]\n",
		"proposals: {FR-009: rule, " + id + ": [GET /mine]} # Why.\n",
	} {
		updated, err := pins.WithProposals(t.Context(), workspace.TextDocument("", before), src)
		if err != nil || !strings.Contains(apply(t, updated.GetText()), "GET /new") {
			t.Fatalf("%q became %q, %v", before, updated.GetText(), err)
		}
		for line := range strings.Lines(before) {
			if !strings.Contains(updated.GetText(), strings.TrimSpace(line)) {
				t.Errorf("%q is lost from %q", line, updated.GetText())
			}
		}
		if again, _ := pins.WithProposals(t.Context(), updated, src); again.GetText() != updated.GetText() {
			t.Errorf("the same proposal changed %q to %q", updated.GetText(), again.GetText())
		}
	}
}

func TestPinsAsPeopleTypeThem(t *testing.T) {
	const clean = "requirements:\n  FR-001:\n    operations:\n      - POST /orders\nentities:\n  Order Item:\n    total: number\n"
	for _, typed := range []*strings.Replacer{
		strings.NewReplacer("  ", "\t"), strings.NewReplacer(" ", "\u00a0"), strings.NewReplacer("total: ", "total：", "FR-001:", "FR-001："),
		strings.NewReplacer("FR-", "fr–", "POST ", "post\t", "requirements", "Requirements", "Order Item", "order_item"),
	} {
		if got, want := apply(t, typed.Replace(clean)), apply(t, clean); got != want || !strings.Contains(want, "/orders") {
			t.Errorf("%q gave %q, want %q", typed.Replace(clean), got, want)
		}
	}
}
