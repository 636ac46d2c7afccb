package server_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/service"
)

func TestAServerThatCannotContainRunsNoCommand(t *testing.T) {
	r := serveWith(t, service.Policy{AllowExec: true, Roots: []string{t.TempDir()}, CannotContain: "that needs Linux"})
	contract := &pb.Document{
		Path: "a.md",
		Content: &pb.Document_Text{Text: "## Target\n\n- Type: CLI\n\n## User Tasks\n\n1. Runs.\n   ```steps\n   run true\n" +
			"   expect exit 0\n   ```\n"},
	}
	_, gate := r.post(t, "/v1/gate:run", &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: "."}})
	code, behavior := r.post(t, "/v1/behavior:validate",
		&pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Contract{Contract: contract}})
	for _, body := range []string{string(gate), string(behavior)} {
		if code != http.StatusForbidden || !strings.Contains(body, "that needs Linux") || !strings.Contains(body, "--uncontained") {
			t.Errorf("got %d %s", code, body)
		}
	}
}

func TestACommitsDependenciesAreInstalledOrItIsBlocked(t *testing.T) {
	testenv.Tool(t, "npm")
	const manifest = `{"name": "shop", "dependencies": {"rates": "file:vendor/rates"}}`
	tree := testenv.NewTree(t, "package.json", manifest, "vendor/rates/package.json", `{"name": "rates", "version": "1.0.0"}`,
		"vendor/rates/index.js", "exports.vat = 20;\n", ".npmrc", "offline=true\n",
		"shop.test.js", "require('node:test')('vat', () => require('node:assert').equal(require('rates').vat, 20));\n",
		"package-lock.json", `{"lockfileVersion": 3, "packages": {"": `+manifest+`,
			"node_modules/rates": {"resolved": "vendor/rates", "link": true},
			"vendor/rates": {"name": "rates", "version": "1.0.0"}}}`).Commit("Begin")
	healthy := tree.Git("rev-parse", "HEAD")
	stale := tree.Write("package-lock.json", `{"lockfileVersion": 3, "packages": {"": {}}}`).Commit("Forget").Git("rev-parse", "HEAD")
	host := httptest.NewServer(&cgi.Handler{
		Path: testenv.Tool(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + tree.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer host.Close()
	r := serveWith(t, service.Policy{AllowExec: true, Git: []string{host.URL}, Containment: contained.Rules(t), InstallTimeout: time.Minute})
	for commit, want := range map[string]pb.Verdict{healthy: pb.Verdict_VERDICT_PASS, stale: pb.Verdict_VERDICT_BLOCKED} {
		request := commitRequest(&pb.GitSource{Url: host.URL + "/.git", Commit: strings.TrimSpace(commit)})
		request.Only, request.Scope = []string{"tests"}, &pb.RunGateRequest_All{All: true}
		events, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(withToken(t.Context(), token), request))
		if err != nil {
			t.Fatal(err)
		}
		var progress strings.Builder
		for _, event := range events {
			progress.WriteString(event.GetProgress().GetMessage())
		}
		report := auditStream(t, events)
		if report.GetVerdict() != want || !strings.Contains(progress.String(), "installing dependencies: npm ci") ||
			strings.Contains(report.String(), "Missing: rates") != (commit == stale) {
			t.Errorf("want %v, got %v after %s", want, report, &progress)
		}
	}
}
