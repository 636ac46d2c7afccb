package validate_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/validate"
)

func requestFor(tb testing.TB, stem string) *pb.ValidateContractRequest {
	tb.Helper()
	read := func(suffix string) *pb.Document {
		document, err := workspace.Read(stem + suffix)
		if err != nil {
			tb.Fatal(err)
		}
		return document
	}
	return &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: read(".openapi.yaml")},
		SourceInput:   &pb.ValidateContractRequest_Source{Source: read(".md")},
		MappingInput:  &pb.ValidateContractRequest_Mapping{Mapping: read("-mapping.md")},
	}
}

func largeRequest(tb testing.TB, resources int) *pb.ValidateContractRequest {
	tb.Helper()
	script, python, folder := testenv.Shared(tb, "tools", "make-large-case"), testenv.Tool(tb, "python3"), tb.TempDir()
	if output, err := exec.CommandContext(tb.Context(), python, script, strconv.Itoa(resources), folder).CombinedOutput(); err != nil {
		testenv.Lacks(tb, "PyYAML: "+string(output))
	}
	return requestFor(tb, filepath.Join(folder, "large"))
}

func TestLargeContractGivesTheSameFindingsEachTime(t *testing.T) {
	request := largeRequest(t, 40)
	spoilt := strings.ReplaceAll(string(request.GetContract().GetData()), "maxLength: 51", "maxLength: -1")
	request.GetContract().Content = &pb.Document_Text{Text: spoilt}

	reports := make(chan *pb.Report)
	for range 3 {
		go func() {
			report, _ := validate.Run(t.Context(), request, nil)
			reports <- report
		}()
	}
	first := <-reports
	if second, third := <-reports, <-reports; !proto.Equal(first, second) || !proto.Equal(first, third) {
		t.Error("the reports differ")
	}
	if first.GetVerdict() != pb.Verdict_VERDICT_FAIL || len(first.GetChecks()[0].GetFindings()) != 40 {
		t.Errorf("want a finding for each of 40 schemas, got %v", first.GetChecks())
	}
}

func BenchmarkValidate(b *testing.B) {
	measure := func(b *testing.B, request *pb.ValidateContractRequest) {
		b.Helper()
		b.ReportAllocs()
		b.SetBytes(int64(len(request.GetContract().GetData())))
		for b.Loop() {
			if report, err := validate.Run(b.Context(), request, nil); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
				b.Fatal(report, err)
			}
		}
	}
	b.Run("small", func(b *testing.B) {
		measure(b, requestFor(b, filepath.Join(testenv.Shared(b, "cases", "validate", "good"), "UC-ROOM-001-reserve-a-room")))
	})
	for _, resources := range []int{40, 400} {
		b.Run("resources="+strconv.Itoa(resources), func(b *testing.B) { measure(b, largeRequest(b, resources)) })
	}
}
