package server_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestDocumentsPastALimitAreRefusedOnEveryPath(t *testing.T) {
	r := serve(t)
	for text, limit := range map[string]string{testenv.AliasBomb(): "alias", "a: " + testenv.DeepNesting(): "200 levels"} {
		for _, detach := range []bool{false, true} {
			request := &pb.ValidateContractRequest{
				ContractInput: &pb.ValidateContractRequest_Contract{Contract: workspace.TextDocument("a.yaml", text)},
				SourceInput:   &pb.ValidateContractRequest_Source{Source: exampleRequest(t).GetSource()},
				Detach:        detach,
			}
			ctx, client := withToken(t.Context(), token), pb.NewContractServiceClient(r.conn)
			_, unary := client.ValidateContract(ctx, request)
			_, streamed := receiveAll(client.ValidateContractStream(ctx, request))
			for _, err := range []error{unary, streamed} {
				if !strings.HasPrefix(reasonOf(err), "LIMIT_EXCEEDED") || !strings.Contains(err.Error(), limit) {
					t.Errorf("gRPC, %s: %v", limit, err)
				}
			}
			for _, route := range []string{"/v1/contracts:validate", "/v1/contracts:validateStream"} {
				got, body := r.post(t, route, request)
				wantLimit(t, got, body, http.StatusBadRequest, limit)
			}
		}
	}
	if runs := r.runs(t); len(runs) > 0 {
		t.Errorf("the refusals left %v", runs)
	}
}

func wantLimit(t *testing.T, got int, body []byte, want int, limit string) {
	t.Helper()
	if got != want || !strings.Contains(string(body), "LIMIT_EXCEEDED") || !strings.Contains(string(body), limit) {
		t.Errorf("want %d for %s, got %d %.300s", want, limit, got, body)
	}
}

func TestRESTBodiesPastALimit(t *testing.T) {
	r := serve(t)
	for _, route := range []string{"/v1/contracts:generate", "/v1/gate:run"} {
		got, body := send(t, r.restRequest(t, route, strings.NewReader(`{"files": `+testenv.DeepNesting()+"}")))
		wantLimit(t, got, body, http.StatusBadRequest, "200 levels")
		const chunked = -1
		for _, length := range []int64{testenv.HugeBytes, chunked} {
			request := r.restRequest(t, route, testenv.Huge(`{"requestId": "`))
			request.ContentLength = length
			got, body := send(t, request)
			wantLimit(t, got, body, http.StatusRequestEntityTooLarge, "128 MiB")
		}
	}
}

func TestALargeChunkedBodyArrivesWhole(t *testing.T) {
	r, folder := serve(t), t.TempDir()
	for temporary, want := range map[string]int{folder: http.StatusOK, folder + "/none": http.StatusInternalServerError} {
		t.Setenv("TMPDIR", temporary)
		t.Setenv("TMP", temporary)
		text := protojson.Format(exampleRequest(t))
		body := io.MultiReader(strings.NewReader(text[:1]+strings.Repeat(" ", 9<<20)), strings.NewReader(text[1:]))
		if got, answer := send(t, r.restRequest(t, "/v1/contracts:generate", body)); got != want {
			t.Errorf("with %s: %d %.300s", temporary, got, answer)
		}
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestBracketsInATextAreNoNesting(t *testing.T) {
	request := exampleRequest(t)
	request.Files = []*pb.Document{workspace.TextDocument(`a\`, `\"`+testenv.DeepNesting())}
	if got, body := serve(t).post(t, "/v1/contracts:generate", request); got != http.StatusOK {
		t.Errorf("%d %s", got, body)
	}
}

// A gRPC client would hold the whole message, so this speaks the protocol itself.
func TestHugeGRPCMessageIsRefusedByItsLength(t *testing.T) {
	r, client := serve(t), &http.Transport{Protocols: new(http.Protocols)}
	client.Protocols.SetUnencryptedHTTP2(true)
	defer client.CloseIdleConnections()
	for _, method := range []string{pb.ContractService_ValidateContract_FullMethodName, pb.GateService_RunGate_FullMethodName} {
		request := r.restRequest(t, method, testenv.Huge(string(binary.BigEndian.AppendUint32([]byte{0}, uint32(testenv.HugeBytes-5)))))
		request.Header.Set("Content-Type", "application/grpc")
		response, err := client.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body) // The trailers follow it.
		response.Body.Close()
		if got := response.Trailer; got.Get("Grpc-Status") != fmt.Sprint(uint32(codes.InvalidArgument)) ||
			!strings.Contains(got.Get("Grpc-Message"), "128 MiB") {
			t.Errorf("%s: %v", method, got)
		}
	}
}
