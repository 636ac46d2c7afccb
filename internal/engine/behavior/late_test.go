package behavior_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestAnUnansweredRequestFailsOnlyIfItIsJudged(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(server.Close)
	for steps, want := range map[string]pb.Verdict{
		"GET /a\nrequire status 200\nGET /b\nexpect status 200": pb.Verdict_VERDICT_BLOCKED,
		"GET /a\nrequire status != 429\nexpect status 200":      pb.Verdict_VERDICT_FAIL,
	} {
		request := behaviortest.Contract("## Target\n\n- Type: API\n- URL: " + server.URL +
			"\n\n## User Tasks\n\n1. It answers.\n\n```steps\n" + steps + "\n```\n")
		request.StepTimeoutSeconds = 1
		if report := behaviortest.Run(t, request); report.GetVerdict() != want {
			t.Errorf("want %v, got %s", want, behaviortest.Describe(report))
		}
	}
}
