package faults_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestRunsOutliveServersAndPostgreSQL(t *testing.T) {
	database := testenv.Postgres(t)
	ctx := begin(t)
	s := newStorm(ctx, t, database.URL(), 2)
	restartDatabase := func(context.Context, *server) { database.Restart() }
	s.blow(ctx, 200, s.crash, s.crash, restartDatabase, s.crash, s.crashAll)
}

func TestRunsOutliveAServerOnSQLite(t *testing.T) {
	ctx := begin(t)
	s := newStorm(ctx, t, newSQLite(t), 1)
	s.blow(ctx, 200, s.crash, s.crash, s.crash, s.crash)
}

// storm is a stream of runs, and the servers that must see them through.
type storm struct {
	servers
	t      *testing.T
	root   testenv.Tree
	random *rand.Rand
}

// fault is given a server that has just started a gate's build.
type fault func(ctx context.Context, busy *server)

// followed is one run, as its caller and its watchers saw it.
type followed struct {
	id   string
	seen [2][]*pb.Event
	err  error
}

func newStorm(ctx context.Context, t *testing.T, database string, size int) *storm {
	t.Helper()
	s := &storm{t: t, root: testenv.NewTree(t), random: rand.New(rand.NewPCG(1, 2))}
	for range size {
		s.servers = append(s.servers,
			newServer(t, database, "--lease", "2s", "--workers", "8", "--workspace-root", s.root.Dir, "--allow-exec", "--uncontained").start(ctx))
	}
	return s
}

func (s *storm) crash(ctx context.Context, busy *server) {
	busy.kill()
	pause(ctx, s.upTo(500*time.Millisecond))
	busy.start(ctx)
}

func (s *storm) crashAll(ctx context.Context, _ *server) {
	for _, each := range s.servers {
		each.kill()
	}
	for _, each := range s.servers {
		each.start(ctx)
	}
}

func (s *storm) upTo(limit time.Duration) time.Duration {
	return time.Duration(s.random.Int64N(int64(limit)))
}

// blow sends the runs in waves, each of which meets a fault while it is being
// submitted and worked on. Faults follow the work, not the clock, so they land on a slow machine too.
func (s *storm) blow(ctx context.Context, count int, faults ...fault) {
	ctx, cancel := context.WithCancel(ctx)
	var callers sync.WaitGroup
	defer callers.Wait()
	defer cancel()
	runs, validating := make([]followed, count), validation(ctx, s.servers[0])
	for wave, strike := range faults {
		for _, each := range s.servers {
			each.wasBusy()
		}
		for i := wave * count / len(faults); i < (wave+1)*count/len(faults); i++ {
			request, delay, first := s.request(i, validating), s.upTo(time.Second), s.random.IntN(len(s.servers))
			callers.Go(func() {
				pause(ctx, delay)
				runs[i] = s.follow(ctx, first, request)
			})
		}
		busy := -1
		await(ctx, s.t, "a gate is under way", func() bool {
			busy = slices.IndexFunc(s.servers, (*server).wasBusy)
			return busy >= 0
		})
		pause(ctx, s.upTo(200*time.Millisecond))
		strike(ctx, s.servers[busy])
		pause(ctx, time.Second+s.upTo(time.Second))
	}
	callers.Wait()
	s.judge(ctx, runs)
}

func (s *storm) request(number int, validating *pb.ValidateContractRequest) proto.Message {
	name := fmt.Sprint("run-", number)
	switch number % 3 {
	case 0:
		return gate(s.root, name, "sleep 0.5")
	case 1:
		return generation(s.t, name)
	}
	request := proto.CloneOf(validating)
	request.RequestId = name
	return request
}

// follow submits a run, watches it from two servers, and submits it again as if the answer had been lost.
func (s *storm) follow(ctx context.Context, first int, request proto.Message) (run followed) {
	if run.id, run.err = s.submit(ctx, first, request); run.err != nil {
		return run
	}
	var watchers sync.WaitGroup
	var failures [len(run.seen)]error
	for i := range run.seen {
		watchers.Go(func() { run.seen[i], failures[i] = s.watch(ctx, i, run.id) })
	}
	again, err := s.submit(ctx, first+1, request)
	if err == nil && again != run.id {
		err = fmt.Errorf("a repeat of its request made the run %s", again)
	}
	watchers.Wait()
	run.err = errors.Join(append(failures[:], err)...)
	return run
}

func (s *storm) judge(ctx context.Context, runs []followed) {
	restarted := 0
	for i, run := range runs {
		restarts, err := s.verify(ctx, i, run)
		if err != nil {
			s.t.Errorf("run %d, %s: %v", i, run.id, err)
		}
		restarted += min(restarts, 1)
	}
	if s.t.Logf("%d of %d runs were restarted", restarted, len(runs)); restarted == 0 {
		s.t.Error("no fault met a run")
	}
	must(s.t, s.retry(ctx, 0, func(conn *grpc.ClientConn) error {
		page, err := pb.NewRunServiceClient(conn).ListRuns(ctx, &pb.ListRunsRequest{PageSize: 500})
		if err == nil && len(page.GetRuns()) != len(runs) {
			return fmt.Errorf("%d requests made %d runs", len(runs), len(page.GetRuns()))
		}
		return err
	}))
}

func (s *storm) verify(ctx context.Context, first int, run followed) (restarts int, err error) {
	if run.err != nil {
		return 0, run.err
	}
	replay, err := s.watch(ctx, first, run.id)
	if err != nil {
		return 0, err
	}
	if restarts, err = audit(replay, pb.RunState_RUN_STATE_COMPLETED); err != nil {
		return 0, err
	}
	for i, seen := range run.seen {
		if !sameEvents(seen, replay) {
			return 0, fmt.Errorf("the %d events that watcher %d saw differ from the %d of a replay", len(seen), i, len(replay))
		}
	}
	if verdict := last(replay).GetFinished().GetReport().GetVerdict(); verdict != pb.Verdict_VERDICT_PASS {
		return 0, fmt.Errorf("its verdict is %v", verdict)
	}
	return restarts, nil
}
