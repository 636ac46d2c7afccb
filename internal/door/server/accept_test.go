package server_test

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

const waivedStub = "# referee:ignore stub-bodies the bank comes later\ndef charge(card, cents):\n    raise NotImplementedError\n"

// serveReviewers has the token "ci", which may do all but accept, and "ann", which may accept and run a gate.
func serveReviewers(t *testing.T, policy service.Policy) *running {
	t.Helper()
	return serveAs(t, server.Config{Policy: policy, Runs: run.Config{Workers: 1}, Tokens: []server.Token{
		{User: service.User{Name: "ci", Scopes: []service.Scope{service.ScopeRead, service.ScopeExec, service.ScopeProbe}}, Secret: "ci"},
		{User: service.User{Name: "ann", Scopes: []service.Scope{service.ScopeExec, service.ScopeAccept}}, Secret: "ann"},
	}})
}

func (r *running) gateDetails(t *testing.T, secret string, request *pb.RunGateRequest) *pb.GateDetails {
	t.Helper()
	events := r.watch(t, r.detach(t, secret, request))
	return events[len(events)-1].GetFinished().GetReport().GetGate()
}

func (r *running) wantReview(t *testing.T, secret, verb, body string, wantStatus int, want string) []byte {
	t.Helper()
	got, answer := send(t, as(secret, r.restRequest(t, "/v1/reviews:"+verb, strings.NewReader(body))))
	if got != wantStatus || !strings.Contains(string(answer), want) {
		t.Fatalf("%s %s as %s: %d %s", verb, body, secret, got, answer)
	}
	return answer
}

// wantAcceptanceToHold takes a gate through its question, an acceptance and a revocation. place names its code base in JSON.
func (r *running) wantAcceptanceToHold(t *testing.T, gate *pb.RunGateRequest, place string) (fingerprint string) {
	t.Helper()
	wantQuestion := func() {
		if got := r.gateDetails(t, "ci", gate); got.GetEscalation() != pb.Escalation_ESCALATION_REVIEW_NEEDED {
			t.Fatalf("got %v", got)
		}
	}
	wantQuestion()
	listed := &pb.Reviews{}
	if err := protojson.Unmarshal(r.wantReview(t, "ci", "list", "{"+place+"}", http.StatusOK, "REVIEW_NEEDED"), listed); err != nil {
		t.Fatal(err)
	}
	fingerprint = listed.GetOpen()[0].GetFinding().GetFingerprint()
	body := `{` + place + `, "fingerprint": "` + fingerprint + `"}`
	r.wantReview(t, "ci", "accept", body, http.StatusForbidden, "SCOPE_MISSING")
	r.wantReview(t, "ann", "accept", body, http.StatusOK, `"ann"`)
	got := r.gateDetails(t, "ci", gate)
	if given := got.GetAccepted(); got.GetFixRequest() != nil || len(given) != 1 ||
		given[0].GetAcceptedBy() != "ann" || given[0].GetAcceptTime() == nil {
		t.Errorf("got %v", got)
	}
	r.wantReview(t, "ci", "revoke", body, http.StatusForbidden, "SCOPE_MISSING")
	r.wantReview(t, token, "revoke", body, http.StatusOK, fingerprint)
	wantQuestion()
	return fingerprint
}

func TestAcceptingNeedsItsScopeAndAWorkspaceRoot(t *testing.T) {
	tree := testenv.NewTree(t, "cart.py", "TAX = 1\n").Commit("Begin").Write("pay.py", waivedStub)
	r := serveReviewers(t, service.Policy{Roots: []string{tree.Dir}, AllowExec: true})
	request := gateRequest(".")
	request.Accept = []string{r.wantAcceptanceToHold(t, request, `"path": "."`)}
	for _, verb := range []string{"list", "accept", "revoke"} {
		r.wantReview(t, token, verb, `{"path": ".."}`, http.StatusForbidden, "WORKSPACE_FORBIDDEN")
		r.wantReview(t, token, verb, `{"git": {"url": "http://127.0.0.1/shop.git"}}`, http.StatusForbidden, "GIT_FORBIDDEN")
	}
	r.wantReview(t, "ann", "list", `{"path": "."}`, http.StatusForbidden, "SCOPE_MISSING")

	request.AcceptedBy = "someone else"
	for _, isDetached := range []bool{false, true} {
		r.wantRefusal(t, "ci", detached(request, isDetached), codes.PermissionDenied, http.StatusForbidden, "SCOPE_MISSING")
	}
	if given := r.gateDetails(t, "ann", request).GetAccepted(); len(given) != 1 || given[0].GetAcceptedBy() != "ann" {
		t.Errorf("got %v", given)
	}
	r.wantReview(t, "ci", "list", `{"path": "."}`, http.StatusOK, request.GetAccept()[0])
	request.Accept = []string{"*"}
	r.wantRefusal(t, "ann", detached(request, true), codes.InvalidArgument, http.StatusBadRequest, "REQUEST_INVALID")
}

func TestAnAcceptanceHoldsForARepositorysFolder(t *testing.T) {
	source := hostFile(t, waivedStub)
	r := serveReviewers(t, service.Policy{AllowExec: true, Git: []string{source.GetUrl()}})
	r.wantAcceptanceToHold(t, commitRequest(source), `"git": {"url": "`+source.GetUrl()+`", "folder": "app"}`)
}
