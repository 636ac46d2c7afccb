package validate_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/engine/validate"
)

// FuzzValidate drives the contract's walker, its references and the mapping document's reader.
func FuzzValidate(f *testing.F) {
	const mapping = "| Operation | Method | Path | Source Interaction |\n|-|-|-|-|\n| get1 | GET | /things1 | INT-1 |\n"
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		contract, source := shapes[name](2)
		f.Add(contractHead+contract, source, mapping)
	}
	_, source := shapes["operations"](1)
	f.Add(contractHead+`paths: {/a: {$ref: '#/components/pathItems/A'}}
servers: [{url: 'https://{host}', variables: {host: {default: a}}}]
components:
  pathItems: {A: {get: {responses: {'200': {$ref: 'b.yaml#/x'}}, parameters: [{name: a, in: query, content: {a/b: {}}}]}}}
  securitySchemes: {o: {type: oauth2, flows: {password: {tokenUrl: /t, scopes: {}}}}}
  schemas: {S: {$id: 'urn:s', $anchor: s, pattern: '[a', allOf: [{$ref: '#s'}], discriminator: {propertyName: a}}}
`, source, "x: {description: D, headers: {H: {$ref: a.yaml}}}")
	f.Fuzz(func(t *testing.T, contract, source, companion string) {
		judge := func(lineEnd string) *pb.Report {
			saved := func(path, text string) *pb.Document {
				text = strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", ""), "\n", lineEnd)
				return &pb.Document{Path: path, Content: &pb.Document_Data{Data: []byte(text)}}
			}
			report, err := validate.Run(t.Context(), &pb.ValidateContractRequest{
				ContractInput: &pb.ValidateContractRequest_Contract{Contract: saved("a.yaml", contract)},
				SourceInput:   &pb.ValidateContractRequest_Source{Source: saved("a.md", source)},
				Files:         []*pb.Document{saved("a-mapping.md", companion), saved("b.yaml", companion)},
			}, nil)
			if _, isRefusal := errors.AsType[*refusal.Error](err); !isRefusal && len(report.GetChecks()) != 9 {
				t.Fatalf("neither a refusal nor nine steps: %v, %v", report, err)
			}
			return report
		}
		report := judge("\n")
		if _, err := proto.Marshal(report); err != nil {
			t.Errorf("the report cannot be sent: %v", err)
		}
		if again := judge("\r\n"); !proto.Equal(report, again) {
			t.Errorf("got %v, and then %v", report, again)
		}
	})
}
