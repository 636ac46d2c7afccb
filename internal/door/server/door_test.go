package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
)

func TestRESTGuards(t *testing.T) {
	r := serve(t)
	for _, c := range []struct {
		header, value, body string
		status              int
		reason              string
	}{
		{"Authorization", "", "{}", http.StatusUnauthorized, "TOKEN_INVALID"},
		{"Authorization", "Bearer wrong", "{", http.StatusUnauthorized, "TOKEN_INVALID"},
		{"Authorization", "Basic " + token, "{}", http.StatusUnauthorized, "TOKEN_INVALID"},
		{"Origin", "https://example.org", "{}", http.StatusForbidden, "ORIGIN_FORBIDDEN"},
		{"Origin", "null", "{}", http.StatusForbidden, "ORIGIN_FORBIDDEN"},
		{"Content-Type", "text/plain", "{}", http.StatusUnsupportedMediaType, "CONTENT_TYPE_UNSUPPORTED"},
		{"Content-Encoding", "gzip", "{}", http.StatusUnsupportedMediaType, "CONTENT_TYPE_UNSUPPORTED"},
		{"Origin", "http://" + r.address, "{}", http.StatusBadRequest, "DOCUMENT_MISSING"},
		{"Accept", "*/*", `{"sorce": {}}`, http.StatusBadRequest, "REQUEST_INVALID"},
	} {
		for _, route := range []string{"generate", "generateStream", "validate", "validateStream"} {
			request := r.restRequest(t, "/v1/contracts:"+route, strings.NewReader(c.body))
			request.Header.Set(c.header, c.value)
			if got, body := send(t, request); got != c.status || !strings.Contains(string(body), c.reason) {
				t.Errorf("%s with %s %q: %d %s", route, c.header, c.value, got, body)
			}
		}
	}
}

func reasonOf(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetReason() + " " + info.GetMetadata()["line"]
		}
	}
	return ""
}

func TestGRPCRefusals(t *testing.T) {
	client := pb.NewContractServiceClient(serve(t).conn)
	for _, c := range []struct {
		token, text string
		code        codes.Code
		reason      string
	}{
		{"wrong", "", codes.Unauthenticated, "TOKEN_INVALID "},
		{token, "a: 1\na: 2", codes.InvalidArgument, "DOCUMENT_MALFORMED 2"},
		{token, strings.Repeat(" ", workspace.MaxDocumentBytes+1), codes.InvalidArgument, "LIMIT_EXCEEDED "},
	} {
		_, err := client.ValidateContract(withToken(t.Context(), c.token), &pb.ValidateContractRequest{
			ContractInput: &pb.ValidateContractRequest_Contract{Contract: workspace.TextDocument("a.yaml", c.text)},
			SourceInput:   &pb.ValidateContractRequest_Source{Source: exampleRequest(t).GetSource()},
		})
		if status.Code(err) != c.code || reasonOf(err) != c.reason {
			t.Errorf("want %s, got %v with the reason %q", c.reason, err, reasonOf(err))
		}
	}
}

func TestHealthNeedsNoToken(t *testing.T) {
	r := serve(t)
	answer, err := grpc_health_v1.NewHealthClient(r.conn).Check(t.Context(),
		&grpc_health_v1.HealthCheckRequest{Service: "referee.v1.ContractService"})
	if answer.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		t.Errorf("gRPC: %v, %v", answer, err)
	}
	request := r.restRequest(t, "/healthz", nil)
	request.Method, request.Header = http.MethodGet, nil
	if got, body := send(t, request); got != http.StatusOK || !strings.Contains(string(body), "SERVING") {
		t.Errorf("REST: %d %s", got, body)
	}
}

func TestReflectionListsTheServiceForTheToken(t *testing.T) {
	client := grpc_reflection_v1.NewServerReflectionClient(serve(t).conn)
	for value, want := range map[string]string{token: "referee.v1.ContractService", "wrong": "Unauthenticated"} {
		stream, err := client.ServerReflectionInfo(withToken(t.Context(), value))
		if err != nil {
			t.Fatal(err)
		}
		_ = stream.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_ListServices{}})
		if got := fmt.Sprint(stream.Recv()); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "127.8.0.1:1": true, "[::1]:1": true, "LocalHost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "localhost.example.org:1": false, "127.0.0.1": false,
	} {
		if server.IsLoopback(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
