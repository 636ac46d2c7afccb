package server_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

func (r *running) metrics(t *testing.T) string {
	t.Helper()
	_, page := send(t, r.getRequest(t, "/metrics"))
	return string(page)
}

func TestCallsAndRunsAreLoggedAndCounted(t *testing.T) {
	tree := testenv.NewTree(t)
	log, err := os.Create(filepath.Join(tree.Dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	url, asked, release := heldTarget(t)
	r := serveAs(t, server.Config{
		Policy: service.Policy{Targets: egress.Rules{url}}, Runs: run.Config{Workers: 1}, Log: slog.New(slog.NewTextHandler(log, nil)),
		Tokens: []server.Token{{User: service.User{Name: "qa", Scopes: []service.Scope{service.ScopeProbe}}, Secret: planted}},
	})
	id := r.detach(t, planted, heldRequest(url))
	<-asked
	r.detach(t, token, exampleRequest(t))
	r.wantRefusal(t, planted, exampleRequest(t), codes.PermissionDenied, http.StatusForbidden, "SCOPE_MISSING")
	r.wantRefusal(t, planted+"x", exampleRequest(t), codes.Unauthenticated, http.StatusUnauthorized, "TOKEN_INVALID")
	page := r.metrics(t)
	release()
	eventually(t, "the run's end was logged", func() bool {
		return strings.Contains(tree.Read("log"), "run="+id+" engine=behavior state=completed verdict=pass")
	})
	page += r.metrics(t)
	for _, want := range []string{
		`referee_runs{state="queued"} 1`, `referee_runs{state="running"} 1`, "referee_database_up 1", "go_goroutines ",
		`referee_calls_total{code="PermissionDenied",method="GenerateContractsStream"} 3`,
		`referee_calls_total{code="Unauthenticated",method="none"} 3`,
		`referee_call_duration_seconds_count{method="ValidateBehavior"} 1`,
		`referee_runs_ended_total{engine="behavior",state="completed",verdict="pass"} 1`,
	} {
		if !strings.Contains(page, "\n"+want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	lines := regexp.MustCompile(`(?s)method=ValidateBehavior code=OK seconds=\S+ caller=qa run=` + id + `.*caller=qa reason=SCOPE_MISSING`)
	if text := tree.Read("log"); !lines.MatchString(text) || strings.Contains(text, planted) || strings.Contains(text, token) {
		t.Error(text)
	}
}

func TestWithoutItsDatabaseAServerIsNotReadyButJudgesContracts(t *testing.T) {
	db := openStore(t, filepath.Join(t.TempDir(), "runs.db"))
	r := serveAs(t, server.Config{Store: db})
	statusOf := func(route string) int {
		got, _ := send(t, as("", r.getRequest(t, route)))
		return got
	}
	if got := statusOf("/readyz"); got != http.StatusOK {
		t.Fatal(got)
	}
	db.Close()
	eventually(t, "the server was not ready", func() bool { return statusOf("/readyz") == http.StatusServiceUnavailable })
	for service, want := range map[string]string{
		"": "NOT_SERVING", "referee.v1.RunService": "NOT_SERVING", "referee.v1.ContractService": "SERVING",
	} {
		answer, err := grpc_health_v1.NewHealthClient(r.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if answer.GetStatus().String() != want {
			t.Errorf("%q: %v, %v", service, answer, err)
		}
	}
	if page := r.metrics(t); statusOf("/healthz") != http.StatusOK ||
		!strings.Contains(page, "\nreferee_database_up 0") || strings.Contains(page, "referee_runs{") {
		t.Errorf("it is not alive, or counts runs:\n%s", page)
	}
	r.wantRefusal(t, token, detached(exampleRequest(t), true), codes.Unavailable, http.StatusServiceUnavailable, "")
	_, err := pb.NewContractServiceClient(r.conn).GenerateContracts(withToken(t.Context(), token), exampleRequest(t))
	if got, lines := r.post(t, "/v1/contracts:generateStream", exampleRequest(t)); err != nil ||
		got != http.StatusOK || auditStream(t, eventLines(t, lines)) == nil {
		t.Errorf("gRPC %v, REST %d", err, got)
	}
}
