package service

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/gate"
)

// help does knock-outs for a gate or check that another server runs. This worker's own policy says whether it may.
func (w worker) help(ctx context.Context, id pb.Engine, encoded, brief []byte, board crew.Board) error {
	decoded, err := decode(id, encoded)
	request, isOfCode := decoded.(interface {
		located
		GetBase() string
	})
	if !isOfCode {
		return err
	}
	if err := w.policy.permitExec(); err != nil {
		return err
	}
	ctx, release := w.confine(ctx)
	defer release()
	work := func(_, dir string, _ *check.Stream) (*pb.Report, error) {
		return &pb.Report{}, gate.Help(ctx, dir, brief, board)
	}
	code, err := w.codeBase(request)
	switch {
	case err != nil:
	case code.IsFetched:
		_, err = w.inCheckout(ctx, request, nil, work)
	default:
		_, err = w.inFolder(ctx, code.Name, nil, work)
	}
	return err
}
