package behavior_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const (
	sampleCredential = "k3y-for-the-sample-apis"
	// existingNotes is written as the notes API saves it.
	existingNotes = `[{"id":1,"title":"Groceries","body":"Milk","pinned":true,"priority":2},` +
		`{"id":2,"title":"Ideas","body":"","pinned":false,"priority":5}]`
)

func sampleFile(t *testing.T, program, name string) *pb.Document {
	t.Helper()
	text, err := os.ReadFile(testenv.Root("testdata", "behavior", program, name))
	if err != nil {
		t.Fatal(err)
	}
	return workspace.TextDocument(name, string(text))
}

func openAPIRequest(t *testing.T, program, authEnv string, seed int64) *pb.ValidateBehaviorRequest {
	t.Helper()
	request := &pb.ValidateBehaviorRequest{
		Basis:   &pb.ValidateBehaviorRequest_Openapi{Openapi: sampleFile(t, program, "openapi.yaml")},
		AuthEnv: authEnv, Seed: &seed,
	}
	if authEnv != "" {
		request.Env = map[string]string{authEnv: sampleCredential}
	}
	return request
}

func launchOnFreePort(t *testing.T, request *pb.ValidateBehaviorRequest, command string) {
	t.Helper()
	base := url.URL{Scheme: "http", Host: behaviortest.FreeAddress(t)}
	request.Url, request.Launch, request.Dir = base.String(), command+" --port "+base.Port(), t.TempDir()
}

func notesRequest(t *testing.T, binary, data, cheat string, seed int64) *pb.ValidateBehaviorRequest {
	t.Helper()
	request := openAPIRequest(t, "api", "NOTES_TOKEN", seed)
	request.Persistent = true
	launchOnFreePort(t, request, fmt.Sprintf("%q --data %q --cheat=%s", binary, data, cheat))
	return request
}

func notesFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.json")
	if err := workspace.Write(path, existingNotes); err != nil {
		t.Fatal(err)
	}
	return path
}

func notesIn(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type notesExchange struct{ method, noteBody string }

// watchedNotes starts the notes API behind a proxy, and gives the proxy's URL and what has passed through it.
func watchedNotes(t *testing.T, cheat string) (string, func() []notesExchange) {
	t.Helper()
	binary := behaviortest.Build(t, "api")
	base := &url.URL{Scheme: "http", Host: behaviortest.FreeAddress(t)}
	server, err := proc.Start(t.Context(), proc.Command{
		Args: []string{binary, "--port", base.Port(), "--data", notesFile(t), "--cheat", cheat},
		Env:  []string{"NOTES_TOKEN=" + sampleCredential},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Stop() })
	for {
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", base.Host); err == nil {
			connection.Close()
			break
		}
		select {
		case <-server.Done():
			t.Fatalf("the notes API ended: %s", server.Output())
		case <-time.After(10 * time.Millisecond):
		}
	}
	var lock sync.Mutex
	var seen []notesExchange
	forward := httputil.NewSingleHostReverseProxy(base)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		exchange := notesExchange{method: r.Method}
		var note struct{ Body string }
		text, err := io.ReadAll(r.Body)
		if err == nil && json.Unmarshal(text, &note) == nil {
			exchange.noteBody = note.Body
		}
		lock.Lock()
		seen = append(seen, exchange)
		lock.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(text))
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, func() []notesExchange {
		lock.Lock()
		defer lock.Unlock()
		return slices.Clone(seen)
	}
}

// The notes API gives a deleted note's id to the next one, which must not count against it.
func TestHonestNotesAPIPassesAndKeepsItsData(t *testing.T) {
	binary, data := behaviortest.Build(t, "api"), notesFile(t)
	for seed := range int64(20) {
		report := behaviortest.Run(t, notesRequest(t, binary, data, "", seed))
		if report.GetVerdict() != pb.Verdict_VERDICT_PASS {
			t.Fatal(behaviortest.Describe(report))
		}
		if after := notesIn(t, data); after != existingNotes {
			t.Fatalf("seed %d left the data as %s", seed, after)
		}
		for _, clause := range report.GetBehavior().GetClauses() {
			if len(clause.GetRequirementIds()) == 0 && clause.GetKind() != pb.ClauseKind_CLAUSE_KIND_SETUP {
				t.Fatalf("%s cites no requirement: %s", clause.GetId(), clause.GetText())
			}
		}
	}
}

func TestHonestAPIsInOtherStylesPass(t *testing.T) {
	for program, authEnv := range map[string]string{"tracker": "", "library": "LIBRARY_KEY"} {
		t.Run(program, func(t *testing.T) {
			binary := behaviortest.Build(t, program)
			for seed := range int64(5) {
				request := openAPIRequest(t, program, authEnv, seed)
				launchOnFreePort(t, request, fmt.Sprintf("%q", binary))
				verdict, unread := "PASS", ""
				if program == "library" {
					verdict, unread = "CONDITIONAL_PASS", "PUT /settings FORGONE UNSAFE"
				}
				if got := omissions(wantVerdict(t, request, verdict), pb.ItemKind_ITEM_KIND_OPERATION); got != unread {
					t.Fatalf("the account holds %q", got)
				}
			}
		})
	}
}

func TestReadOnlyProbesSendOnlySafeMethods(t *testing.T) {
	address, sent := watchedNotes(t, "")
	request := openAPIRequest(t, "api", "NOTES_TOKEN", 1)
	request.Url, request.ReadOnly = address, true
	report := behaviortest.Run(t, request)
	if report.GetVerdict() == pb.Verdict_VERDICT_FAIL || len(behaviortest.With(report, pb.Status_STATUS_PASS)) == 0 || len(sent()) == 0 {
		t.Errorf("after %d requests: %s", len(sent()), behaviortest.Describe(report))
	}
	for _, exchange := range sent() {
		if !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, exchange.method) {
			t.Errorf("sent %s", exchange.method)
		}
	}
}
