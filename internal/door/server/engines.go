package server

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/spec/pins"
)

// engines does the work of a request within a policy, for a call or for a worker.
type engines struct {
	policy   Policy
	attempts attempts.Store
	// findRun is nil where no runs are kept.
	findRun func(ctx context.Context, id string) (*pb.Run, error)
}

func newRequest(engine pb.Engine) run.Request {
	return map[pb.Engine]run.Request{
		pb.Engine_ENGINE_GENERATE: &pb.GenerateContractsRequest{}, pb.Engine_ENGINE_VALIDATE: &pb.ValidateContractRequest{},
		pb.Engine_ENGINE_GATE: &pb.RunGateRequest{}, pb.Engine_ENGINE_BEHAVIOR: &pb.ValidateBehaviorRequest{},
		pb.Engine_ENGINE_TRACE: &pb.BuildTraceRequest{},
	}[engine]
}

func (e engines) run(ctx context.Context, request run.Request, events *check.Stream) (*pb.Report, error) {
	if e.policy.WithholdEnv {
		ctx = proc.OnServer(ctx, e.policy.PassEnv)
	}
	switch request := request.(type) {
	case *pb.GenerateContractsRequest:
		return e.generate(ctx, request, events)
	case *pb.ValidateContractRequest:
		return validate.Run(ctx, request, events)
	case *pb.RunGateRequest:
		return e.gate(ctx, request, events)
	case *pb.ValidateBehaviorRequest:
		return e.behavior(ctx, request, events)
	case *pb.BuildTraceRequest:
		return e.trace(ctx, request, events)
	}
	return nil, fmt.Errorf("no engine takes a %T", request)
}

// execute runs a stored request. The worker's own policy holds, whichever server accepted it.
func (e engines) execute(ctx context.Context, engine pb.Engine, encoded []byte, events *check.Stream) (*pb.Report, error) {
	request := newRequest(engine)
	if request == nil {
		return nil, fmt.Errorf("this release has no engine %d", engine)
	}
	if err := proto.Unmarshal(encoded, request); err != nil {
		return nil, err
	}
	return e.run(ctx, request, events)
}

// dropEarlierOutput lets a generation be repeated after its first run has written its files.
func dropEarlierOutput(request run.Request) {
	if generation, is := request.(*pb.GenerateContractsRequest); is {
		generation.Files = slices.DeleteFunc(generation.GetFiles(), func(file *pb.Document) bool {
			name := strings.ToLower(path.Base(strings.ReplaceAll(file.GetPath(), `\`, "/")))
			return name != pins.FileName && name != generate.DataModelName
		})
	}
}

var errAdmitted = errors.New("the request would be worked on")

// admit gives the refusal that a request would meet, before it is queued. Every
// engine refuses before its first event and acts only after it, so it is run that far.
// A model is asked and a repository fetched before that event, which is left to the worker.
func (e engines) admit(ctx context.Context, request run.Request) error {
	if assisted, _ := request.(interface{ GetAssist() bool }); assisted != nil && assisted.GetAssist() {
		_, err := e.policy.Model.Open()
		return err
	}
	if gate, _ := request.(*pb.RunGateRequest); gate.GetGit() != nil {
		return e.permitGit(gate.GetGit())
	}
	_, err := e.run(ctx, proto.Clone(request).(run.Request), check.NewStream(func(*pb.Event) error { return errAdmitted }))
	if errors.Is(err, errAdmitted) {
		return nil
	}
	return err
}

func (e engines) generate(ctx context.Context, request *pb.GenerateContractsRequest, events *check.Stream) (*pb.Report, error) {
	if !request.GetAssist() {
		return generate.Run(ctx, request, events)
	}
	model, err := e.policy.Model.Open()
	if err != nil {
		return nil, err
	}
	return model.Generate(ctx, request, events, generate.Run)
}

func (e engines) behavior(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream) (_ *pb.Report, err error) {
	if request.GetAssist() {
		model, err := e.policy.Model.Open()
		if err != nil {
			return nil, err
		}
		return behavior.Assist(ctx, request, events, model.DraftSteps)
	}
	if request.GetDir() != "" {
		if request.Dir, err = e.policy.resolve(request.GetDir()); err != nil {
			return nil, err
		}
	}
	report, err := behavior.Engine{Targets: e.policy.Targets, AllowExec: e.policy.AllowExec}.Run(ctx, request, events)
	if report != nil {
		report.Tree = request.GetTree()
	}
	return report, err
}
