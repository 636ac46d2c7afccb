package check_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// ending makes a check that ends in the named way.
func ending(way string) check.Check[int] {
	return check.Check[int]{ID: way, Run: func(_ context.Context, pass *check.Pass, _ int) error {
		switch way {
		case "fail":
			pass.Report(check.Rule{Severity: check.Error}, &pb.Finding{})
		case "warn":
			pass.Report(check.Rule{Severity: check.Warning}, &pb.Finding{})
		case "note":
			pass.Progress("looking")
			pass.Report(check.Rule{Severity: check.Note}, &pb.Finding{})
		case "skip":
			pass.Skip("does not apply")
		case "break":
			return errors.ErrUnsupported
		}
		return nil
	}}
}

func TestVerdicts(t *testing.T) {
	for want, ways := range map[pb.Verdict][2]string{
		pb.Verdict_VERDICT_PASS:             {"note", "skip"},
		pb.Verdict_VERDICT_CONDITIONAL_PASS: {"warn", "note"},
		pb.Verdict_VERDICT_FAIL:             {"fail", "warn"},
		pb.Verdict_VERDICT_BLOCKED:          {"skip", "skip"},
	} {
		report, err := check.Run(t.Context(), nil, pb.Engine_ENGINE_GATE, []check.Check[int]{ending(ways[0]), ending(ways[1])}, 0)
		if report.GetVerdict() != want || len(report.GetChecks()) != 2 {
			t.Errorf("%v: got %v, %v", ways, report, err)
		}
	}
}

func TestBreakdownGivesNoReport(t *testing.T) {
	report, err := check.Run(t.Context(), nil, pb.Engine_ENGINE_GATE, []check.Check[int]{ending("note"), ending("break")}, 0)
	if report != nil || !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, %v", report, err)
	}
}

func TestEventsAreNumberedAndEndWithFinished(t *testing.T) {
	var got []string
	events := check.NewStream(func(event *pb.Event) error {
		got = append(got, fmt.Sprintf("%d %T", event.GetSequence(), event.GetKind()))
		return nil
	})
	report, err := check.Run(t.Context(), events, pb.Engine_ENGINE_GATE, []check.Check[int]{ending("note")}, 0)
	want := []string{"1 *refereev1.Event_Started", "2 *refereev1.Event_Progress", "3 *refereev1.Event_Check", "4 *refereev1.Event_Finished"}
	if err = errors.Join(err, events.Finish(report)); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSettleOrdersDropsRepeatsAndTellsTwinsApart(t *testing.T) {
	at := func(line int32) *pb.Finding {
		return &pb.Finding{Rule: "r", Location: &pb.Location{Path: "f", Line: line}}
	}
	got := check.Settle([]*pb.Finding{at(9), at(2), at(9)})
	if len(got) != 2 || got[0].GetLocation().GetLine() != 2 || got[0].GetFingerprint() == got[1].GetFingerprint() {
		t.Errorf("got %v", got)
	}
}

func TestFormatRatio(t *testing.T) {
	for _, want := range []string{"0/0", "0/3 = 0%", "2/3 = 66.7%", "4/5 = 80%", "9999/10000 = 99.9%", "1/10000 = 0.1%", "7/7 = 100%"} {
		var ratio pb.Ratio
		if _, err := fmt.Sscanf(want, "%d/%d", &ratio.Count, &ratio.Total); err != nil || check.FormatRatio(&ratio) != want {
			t.Errorf("got %s, want %s", check.FormatRatio(&ratio), want)
		}
	}
}

func TestASkipSaysWhyAndAFindingWhichRequirements(t *testing.T) {
	cites := check.Check[int]{Run: func(_ context.Context, pass *check.Pass, _ int) error {
		pass.Skip("nothing to judge")
		pass.Report(check.Rule{Severity: check.Error}, &pb.Finding{Subjects: []string{"GET /notes", "FR-001"}})
		return nil
	}}
	unchosen := check.Check[int]{Run: func(_ context.Context, pass *check.Pass, _ int) error {
		pass.SkipUnchosen()
		return nil
	}}
	source := &pb.Source{Requirements: []*pb.Requirement{{Id: "FR-001"}}}
	report, err := check.Run(t.Context(), nil, pb.Engine_ENGINE_GATE,
		check.Citing(source, []check.Check[int]{cites, unchosen, ending("skip")}), 0)
	var got []string
	for _, result := range report.GetChecks() {
		got = append(got, result.GetSkipReason().String())
	}
	want := []string{"SKIP_REASON_UNSPECIFIED", "SKIP_REASON_NOT_CHOSEN", "SKIP_REASON_NOT_APPLICABLE"}
	if err != nil || !slices.Equal(got, want) ||
		!slices.Equal(report.GetChecks()[0].GetFindings()[0].GetRequirementIds(), []string{"FR-001"}) {
		t.Errorf("got %v, %v", report, err)
	}
}
