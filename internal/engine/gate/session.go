package gate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/heap"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Session is a run of the gate whose fork and results outlast its verdict.
type Session struct {
	job     *job
	bench   *lab.Bench
	closers []func()
	// apart is the fork in which JudgeApart has run the commands.
	apart *codebase.Codebase
}

// Run judges the folder at the request's path, which the caller has allowed.
// A refusal comes before the first event.
func Run(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	session, err := Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Judge(ctx, events)
}

// Open gives every refusal, and runs none of the project's commands.
func Open(ctx context.Context, request *pb.RunGateRequest) (*Session, error) {
	s := &Session{job: &job{request: request}, closers: []func(){heap.GrowSlowly()}}
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) (err error) {
	j := s.job
	if err := j.readRequest(); err != nil {
		return err
	}
	options := codebase.Options{Base: j.request.GetBase(), All: j.request.GetAll(), IsRead: isReadBesideCode}
	if j.code, err = codebase.Open(ctx, j.request.GetPath(), options); err != nil {
		return err
	}
	s.closers = append(s.closers, func() { _ = j.code.Close() }) // It was only read.
	if err := j.prepare(ctx); err != nil {
		return err
	}
	temporary, err := j.openScratch(ctx)
	if err != nil {
		return err
	}
	j.tools = newTools(j.code, j.settings, j.scratch, j.memory, j.chosen[lintID])
	j.tools.servers = &toolchain.Servers{Folder: filepath.Join(j.scratch, "servers")}
	j.openLab(ctx)
	s.closers = append(s.closers, func() { temporary.Remove() }, j.lab.Close, func() { j.memory.Close(ctx) }, j.tools.servers.End)
	s.bench = &lab.Bench{Code: j.code, Lab: j.lab, Config: j.settings.Config, ConfigFile: j.settings.file, Obstacle: testsNotRun}
	return nil
}

const testsNotRun = "the tests were not run"

// Judge runs the checks. It is called once.
func (s *Session) Judge(ctx context.Context, events *check.Stream) (*pb.Report, error) {
	j := s.job
	j.readFacts(ctx, j.chosenChecks())
	j.tree = codebase.ReadTree(ctx, j.code.Dir)
	report, err := check.RunTogether(ctx, events, pb.Engine_ENGINE_GATE, j.plan(), j)
	if err != nil {
		return nil, err
	}
	j.conclude(ctx, report)
	s.fillBench()
	return report, nil
}

// Bench always gives the same one, which Judge completes.
func (s *Session) Bench() *lab.Bench { return s.bench }

func (s *Session) fillBench() {
	j, bench := s.job, s.bench
	tested := j.tools.steps[testsID].outcomes
	bench.Results, bench.Coverage, bench.KnockOuts = tested.tests(), j.coveredFiles(tested), j.knockOuts
	switch {
	case slices.ContainsFunc(bench.Results, func(test toolchain.TestResult) bool { return test.Status == toolchain.Passed }):
		bench.Obstacle = ""
	case j.chosen[testsID]:
		bench.Obstacle = cmp.Or(tested.blocked(), "no test passes")
	}
	for _, w := range j.waivers.used {
		bench.Waivers = append(bench.Waivers, lab.Waiver{At: &pb.Location{Path: w.path, Line: int32(w.line)}, Rule: w.rule, Reason: w.reason})
	}
	slices.SortFunc(bench.Waivers, func(a, b lab.Waiver) int {
		return cmp.Or(cmp.Compare(a.At.GetPath(), b.At.GetPath()), cmp.Compare(a.At.GetLine(), b.At.GetLine()))
	})
}

// Close removes the fork.
func (s *Session) Close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
	s.closers = nil
}
