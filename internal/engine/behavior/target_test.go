package behavior_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// TestMain lets the test binary be a target that a launch command starts.
func TestMain(m *testing.M) {
	address := os.Getenv("SERVE_AT")
	if address == "" {
		os.Exit(m.Run())
	}
	ready := time.Now().Add(100 * time.Millisecond)
	_ = http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if time.Now().Before(ready) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, err := os.Stat("marker")
		fmt.Fprintf(w, `{"pid": %d, "at_home": %v, "stray": %q}`, os.Getpid(), err == nil, os.Getenv("STRAY_VALUE"))
	}))
}

// launching makes a request whose launch command has SERVE for the start of a server, in a child of the shell.
func launching(t *testing.T, command string, clauses ...string) (request *pb.ValidateBehaviorRequest, address string) {
	t.Helper()
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	address = behaviortest.FreeAddress(t)
	request = tasksAt("http://"+address, clauses...)
	request.Dir = testenv.NewTree(t, "marker", "").Dir
	request.Launch = strings.ReplaceAll(command, "SERVE", fmt.Sprintf("SERVE_AT=%s %q & wait", address, binary))
	return request, address
}

func wantFree(t *testing.T, address string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	if err != nil {
		t.Fatalf("the target still runs: %v", err)
	}
	_ = listener.Close()
}

func TestASlowTargetIsAwaitedRestartedAndStopped(t *testing.T) {
	t.Setenv("STRAY_VALUE", "stray")
	request, address := launching(t, "sleep 0.2; SERVE", item("A.",
		`GET /; expect status 200; expect $.at_home == true; expect $.stray == ""; save pid = $.pid; restart; GET /; expect $.pid != {{pid}}`))
	wantEndings(t, request, "task-1 PASS")
	wantFree(t, address)
}

func TestATargetThatDoesNotComeBackFails(t *testing.T) {
	request, _ := launching(t, "rm marker || exit 1; SERVE",
		item("A.", "restart; GET /; expect status 200"), item("B.", "GET /; expect status 200"))
	wantEndings(t, request, "task-1 FAIL, task-2 BLOCKED")
}

func TestATargetThatCannotBeJudgedIsBlocked(t *testing.T) {
	clause, m := item("A.", "GET /; expect status 200"), newMirror(t)
	exits, _ := launching(t, "echo no database; exit 3", clause)
	taken, _ := launching(t, "SERVE", clause)
	taken.Url = m.URL
	for want, request := range map[string]*pb.ValidateBehaviorRequest{
		"cannot be reached": tasksAt("http://"+behaviortest.FreeAddress(t), clause), "has no URL": tasksAt("none", clause),
		"exited with 3 before it answered: no database": exits, "another program": taken,
		"larger than the limit": tasksAt(m.URL, item("A.", "GET /flood; expect status 200")),
	} {
		if got := wantEndings(t, request, "task-1 BLOCKED").GetChecks()[0].GetEvidence(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATargetThatHangsMeetsTheTimeLimit(t *testing.T) {
	request := tasksAt(newMirror(t).URL, item("A.", "GET /hang; expect status != 500"))
	request.StepTimeoutSeconds = 1
	wantEndings(t, request, "task-1 FAIL")
}

func TestRequestsGoOnlyToTheTargetsOrigin(t *testing.T) {
	m, other := newMirror(t), newMirror(t)
	wantEndings(t,
		tasksAt(m.URL, item("A.", "GET /away?to="+other.URL+"; expect status 200"), item("B.", "GET "+other.URL+"; expect status 200")),
		"task-1 FAIL, task-2 BLOCKED")
	if other.requests.Load() > 0 {
		t.Error("another server was asked")
	}
}

func TestCancellationLeavesNoChildOrFolder(t *testing.T) {
	request, address := launching(t, "SERVE", item("A.", "GET /; expect status 200"), item("B.", "GET /; expect status 500 within 5m"))
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := behaviortest.Engine().Run(ctx, request, check.NewStream(func(event *pb.Event) error {
		if strings.Contains(event.String(), "STATUS_PASS") {
			time.AfterFunc(100*time.Millisecond, cancel)
		}
		return nil
	}))
	if left, _ := os.ReadDir(parent); report != nil || !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v and %v, and %v is left", report, err, left)
	}
	wantFree(t, address)
}
