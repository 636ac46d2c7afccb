package generate_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/generate"
)

type object = map[string]any

func borrowExample() string {
	return testenv.Root("testdata", "examples", "borrow-a-book", "UC-LIB-001-borrow-a-book.md")
}

// useCase has a consumer interaction for each request, at steps from 1 on.
func useCase(requests ...string) object {
	var steps, interactions []object
	for i, asked := range requests {
		steps = append(steps, object{"step": i + 1, "actor": "Clerk", "action": asked, "type": "actor_action"})
		interactions = append(interactions, object{
			"id": fmt.Sprintf("INT-%02d", i+1), "source_step": i + 1, "source_flow": "basic_flow", "actor_role": "consumer",
			"system_role": "receiver", "request_description": asked, "response_description": "confirms the outcome",
		})
	}
	return object{
		"id": "UC-1", "title": "Keep Loans", "work_type": "USE_CASE", "primary_actor": "Clerk", "basic_flow": steps, "interactions": interactions,
	}
}

func extension(id string, step int, condition, outcome string) object {
	return object{"id": id, "anchor_step": step, "condition": condition, "outcome": outcome}
}

func asDocument(t failer, name string, value object) *pb.Document {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return workspace.TextDocument(name, string(text))
}

// findings gives the rule of each finding, which must be a catalogued one.
func findings(report *pb.Report) []string {
	var rules []string
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if slices.ContainsFunc(generate.Rules(), func(rule check.Rule) bool { return rule.ID == finding.GetRule() }) {
				rules = append(rules, finding.GetRule())
			}
		}
	}
	return rules
}

func TestBorrowExample(t *testing.T) {
	source := load(t, borrowExample())
	report := run(t, request(source))
	mustPass(t, source, report)
	if got := routes(report); got != "GET /books, POST /loans, GET /loans/{id}, DELETE /loans/{id}" ||
		report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		t.Errorf("%s with the operations %s", report.GetVerdict(), got)
	}
	contract := tree(t, report, "UC-LIB-001-borrow-a-book.openapi.yaml")
	for place, want := range map[string]string{
		"info x-primary-actor":                                            "Member",
		"paths /loans post responses 400 x-source-extension":              "EXT-2A",
		"paths /loans post responses 503 x-source-extension":              "EXT-3B",
		"paths /loans post responses 201 description":                     "Creates a loan record and returns it",
		"paths /loans/{id} delete responses 204 description":              "Removes the loan and frees the copy",
		"components schemas CreateLoanRequest properties cardNumber type": "string",
		"components schemas CreateLoanRequest properties copyId type":     "string",
		"components schemas Loan properties dueDate format":               "date",
		"components securitySchemes bearerAuth scheme":                    "bearer",
	} {
		if got := contract.Get(strings.Fields(place)...).Text(); got != want {
			t.Errorf("%s is %q, want %q", place, got, want)
		}
	}
	if !strings.Contains(file(report, ".openapi.yaml").GetText(), "enum: [CHECKED_OUT]") {
		t.Error("the status is no enum")
	}
	if mapping := file(report, "UC-LIB-001-borrow-a-book-mapping.md").GetText(); !strings.Contains(mapping,
		"| createLoan | /loans | POST | INT-02 | 2 | basic_flow |") {
		t.Error(mapping)
	}
}

func TestAFaultyUseCaseIsSaidToFail(t *testing.T) {
	unanchored := useCase("views the loan")
	unanchored["basic_flow"] = useCase("views the loan", "thinks")["basic_flow"]
	unanchored["extensions"] = []object{extension("EXT-2A", 2, "The loan is not found", "failure")}
	for rule, c := range map[string]struct {
		source object
		step   string
	}{
		"generate.vague-verbs":          {useCase("views the loan", "handles the loan"), "3"},
		"generate.extension-unanchored": {unanchored, "5"},
	} {
		source := asDocument(t, "uc.json", c.source)
		report := run(t, request(source))
		steps, _ := failedSteps(judge(t, source, file(report, ".yaml"), file(report, ".md")))
		if !slices.Contains(findings(report), rule) ||
			!strings.Contains(file(report, ".md").GetText(), "will not pass validation") || !slices.Equal(steps, []string{c.step}) {
			t.Errorf("%s: findings %v, failed steps %v", rule, findings(report), steps)
		}
	}
}

func TestOneVagueVerbInFiveIsANote(t *testing.T) {
	vague := useCase("views the loan", "creates a loan", "updates the loan", "deletes the loan", "handles the fine")
	vague["extensions"] = []object{extension("EXT-2A", 2, "The moon is blue",
		"failure"), extension("EXT-2B", 2, "A loan was there before", "success")}
	source := asDocument(t, "uc.json", vague)
	report := run(t, request(source))
	mustPass(t, source, report)
	responses := tree(t, report, ".yaml").Get("paths", "/loans", "post", "responses")
	if report.GetVerdict() != pb.Verdict_VERDICT_PASS || len(findings(report)) != 2 ||
		responses.Get("422", "x-error-inference").Text() != "low" || responses.Get("200", "x-source-extension").Text() != "EXT-2B" {
		t.Errorf("%s with %v:\n%s", report.GetVerdict(), findings(report), file(report, ".yaml").GetText())
	}
}

func TestFileNamesAreSafe(t *testing.T) {
	odd := useCase("views the loan")
	odd["id"], odd["title"] = `../UC\1`, "Renew a Member's Loan / Café"
	if got := run(t, request(asDocument(t, "uc.json", odd))).GetFiles()[0].GetPath(); got != "UC-1-renew-a-members-loan-cafe.openapi.yaml" {
		t.Error(got)
	}
}
