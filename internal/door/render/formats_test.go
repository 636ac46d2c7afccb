package render_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

func TestWhatWasNotCheckedNeverLooksClean(t *testing.T) {
	blocked := []*pb.CheckResult{{Id: "build", Status: pb.Status_STATUS_BLOCKED, Evidence: "no compiler"}}
	for name, report := range map[string]*pb.Report{
		"a check":          {Verdict: pb.Verdict_VERDICT_BLOCKED, Checks: blocked},
		"beside a failure": {Verdict: pb.Verdict_VERDICT_FAIL, Checks: blocked},
		"no checks":        {Verdict: pb.Verdict_VERDICT_BLOCKED},
		"unknown verdict":  {Verdict: 9},
	} {
		invocation := sarifRun(t, report, render.Options{}).Invocations[0]
		if *invocation.ExecutionSuccessful || len(invocation.ToolExecutionNotifications) != 1 {
			t.Errorf("%s: SARIF has %+v", name, invocation)
		}
		if suites, err := junit.Ingest([]byte(printed(t, "junit", report, render.Options{}))); err != nil || suites[0].Totals.Error != 1 {
			t.Errorf("%s: JUnit has %+v, %v", name, suites, err)
		}
		if text := printed(t, "github", report, render.Options{}); strings.Count(text, "::error ") != 2 {
			t.Errorf("%s: the annotations are %s", name, text)
		}
	}
}

func TestJUnitHasACaseForEachCheck(t *testing.T) {
	report := &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL}
	for status := pb.Status_STATUS_PASS; status <= pb.Status_STATUS_OUT_OF_SCOPE; status++ {
		report.Checks = append(report.Checks, &pb.CheckResult{Id: status.String(), Status: status})
	}
	suites, err := junit.Ingest([]byte(printed(t, "junit", report, render.Options{})))
	if err != nil {
		t.Fatal(err)
	}
	var got []junit.Status
	for _, test := range suites[0].Tests {
		got = append(got, test.Status)
	}
	if !slices.Equal(got, []junit.Status{"passed", "passed", "failed", "skipped", "error", "skipped"}) {
		t.Errorf("got %v", got)
	}
}

func TestAnnotations(t *testing.T) {
	report := &pb.Report{
		Verdict: pb.Verdict_VERDICT_CONDITIONAL_PASS,
		Engine:  pb.Engine_ENGINE_GATE, Checks: []*pb.CheckResult{{Findings: []*pb.Finding{
			{Rule: "lint.warning", Severity: check.Warning, Message: "5% off", Remedy: "Fix it.", Location: &pb.Location{Path: "a,b:c.go", Line: 2}},
			{Rule: "acceptance.covered", Severity: check.Note},
		}}},
	}
	const want = "::notice title=Referee gate::Verdict: CONDITIONAL_PASS\n" +
		"::warning title=lint.warning,file=app/a%2Cb%3Ac.go,line=2::5%25 off%0AFix it.\n"
	if got := printed(t, "github", report, render.Options{Base: "./app/"}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestACommentFitsAndKeepsEverySection(t *testing.T) {
	report := validationReport(strings.Repeat("é", 70000))
	report.Matrix.Rows = slices.Repeat(report.GetMatrix().GetRows(), 5000)
	got := printed(t, "markdown", report, render.Options{})
	for _, want := range []string{"\n\n**Verdict:** FAIL\n", "more lines of this section", "| GAP-01 |", "é … (cut)", "## Success Criteria"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing", want)
		}
	}
	if whole, _ := render.Markdown(report, render.Options{}); len(got) > 64000 || len(got) < 60000 || strings.Contains(whole, "Cut to fit") {
		t.Errorf("the comment has %d bytes, and the report %d", len(got), len(whole))
	}
}

func TestForFile(t *testing.T) {
	for path, want := range map[string]string{
		"a.SARIF": "sarif", "a.sarif.json": "sarif", "a.json": "json", "out/a.xml": "junit", "a.pdf": "", "md": "",
	} {
		if got := render.ForFile(path); got != want {
			t.Errorf("%s gave %q", path, got)
		}
	}
}
