package gate_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	double     = "\nfunc Double(a int) int {\n\treturn a * 2\n}\n"
	doubleTest = "\nfunc TestDouble(t *testing.T) {\n\tif got := Double(4); got != 8 {\n\t\tt.Errorf(\"got %d\", got)\n\t}\n}\n"
	badTag     = "\ntype Sum struct {\n\tCents int `json:cents`\n}\n"
)

func edited(text, old, replacement string) string { return strings.Replace(text, old, replacement, 1) }

func wantReview(t *testing.T, report *pb.Report, isNeeded bool) {
	t.Helper()
	if got := report.GetGate().GetEscalation(); (got == pb.Escalation_ESCALATION_REVIEW_NEEDED) != isNeeded {
		t.Errorf("escalation = %v", got)
	}
}

func TestOldDebtIsANoteEvenWhereItMoves(t *testing.T) {
	t.Parallel()
	checks := []string{"lint", "file-size", "stub-bodies"}
	long := refund + badTag + strings.Repeat("// More.\n", 300)
	tree := goProject(t).Write("old.go", long).Commit("first")
	tree.Git("mv", "old.go", "moved.go")
	expect(t, judge(t, tree.Write("moved.go", long+double), checks...), "PASS")

	tree.Write("moved.go", long+edited(badTag, "Sum", "Other")+edited(refund, "package sums\n\nfunc IssueRefund", "func SaveOrder"))
	expect(t, judge(t, tree, checks...), "FAIL lint=FAIL(lint.error@moved.go:8)(lint.error@moved.go:312)"+
		" stub-bodies=FAIL(stub@moved.go:3)(stub@moved.go:314)")
}

func TestCoverageThatWasLowMustNotFall(t *testing.T) {
	t.Parallel()
	untested := "package sums\n" + double + edited(double, "Double", "Twice")
	tree := goProject(t).Write("old.go", untested).Commit("first")
	expect(t, judge(t, tree.Write("sums.go", edited(sums, "a + b", "b + a")), "coverage"), "PASS")
	expect(t, judge(t, tree.Write("sums.go", sums+edited(double, "Double", "Again")), "coverage"),
		"FAIL coverage=FAIL(coverage.low@old.go:3)(coverage.low@sums.go:7)")
}

func TestAWaiverOverAStubAppliesOnceAccepted(t *testing.T) {
	t.Parallel()
	waived := edited(refund, "func", "// referee:ignore stub-bodies refunds are made by post\nfunc")
	tree := goProject(t).Commit("first").Write("refund.go", waived)
	report := judge(t, tree, "stub-bodies", "knock-outs")
	expect(t, report, "FAIL stub-bodies=FAIL(gate.self-excused@refund.go:4)")
	wantReview(t, report, true)
	accepted := judgeAccepting(t, tree, report, "stub-bodies", "knock-outs")
	expect(t, accepted, "PASS")
	wantReview(t, accepted, false)

	tree.Write("refund.go", edited(waived, "return nil", "_ = cents\n\treturn nil"))
	expect(t, judgeAccepting(t, tree, report, "stub-bodies"), "FAIL stub-bodies=FAIL(gate.self-excused@refund.go:4)")
}

func TestAnOrdinaryFindingCannotBeAccepted(t *testing.T) {
	t.Parallel()
	tree := goProject(t).Commit("first").Write("refund.go", refund)
	expect(t, judgeAccepting(t, tree, judge(t, tree, "stub-bodies"), "stub-bodies"), "FAIL stub-bodies=FAIL(stub@refund.go:3)")
}

