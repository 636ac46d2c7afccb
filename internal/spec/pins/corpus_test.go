package pins_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCorpusPinsReproducePublishedOperations(t *testing.T) {
	for _, reference := range must(filepath.Glob(testenv.Shared(t, "corpus", "specs") + "/*/reference*")) {
		t.Run(filepath.Base(filepath.Dir(reference)), func(t *testing.T) {
			source := must(workspace.Read(filepath.Join(filepath.Dir(reference), "spec.md")))
			text, want := pinAll(must(spec.Read(t.Context(), source)), must(openapi.Load(t.Context(), must(workspace.Read(reference)), nil)))
			pinned := workspace.TextDocument(pins.FileName, text)
			report := must(generate.Run(t.Context(),
				&pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}, Pins: pinned}, nil))
			got := map[string]bool{}
			for _, operation := range report.GetGeneration().GetContract().GetOperations() {
				got[operation.GetMethod()+" "+infer.Shape(operation.GetPath())] = true
			}
			if !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
			}
			files := report.GetFiles()
			contract := files[slices.IndexFunc(files, func(file *pb.Document) bool { return file.GetPath() == "openapi.yaml" })]
			verdict := must(validate.Run(t.Context(), &pb.ValidateContractRequest{
				ContractInput: &pb.ValidateContractRequest_Contract{
					Contract: contract,
				}, SourceInput: &pb.ValidateContractRequest_Source{Source: source},
				Files: files, Pins: pinned,
			}, nil))
			for _, result := range verdict.GetChecks() {
				// Text that the reader passed over has no id to pin, and makes step 2's pass conditional.
				isConditional := result.GetId() == "path-completeness" && result.GetStatus() == pb.Status_STATUS_WARN
				if result.GetStatus() != pb.Status_STATUS_PASS && !isConditional {
					t.Errorf("step %s: %v", result.GetStep(), result.GetFindings())
				}
			}
		})
	}
}

// pinAll deals a contract's operations out to the requirements, and pins those that get none as rules.
func pinAll(src *pb.Source, published *openapi.Document) (text string, operations map[string]bool) {
	requirements := slices.DeleteFunc(src.GetRequirements(), (*pb.Requirement).GetRepeatedId)
	dealt, operations := make([]pb.Pin, len(requirements)), map[string]bool{}
	for i, operation := range published.Operations {
		pin := &dealt[i%len(dealt)]
		pin.Operations = append(pin.Operations, &pb.PinnedOperation{Method: operation.Model.GetMethod(), Path: operation.Model.GetPath()})
		operations[operation.Model.GetMethod()+" "+infer.Shape(operation.Model.GetPath())] = true
	}
	text = "requirements:\n"
	for i, requirement := range requirements {
		text += pins.Entry(requirement, &dealt[i])
	}
	return text, operations
}
