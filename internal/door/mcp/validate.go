package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
)

// validateInput holds the arguments of the validate tool.
type validateInput struct {
	Contract  string `json:"contract" jsonschema:"the OpenAPI 3.1 file"`
	Source    string `json:"source" jsonschema:"the feature spec or use case that the contract was made from"`
	Mapping   string `json:"mapping,omitempty" jsonschema:"by default NAME-mapping.md or contracts-summary.md beside the contract"`
	NoMapping bool   `json:"no_mapping,omitempty" jsonschema:"judge the contract's annotations alone, where there is no mapping document"`
}

func validateTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "validate", Title: "Validate a contract",
		Description: "Judges an OpenAPI contract against the feature spec or use case that it was made from: " +
			"its structure, operations, schemas, errors and traceability. It writes nothing.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func (s *session) validate(ctx context.Context, shown *progress, in validateInput) (*Outcome, error) {
	if in.NoMapping && in.Mapping != "" {
		return nil, refusal.Invalid("give mapping or no_mapping, not both")
	}
	if err := s.folder.localize(&in.Contract, &in.Source, &in.Mapping); err != nil {
		return nil, err
	}
	request, err := s.gather.Validate(ctx,
		inputs.Validate{Contract: in.Contract, Source: in.Source, Mapping: in.Mapping, NoMapping: in.NoMapping})
	if err != nil {
		return nil, err
	}
	report, err := run(ctx, shown, pb.NewContractServiceClient(s.service).ValidateContractStream, request)
	if err != nil {
		return nil, err
	}
	return new(outcomeOf(report)), nil
}
