package render_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

func checkReport(findings ...*pb.Finding) *pb.Report {
	return &pb.Report{
		Engine: pb.Engine_ENGINE_CHECK, Verdict: pb.Verdict_VERDICT_FAIL, Checks: []*pb.CheckResult{{Id: "code", Findings: findings}},
		Details: &pb.Report_Feature{Feature: &pb.FeatureDetails{Specs: []*pb.CheckedSpec{{Path: "spec.md"}}}},
	}
}

func TestEachJudgedThingHasItsOwnCategory(t *testing.T) {
	for want, each := range map[string]struct {
		report  *pb.Report
		options render.Options
	}{
		"referee/check/":           {checkReport(), render.Options{Base: "."}},
		"referee/check/a/b/":       {checkReport(), render.Options{Base: "/work/a/b/", WorkDir: "/work"}},
		"referee/check/a/node-22/": {checkReport(), render.Options{Base: "./a", Category: "node-22"}},
	} {
		if got := *sarifRun(t, each.report, each.options).AutomationDetails.ID; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	report := validationReport("x")
	report.GetValidation().ContractPath = "api/orders.yaml"
	if got := *sarifRun(t, report, render.Options{}).AutomationDetails.ID; !strings.HasSuffix(got, "/api/orders.yaml/") {
		t.Errorf("got %s", got)
	}
}

func TestAResultHasWhatCodeScanningReads(t *testing.T) {
	report := checkReport(
		&pb.Finding{Rule: "a", Fingerprint: "f1", Location: &pb.Location{Path: "spec.md", Line: 3}},
		&pb.Finding{Rule: "a", Fingerprint: "f2"},
		&pb.Finding{Rule: "a", Fingerprint: "f3", Location: &pb.Location{Path: "gone.go"}},
	)
	report.GetFeature().Accepted = []*pb.Acceptance{{Fingerprint: "f3", AcceptedBy: "kim"}}
	source := func(path string) (string, bool) { return " a\nb\n  \t\tc\n d", path == "spec.md" }
	results := sarifRun(t, report, render.Options{Source: source}).Results
	// The first two are what GitHub's upload action computes for this text.
	for i, want := range []string{"180aee12dab6264:1", "271789c17abda88f:1", "f3:1"} {
		if got := results[i].PartialFingerprints["primaryLocationLineHash"]; got != want ||
			results[i].Locations[0].PhysicalLocation.Region == nil {
			t.Errorf("result %d has the hash %s, or no region", i, got)
		}
	}
	if len(results[2].Suppressions) != 1 || !strings.Contains(printed(t, "github", report, render.Options{}), "Accepted by kim") {
		t.Error("a check's acceptance does not show")
	}
}

func TestALargeLogKeepsTheGravestFindings(t *testing.T) {
	warnings := slices.Repeat([]*pb.Finding{{Rule: "slight", Severity: check.Warning}}, 25_001)
	text, err := render.SARIF(checkReport(append(warnings, &pb.Finding{Rule: "grave", Severity: check.Error})...), render.Options{})
	var log struct {
		Runs []struct{ Results []struct{ RuleID string } }
	}
	if err != nil || json.Unmarshal([]byte(text), &log) != nil {
		t.Fatal(err)
	}
	if results := log.Runs[0].Results; len(results) != 25_000 ||
		results[0].RuleID != "grave" || !strings.Contains(text, "leaves out 2 findings") {
		t.Errorf("got %d results, the first of %s", len(results), results[0].RuleID)
	}
}

func TestOnlyTenAnnotationsOfALevelAreKept(t *testing.T) {
	got := render.FirstAnnotations(strings.Repeat("::error title=a::b\n", 12) + strings.Repeat("::warning title=a::b\n", 10))
	if strings.Count(got, "::error") != 10 || strings.Count(got, "::warning title=a") != 10 || !strings.Contains(got, "::3 more are in") {
		t.Errorf("got %s", got)
	}
}
