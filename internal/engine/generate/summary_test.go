package generate_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/pins"
)

func withPins(source *pb.Document, text string) *pb.GenerateContractsRequest {
	req := request(source)
	req.Files = []*pb.Document{workspace.TextDocument(pins.FileName, text)}
	return req
}

func pinsToPaste(t *testing.T, report *pb.Report) (text string) {
	t.Helper()
	blocks, err := markdown.Parse(t.Context(), "summary", file(report, "contracts-summary.md").GetText())
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range blocks {
		if block.Kind == markdown.Code {
			text += block.Text.Plain
		}
	}
	return text
}

func TestAnUnreadRequirementGetsAPinToPaste(t *testing.T) {
	source := featureSpec(orderEntity, "The API MUST expose `POST /orders`", "系統必須允許使用者刪除訂單")
	text := pinsToPaste(t, run(t, request(source)))
	if strings.Contains(text, "FR-001") || !strings.Contains(text, "FR-002") {
		t.Fatal(text)
	}
	pinned := run(t, withPins(source, strings.Replace(text, "kind: rule", "operations: [DELETE /orders]", 1)))
	summary := file(pinned, "contracts-summary.md").GetText()
	if !strings.Contains(routes(pinned), "DELETE /orders") || pinsToPaste(t, pinned) != "" ||
		!strings.Contains(summary, "| FR-002 | endpoint | a person |") {
		t.Error(summary)
	}
}

func TestTheSummaryNamesTheModelAndStalePins(t *testing.T) {
	report := run(t, withPins(featureSpec(orderEntity, "Users can create an order", "Users can delete an order"),
		"requirements:\n  FR-001: {kind: endpoint, digest: 'sha256:000000000000'}\nproposals:\n  FR-002: {kind: rule, model: small-1}\n"))
	summary := file(report, "contracts-summary.md").GetText()
	if report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS || !strings.Contains(summary, "FR-001 is stale") ||
		!strings.Contains(summary, "| FR-002 | domain rule | the model small-1 |") {
		t.Errorf("%s\n%s", report.GetVerdict(), summary)
	}
}

func TestCorpusPinsToPasteKeepTheOperations(t *testing.T) {
	for _, path := range corpus(t, "spec.md") {
		t.Run(caseName(path), func(t *testing.T) {
			t.Parallel()
			source := load(t, path)
			first := run(t, request(source))
			pinned := run(t, withPins(source, pinsToPaste(t, first)))
			for route := range strings.SplitSeq(routes(first), ", ") {
				if !strings.Contains(routes(pinned), route) {
					t.Errorf("%s is gone", route)
				}
			}
		})
	}
}

func TestAnExampleIsNoRequirement(t *testing.T) {
	report := run(t, request(featureSpec("",
		"Users can create a tag\n\n```\n- **FR-002**: Users can delete a tag\n```\n\n<!--\n- **FR-003**: Users can list tags\n-->")))
	if got := report.GetGeneration().GetSummary(); got != "1 FR: 1 mapped, 0 unresolved" || strings.Contains(routes(report), "DELETE") {
		t.Errorf("%s; %s", got, routes(report))
	}
}

func TestWrappedLinesGiveTheSameFiles(t *testing.T) {
	source := load(t, ordersExample())
	wrapped := edited(source, "customers to create an order, and return", "customers to\n  create an order, and\n  return",
		"orders two bags, **Then** the order", "orders\n   two bags, **Then** the\n   order")
	if !sameFiles(run(t, request(source)), run(t, request(wrapped))) {
		t.Error("the files differ")
	}
}
