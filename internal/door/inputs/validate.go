package inputs

import (
	"context"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Validate holds the arguments of a validation.
type Validate struct {
	Contract, Source, Mapping string
	NoMapping                 bool
	SuccessCriteria           []string
}

// Validate reads a contract with the files that it refers to, and its source, pins and mapping document.
func (g Gatherer) Validate(ctx context.Context, args Validate) (*pb.ValidateContractRequest, error) {
	contract, err := workspace.ReadText(args.Contract)
	if workspace.IsMissing(err) {
		return nil, refusal.Invalid("%s: the contract does not exist; `referee generate SOURCE` makes one", args.Contract)
	} else if err != nil {
		return nil, err
	}
	if isMarkdown(args.Contract) {
		return nil, refusal.Invalid("%s: a contract is YAML or JSON, not Markdown; give a use case or feature spec with --source", args.Contract)
	}
	if args.Source == "" {
		return nil, refusal.Invalid("validation needs both files, the contract and its source; name the use case or feature spec with --source")
	}
	source, err := workspace.ReadText(args.Source)
	if workspace.IsMissing(err) {
		return nil, refusal.Invalid("%s: the source does not exist; validation needs both files, the contract and its source", args.Source)
	} else if err != nil {
		return nil, err
	}
	request := &pb.ValidateContractRequest{
		ContractInput:   &pb.ValidateContractRequest_Contract{Contract: contract},
		SourceInput:     &pb.ValidateContractRequest_Source{Source: source},
		SuccessCriteria: args.SuccessCriteria,
	}
	if request.Files, err = g.referencedFiles(ctx, contract); err != nil {
		return nil, err
	}
	pinsPath := companion(filepath.Dir(args.Source), pins.FileName)
	if err := g.confine(pinsPath); err != nil {
		return nil, err
	}
	if request.Pins, err = workspace.ReadOptional(pinsPath); err != nil {
		return nil, err
	}
	return request, g.addMapping(request, args)
}

func (g Gatherer) addMapping(request *pb.ValidateContractRequest, args Validate) error {
	if args.NoMapping {
		request.MappingInput = &pb.ValidateContractRequest_NoMapping{NoMapping: true}
		return nil
	}
	if args.Mapping != "" {
		mapping, err := workspace.Read(args.Mapping)
		if workspace.IsMissing(err) {
			mapping, err = &pb.Document{Path: args.Mapping}, nil // Its absence is a gap, for step 6 to report.
		}
		request.MappingInput = &pb.ValidateContractRequest_Mapping{Mapping: mapping}
		return err
	}
	// The service tells the kind of source, so it gets the mapping document of either.
	for _, kind := range []pb.SourceKind{pb.SourceKind_SOURCE_KIND_USE_CASE, pb.SourceKind_SOURCE_KIND_FEATURE_SPEC} {
		path := openapi.MappingPath(request.GetContract().GetPath(), kind)
		if err := g.confine(path); err != nil {
			return err
		}
		mapping, err := workspace.Read(path)
		if err == nil {
			request.Files = append(request.Files, mapping)
		} else if !workspace.IsMissing(err) {
			return err
		}
	}
	return nil
}
