package gate

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/engine/gate/knockouts"
)

// brief is what a helper needs, beside the code base, to try knock-outs as this run would.
type brief struct {
	Release string
	Request []byte
	// Trees holds the digests of the files before and after the run's own commands. A helper must have one of the two.
	Trees   []string
	IsApart bool
	Work    knockouts.Work
}

// post offers knock-outs to other workers. It gives nil where there are none.
func (j *job) post(ctx context.Context, work knockouts.Work) crew.Lead {
	post := crew.Of(ctx)
	if post == nil || j.tree == nil {
		return nil
	}
	return post(ctx, func() ([]byte, error) {
		request, err := proto.Marshal(j.request)
		trees := []string{j.tree.Stamp().GetDigest(), j.tree.AfterRun(ctx).Stamp().GetDigest()}
		var encoded bytes.Buffer
		err = errors.Join(err, gob.NewEncoder(&encoded).Encode(brief{version.Number, request, trees, j.settings.isApart, work}))
		return encoded.Bytes(), err
	}, len(work.Orders))
}

// Help tries knock-outs from another worker's board, on the same code in a folder that the caller has allowed.
func Help(ctx context.Context, dir string, encoded []byte, board crew.Board) error {
	var told brief
	request := &pb.RunGateRequest{}
	err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&told)
	switch err = errors.Join(err, proto.Unmarshal(told.Request, request)); {
	case err != nil:
		return err
	case told.Release != version.Number:
		return fmt.Errorf("the run is with Referee %s, and this server has %s", told.Release, version.Number)
	case !slices.Contains(told.Trees, codebase.ReadTree(ctx, dir).Stamp().GetDigest()):
		return errors.New("its folder holds other files on this server")
	}
	// Its untouched runs must be real, since they show whether workers disturb each other.
	request.Workspace, request.NoCache = &pb.RunGateRequest_Path{Path: dir}, true
	session, err := Open(ctx, request)
	if err != nil {
		return err
	}
	defer session.Close()
	// Without its dependencies every test would fail, as if it had noticed the knock-out.
	if blocked := session.job.tools.installAll(ctx, nil); blocked != "" {
		return errors.New(blocked)
	}
	session.job.settings.isApart = told.IsApart
	_, err = check.Run(ctx, nil, pb.Engine_ENGINE_GATE, []check.Check[*job]{{Run: func(ctx context.Context, pass *check.Pass, j *job) error {
		// The lead's fork is a copy of a built tree, unless it judges apart.
		if !told.IsApart {
			if err := j.lab.With(ctx, nil, func(fork *codebase.Codebase) { j.toolsIn(fork).step(ctx, pass, buildID) }); err != nil {
				return err
			}
		}
		return knockouts.Help(ctx, pass, j.lab, told.Work, board)
	}}}, session.job)
	return err
}
