package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/service"
)

const planted = "plumtreeorchard"

// leakyTarget gives a secret away in every body and cookie, and counts its requests.
func leakyTarget(t *testing.T) (url string, requests *atomic.Int32) {
	t.Helper()
	requests = new(atomic.Int32)
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "flavour", Value: planted})
		fmt.Fprintf(w, `{"motto": %q}`, planted)
	}))
	t.Cleanup(target.Close)
	return target.URL, requests
}

func behaviorRequest(url, prose string, steps ...string) *pb.ValidateBehaviorRequest {
	text := "## Target\n- Type: API\n- Credentials: `$PLANTED`\n\n## User Tasks\n1. " +
		prose + "\n   ```steps\n   " + strings.Join(steps, "\n   ") + "\n   ```\n"
	return &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Contract{Contract: workspace.TextDocument("contract.md", text)}, Url: url,
	}
}

// bothStreams makes a call over gRPC and over REST.
func (r *running) bothStreams(t *testing.T, request *pb.ValidateBehaviorRequest) [][]*pb.Event {
	t.Helper()
	events, err := receiveAll(pb.NewBehaviorServiceClient(r.conn).ValidateBehavior(withToken(t.Context(), token), request))
	if err != nil {
		t.Fatal(err)
	}
	_, lines := r.post(t, "/v1/behavior:validate", request)
	return [][]*pb.Event{events, eventLines(t, lines)}
}

func TestBehaviorIsClosedUnlessTheOperatorOpensIt(t *testing.T) {
	url, requests := leakyTarget(t)
	other, _ := leakyTarget(t)
	root, allowed := t.TempDir(), egress.Rules{url}
	for _, c := range []struct {
		name                string
		policy              service.Policy
		launch, dir, reason string
	}{
		{"no target", service.Policy{}, "", "", "TARGET_FORBIDDEN"},
		{"another port", service.Policy{Targets: egress.Rules{other}}, "", "", "TARGET_FORBIDDEN"},
		{"no commands", service.Policy{Targets: allowed, Roots: []string{root}}, "true", root, "EXEC_FORBIDDEN"},
		{"no root", service.Policy{Targets: allowed, AllowExec: true}, "true", root, "WORKSPACE_FORBIDDEN"},
		{"outside the root", service.Policy{
			Targets: allowed, AllowExec: true, Roots: []string{root},
		}, "true", t.TempDir(), "WORKSPACE_FORBIDDEN"},
	} {
		r := serveWith(t, c.policy)
		request := behaviorRequest(url, "It answers.", "GET /", "expect status 200")
		request.Launch, request.Dir = c.launch, c.dir
		for _, request.Detach = range []bool{false, true} {
			r.wantRefusal(t, token, request, codes.PermissionDenied, http.StatusForbidden, c.reason)
		}
	}
	if requests.Load() > 0 {
		t.Error("a refused call reached the target")
	}
}

func TestBehaviorNeverReadsTheServersEnvironment(t *testing.T) {
	t.Setenv("PLANTED", planted)
	url, requests := leakyTarget(t)
	r := serveWith(t, service.Policy{Targets: egress.Rules{url}})
	for _, events := range r.bothStreams(t, behaviorRequest(url, "It answers.", "GET /{{env.PLANTED}}", "expect status 200")) {
		if report := auditStream(t, events); report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED || requests.Load() > 0 {
			t.Errorf("%d requests, and %v", requests.Load(), report)
		}
	}
}

func TestNoEventHoldsASecret(t *testing.T) {
	url, _ := leakyTarget(t)
	r := serveWith(t, service.Policy{Targets: egress.Rules{url}})
	for expected, verdict := range map[string]pb.Verdict{"{{env.PLANTED}}": pb.Verdict_VERDICT_PASS, "other": pb.Verdict_VERDICT_FAIL} {
		request := behaviorRequest(url, "Ask for "+planted, "GET /"+planted, `expect $.motto == "`+expected+`"`)
		request.Env = map[string]string{"PLANTED": planted}
		for _, events := range r.bothStreams(t, request) {
			if auditStream(t, events).GetVerdict() != verdict || strings.Contains(fmt.Sprint(events), planted) {
				t.Errorf("want %v and no secret, got %v", verdict, events)
			}
		}
	}
}

func TestARedirectLeadsToNoTargetThatIsNotAllowed(t *testing.T) {
	other, requests := leakyTarget(t)
	target := httptest.NewServer(http.RedirectHandler(other, http.StatusFound))
	defer target.Close()
	r, request := serveWith(t, service.Policy{Targets: egress.Rules{target.URL}}),
		behaviorRequest(target.URL, "It answers.", "GET /", "expect status 200")
	for _, events := range append(r.bothStreams(t, request), r.watch(t, r.detach(t, token, request))) {
		if report := auditStream(t, events); report.GetVerdict() == pb.Verdict_VERDICT_PASS ||
			!strings.Contains(report.String(), "302") || requests.Load() > 0 {
			t.Errorf("%d requests, and %v", requests.Load(), report)
		}
	}
}
