package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
	"github.com/specreferee/referee/internal/service"
)

func TestTokensFile(t *testing.T) {
	const one, two, main = "first-0123456789", "other-0123456789", "chief-0123456789"
	got, err := server.ParseTokens("tokens", "# name scopes token\r\n\r\nci\tRead,exec  "+one+"\r\nqa probe "+two, main)
	if want := "[{{ci [read exec]} " + one + "} {{qa [probe]} " + two + "}]"; fmt.Sprint(got) != want || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	for line, fault := range map[string]string{
		two:                    "three words",
		"qa read, exec " + two: "three words",
		"qa " + two + " read":  "only the scopes",
		"qa read, " + two:      "only the scopes",
		two + " read qa":       "at least 16",
		"qa read é" + two:      "ASCII",
		"ci read " + two:       "name is taken",
		"main read " + two:     "name is taken",
		"qa read " + one:       "the same",
		"qa read " + main:      "the same",

		strings.Repeat("n", 65) + " read " + two: "at most 64",
	} {
		_, err := server.ParseTokens("tokens", "ci read "+one+"\n"+line, main)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "tokens:2: ") || !strings.Contains(text, fault) || strings.Contains(text, "0123") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// serveScoped allows everything, so that only scopes refuse. Each token's secret is its list of scopes.
func serveScoped(t *testing.T) (r *running, target string) {
	t.Helper()
	target, _ = leakyTarget(t)
	model := assisttest.Start(t, assisttest.Says("{}")).Settings
	config := server.Config{Policy: service.Policy{Roots: []string{t.TempDir()}, AllowExec: true, Targets: egress.Rules{target}, Model: model}}
	for _, secret := range []string{"read", "exec", "probe", "read,exec", "read,probe", "exec,probe"} {
		scoped := server.Token{User: service.User{Name: "ci"}, Secret: secret}
		for scope := range strings.SplitSeq(secret, ",") {
			scoped.Scopes = append(scoped.Scopes, service.Scope(scope))
		}
		config.Tokens = append(config.Tokens, scoped)
	}
	return serveAs(t, config), target
}

func TestEachCallNeedsItsScopesAndNoMore(t *testing.T) {
	r, target := serveScoped(t)
	probing := func() *pb.ValidateBehaviorRequest {
		return behaviorRequest(target, "It answers.", "GET /", "expect status 200")
	}
	assisted, drafted, launching := exampleRequest(t), probing(), probing()
	assisted.Assist, drafted.Assist, launching.Launch = true, true, "true"
	repeated := behaviorRequest(target, "It runs.", "run true", "expect exit 0")
	repeated.RequestId = "known"
	for _, c := range []struct {
		request        proto.Message
		enough, tooFew string
	}{
		{exampleRequest(t), "read", "exec,probe"},
		{assisted, "read,exec", "read,probe exec,probe"},
		{gateRequest("."), "exec", "read,probe"},
		{probing(), "probe", "read,exec"},
		{drafted, "exec,probe", "read,probe read,exec"},
		{launching, "exec,probe", "read,probe read,exec"},
		{repeated, "exec,probe", "read,probe read,exec"},
	} {
		watch := &pb.WatchRunRequest{Id: r.detach(t, c.enough, c.request)}
		r.wantRefusal(t, "exec,probe", watch, codes.PermissionDenied, http.StatusForbidden, "SCOPE_MISSING")
		for _, request := range []proto.Message{c.request, detached(c.request, true)} {
			r.wantRefusal(t, "wrong", request, codes.Unauthenticated, http.StatusUnauthorized, "TOKEN_INVALID")
			for secret := range strings.FieldsSeq(c.tooFew) {
				r.wantRefusal(t, secret, request, codes.PermissionDenied, http.StatusForbidden, "SCOPE_MISSING")
			}
		}
	}
	if accepted := r.runs(t); len(accepted) != 7 {
		t.Errorf("got %v", accepted)
	}
}

func TestReadingNeedsTheReadScope(t *testing.T) {
	r, _ := serveScoped(t)
	for _, route := range []string{"/v1/runs", "/v1/runs/" + r.detach(t, token, exampleRequest(t)), "/metrics"} {
		for secret, want := range map[string]int{"read": http.StatusOK, "exec,probe": http.StatusForbidden, "": http.StatusUnauthorized} {
			if got, body := send(t, as(secret, r.getRequest(t, route))); got != want {
				t.Errorf("%s with %q: %d %s", route, secret, got, body)
			}
		}
	}
}

func TestCancellingNeedsTheScopesThatStartedTheRun(t *testing.T) {
	r, target := serveScoped(t)
	for _, c := range []struct {
		request        proto.Message
		enough, tooFew string
	}{
		{exampleRequest(t), "read", "exec,probe"},
		{gateRequest("."), "exec", "read,probe"},
		{heldRequest(target), "probe", "read,exec"},
		{behaviorRequest(target, "It runs.", "run true", "expect exit 0"), "exec,probe", "read,probe"},
	} {
		id := r.detach(t, token, c.request)
		_, err := pb.NewRunServiceClient(r.conn).CancelRun(withToken(t.Context(), c.tooFew), &pb.CancelRunRequest{Id: id})
		plain := r.restRequest(t, "/v1/runs/"+id+":cancel", nil)
		plain.Header.Del("Content-Type")
		if got, _ := send(t, as(c.tooFew, plain)); got != http.StatusForbidden ||
			status.Code(err) != codes.PermissionDenied || r.runs(t)[0].GetEndTime() != nil {
			t.Errorf("%s: gRPC %v, REST %d", c.tooFew, err, got)
		}
		if got, body := send(t, as(c.enough, plain)); got != http.StatusOK || !strings.Contains(string(body), "RUN_STATE_CANCELLED") {
			t.Errorf("%s: %d %s", c.enough, got, body)
		}
	}
}

func TestNoHeaderAddsAScope(t *testing.T) {
	r, _ := serveScoped(t)
	request := as("read", r.streamRequest(t, detached(gateRequest("."), true)))
	request.Header.Set("Grpc-Metadata-Scopes", "exec")
	request.Header.Set("Grpc-Metadata-Authorization", "Bearer exec")
	got, _ := send(t, request)
	_, err := receiveAll(r.open(metadata.AppendToOutgoingContext(withToken(t.Context(), "read"), "scopes", "exec"),
		detached(gateRequest("."), true)))
	if got != http.StatusForbidden || status.Code(err) != codes.PermissionDenied {
		t.Errorf("gRPC %v, REST %d", err, got)
	}
}
