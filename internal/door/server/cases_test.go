package server_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/cli"
)

const caseName = "UC-ROOM-001-reserve-a-room"

func TestValidationCasesInProcessOverGRPCAndOverREST(t *testing.T) {
	folder := testenv.Shared(t, "cases", "validate")
	table := csv.NewReader(bytes.NewReader(read(t, filepath.Join(folder, "expected.tsv")).GetData()))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(rows, err)
	}
	r := serve(t)
	t.Setenv("REFEREE_TOKEN", token)
	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			t.Chdir(filepath.Join(folder, row[0]))
			code, output := validateByCLI(t)
			if strconv.Itoa(code) != row[1] || !strings.Contains(output, row[3]) {
				t.Fatalf("exit %d, want %s with %q:\n%s", code, row[1], row[3], output)
			}
			if remoteCode, remote := validateByCLI(t, "--server", r.address); remoteCode != code || remote != output {
				t.Errorf("through the server: exit %d\n%s", remoteCode, remote)
			}
			if code == 2 {
				checkRefusedByAPI(t, r)
			} else {
				checkReportsAgree(t, r, row[2])
			}
		})
	}
}

func validateByCLI(t *testing.T, flags ...string) (code int, output string) {
	t.Helper()
	var out bytes.Buffer
	args := append([]string{"validate", caseName + ".openapi.yaml", "--source", caseName + ".md", "--report", "", "--quiet"}, flags...)
	return cli.Run(t.Context(), args, &out, &out), out.String()
}

func caseRequest(t *testing.T) *pb.ValidateContractRequest {
	t.Helper()
	request := &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: read(t, caseName+".openapi.yaml")},
		SourceInput:   &pb.ValidateContractRequest_Source{Source: read(t, caseName+".md")},
	}
	if _, err := os.Stat(caseName + "-mapping.md"); err == nil {
		request.MappingInput = &pb.ValidateContractRequest_Mapping{Mapping: read(t, caseName+"-mapping.md")}
	}
	return request
}

func checkRefusedByAPI(t *testing.T, r *running) {
	t.Helper()
	events, err := receiveAll(pb.NewContractServiceClient(r.conn).ValidateContractStream(withToken(t.Context(), token), caseRequest(t)))
	if len(events) > 0 || status.Code(err) != codes.InvalidArgument {
		t.Errorf("gRPC: %v, %v", events, err)
	}
	if got, body := r.post(t, "/v1/contracts:validate", caseRequest(t)); got != http.StatusBadRequest {
		t.Errorf("REST: %d %s", got, body)
	}
}

func checkReportsAgree(t *testing.T, r *running, failingSteps string) {
	t.Helper()
	_, printed := validateByCLI(t, "--format", "json")
	overGRPC, err := pb.NewContractServiceClient(r.conn).ValidateContract(withToken(t.Context(), token), caseRequest(t))
	_, body := r.post(t, "/v1/contracts:validate", caseRequest(t))
	_, lines := r.post(t, "/v1/contracts:validateStream", caseRequest(t))
	inProcess, overREST := &pb.Report{}, &pb.ValidateContractResponse{}
	if err := errors.Join(err, protojson.Unmarshal([]byte(printed), inProcess), protojson.Unmarshal(body, overREST)); err != nil {
		t.Fatal(err)
	}
	for form, report := range map[string]*pb.Report{
		"gRPC": overGRPC.GetReport(), "REST": overREST.GetReport(), "REST stream": auditStream(t, eventLines(t, lines)),
	} {
		if !proto.Equal(report, inProcess) {
			t.Errorf("the %s report differs: %v", form, report)
		}
	}
	var failed []string
	for _, result := range inProcess.GetChecks() {
		if result.GetStatus() != pb.Status_STATUS_PASS {
			failed = append(failed, result.GetStep())
		}
	}
	if got := strings.Join(failed, ","); got != failingSteps {
		t.Errorf("failing steps %q, want %q", got, failingSteps)
	}
}
