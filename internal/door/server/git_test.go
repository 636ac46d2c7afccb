package server_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
)

const stub = "def charge(card, cents):\n    raise NotImplementedError\n"

// hostChange serves a repository whose branch adds a stub beside an older one, and gives that branch's head.
func hostChange(t *testing.T) *pb.GitSource {
	t.Helper()
	return hostFile(t, stub)
}

func hostFile(t *testing.T, added string) *pb.GitSource {
	t.Helper()
	tree := testenv.NewTree(t, "app/old.py", stub, "app/.referee.yaml", "commands: {build: 'echo in $PWD/src; exit 1'}\n").Commit("Begin")
	tree.Git("branch", "release")
	tree.Git("checkout", "-b", "work")
	commit := strings.TrimSpace(tree.Write("app/pay.py", added).Commit("Pay").Git("rev-parse", "HEAD"))
	tree.Git("checkout", "main")
	host := httptest.NewServer(&cgi.Handler{
		Path: testenv.Tool(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + tree.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(host.Close)
	return &pb.GitSource{Url: host.URL + "/.git", Commit: commit, Folder: "app"}
}

func commitRequest(source *pb.GitSource) *pb.RunGateRequest {
	return &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Git{Git: source}, Only: []string{"stub-bodies"}, Task: "pay"}
}

func TestGateJudgesACommitAndCountsItsAttempts(t *testing.T) {
	source, temporary := hostChange(t), t.TempDir()
	r := serveWith(t, service.Policy{AllowExec: true, Git: []string{source.GetUrl()}})
	t.Setenv("TMPDIR", temporary)
	ctx := withToken(t.Context(), token)
	for i, base := range []string{"", "release", "origin/release"} {
		request := commitRequest(source)
		request.Only, request.Scope, request.Detach = []string{"stub-bodies", "build"}, &pb.RunGateRequest_Base{Base: base}, i == 1
		events, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(ctx, request))
		if err == nil && request.GetDetach() {
			events, err = receiveAll(pb.NewRunServiceClient(r.conn).WatchRun(ctx, &pb.WatchRunRequest{Id: events[0].GetRunId()}))
		}
		if err != nil {
			t.Fatal(err)
		}
		report := events[len(events)-1].GetFinished().GetReport()
		text := report.String()
		if !strings.Contains(text, "pay.py") || strings.Contains(text, "old.py") ||
			!strings.Contains(text, "in src") || strings.Contains(text, temporary) {
			t.Errorf("base %q: got %v", base, report)
		}
		if got := report.GetGate(); got.GetAttempt() != int32(i+1) || i == 2 && got.GetEscalation() != pb.Escalation_ESCALATION_CIRCUIT_BREAKER {
			t.Errorf("run %d: got %v", i+1, got)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(temporary, "*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestGateOfACommitKeepsNoDebt(t *testing.T) {
	source := hostChange(t)
	request := commitRequest(source)
	request.Only = []string{"file-size"}
	request.Config = &pb.Document{Path: "strict.yaml", Content: &pb.Document_Text{Text: "thresholds: {warn_lines: 1}"}}
	r := serveWith(t, service.Policy{AllowExec: true, Git: []string{"127.0.0.1"}})
	events, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(withToken(t.Context(), token), request))
	if err != nil {
		t.Fatal(err)
	}
	if report := auditStream(t, events); report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS || report.GetGate().GetDebtFile() != "" {
		t.Errorf("got %v", report)
	}
}

func TestGateRefusesACommitOverGRPCAndREST(t *testing.T) {
	source := hostChange(t)
	open := service.Policy{AllowExec: true, Git: []string{"127.0.0.1"}}
	for _, c := range []struct {
		policy               service.Policy
		commit, base, reason string
		code                 int
	}{
		{service.Policy{Git: open.Git}, source.GetCommit(), "", "EXEC_FORBIDDEN", http.StatusForbidden},
		{service.Policy{AllowExec: true}, source.GetCommit(), "", "GIT_FORBIDDEN", http.StatusForbidden},
		{service.Policy{AllowExec: true, Git: []string{"git.example.com"}}, source.GetCommit(), "", "GIT_FORBIDDEN", http.StatusForbidden},
		{open, strings.Repeat("a", 40), "", "does not give the commit", http.StatusBadRequest},
		{open, source.GetCommit(), "absent", "the base absent", http.StatusBadRequest},
	} {
		request := commitRequest(&pb.GitSource{Url: source.GetUrl(), Commit: c.commit})
		request.Scope = &pb.RunGateRequest_Base{Base: c.base}
		r := serveWith(t, c.policy)
		events, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(withToken(t.Context(), token), request))
		code, body := r.post(t, "/v1/gate:run", request)
		message := status.Convert(err).Message()
		if len(events) > 0 || err == nil || strings.Contains(message, os.TempDir()) ||
			code != c.code || !strings.Contains(string(body), c.reason) {
			t.Errorf("%s: gRPC %v, REST %d %s", c.reason, err, code, body)
		}
	}
}
