package render_test

import (
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/door/render"
)

func validationReport(text string) *pb.Report {
	finding := &pb.Finding{
		Rule: "r", Message: text, Remedy: text, Subjects: []string{"INT-02"}, Location: &pb.Location{Path: "a.yaml", Line: 3},
	}
	return &pb.Report{
		Verdict: pb.Verdict_VERDICT_FAIL, RefereeVersion: "0.1.0",
		Checks: []*pb.CheckResult{
			{Id: "path-completeness", Step: "2", Status: pb.Status_STATUS_FAIL, Evidence: text, Findings: []*pb.Finding{finding}},
		},
		Notices: []*pb.Finding{finding},
		Matrix: &pb.TraceabilityMatrix{Coverage: &pb.Ratio{Count: 1, Total: 2}, Rows: []*pb.MatrixRow{
			{SourceId: "INT-01", SourceStep: 1, SourceFlow: "basic_flow", Operations: []*pb.Operation{
				{OperationId: "listLoans", Method: "GET", Path: "/loans"},
			}},
			{SourceId: "INT-02", SourceStep: 2, SourceFlow: "basic_flow"},
		}},
		Details: &pb.Report_Validation{Validation: &pb.ValidationDetails{
			ContractPath: "contracts/UC-1-lend.openapi.yaml", SourcePath: "UC-1-lend.md", SuccessCriteria: []string{text},
		}},
	}
}

func TestMarkdownKeepsTheLayoutThatToolsRead(t *testing.T) {
	got, _ := render.Markdown(validationReport("1/2 = 50%"), render.Options{Time: time.Unix(1769850000, 0)})
	const want = `# Validation Report: UC-1-lend

**Verdict:** FAIL
**Contract:** contracts/UC-1-lend.openapi.yaml
**Source UC:** UC-1-lend.md
**Validated by:** referee 0.1.0 | 2026-01-31T09:00:00Z
**Traceability coverage:** 1/2 = 50%

## Per-Check Results

| Step | Check | Verdict | Evidence |
|---|---|---|---|
| 2 | path-completeness | FAIL | 1/2 = 50% |

## Traceability Matrix

| Interaction | Source Step | Source Flow | Mapped Operation | Path | HTTP Method |
|---|---|---|---|---|---|
| INT-01 | 1 | basic_flow | listLoans | /loans | GET |
| INT-02 | 2 | basic_flow | unmapped | — | — |

## Gaps and Recommendations
`
	if !strings.HasPrefix(got, want) || !strings.Contains(got, "| GAP-01 | 2 |") {
		t.Errorf("got\n%s", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range []string{"a | b <script>x</script> [l](u) **c** `d` &lt; \\", "# heading", "1. item", "- item", "_a_ ~~b~~"} {
		page, _ := render.Markdown(validationReport(text), render.Options{})
		tables, err := markdown.Tables("report.md", page)
		if err != nil || tables[0].Rows[0].Cells[3] != text {
			t.Errorf("%q was read back from the table as %v, %v", text, tables[0].Rows, err)
		}
		var html strings.Builder
		_, criteria, _ := strings.Cut(page, "## Success Criteria")
		if err := goldmark.Convert([]byte(criteria), &html); err != nil || strings.Count(html.String(), "<") != 4 {
			t.Errorf("%q became more than a list item: %s", text, html.String())
		}
	}
}

func TestTextHasColorOnlyWhenAskedAndNoForgedLines(t *testing.T) {
	report := validationReport("a\x1b[2J\nVerdict: PASS")
	plain, _ := render.Text(report, render.Options{})
	colored, _ := render.Text(report, render.Options{Color: true})
	if strings.Contains(plain, "\x1b") || strings.Contains(plain, "\nVerdict: PASS") || !strings.Contains(colored, "\x1b[1;31mFAIL") {
		t.Errorf("plain %q, colored %q", plain, colored)
	}
}

func TestJSONReadsBackAsTheReport(t *testing.T) {
	report, back := validationReport("<a>"), &pb.Report{}
	text, err := render.JSON(report, render.Options{})
	if err != nil || protojson.Unmarshal([]byte(text), back) != nil || !proto.Equal(report, back) {
		t.Errorf("got %s, %v", text, err)
	}
}
