package service

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/proc"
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
	switch {
	case !isOfCode:
		return err
	case !w.policy.AllowExec:
		return errExec
	case w.policy.WithholdEnv:
		ctx = proc.OnServer(ctx, w.policy.PassEnv)
	}
	code, err := w.codeBase(request)
	switch {
	case err != nil:
		return err
	case !code.IsFetched:
		return gate.Help(ctx, code.Name, brief, board)
	}
	_, err = w.inCheckout(ctx, request, nil, func(_, dir string, _ *check.Stream) (*pb.Report, error) {
		return &pb.Report{}, gate.Help(ctx, dir, brief, board)
	})
	return err
}
