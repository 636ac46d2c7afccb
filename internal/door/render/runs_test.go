package render_test

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

func TestListingsOfRunsAreKnownAsResults(t *testing.T) {
	run := &pb.Run{Id: "r1", Engine: pb.Engine_ENGINE_GATE, State: pb.RunState_RUN_STATE_QUEUED}
	for _, format := range []string{"text", "markdown", "json"} {
		one, _ := render.Run(run, format, render.Options{})
		many, _ := render.Runs(&pb.ListRunsResponse{Runs: []*pb.Run{run}}, format)
		none, _ := render.Runs(&pb.ListRunsResponse{}, format)
		for _, text := range []string{one, many, none} {
			if !check.IsReport(text) {
				t.Errorf("not known:\n%s", text)
			}
		}
	}
}

func TestRunsInEachFormat(t *testing.T) {
	ended := &pb.Run{
		Id: "r1", Engine: pb.Engine(99), State: pb.RunState_RUN_STATE_COMPLETED,
		Verdict: pb.Verdict_VERDICT_CONDITIONAL_PASS, RequestId: "a|b\n\x1b[2J",
		StartTime: timestamppb.New(time.Unix(1, 0)), EndTime: timestamppb.New(time.Unix(91, 0)),
		Report: &pb.Report{Details: &pb.Report_Generation{Generation: &pb.GenerationDetails{Summary: "all mapped"}}},
	}
	refused := &pb.Run{
		Id: "r2", State: pb.RunState_RUN_STATE_REFUSED, Failure: &pb.Failure{Message: "no title", Location: &pb.Location{Path: "spec"}},
	}
	for format, wants := range map[string][]string{
		"text":     {"r1  99      completed  conditional-pass", "1m30s", "r2  -  ", "Cause:      spec: no title\n", "all mapped"},
		"markdown": {"| r1 | 99 | completed |", `a\|b`, "- **State:** refused\n", "# Generation Report"},
		"json":     {`"runs": [`, `"state": "RUN_STATE_REFUSED"`, `"summary": "all mapped"`},
	} {
		got, err := render.Runs(&pb.ListRunsResponse{Runs: []*pb.Run{ended, refused}}, format)
		if err != nil {
			t.Fatal(err)
		}
		for _, run := range []*pb.Run{ended, refused} {
			text, err := render.Run(run, format, render.Options{})
			if got += text; err != nil {
				t.Fatal(err)
			}
		}
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, "\x1b") {
				t.Errorf("%s: want %q, and no escape code, in:\n%s", format, want, got)
			}
		}
	}
}
