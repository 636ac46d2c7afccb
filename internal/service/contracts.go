package service

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/service/run"
)

var generateEngine = Engine{
	ID:      pb.Engine_ENGINE_GENERATE,
	Request: &pb.GenerateContractsRequest{},
	Methods: []string{pb.ContractService_GenerateContracts_FullMethodName, pb.ContractService_GenerateContractsStream_FullMethodName},
	Scope:   ScopeRead,
	Queue:   run.Handling{MayRestart: true, Trim: dropEarlierOutput},
	Rules:   generate.Rules,
	judge:   judgeWith(worker.generate),
}

func (w worker) generate(ctx context.Context, request *pb.GenerateContractsRequest, events *check.Stream) (_ *pb.Report, err error) {
	var model *assist.Model
	if request.GetAssist() {
		if model, err = w.policy.Model.Open(); err != nil {
			return nil, err
		}
	} else if request.GetAnswers() == nil {
		return generate.Run(ctx, request, events)
	}
	return assist.Generate(ctx, model, request, events, generate.Run)
}

// dropEarlierOutput lets a generation be repeated after its first run has written its files.
func dropEarlierOutput(request run.Request) {
	generation := request.(*pb.GenerateContractsRequest)
	generation.Files = slices.DeleteFunc(generation.GetFiles(), func(file *pb.Document) bool {
		return !generate.IsInput(file)
	})
}

var validateEngine = Engine{
	ID:      pb.Engine_ENGINE_VALIDATE,
	Request: &pb.ValidateContractRequest{},
	Methods: []string{pb.ContractService_ValidateContract_FullMethodName, pb.ContractService_ValidateContractStream_FullMethodName},
	Scope:   ScopeRead,
	Queue:   run.Handling{MayRestart: true},
	Rules:   validate.Rules,
	judge:   judgeWith(worker.validate),
}

func (worker) validate(ctx context.Context, request *pb.ValidateContractRequest, events *check.Stream) (*pb.Report, error) {
	return validate.Run(ctx, request, events)
}
