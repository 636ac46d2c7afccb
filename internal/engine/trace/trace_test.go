package trace_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/trace"
)

func TestEachLinkBreaksItsOwnCells(t *testing.T) {
	const listing = "\tmux.HandleFunc(\"GET /orders\", listOrders)\n"
	for _, c := range []struct {
		name, file, text, matrix string
		found                    []string
	}{
		{"whole", "README.md", "", "+++++ +++++", nil},
		{"a rule", specPath, specHead + creates + lists + isRule, "+++++ +++++ ---?-", nil},
		{"no operation", contractPath, contractHead + posts, "+++++ x??++", []string{"operation-missing FR-010", "route-unasked GET /orders"}},
		{"a guess", specPath, specHead + creates + lists + "- **FR-003**: Users MUST be able to delete a widget\n", "+++++ +++++ ?????", nil},
		{"unreadable contract", contractPath, contractHead + "   [\n", "???++ ???++", nil},
		{"requirement removed", specPath, specHead + creates, "+++++", []string{"contract-stale FR-010", "route-unasked GET /orders"}},
		{"a story cited too", contractPath, contractHead + swap(posts, "FR-001", "[FR-001, US-1]") + gets, "+++++ +++++", nil},
		{"no route", "main.go", swap(server, listing, ""), "+++++ +xx++", []string{"route-missing FR-010"}},
		{"only a catch-all", "main.go", swap(server, `"GET /orders"`, `"/"`), "+++++ +xx++", []string{"route-missing FR-010"}},
		{"stub handler", "main.go", swap(server, "json.NewEncoder(w).Encode(orders)",
			`panic("not implemented")`), "+++++ ++x++", []string{"handler-stub FR-010"}},
		{"stub behind it", "main.go", swap(server, "orders = append(orders, item); return 201",
			`panic("not implemented")`), "++x++ +++++", []string{"handler-stub FR-001"}},
		{"inline stub", "main.go", swap(server, "listOrders)", "func(w http.ResponseWriter, "+
			"r *http.Request) {\n\t\tpanic(\"not implemented\")\n\t})"), "+++++ ++x++", []string{"handler-stub FR-010"}},
		{"test skipped", "main_test.go", swap(goTests, "if len", "t.Skip()\n\tif len"), "+++++ +++x+", []string{"test-broken FR-010"}},
		{"test asserts nothing", "main_test.go", swap(goTests, `t.Fatal("not listed")`, "return"), "+++++ +++x+", []string{"test-broken FR-010"}},
		{"subtests skipped", "main_test.go", swap(goTests, `if len(orders) != 1 { t.Fatal("not listed") }`,
			`t.Run("a", func(t *testing.T) { t.Skip(); t.Fatal("a") })`), "+++++ +++?+", nil},
		{"FR-1 is not FR-10", "main_test.go", swap(goTests, "FR-010", "FR-1, FR-100 and NFR-010"), "+++++ +++?+", nil},
		{"FR-10 is FR-010", "main_test.go", swap(goTests, "FR-010", "FR-10"), "+++++ +++++", nil},
		{"a variable is no id", "main_test.go", swap(swap(goTests, "FR-010", "it"), "len(orders)", "fr10"), "+++++ +++?+", nil},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, run(t, project(t, c.file, c.text), evidence()...), c.matrix, c.found...) })
	}
}

func TestReportsAreTheOnlyEvidenceOfRunning(t *testing.T) {
	ownWord := behaviorReport(passed, "FR-001")
	ownWord.Checks[0].Findings = []*pb.Finding{{Severity: pb.Severity_SEVERITY_WARNING}}
	for _, c := range []struct {
		name, matrix, found string
		report              *pb.Report
	}{
		{"another test", "+++?? +++??", "", gateReport("main_test.go", passed, "TestOther")},
		{"another folder", "+++?? +++??", "", gateReport("other/main_test.go", passed, "TestLists")},
		{"test failed", "+++?? +++x?", "test-broken FR-010", gateReport("main_test.go", failed, "TestLists")},
		{"test skipped", "+++?? +++x?", "test-broken FR-010", gateReport("main_test.go", skipped, "TestLists")},
		{"clause failed", "+++?x +++??", "behavior-failed FR-001", behaviorReport(failed, "FR-1")},
		{"clause blocked", "+++?? +++??", "", behaviorReport(pb.Status_STATUS_BLOCKED, "FR-001")},
		{"clause out of scope", "+++?? +++??", "", behaviorReport(pb.Status_STATUS_OUT_OF_SCOPE, "FR-001")},
		{"the product's own word", "+++?? +++??", "", ownWord},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, run(t, project(t), c.report), c.matrix, slices.DeleteFunc([]string{c.found}, func(s string) bool { return s == "" })...)
		})
	}
	report := run(t, project(t))
	expect(t, report, "+++?? +++??")
	if report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED || report.GetTrace().GetRows()[0].GetState() != pb.LinkState_LINK_STATE_NOT_CHECKED {
		t.Errorf("without reports: %v", report)
	}
}

