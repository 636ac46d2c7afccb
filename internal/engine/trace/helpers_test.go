package trace_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/trace"
)

func try(tb testing.TB, tree testenv.Tree, reports ...*pb.Report) (*pb.Report, error) {
	tb.Helper()
	request := &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{Path: tree.Dir}, Reports: stamped(tb, tree, reports)}
	return trace.Run(tb.Context(), request, check.NewStream(func(*pb.Event) error { return nil }))
}

func run(tb testing.TB, tree testenv.Tree, reports ...*pb.Report) *pb.Report {
	tb.Helper()
	report, err := try(tb, tree, reports...)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func findings(report *pb.Report) (all []*pb.Finding) {
	for _, result := range report.GetChecks() {
		all = append(all, result.GetFindings()...)
	}
	return all
}

// expect compares the matrix, and each finding's rule and first subject. A row is its
// five cells, each + (holds), x (broken), ? (not checked) or - (not needed).
func expect(t *testing.T, report *pb.Report, matrix string, found ...string) {
	t.Helper()
	var rows, got []string
	for _, row := range report.GetTrace().GetRows() {
		var cells []byte
		for _, link := range []*pb.Link{row.GetOperation(), row.GetRoute(), row.GetHandler(), row.GetTests(), row.GetBehavior()} {
			cells = append(cells, " +x?-"[link.GetState()])
			if link.GetState() == pb.LinkState_LINK_STATE_HOLDS && link.GetEvidence()[0].GetLocation().GetLine() == 0 {
				t.Errorf("%s has a link that holds and has no place: %v", row.GetId(), link)
			}
		}
		rows = append(rows, string(cells))
	}
	for _, finding := range findings(report) {
		got = append(got, strings.TrimPrefix(finding.GetRule(), "trace.")+" "+finding.GetSubjects()[0])
	}
	if strings.Join(rows, " ") != matrix || !slices.Equal(got, found) {
		t.Errorf("got %s %q, want %s %q", rows, got, matrix, found)
	}
	if isPass := report.GetVerdict() == pb.Verdict_VERDICT_PASS; isPass && strings.ContainsAny(matrix, "x?") {
		t.Errorf("%s passed", matrix)
	}
}

func gateReport(path string, status pb.Status, names ...string) *pb.Report {
	details := &pb.GateDetails{}
	for _, name := range names {
		details.Tests = append(details.Tests, &pb.TestOutcome{Path: path, Name: name, Status: status})
	}
	return &pb.Report{Details: &pb.Report_Gate{Gate: details}}
}

// behaviorReport has one clause, which cites the ids.
func behaviorReport(status pb.Status, ids ...string) *pb.Report {
	return &pb.Report{
		Checks: []*pb.CheckResult{{Id: "B1", Status: status}},
		Details: &pb.Report_Behavior{Behavior: &pb.BehaviorDetails{
			Clauses: []*pb.Clause{{Id: "B1", RequirementIds: ids, Location: &pb.Location{Path: "behavior.md", Line: 3}}},
		}},
	}
}

const (
	passed  = pb.Status_STATUS_PASS
	failed  = pb.Status_STATUS_FAIL
	skipped = pb.Status_STATUS_SKIP

	specPath     = "specs/001-orders/spec.md"
	contractPath = "specs/001-orders/contracts/openapi.yaml"

	specHead = "# Feature Specification: Orders\n\n## Requirements\n\n### Key Entities\n\n" +
		"- **Order**: A purchase, with a status (pending, paid, shipped)\n\n### Functional Requirements\n\n"
	creates = "- **FR-001**: Users MUST be able to create an order\n"
	lists   = "- **FR-010**: Users MUST be able to list orders\n"
	isRule  = "- **FR-002**: Totals MUST be rounded to two decimals\n"

	contractHead = "openapi: 3.0.3\ninfo: {title: Orders, version: '1'}\npaths:\n  /orders:\n"
	posts        = "    post: {x-fr-id: FR-001, responses: {'201': {description: Made}}}\n"
	gets         = "    get: {x-fr-id: FR-010, responses: {'200': {description: Listed}}}\n"

	server = `package main

import (
	"encoding/json"
	"net/http"
)

var orders []string

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders", createOrder)
	mux.HandleFunc("GET /orders", listOrders)
	http.ListenAndServe(":8080", mux)
}

func createOrder(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(saveOrder(r.FormValue("item")))
}

func saveOrder(item string) int {
	orders = append(orders, item); return 201
}

func listOrders(w http.ResponseWriter, r *http.Request) {
	json.NewEncoder(w).Encode(orders)
}
`
	goTests = `package main

import "testing"

func TestFR001Creates(t *testing.T) {
	if saveOrder("tea") != 201 { t.Fatal("not saved") }
}

// Covers FR-010.
func TestLists(t *testing.T) {
	if len(orders) != 1 { t.Fatal("not listed") }
}
`
)

// project has two requirements, FR-001 and FR-010, with every link. The files given replace or join its own.
func project(tb testing.TB, namesAndTexts ...string) testenv.Tree {
	tb.Helper()
	return testenv.NewTree(tb, specPath, specHead+creates+lists, contractPath,
		contractHead+posts+gets, "main.go", server, "main_test.go", goTests).Write(namesAndTexts...)
}

func evidence() []*pb.Report {
	return []*pb.Report{gateReport("main_test.go", passed, "TestFR001Creates", "TestLists"), behaviorReport(passed, "FR-001", "FR-010")}
}

func swap(text, from, to string) string { return strings.Replace(text, from, to, 1) }
