package service

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/run"
)

// worker does the work of a request within a policy, for a call or for the run queue.
type worker struct {
	policy   Policy
	attempts attempts.Store
	// runs is nil where there is no database, as in the CLI's own process.
	runs *run.Manager
}

func (w worker) judge(ctx context.Context, request run.Request, events *check.Stream) (*pb.Report, error) {
	if w.policy.WithholdEnv {
		ctx = proc.OnServer(ctx, w.policy.PassEnv)
	}
	return engineFor(request).judge(ctx, w, request, events)
}

// judgeStored runs a queued request. The worker's own policy holds, whichever server accepted it.
func (w worker) judgeStored(ctx context.Context, id pb.Engine, encoded []byte, events *check.Stream) (*pb.Report, error) {
	engine := engineWithID(id)
	if engine == nil {
		return nil, fmt.Errorf("this release has no engine %d", id)
	}
	request := proto.CloneOf(engine.Request)
	if err := proto.Unmarshal(encoded, request); err != nil {
		return nil, err
	}
	return w.judge(ctx, request, events)
}

var errAdmitted = errors.New("the request would be worked on")

// admit gives the refusal that a request would meet, before it is queued. Every
// engine refuses before its first event and acts only after it, so it is run that far.
// A model is asked and a repository fetched before that event, so for those only the permission is checked.
func (w worker) admit(ctx context.Context, request run.Request) error {
	if asksModel(request) {
		_, err := w.policy.Model.Open()
		return err
	}
	if fetching, ok := request.(interface{ GetGit() *pb.GitSource }); ok && fetching.GetGit() != nil {
		_, err := w.policy.gitSource(fetching.GetGit())
		return err
	}
	_, err := w.judge(ctx, proto.CloneOf(request), check.NewStream(func(*pb.Event) error { return errAdmitted }))
	if errors.Is(err, errAdmitted) {
		return nil
	}
	return err
}

func asksModel(request any) bool {
	assisted, ok := request.(interface{ GetAssist() bool })
	return ok && assisted.GetAssist()
}
