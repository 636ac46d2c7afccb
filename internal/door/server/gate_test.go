package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"google.golang.org/grpc/codes"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service"
)

func gateRequest(path string) *pb.RunGateRequest {
	return &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: path}, Only: []string{"stub-bodies"}}
}

func TestGateRunsUnderTheRootOverGRPCAndREST(t *testing.T) {
	root := testenv.NewTree(t, "app/pay.py", "def charge(card, cents):\n    raise NotImplementedError\n").Dir
	r := serveWith(t, service.Policy{Roots: []string{t.TempDir(), root}, AllowExec: true})
	events, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(withToken(t.Context(), token), gateRequest("app")))
	if err != nil {
		t.Fatal(err)
	}
	_, lines := r.post(t, "/v1/gate:run", gateRequest(filepath.Join(root, "app")))
	for _, report := range []*pb.Report{auditStream(t, events), auditStream(t, eventLines(t, lines))} {
		if issues := report.GetGate().GetFixRequest().GetIssues(); len(issues) != 1 || issues[0].GetFile() != "pay.py" {
			t.Errorf("got %v", report)
		}
	}
}

func TestGateIsClosedUnlessTheOperatorOpensIt(t *testing.T) {
	outer := testenv.NewTree(t, "root/a.txt", "", "root-two/a.txt", "").Dir
	root := filepath.Join(outer, "root")
	if err := os.Symlink(outer, filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	open := service.Policy{Roots: []string{root}, AllowExec: true}
	for _, c := range []struct {
		policy       service.Policy
		path, reason string
	}{
		{service.Policy{Roots: []string{root}}, ".", "EXEC_FORBIDDEN"},
		{service.Policy{AllowExec: true}, root, "WORKSPACE_FORBIDDEN"},
		{open, "..", "WORKSPACE_FORBIDDEN"},
		{open, root + "-two", "WORKSPACE_FORBIDDEN"},
		{open, "link", "WORKSPACE_FORBIDDEN"},
		{open, "link/absent", "WORKSPACE_FORBIDDEN"},
		{open, "absent", "REQUEST_INVALID"},
		{open, "", "REQUEST_INVALID"},
	} {
		code, httpStatus := codes.PermissionDenied, http.StatusForbidden
		if c.reason == "REQUEST_INVALID" {
			code, httpStatus = codes.InvalidArgument, http.StatusBadRequest
		}
		r := serveWith(t, c.policy)
		for _, isDetached := range []bool{false, true} {
			r.wantRefusal(t, token, detached(gateRequest(c.path), isDetached), code, httpStatus, c.reason)
		}
		if left := r.runs(t); len(left) > 0 {
			t.Errorf("%q: refusals left %v", c.path, left)
		}
	}
}

func TestAGatesCommandsInheritOnlyTheCredentialsThatArePassed(t *testing.T) {
	testenv.Tool(t, "sh")
	t.Setenv("PGPASSWORD", "horse")
	t.Setenv("SHOP_KEY", "quick")
	tree := testenv.NewTree(t, ".referee.yaml", "commands:\n  build: echo \"$PGPASSWORD,$SHOP_KEY\" > seen.txt\n")
	r := serveWith(t, service.Policy{Roots: []string{tree.Dir}, AllowExec: true, WithholdEnv: true, PassEnv: []string{"SHOP_*"}})
	request := gateRequest(".")
	request.Only = []string{"build"}
	_, err := receiveAll(pb.NewGateServiceClient(r.conn).RunGate(withToken(t.Context(), token), request))
	if seen := tree.Read("seen.txt"); err != nil || seen != ",quick\n" {
		t.Errorf("the command saw %q (%v)", seen, err)
	}
}
