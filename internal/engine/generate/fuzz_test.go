package generate_test

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cucumber "github.com/cucumber/gherkin/go/v42"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
)

func FuzzRun(f *testing.F) {
	for _, seed := range []string{
		"- FR-1: Users MUST create, list and delete orders, filtered by status.\n- FR-2: `GET /orders/{id}` returns 404 if absent.\n" +
			"## Key Entities\n- **Order**: id, total (at most 5), status (YES, on, 1.0)\n",
		"- FR-1: Admins can sign in and approve a tag of an order. The name MUST be unique.\n" +
			"## Acceptance Scenarios\n1. **Given** a | b, **When** <c>, **Then** @d # e\n",
		"```gherkin\nScenario Outline: a\nGiven <b>\nThen c\nExamples:\n| b |\n| 1 |\n```\n## Key Entities\n- **../Order**: x\n- **order**: y\n",
		"id: UC-1\ntitle: Hire\nwork_type: USE_CASE\nprimary_actor: Rider\n" +
			"supporting_actors: [Dock]\nbasic_flow: [a]\npreconditions: [A card number is given]\n" +
			"extensions:\n- {id: E1, anchor_step: 1, condition: No bike is found, outcome: failure}\n" +
			"interactions:\n- {id: I1, source_step: 1, source_flow: basic_flow, " +
			"actor_role: consumer, system_role: receiver, request_description: creates a hire, response_description: returns the hire}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := workspace.TextDocument("spec.md", strings.ToValidUTF8(text, ""))
		report, err := generate.Run(t.Context(), request(source), nil)
		if _, refused := errors.AsType[*refusal.Error](err); refused {
			return
		}
		if _, unsent := proto.Marshal(report); err != nil || unsent != nil || file(report, ".partial.md") != nil {
			t.Fatalf("generation broke: %v, %v, %v", err, unsent, report.GetChecks())
		}
		for _, document := range report.GetFiles() {
			checkSyntax(t, document)
		}
		compileSchemas(t, report)
		if file(report, "openapi.yaml") != nil && !blamesUseCase(report) {
			mustPass(t, source, report)
		}
	})
}

// checkSyntax leaves YAML to validation, which parses it.
func checkSyntax(t *testing.T, document *pb.Document) {
	t.Helper()
	var err error
	switch path.Ext(document.GetPath()) {
	case ".json":
		err = json.Unmarshal([]byte(document.GetText()), new(any))
	case ".feature":
		_, err = cucumber.ParseGherkinDocument(strings.NewReader(document.GetText()), func() string { return "" })
	}
	if err != nil || !filepath.IsLocal(document.GetPath()) {
		t.Fatalf("%s is malformed, or lies outside the folder: %v\n%s", document.GetPath(), err, document.GetText())
	}
}

func blamesUseCase(report *pb.Report) bool {
	return slices.ContainsFunc(report.GetChecks(), func(result *pb.CheckResult) bool {
		return slices.ContainsFunc(result.GetFindings(), func(finding *pb.Finding) bool {
			return finding.GetRule() == "generate.vague-verbs" || finding.GetRule() == "generate.extension-unanchored"
		})
	})
}
