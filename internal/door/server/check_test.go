package server_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
)

func TestCheckOfACommitIsARunThatAPersonSettles(t *testing.T) {
	const spec = "# Kiln\n\n## Requirements\n\n- **FR-001**: The heat MUST never exceed 1300 degrees.\n"
	tree := testenv.NewTree(t, "specs/001-kiln/spec.md", spec+"- **FR-002**: The door MUST lock while it is hot.\n").Commit("Begin")
	tree.Git("checkout", "-b", "work")
	commit := strings.TrimSpace(tree.Write("specs/001-kiln/spec.md", spec).Commit("Ask for less").Git("rev-parse", "HEAD"))
	tree.Git("checkout", "main")
	host := httptest.NewServer(&cgi.Handler{
		Path: testenv.Tool(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + tree.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(host.Close)
	source := &pb.GitSource{Url: host.URL + "/.git", Commit: commit}
	request := &pb.CheckFeatureRequest{Workspace: &pb.CheckFeatureRequest_Git{Git: source}, Claimed: true}

	if code, body := serveWith(t, service.Policy{Git: []string{"127.0.0.1"}}).post(t,
		"/v1/features:check", request); code != http.StatusForbidden {
		t.Errorf("without leave to run commands: %d %s", code, body)
	}
	r, ctx := serveWith(t, service.Policy{AllowExec: true, Git: []string{"127.0.0.1"}}), withToken(t.Context(), token)
	events, err := receiveAll(pb.NewCheckServiceClient(r.conn).CheckFeature(ctx, request))
	if err != nil {
		t.Fatal(err)
	}
	report := auditStream(t, events)
	if report.GetFeature().GetEscalation() != pb.Escalation_ESCALATION_REVIEW_NEEDED || events[0].GetRunId() == "" ||
		strings.Contains(report.String(), os.TempDir()) {
		t.Fatalf("got %v", report)
	}
	if _, err := pb.NewGateServiceClient(r.conn).AcceptFinding(ctx, &pb.AcceptFindingRequest{
		Workspace: &pb.AcceptFindingRequest_Git{Git: source}, Fingerprint: report.GetFeature().GetNextSteps()[0].GetFingerprint(),
	}); err != nil {
		t.Fatal(err)
	}
	if code, body := r.post(t, "/v1/features:check", request); code != http.StatusOK || !strings.Contains(string(body), "VERDICT_PASS") {
		t.Errorf("once accepted: %d %s", code, body)
	}
}
