package hook_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestAMendOutsideTheTreeReleases(t *testing.T) {
	s := newSitting(t).start().works("bluff").stops("failure 1", "")
	s.Check = func(ctx context.Context, _, _ string) (*pb.Report, error) { return result(ctx, "done") }
	s.stops("", "")
}

func TestOneCommandWiredTwiceCountsOnce(t *testing.T) {
	logs := testenv.NewTree(t, "transcript", "")
	for name, advance := range map[string]func(*sitting, int){
		"a time": func(s *sitting, i int) { s.event.Timestamp = i },
		"a loop": func(s *sitting, i int) { s.event.LoopCount = i },
		"a transcript": func(s *sitting, i int) {
			s.event.Transcript = filepath.Join(logs.Write("transcript", strings.Repeat("{}\n", i)).Dir, "transcript")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSitting(t).start().works("bluff")
			for i := 1; i <= 2; i++ {
				advance(s, i)
				s.stops(fmt.Sprint("failure ", i), "").stops(fmt.Sprint("failure ", i), "")
			}
			// If the mark stands still, the agent is let go all the same.
			s.stops("failure 2", "").stops("", "failed 3 checks").stops("", "failed 3 checks").wantBases("", "", "")
		})
	}
}

// late is a call whose time for experiments has passed, and which is not cancelled yet.
type late struct{ context.Context }

func (late) Deadline() (time.Time, bool) { return time.Now().Add(-time.Second), true }

func TestACheckThatRunsOutOfTimeGoesOnAtTheNextStop(t *testing.T) {
	s := newSitting(t).start().works("unproven")
	overruns := func() {
		t.Helper()
		if got := s.Answer(late{t.Context()}, s.event); got.Hold != "" || !strings.Contains(got.Notice, "unverified, since the time") {
			t.Errorf("got %+v", got)
		}
		s.start()
	}
	overruns()
	s.works("unproven still")
	for range 3 {
		overruns()
	}
	s.stops("", "still unverified").wantBases("", "", "", "")
	if got := s.start().works("bluff").Answer(late{t.Context()}, s.event); !strings.Contains(got.Hold, "only ran out of time") {
		t.Errorf("what failed in time got %+v", got)
	}
}

func TestWorkThatNoCheckReadsIsNamed(t *testing.T) {
	const tasks = ".kiro/specs/refunds/tasks.md"
	s := newSitting(t)
	s.Write(".gitignore", ".kiro\n", tasks, "- [ ] 1. Refund\n").Commit("Begin")
	s.start().Write(tasks, "- [x] 1. Refund\n")
	s.stops("", tasks+", which git ignores").start().stops("", "")

	s.start().works("bluff").Git("checkout", "-q", "-b", "side")
	s.commit()
	s.Git("checkout", "-q", "-")
	s.stops("", "side, which is not checked out").start().stops("", "")

	s.start().works("done").Git("checkout", "-q", "-b", "kept")
	s.commit()
	s.stops("", "").start().works("bluff").Git("-c", "user.name=Test", "-c", "user.email=test@example.org", "stash", "-q")
	s.stops("", "stash, which is not checked out")
}
