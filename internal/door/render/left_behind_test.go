package render_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

func TestWhatWasLeftBehindIsListedEvenOnAPass(t *testing.T) {
	details := &pb.BehaviorDetails{}
	for id := range 15 {
		details.LeftBehind = append(details.LeftBehind, fmt.Sprintf("/notes/%d: DELETE answered 409", id))
	}
	report := &pb.Report{Verdict: pb.Verdict_VERDICT_PASS, Details: &pb.Report_Behavior{Behavior: details}}
	if short, _ := render.Text(report, render.Options{}); !strings.Contains(short, "/notes/9: DELETE answered 409\n  and 5 more") {
		t.Errorf("got %s", short)
	}
	for _, write := range []func(*pb.Report, render.Options) (string, error){render.Text, render.Markdown, render.HTML} {
		if whole, err := write(report, render.Options{Verbose: true}); !strings.Contains(whole, "/notes/14: DELETE answered 409") {
			t.Errorf("got %s, %v", whole, err)
		}
	}
}
