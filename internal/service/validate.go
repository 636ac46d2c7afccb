package service

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/service/run"
)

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
