package check_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

func runAll(t *testing.T, runs ...func(*check.Pass)) *pb.Report {
	t.Helper()
	var checks []check.Check[int]
	for i, run := range runs {
		checks = append(checks, check.Check[int]{ID: fmt.Sprint("c", i), Run: func(_ context.Context, pass *check.Pass, _ int) error {
			run(pass)
			return nil
		}})
	}
	report, err := check.Run(t.Context(), nil, pb.Engine_ENGINE_GATE, checks, 0)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestTheVerdictFollowsFromTheAccount(t *testing.T) {
	item := check.FileItem("pay.rb")
	unread := func(pass *check.Pass) { pass.Unread(item, pb.Reason_REASON_LANGUAGE, "it is Ruby", "Exclude it.") }
	for name, c := range map[string]struct {
		run  func(*check.Pass)
		want pb.Verdict
	}{
		"judged":    {func(p *check.Pass) { p.Expect(item); p.Judged(item); p.Expect(item) }, pb.Verdict_VERDICT_PASS},
		"left out":  {func(p *check.Pass) { p.Expect(item); p.LeftOut(item, pb.Reason_REASON_EXCLUDED, "") }, pb.Verdict_VERDICT_PASS},
		"withheld":  {func(p *check.Pass) { p.Forgone(item, pb.Reason_REASON_UNSAFE, "", "") }, pb.Verdict_VERDICT_CONDITIONAL_PASS},
		"forgotten": {func(p *check.Pass) { p.Expect(item) }, pb.Verdict_VERDICT_BLOCKED},
		"unread":    {func(p *check.Pass) { unread(p); p.Judged(item) }, pb.Verdict_VERDICT_BLOCKED},
		"skipped":   {func(p *check.Pass) { unread(p); p.Skip("nothing to judge") }, pb.Verdict_VERDICT_BLOCKED},
		"failed":    {func(p *check.Pass) { unread(p); p.Report(check.Rule{Severity: check.Error}, &pb.Finding{}) }, pb.Verdict_VERDICT_FAIL},
	} {
		if report := runAll(t, c.run, func(*check.Pass) {}); report.GetVerdict() != c.want {
			t.Errorf("%s: got %v", name, report)
		}
	}
}

func TestAnItemEndsAsTheGravestThingSaidOfIt(t *testing.T) {
	ruby, python := check.FileItem("pay.rb"), check.FileItem("pay.py")
	measures := func(pass *check.Pass) {
		pass.Judged(ruby)
		pass.Judged(python)
		pass.LeftOut(check.FileItem("a/vendor/"), pb.Reason_REASON_THIRD_PARTY, "it is vendored")
	}
	parses := func(pass *check.Pass) {
		pass.Judged(python)
		pass.Unread(ruby, pb.Reason_REASON_LANGUAGE, "it is Ruby", "Exclude it.")
		pass.Evidence("1 file")
	}
	report := runAll(t, measures, parses, parses)
	tally, omissions := report.GetAccount().GetTallies()[0], report.GetAccount().GetOmissions()
	if tally.GetJudged() != 1 || tally.GetLeftOut() != 1 || tally.GetUnread() != 1 || len(omissions) != 2 {
		t.Fatalf("got %v", report.GetAccount())
	}
	if omissions[0].GetName() != "pay.rb" || !slices.Equal(omissions[0].GetCheckIds(), []string{"c1", "c2"}) {
		t.Errorf("got %v", omissions[0])
	}
	if evidence := report.GetChecks()[1].GetEvidence(); evidence != "pay.rb was not read: it is Ruby; 1 file" {
		t.Errorf("got %q", evidence)
	}
}

func TestTheAccountIsMasked(t *testing.T) {
	const address = "https://ann:hunter2horse@example.com/x"
	report := runAll(t, func(pass *check.Pass) {
		pass.Unread(check.Item{Kind: check.Clause, Name: address}, pb.Reason_REASON_UNSUPPORTED, address, address)
	})
	if strings.Contains(report.String(), "hunter2horse") {
		t.Errorf("got %v", report)
	}
}