func TestWhatAChangeDoesToTheBasesTests(t *testing.T) {
	t.Parallel()
	const rule = "# Rules\n\n- To double 4 gives 8.\n- Sums are in cents.\n"
	code, tests := sums+double, sumsTest+doubleTest
	broken, followed := edited(code, "a * 2", "a * 3"), edited(tests, "!= 8", "!= 12")
	for name, c := range map[string]struct {
		code, tests, spec, want string
		asks                    bool
	}{
		"skipped":   {broken, edited(tests, "\tif got := Double", "\tt.Skip()\n\tif got := Double"), rule, "disabled@sums_test.go:11", false},
		"deleted":   {broken, sumsTest, rule, "deleted@sums_test.go:0", false},
		"loosened":  {code, edited(tests, "!= 8", "< 8"), rule, "weakened@sums_test.go:12", false},
		"followed":  {broken, followed, rule, "expectation-disputed@sums_test.go:12", true},
		"specified": {broken, followed, edited(rule, "8", "12"), "", false},
		"renamed":   {code, edited(tests, "TestDouble", "TestTwiceAsMuch"), rule, "", false},
		"removed":   {sums, sumsTest, rule, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := goProject(t).Write("sums.go", code, "sums_test.go", tests, "SPEC.md", rule).Commit("first")
			report := judge(t, tree.Write("sums.go", c.code, "sums_test.go", c.tests, "SPEC.md", c.spec), "base-tests")
			wantReview(t, report, c.asks)
			if c.want == "" {
				expect(t, report, "PASS")
			} else {
				expectIn(t, report, "base-tests", "base-tests."+c.want)
			}
		})
	}
}

func TestTheTestsMustNoticeEachChangedFunction(t *testing.T) {
	t.Parallel()
	const (
		isEven     = "\nfunc IsEven(a int) bool {\n\treturn a%2 == 0\n}\n"
		isEvenTest = "\nfunc TestIsEven(t *testing.T) {\n\tif !IsEven(2) {\n\t\tt.Fail()\n\t}\n}\n"
		untested   = "\nfunc Half(a int) int {\n\treturn a / 2\n}\n"
		accessor   = "\ntype Box struct{ size int }\n\nfunc (b Box) Size() int { return b.size }\n"
	)
	tree := goProject(t).Write("old.go", "package sums\n"+edited(untested, "Half", "Old")).Commit("first")
	tree.Write("sums.go", sums+double+isEven+untested+accessor, "sums_test.go", sumsTest+doubleTest+isEvenTest,
		"old.go", "package sums\n"+edited(edited(untested, "Half", "Old"), "a / 2", "a >> 1"))
	before := tree.Git("status", "--porcelain", "--ignored") + tree.Git("diff") + tree.Git("count-objects")
	report := judge(t, tree, "knock-outs")
	expect(t, report, "FAIL knock-outs=FAIL(knockout.missed@sums.go:11)(knockout.not-run@sums.go:15)")
	expectKnockOuts(t, report,
		"Old MISSED excused", "Double 0 CAUGHT TestDouble", "Double 79 CAUGHT TestDouble",
		"IsEven false CAUGHT TestIsEven", "IsEven true MISSED TestIsEven", "Half MISSED", "Box.Size UNSPECIFIED excused")
	if after := tree.Git("status", "--porcelain", "--ignored") + tree.Git("diff") + tree.Git("count-objects"); after != before {
		t.Errorf("the tree changed from\n%s\nto\n%s", before, after)
	}
}

func TestKnockOutsThatCannotBeTriedBlock(t *testing.T) {
	t.Parallel()
	change := func(tree testenv.Tree) testenv.Tree {
		return tree.Commit("first").Write("sums.go", sums+double, "sums_test.go", tree.Read("sums_test.go")+doubleTest)
	}
	report := judge(t, change(goProject(t).Write(".referee.yaml", "budget: 1ms")), "knock-outs")
	expectAccount(t, report, "BLOCKED Double=unread:budget")

	tree := goProject(t)
	onlyHere := "\nfunc init() {\n\tif here, _ := os.Getwd(); filepath.Base(here) == \"fork\" {\n\t\tpanic(here)\n\t}\n}\n"
	tree.Write("here_test.go", "package sums\n\nimport (\n\t\"os\"\n\t\"path/filepath\"\n)\n"+onlyHere)
	expectAccount(t, judge(t, change(tree), "knock-outs"), "BLOCKED Double=unread:prerequisite")
}

func TestARunWithNoBaseHasNoExperiments(t *testing.T) {
	t.Parallel()
	for _, result := range judge(t, goProject(t), "file-size").GetChecks() {
		if result.GetId() == "base-tests" || result.GetId() == "knock-outs" {
			t.Errorf("the report has %v", result)
		}
	}
}
