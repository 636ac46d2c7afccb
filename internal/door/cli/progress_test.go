package cli

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func TestProgressStartsNoWorkflowCommand(t *testing.T) {
	for message, want := range map[string]string{
		"::error::x":       ": :error::x",
		"\n ::add-mask::x": "  : :add-mask::x",
		"a ##[error]b":     "a ## [error]b",
		"tests::adds":      "tests::adds",
	} {
		var out strings.Builder
		shown := newProgress(&out, false)
		shown.show(&pb.Event{Kind: &pb.Event_Progress{Progress: &pb.Progress{Message: message}}})
		if shown.note(message); out.String() != want+"\n"+want+"\n" {
			t.Errorf("%q gave %q", message, out.String())
		}
	}
}
