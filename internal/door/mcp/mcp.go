// Package mcp offers the engines to a coding agent, as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
)

const instructions = `Referee gives deterministic verdicts on work built from written specs.
To learn whether a feature is done, call check, and work through its next steps. The other tools each do one part of that.
FAIL is a normal result: mend its findings and call again. BLOCKED means that something could not be checked, and is no pass.
Paths are relative to the folder that the server was started in, and none may lead out of it.`

type session struct {
	gather  inputs.Gatherer
	folder  *Folder
	service grpc.ClientConnInterface
	// generating is held by one generation at a time, since each rewrites the pins that it read.
	generating chan struct{}
	// savingSteps does the same for the steps of specs.
	savingSteps sync.Mutex
	evidence    evidence
}

// Serve answers one client on standard input and output, until it leaves or ctx ends.
func Serve(ctx context.Context, folder *Folder, service grpc.ClientConnInterface) error {
	s := &session{gather: inputs.Gatherer{Confine: folder.Confine}, folder: folder, service: service, generating: make(chan struct{}, 1)}
	server := sdk.NewServer(&sdk.Implementation{Name: "referee", Title: "Referee", Version: version.Number},
		&sdk.ServerOptions{Instructions: instructions})
	server.AddReceivingMiddleware(withoutNulls)
	addTool(server, checkTool(), handler(ctx, s.check))
	addTool(server, generateTool(), handler(ctx, s.generate))
	addTool(server, validateTool(), handler(ctx, s.validate))
	addTool(server, gateTool(), handler(ctx, s.gate))
	addTool(server, behaviorTool(), handler(ctx, s.behavior))
	addTool(server, traceTool(), handler(ctx, s.trace))
	if err := server.Run(ctx, &sdk.StdioTransport{}); ctx.Err() == nil {
		return nameLimit(err)
	}
	return nil
}

// nameLimit gives a refusal for a message past the SDK's limits, whose errors have no type to tell them by.
// Such a message's id is never read, so it cannot be answered, and the session ends.
func nameLimit(err error) error {
	switch cause := fmt.Sprint(err); {
	case strings.Contains(cause, "maximum line length"):
		return refusal.At(refusal.LimitExceeded, nil, "a message is larger than the limit of %d MiB; pass a large document as a file",
			sdk.DefaultMaxLineLength>>20)
	case strings.Contains(cause, "max depth"), strings.Contains(cause, "maximum nesting depth"):
		return refusal.At(refusal.LimitExceeded, nil, "a message's nesting is deeper than the limit of 1000 levels")
	}
	return err
}

// result is a tool's structured result, which can also be told in a few lines.
type result interface{ text() string }

// handler ends a tool's work with its request or with the server, and words what comes of it.
func handler[In any, Out result](
	serving context.Context, work func(context.Context, *progress, In) (Out, error),
) sdk.ToolHandlerFor[In, Out] {
	return func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		out, err := work(ctx, &progress{client: request.Session, token: request.Params.GetProgressToken()}, in)
		if err != nil {
			return nil, out, errors.New(redact.Text(status.Convert(err).Message()))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: out.text()}}}, out, nil
	}
}

// given counts the alternatives that the caller filled in.
func given(alternatives ...string) int {
	return lists.Count(alternatives, func(value string) bool { return value != "" })
}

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
