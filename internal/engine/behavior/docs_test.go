package behavior_test

import (
	"net"
	"os"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestTheManualsExamplesPass(t *testing.T) {
	manual, err := os.ReadFile(testenv.Root("docs", "behavior", "steps.md"))
	examples := strings.Split(string(manual), "````markdown\n")[1:]
	if err != nil || len(examples) != 4 {
		t.Fatalf("%d examples, %v", len(examples), err)
	}
	for _, example := range examples {
		example, _, _ = strings.Cut(example, "````\n")
		t.Run(strings.Split(example, "\n")[1], func(t *testing.T) {
			if strings.Contains(example, "Type: web app") {
				testenv.Tool(t, "chromium")
			}
			_, port, _ := net.SplitHostPort(behaviortest.FreeAddress(t))
			request := behaviortest.Contract(strings.ReplaceAll(example, "8123", port))
			request.Dir = testenv.Root()
			if report := behaviortest.Run(t, request); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				t.Error(behaviortest.Describe(report))
			}
		})
	}
}