func TestAReportOfOneFolderIsNotOfItsTwin(t *testing.T) {
	tree := project(t, "main_test.go", "package main\n", "a/x_test.go", goTests)
	report := gateReport("x_test.go", passed, "TestLists")
	expect(t, run(t, tree, report), "+++?? ++++?")
	expect(t, run(t, tree.Write("b/x_test.go", goTests), report), "+++?? +++??")
}

func TestIDsRepeatedAcrossSpecs(t *testing.T) {
	for comment, matrix := range map[string]string{
		"FR-010":                                 "+++?? ---?-",
		"FR-010 of 001-orders":                   "++++? ---?-",
		"FR-010 of 001-orders-audit":             "+++?? ---+-",
		"FR-010; 001-orders or 001-orders-audit": "+++?? ---?-",
	} {
		tree := project(t, "specs/001-orders-audit/spec.md",
			specHead+swap(isRule, "002", "010"), "main_test.go", swap(goTests, "FR-010", comment))
		own, other, _ := strings.Cut(matrix, " ")
		claims := map[string][]string{"---+-": {"claim-only FR-010"}}[other]
		expect(t, run(t, tree, evidence()[0], behaviorReport(passed, "FR-010")), other+" ++++? "+own, claims...)
	}
}

func TestFilesWithBOMAndCRLF(t *testing.T) {
	tree := project(t, "tasks.md", "- [x] T001 Create main.go\n- [x] T002 Create src/gone.go\n")
	for _, name := range []string{specPath, contractPath, "main.go", "main_test.go", "tasks.md"} {
		tree.Write(name, "\ufeff"+strings.ReplaceAll(tree.Read(name), "\n", "\r\n"))
	}
	expect(t, run(t, tree, evidence()...), "+++++ +++++", "task-file-missing T002")
}

func TestAProjectWithNoHTTPInterface(t *testing.T) {
	tree := testenv.NewTree(t, specPath, specHead+creates+lists, "main_test.go", goTests)
	expect(t, run(t, tree, evidence()[0]), "---+? ---+?")
	report := run(t, tree, evidence()...)
	expect(t, report, "---++ ---++", "claim-only FR-001", "claim-only FR-010")
	tried := evidence()
	tried[1].GetBehavior().GetClauses()[0].TriedIds = []string{"FR-001", "FR-010"}
	if seen := run(t, tree, tried...); report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS ||
		seen.GetVerdict() != pb.Verdict_VERDICT_PASS {
		t.Errorf("on claims it is %s, and once tried %s", report.GetVerdict(), seen.GetVerdict())
	}
	expect(t, run(t, tree.Write(specPath, specHead+swap(creates, "order", "order through the API"))), "x????", "operation-missing FR-001")
}

func TestRefusals(t *testing.T) {
	if _, err := try(t, testenv.NewTree(t, "main.go", server)); err == nil || !strings.Contains(err.Error(), "no requirements") {
		t.Errorf("no spec: %v", err)
	}
	if _, err := try(t, project(t), &pb.Report{}); err == nil || !strings.Contains(err.Error(), "gate and behavior") {
		t.Errorf("another engine's report: %v", err)
	}
}

func TestRulesAreTheTraces(t *testing.T) {
	for _, rule := range trace.Rules() {
		if !strings.HasPrefix(rule.ID, "trace.") || rule.Summary == "" {
			t.Errorf("%+v", rule)
		}
	}
}

func TestATestOfAStorysScenarioCountsForTheRequirementThatItCites(t *testing.T) {
	const story = "\n## User Scenarios\n\n### User Story 1 - Look\n\n1. **Given** an order, **When** I list them, **Then** I see it (FR-010)\n"
	for comment, cell := range map[string]string{"US1-1": "+", "US1-2": "?"} {
		tree := project(t, specPath, specHead+creates+lists+story, "main_test.go", swap(goTests, "FR-010", comment))
		expect(t, run(t, tree, evidence()...), "+++++ +++"+cell+"+")
	}
}

func TestAnIDInATestsBodyCounts(t *testing.T) {
	tests := swap(swap(goTests, "FR-010", "it"), "not listed", "FR-010 is not met")
	expect(t, run(t, project(t, "main_test.go", tests), evidence()...), "+++++ +++++")
}
