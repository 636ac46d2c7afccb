package render_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

const fingerprint = "0123456789abcdef"

func wantInFormat(t *testing.T, name string, report *pb.Report, options render.Options, parts ...string) {
	t.Helper()
	format, _ := render.ByName(name)
	got, err := format.Print(report, options)
	for _, part := range parts {
		if err != nil || !strings.Contains(got, part) {
			t.Errorf("%s lacks %q: %v\n%s", name, part, err, got)
		}
	}
}

func TestEveryFormatShowsAQuestionAndAnAcceptance(t *testing.T) {
	open, accepted := stubFinding(pb.Severity_SEVERITY_ERROR), stubFinding(pb.Severity_SEVERITY_NOTE)
	open.Fingerprint, open.Review = fingerprint, pb.Review_REVIEW_NEEDED
	accepted.Fingerprint, accepted.Review = fingerprint, pb.Review_REVIEW_ACCEPTED
	asks := gateReport(pb.Verdict_VERDICT_FAIL, pb.Status_STATUS_FAIL,
		&pb.GateDetails{Escalation: pb.Escalation_ESCALATION_REVIEW_NEEDED}, open)
	given := &pb.Acceptance{Fingerprint: fingerprint, AcceptedBy: "reviewer-7", AcceptTime: timestamppb.New(time.Unix(0, 0))}
	passes := gateReport(pb.Verdict_VERDICT_PASS, pb.Status_STATUS_PASS, &pb.GateDetails{Accepted: []*pb.Acceptance{given}}, accepted)
	for _, format := range render.Formats {
		if format.Takes(pb.Engine_ENGINE_GATE) {
			wantInFormat(t, format.Name, asks, render.Options{}, fingerprint)
			wantInFormat(t, format.Name, passes, render.Options{}, fingerprint, "reviewer-7", "1970-01-01T00:00:00Z")
		}
	}
	for _, name := range []string{"text", "markdown", "html", "github"} {
		wantInFormat(t, name, asks, render.Options{}, "A person must review 1 finding; run `referee accept`, or pass --accept FINGERPRINT in CI.")
	}
}

func TestKnockOutsAreListed(t *testing.T) {
	tests := []*pb.TestOutcome{{Name: "TestTotal"}}
	report := gateReport(pb.Verdict_VERDICT_PASS, pb.Status_STATUS_PASS, &pb.GateDetails{KnockOuts: []*pb.KnockOut{
		{Path: "cart.go", Line: 3, Function: "Total", Constant: "79", Outcome: pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_CAUGHT, NoticedBy: tests},
		{Path: "cart.go", Line: 9, Function: "Save", Outcome: pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_MISSED, RunBy: tests},
		{Path: "cart.go", Line: 12, Function: "Log", Excuse: "it only logs"},
	}})
	for _, name := range []string{"text", "markdown", "html"} {
		wantInFormat(t, name, report, render.Options{Verbose: name == "text"}, "cart.go:3: Total returning 79: caught; noticed by TestTotal",
			"Save returning at once: missed; run by TestTotal", "Log: not tried; excused: it only logs")
	}
}
