package server_test

import (
	"net/http"
	"path/filepath"
	"strconv"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

func traceOf(path string, runIDs ...string) *pb.BuildTraceRequest {
	return &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{Path: path}, RunIds: runIDs}
}

func tracedRoot(t *testing.T) string {
	t.Helper()
	const spec = "# Feature Specification: Orders\n\n## Requirements\n\n- **FR-001**: System MUST allow customers to create an order.\n"
	return filepath.Join(testenv.NewTree(t, "root/spec.md", spec, "root/app.py", "PRICE = 1\n", "other/spec.md", spec).Dir, "root")
}

func TestATraceNeedsOnlyARootAndTheReadScope(t *testing.T) {
	root := tracedRoot(t)
	r := serveAs(t, server.Config{Policy: service.Policy{Roots: []string{root}}, Tokens: []server.Token{
		{User: service.User{Name: "reader", Scopes: []service.Scope{service.ScopeRead}}, Secret: "read"},
		{User: service.User{Name: "prober", Scopes: []service.Scope{service.ScopeProbe}}, Secret: "probe"},
	}})
	events, err := receiveAll(r.open(withToken(t.Context(), "read"), traceOf(".")))
	if err != nil {
		t.Fatal(err)
	}
	_, lines := r.post(t, "/v1/trace:build", traceOf(root))
	if report := auditStream(t, events); len(report.GetTrace().GetRows()) != 1 || !proto.Equal(report, auditStream(t, eventLines(t, lines))) {
		t.Errorf("gRPC gave %v, and REST %s", report, lines)
	}
	for _, isDetached := range []bool{false, true} {
		r.wantRefusal(t, token, detached(traceOf("../other"), isDetached), codes.PermissionDenied, http.StatusForbidden, "WORKSPACE_FORBIDDEN")
	}
	r.wantRefusal(t, "probe", traceOf("."), codes.PermissionDenied, http.StatusForbidden, "SCOPE_MISSING")
	serve(t).wantRefusal(t, token, traceOf(root), codes.PermissionDenied, http.StatusForbidden, "WORKSPACE_FORBIDDEN")
	if left := r.runs(t); len(left) > 0 {
		t.Errorf("inline calls and refusals left %v", left)
	}
	id := r.detach(t, "read", traceOf("."))
	if _, err := pb.NewRunServiceClient(r.conn).CancelRun(withToken(t.Context(), "read"), &pb.CancelRunRequest{Id: id}); err != nil {
		t.Error(err)
	}
}

func TestATraceTakesTheReportsOfCompletedRuns(t *testing.T) {
	target, _ := leakyTarget(t)
	root, probing := tracedRoot(t), behaviorRequest(target, "It answers (FR-001).", "GET /", "expect status 418")
	r := serveWith(t, service.Policy{Roots: []string{root}, AllowExec: true, Targets: egress.Rules{target}})
	probing.Tree = codebase.ReadTree(t.Context(), root).Stamp()
	gate, probe := r.detach(t, token, gateRequest(".")), r.detach(t, token, probing)
	r.watch(t, gate)
	r.watch(t, probe)
	request := traceOf(".", gate, probe, gate)
	inline, err := receiveAll(r.open(withToken(t.Context(), token), request))
	if err != nil {
		t.Fatal(err)
	}
	for _, events := range [][]*pb.Event{inline, r.watch(t, r.detach(t, token, request))} {
		details := auditStream(t, events).GetTrace()
		if details.GetGateReports() != 1 || details.GetBehaviorReports() != 1 ||
			details.GetRows()[0].GetBehavior().GetState() != pb.LinkState_LINK_STATE_BROKEN {
			t.Errorf("got %v", details)
		}
	}
}

func TestATraceRefusesARunThatIsNoEvidence(t *testing.T) {
	r := serveAs(t, server.Config{Policy: service.Policy{Roots: []string{tracedRoot(t)}, AllowExec: true}, Runs: run.Config{Workers: 0}})
	queued, cancelled, generation := r.detach(t, token, gateRequest(".")),
		r.detach(t, token, gateRequest(".")), r.detach(t, token, exampleRequest(t))
	if _, err := pb.NewRunServiceClient(r.conn).CancelRun(withToken(t.Context(), token), &pb.CancelRunRequest{Id: cancelled}); err != nil {
		t.Fatal(err)
	}
	many := traceOf(".")
	for i := range 101 {
		many.RunIds = append(many.RunIds, strconv.Itoa(i))
	}
	for _, isDetached := range []bool{false, true} {
		for _, id := range []string{queued, cancelled, generation} {
			r.wantRefusal(t, token, detached(traceOf(".", id), isDetached), codes.InvalidArgument, http.StatusBadRequest, "REQUEST_INVALID")
		}
		r.wantRefusal(t, token, detached(traceOf(".", "absent"), isDetached), codes.NotFound, http.StatusNotFound, "RUN_NOT_FOUND")
		r.wantRefusal(t, token, detached(many, isDetached), codes.InvalidArgument, http.StatusBadRequest, "LIMIT_EXCEEDED")
	}
}
