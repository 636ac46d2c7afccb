package service

import (
	"context"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run"
)

// Engine is all that the service, the run queue and the doors know of one engine.
type Engine struct {
	ID pb.Engine
	// Request is an empty request of the type that the engine takes.
	Request run.Request
	// Methods holds the full names of its RPCs.
	Methods []string
	// Scope is what a caller needs to start or cancel it.
	Scope Scope
	// IsAlwaysRun makes a server queue every call, so the engine is healthy only while the database answers.
	IsAlwaysRun bool
	Queue       run.Handling
	Rules       func() []check.Rule
	// judge must refuse before its first event, and change nothing until then.
	judge func(ctx context.Context, w worker, request run.Request, events *check.Stream) (*pb.Report, error)
}

// Engines lists every engine.
var Engines = []*Engine{&generateEngine, &validateEngine, &gateEngine, &behaviorEngine, &traceEngine, &checkEngine}

// judgeWith adapts a function that takes its own type of request.
func judgeWith[R run.Request](judge func(worker, context.Context, R, *check.Stream) (*pb.Report, error),
) func(context.Context, worker, run.Request, *check.Stream) (*pb.Report, error) {
	return func(ctx context.Context, w worker, request run.Request, events *check.Stream) (*pb.Report, error) {
		return judge(w, ctx, request.(R), events)
	}
}

func engineWithID(id pb.Engine) *Engine {
	return lists.Find(Engines, func(e *Engine) bool { return e.ID == id })
}

func engineFor(request run.Request) *Engine {
	return lists.Find(Engines, func(e *Engine) bool { return proto.MessageName(e.Request) == proto.MessageName(request) })
}

// Health says which API services can work, by their full names. The empty name is the whole server.
func Health(databaseAnswers bool) map[string]bool {
	health := map[string]bool{"": databaseAnswers, "referee.v1.RunService": databaseAnswers}
	for _, engine := range Engines {
		for _, method := range engine.Methods {
			name := strings.Split(method, "/")[1]
			isHealthy, isListed := health[name]
			health[name] = (isHealthy || !isListed) && (databaseAnswers || !engine.IsAlwaysRun)
		}
	}
	return health
}
