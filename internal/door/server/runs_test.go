package server_test

import (
	"context"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

func TestARequestIDNamesOneRunInEveryForm(t *testing.T) {
	r, request := serve(t), exampleRequest(t)
	request.RequestId = "job-1"
	id := r.detach(t, token, request)
	report := auditStream(t, r.watch(t, id))
	unary, err := pb.NewContractServiceClient(r.conn).GenerateContracts(withToken(t.Context(), token), request)
	if err != nil || unary.GetRun().GetId() != id || len(unary.GetReport().GetFiles()) != len(report.GetFiles()) {
		t.Error(unary, err)
	}
	for _, route := range []string{"/v1/contracts:generate", "/v1/contracts:generateStream"} {
		for _, request.Detach = range []bool{true, false} {
			header, answer := begin(t.Context(), t, r.restRequest(t, route, strings.NewReader(protojson.Format(request))))
			body, _ := io.ReadAll(answer)
			if header.Get(server.RunIDHeader) != id || !strings.Contains(string(body), id) ||
				strings.Contains(string(body), `"files"`) == request.GetDetach() {
				t.Errorf("%s, detach %v: %v %.300s", route, request.GetDetach(), header, body)
			}
		}
	}
	other := gateRequest(".")
	other.RequestId = request.GetRequestId()
	r.wantRefusal(t, token, other, codes.InvalidArgument, http.StatusBadRequest, "REQUEST_INVALID")
	if all := r.runs(t); len(all) != 1 || all[0].GetAttempts() != 1 {
		t.Errorf("got %v", all)
	}
}

func TestLeavingCancelsARunAndItsProcesses(t *testing.T) {
	testenv.Tool(t, "sh")
	for _, form := range []string{"gRPC", "REST"} {
		tree := testenv.NewTree(t, "pid", "")
		r := serveWith(t, service.Policy{AllowExec: true})
		request := behaviorRequest("", "It waits.", "run sleep 600 & echo $! > "+filepath.Join(tree.Dir, "pid")+"; wait", "expect exit 0")
		request.Type, request.Launch, request.StepTimeoutSeconds = pb.TargetType_TARGET_TYPE_CLI, "sleep", 600
		ctx, leave := context.WithCancel(withToken(t.Context(), token))
		if form == "REST" {
			begin(ctx, t, r.streamRequest(t, request))
		} else if _, err := r.open(ctx, request); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the command began", func() bool { return strings.HasSuffix(tree.Read("pid"), "\n") })
		leave()
		eventually(t, "the run was cancelled", func() bool { return r.runs(t)[0].GetState() == pb.RunState_RUN_STATE_CANCELLED })
		eventually(t, "its process ended", func() bool { return !isRunning(t, strings.TrimSpace(tree.Read("pid"))) })
	}
}

func isRunning(t *testing.T, pid string) bool {
	t.Helper()
	state, _ := exec.CommandContext(t.Context(), testenv.Tool(t, "ps"), "-o", "stat=", "-p", pid).Output() // It fails for no such process.
	return len(state) > 0 && !strings.Contains(string(state), "Z")
}

func TestDrainLetsARunFinishAndSendsOtherWatchersAway(t *testing.T) {
	url, asked, release := heldTarget(t)
	config := server.Config{Policy: service.Policy{Targets: egress.Rules{url}}, Runs: run.Config{Workers: 1}}
	config.Store = openStore(t, filepath.Join(t.TempDir(), "runs.db"))
	r, ctx := serveAs(t, config), withToken(t.Context(), token)
	working, _ := r.open(ctx, heldRequest(url))
	<-asked
	queued, _ := r.open(ctx, exampleRun(t, "over gRPC"))
	_, _ = queued.Header()
	_, overREST := begin(ctx, t, forEvents(r.streamRequest(t, &pb.WatchRunRequest{Id: r.runs(t)[0].GetId()})))
	health, _ := grpc_health_v1.NewHealthClient(r.conn).Watch(ctx, &grpc_health_v1.HealthCheckRequest{})
	_, _ = health.Recv()

	r.stop()
	if answer, err := health.Recv(); answer.GetStatus() != grpc_health_v1.HealthCheckResponse_NOT_SERVING {
		t.Errorf("health: %v, %v", answer, err)
	}
	awaitClosedPort(t, r.address)
	release()
	if events, err := receiveAll(working, nil); err != nil || auditStream(t, events).GetVerdict() != pb.Verdict_VERDICT_PASS {
		t.Errorf("the run under way: %v, %v", events, err)
	}
	_, err := receiveAll(queued, nil)
	if body, _ := io.ReadAll(overREST); status.Code(err) != codes.Unavailable ||
		!strings.Contains(string(body), "event: error\ndata: {\"code\":14") {
		t.Errorf("the queued run: gRPC %v, REST %s", err, body)
	}
	<-r.stopped
	next := serveAs(t, config)
	if report := auditStream(t, next.watch(t, next.runs(t)[0].GetId())); report.GetEngine() != pb.Engine_ENGINE_GENERATE {
		t.Errorf("got %v", report)
	}
}

func TestARunThatOutlastsTheGraceIsInterrupted(t *testing.T) {
	url, asked, _ := heldTarget(t)
	r := serveAs(t, server.Config{Policy: service.Policy{Targets: egress.Rules{url}}, Grace: time.Millisecond, Runs: run.Config{Workers: 1}})
	stream, _ := r.open(withToken(t.Context(), token), heldRequest(url))
	<-asked
	r.stop()
	if events, err := receiveAll(stream, nil); err != nil ||
		events[len(events)-1].GetFinished().GetState() != pb.RunState_RUN_STATE_INTERRUPTED {
		t.Error(events, err)
	}
}

// exampleRun is a generation that goes through the queue.
func exampleRun(t *testing.T, requestID string) *pb.GenerateContractsRequest {
	t.Helper()
	request := exampleRequest(t)
	request.RequestId = requestID
	return request
}

func TestGateAttemptsAreCountedAcrossServers(t *testing.T) {
	root := testenv.NewTree(t, "pay.py", "def charge(card, cents):\n    raise NotImplementedError\n").Dir
	config := server.Config{Policy: service.Policy{Roots: []string{root}, AllowExec: true}, Runs: run.Config{Workers: 1}}
	config.Store = openStore(t, filepath.Join(t.TempDir(), "runs.db"))
	request := gateRequest(".")
	request.Task = "T-1"
	for attempt := range int32(2) {
		t.Setenv("XDG_STATE_HOME", t.TempDir())
		r := serveAs(t, config)
		if got := auditStream(t, r.watch(t, r.detach(t, token, request))).GetGate().GetAttempt(); got != attempt+1 {
			t.Errorf("attempt %d is counted as %d", attempt+1, got)
		}
		r.stop()
		<-r.stopped
	}
}
