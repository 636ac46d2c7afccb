//go:build unix

package toolchain_test

import (
	"context"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

const routesVariable = "SMOKE_TEST_ROUTES"

// TestMain lets the test binary be the server that is probed.
func TestMain(m *testing.M) {
	if routes, ok := os.LookupEnv(routesVariable); ok {
		log.Print(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), answering(routes)))
		return
	}
	m.Run()
}

// answering serves routes of the form PATH=STATUS,STATUS, whose last status
// repeats. A status may be a path to redirect to, or 0 to hang up.
func answering(routes string) http.Handler {
	mux := http.NewServeMux()
	for route := range strings.FieldsSeq(routes) {
		path, answers, _ := strings.Cut(route, "=")
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			next, later, more := strings.Cut(answers, ",")
			if more {
				answers = later
			}
			switch status, err := strconv.Atoi(next); {
			case err != nil:
				http.Redirect(w, r, next, http.StatusFound)
			case status == 0:
				panic(http.ErrAbortHandler)
			default:
				w.WriteHeader(status)
			}
		})
	}
	return mux
}

func serving(t *testing.T, routes string) proc.Command {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return proc.Command{Args: []string{self}, Env: []string{routesVariable + "=" + routes}}
}

func TestProbeServerJudgesTheHealthRoute(t *testing.T) {
	const declared = `r.Get("/health", up)` + "\n"
	for name, c := range map[string]struct{ source, routes, url, want string }{
		"200":                    {declared, "/health=200", "", "PASS *GET /health answered 200"},
		"404":                    {declared, "/health=404", "", "FAIL *GET /health answered 404"},
		"404, and all else 200":  {declared, "/health=404 /=200", "", "FAIL *GET /health answered 404"},
		"404, and a good ping":   {declared + `r.Get("/ping", up)`, "/ping=200", "", "FAIL *GET /health answered 404"},
		"500":                    {declared, "/health=500", "", "FAIL *answered 500"},
		"warming up":             {declared, "/health=503,503,200", "", "PASS *answered 200"},
		"sent to sign in":        {declared, "/health=/login /login=200", "", "FAIL *answered 302"},
		"sent to its own folder": {declared, "/health/=200", "", "PASS *answered 200"},
		"mounted":                {declared + `r.Mount("/ops", sub)`, "/ops/health=200", "", "PASS *GET /ops/health answered 200"},
		"from a framework":       {"", "/actuator/health=200", "", "PASS *GET /actuator/health answered 200"},
		"none, and a home page":  {"", "/{$}=200", "", "PASS *no health route, and GET / answered 200"},
		"none, and only 404":     {"", "", "", "WARN *no health route, and GET / answered 404*"},
		"none, and only 500":     {"", "/=500", "", "FAIL *GET / answered 500"},
		"none, and no HTTP":      {"", "/=0", "", "PASS *speaks no HTTP*"},
		"configured":             {declared, "/up=200", "http://127.0.0.1:{port}/up", "PASS *GET /up answered 200"},
		"configured, and 404":    {declared, "/health=200", "http://127.0.0.1:{port}/up", "FAIL *GET /up answered 404"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := toolchain.Server{Command: serving(t, c.routes), URL: c.url, AnyProtocol: true}
			tooltest.Says(t, toolchain.ProbeServer(t.Context(), tooltest.Files(t, map[string]string{"main.go": c.source}), server), c.want)
		})
	}
}

func TestProbeServerThatNeverAnswers(t *testing.T) {
	project := tooltest.Files(t, nil)
	other := httptest.NewServer(answering("/=200"))
	defer other.Close()
	silent := script("sleep 600")
	silent.Timeout = time.Second
	for want, server := range map[string]toolchain.Server{
		"FAIL *did not stay up*exited with 1: no database": {Command: script("echo no database; exit 1")},
		"FAIL *did not stay up*exited with 0":              {Command: script("true")},
		"FAIL *did not listen*":                            {Command: silent},
		"BLOCKED another program has the port*":            {Command: script("echo bind: address already in use; exit 1")},
		"BLOCKED a program is not installed*":              {Command: script("./absent")},
		"BLOCKED absent could not be started*":             {Command: proc.Command{Args: []string{project.Abs("absent")}}},
		"BLOCKED another program listens*":                 {Command: silent, URL: other.URL},
		"BLOCKED *must be a loopback address with a port*": {Command: silent, URL: "/health"},
	} {
		outcome := toolchain.ProbeServer(t.Context(), project, server)
		if tooltest.Says(t, outcome, want); outcome.WantsArguments() {
			t.Errorf("it was taken for a CLI: %+v", outcome)
		}
	}
	if outcome := toolchain.ProbeServer(t.Context(), project,
		toolchain.Server{Command: script("echo Usage: shop serve; exit 2")}); !outcome.WantsArguments() {
		t.Errorf("it was not taken for a CLI: %+v", outcome)
	}
	ctx, cancel := context.WithCancel(t.Context())
	project.Progress = func(string) { cancel() }
	tooltest.Says(t, toolchain.ProbeServer(ctx, project, toolchain.Server{Command: silent}), "BLOCKED *canceled")
}
