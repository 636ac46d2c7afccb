package gate_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/gate"
)

const (
	sums = `package sums

func Add(a, b int) int {
	return a + b
}
`
	sumsTest = `package sums

import "testing"

func TestAdd(t *testing.T) {
	if got := Add(1, 2); got != 3 {
		t.Errorf("got %d", got)
	}
}
`
	refund = `package sums

func IssueRefund(order string, cents int) error {
	return nil
}
`
)

// goProject is the smallest code base that passes.
func goProject(t *testing.T) testenv.Tree {
	t.Helper()
	return testenv.NewTree(t, "go.mod", "module sums\n\ngo 1.22\n", "sums.go", sums, "sums_test.go", sumsTest)
}

func try(tb testing.TB, dir string, request *pb.RunGateRequest) (*pb.Report, error) {
	tb.Helper()
	request.Workspace = &pb.RunGateRequest_Path{Path: dir}
	return gate.Run(tb.Context(), request, nil)
}

func judge(t *testing.T, tree testenv.Tree, only ...string) *pb.Report {
	t.Helper()
	report, err := try(t, tree.Dir, &pb.RunGateRequest{Only: only})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// judgeAccepting judges again, with all that an earlier report lets a person accept.
func judgeAccepting(t *testing.T, tree testenv.Tree, earlier *pb.Report, only ...string) *pb.Report {
	t.Helper()
	request := &pb.RunGateRequest{Only: only}
	for _, result := range earlier.GetChecks() {
		request.Accept = append(request.Accept, lists.Map(result.GetFindings(), (*pb.Finding).GetFingerprint)...)
	}
	report, err := try(t, tree.Dir, request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// expect wants the verdict, and then each check that neither passed nor was
// skipped, with its findings: "FAIL build=FAIL(build.error@a.go:3)".
func expect(t *testing.T, report *pb.Report, want string) {
	t.Helper()
	got := strings.TrimPrefix(report.GetVerdict().String(), "VERDICT_")
	for _, result := range report.GetChecks() {
		if result.GetStatus() == pb.Status_STATUS_PASS || result.GetStatus() == pb.Status_STATUS_SKIP {
			continue
		}
		got += " " + result.GetId() + "=" + strings.TrimPrefix(result.GetStatus().String(), "STATUS_")
		for _, finding := range result.GetFindings() {
			rule := finding.GetRule()
			if result.GetId() == "stub-bodies" && strings.HasPrefix(rule, "stub.") {
				rule = "stub"
			}
			got += fmt.Sprintf("(%s@%s:%d)", rule, finding.GetLocation().GetPath(), finding.GetLocation().GetLine())
		}
	}
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
		for _, result := range report.GetChecks() {
			if result.GetStatus() != pb.Status_STATUS_SKIP {
				t.Logf("%s: %s %v", result.GetId(), result.GetEvidence(), result.GetFindings())
			}
		}
	}
}

func evidence(report *pb.Report, id string) string {
	for _, result := range report.GetChecks() {
		if result.GetId() == id {
			return result.GetEvidence()
		}
	}
	return ""
}

func linesOfCode(count int) string { return "package sums\n" + strings.Repeat("\n", count-1) }
