package gate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/lab"
)

// JudgeApart is Judge with every command run in a fork, so that nothing is written into the tree.
func (s *Session) JudgeApart(ctx context.Context, events *check.Stream) (*pb.Report, error) {
	j := s.job
	j.tools.installAll(ctx, events)
	j.memory.ToolsRunInTree = false
	own := keeping{lasts: lab.OwnResultsLast}
	if j.memory.Snapshot(ctx) != nil {
		own.fork = j.memory.Key(ctx, nil, "own run", j.code.GitState(ctx))
	}
	fork, err := j.code.Fork(ctx, filepath.Join(j.scratch, "apart", filepath.Base(j.code.Dir)))
	if err != nil {
		return nil, fmt.Errorf("the code could not be copied: %w", err)
	}
	s.closers = append(s.closers, func() { _ = fork.Close() }) // It holds nothing that could be lost.
	s.apart, j.settings.isApart = fork.Codebase, true
	servers := j.tools.servers
	j.tools = newTools(s.apart, j.settings, j.scratch, j.memory, j.chosen[lintID])
	j.tools.servers = servers
	j.tools.keeping, j.lab.Turn = own, &j.tools.turn
	return s.Judge(ctx, events)
}

// Serve starts each server as the smoke check does, in the fork of JudgeApart, and gives its address to visit.
// If none came up, it says why.
func (s *Session) Serve(ctx context.Context, pass *check.Pass, visit func(url string)) (whyNone string) {
	if s.apart == nil {
		return "nothing was built"
	}
	for _, o := range s.job.tools.step(ctx, pass, smokeID) {
		if o.HasFailure() || o.Blocked != "" {
			whyNone = cmp.Or(whyNone, o.Blocked, firstProblem(o))
			continue
		}
		o.unit.project.Visit = visit
		s.job.tools.runAndKeep(ctx, o.unit, smokeID)
	}
	return cmp.Or(whyNone, "no server was found; name its command under smoke in "+s.job.settings.file)
}

func firstProblem(o outcome) string {
	if len(o.Problems) == 0 {
		return ""
	}
	return o.Problems[0].Message
}
