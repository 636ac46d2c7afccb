package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

// progress tells a caller who gave a token how one run goes.
type progress struct {
	client *sdk.ServerSession
	token  any
	// remarks counts the messages since the last check ended.
	planned, ended, remarks int
}

// rpc is a streaming method of the service.
type rpc[Request any] func(context.Context, Request, ...grpc.CallOption) (grpc.ServerStreamingClient[pb.Event], error)

// run makes a call, and follows it to its report.
func run[Request any](ctx context.Context, shown *progress, call rpc[Request], request Request) (*pb.Report, error) {
	stream, err := call(ctx, request)
	if err != nil {
		return nil, err
	}
	for {
		event, err := stream.Recv()
		switch finished := event.GetFinished(); {
		case err != nil:
			return nil, err
		case finished == nil:
			shown.show(ctx, event)
		case finished.GetReport() == nil:
			return nil, refusal.Invalid("the run ended without a report: %s", render.Failure(finished.GetFailure()))
		default:
			return finished.GetReport(), nil
		}
	}
}

func (p *progress) show(ctx context.Context, event *pb.Event) {
	var message string
	switch kind := event.GetKind().(type) {
	case *pb.Event_Started:
		p.planned = len(kind.Started.GetChecks())
		message = check.Count(p.planned, "check") + " planned"
	case *pb.Event_Progress:
		p.remarks++
		message = kind.Progress.GetMessage()
	case *pb.Event_Check:
		p.ended, p.remarks = p.ended+1, 0
		message = kind.Check.GetId() + " " + render.StatusName(kind.Check.GetStatus())
	}
	if p.token == nil || message == "" {
		return
	}
	// The protocol wants each figure above the last, so remarks creep towards the next whole number.
	done := float64(p.ended) + float64(p.remarks)/float64(p.remarks+1)
	// The verdict does not hang on it.
	_ = p.client.NotifyProgress(ctx,
		&sdk.ProgressNotificationParams{ProgressToken: p.token, Progress: done, Total: float64(p.planned), Message: brief(message)})
}
