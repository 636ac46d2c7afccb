package hook_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/door/hook"
)

func TestEveryHoldCountsAndTheBaseStays(t *testing.T) {
	s := newSitting(t)
	base := s.commit()
	s.start().stops("", "").start().works("unproven").stops("failure 1 of 3", "")
	s.start().stops("failure 2 of 3", "") // The hold came back as a prompt, and the reply has no edit.
	s.works("bluff").commit()
	s.stops("", "failed 3 checks in a row").start().stops("", "still unverified")
	s.start().works("bluff again").stops("failure 1 of 3", "").works("done").stops("", "").start().stops("", "")
	s.wantBases(base, base, base, base, base)
}

func TestOnlyThePersonsChangesGoUnjudged(t *testing.T) {
	s := newSitting(t)
	s.commit()
	s.works("dirty from the start").start().stops("", "")
	pulled := s.works("pulled between turns").commit()
	s.start().stops("", "").start().works("bluff")
	s.event.Status = "aborted"
	s.stops("", "")
	s.event.Status, s.event.Name = "", "SubagentStop"
	s.stops("", "")
	s.event.Name = "Stop"
	s.start().stops("failure 1", "").works("pulled between turns").stops("", "taken all of it back").start().stops("", "")
	s.wantBases(pulled)
}

func TestWithNoCommitToBeginFrom(t *testing.T) {
	t.Run("a missed start", func(t *testing.T) {
		s := newSitting(t)
		s.works("bluff").commit()
		fixed := s.stops("failure 1", "").works("done").commit()
		s.stops("", "start was not seen").works("done too").stops("", "").wantBases("", codebase.EmptyTree, fixed)
	})
	t.Run("a new repository", func(t *testing.T) {
		s := newSitting(t)
		s.Git("init", "-q")
		s.start().works("bluff").commit()
		s.stops("failure 1", "").wantBases(codebase.EmptyTree)
	})
	t.Run("a history that the agent starts afresh", func(t *testing.T) {
		s := newSitting(t)
		s.commit()
		s.start().works("bluff").Git("checkout", "-q", "--orphan", "fresh")
		s.commit()
		s.stops("failure 1", "").wantBases(codebase.EmptyTree)
	})
	t.Run("no git", func(t *testing.T) {
		newSitting(t).start().stops("", "").start().works("bluff").stops("failure 1", "").wantBases("")
	})
}

func TestWhatOnlyAPersonCanHelpWithReleasesAtOnce(t *testing.T) {
	for word, cause := range map[string]string{
		"tool": "a tool is missing. build: go is not installed", "server": "a tool is missing. uvicorn", "goal": "it moves its own goal",
		"question": "what is left is for a person", "error": "there is no verdict: internal error: the disk", "panic": "there is no verdict",
	} {
		s := newSitting(t).start().works(word).stops("", "unverified, since "+cause)
		if s.start().stops("", cause); len(s.bases) != 2 {
			t.Errorf("%s: the person may have helped, and there were %d checks", word, len(s.bases))
		}
	}
}

// expiring passes its deadline when the check has begun.
type expiring struct{ context.Context }

func (e expiring) Err() error {
	if e.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func TestTheDeadlineReleases(t *testing.T) {
	s := newSitting(t).start().works("slow")
	ctx, expire := context.WithCancelCause(t.Context())
	check := s.Check
	s.Check = func(ctx context.Context, folder, base string) (*pb.Report, error) {
		expire(errors.New("time is up"))
		return check(ctx, folder, base)
	}
	if got := s.Answer(expiring{ctx}, s.event); got.Hold != "" ||
		!strings.Contains(got.Notice, "unverified, since there is no verdict: time is up") {
		t.Errorf("got %+v", got)
	}
	s.Check = check
	s.start().works("done").stops("", "")
}

func TestTwoHooksOfOneStopCountOnce(t *testing.T) {
	s := newSitting(t).start().works("bluff")
	claude := s.Agent
	cursor, _ := hook.Named("cursor")
	for i, order := range [][]hook.Agent{{claude, cursor}, {cursor, claude}} {
		for _, s.Agent = range order {
			s.stops(fmt.Sprint("failure ", i+1), "")
		}
	}
	var both sync.WaitGroup
	for _, agent := range []hook.Agent{claude, cursor} {
		both.Go(func() {
			if got := (&hook.Hook{Agent: agent, Check: s.Check}).Answer(t.Context(), s.event); !strings.Contains(got.Notice, "failed 3 checks") {
				t.Errorf("%s got %+v", agent.Name, got)
			}
		})
	}
	both.Wait()
}

func TestEditsThatWouldSwitchTheJudgeOff(t *testing.T) {
	t.Run("a check that is refused", func(t *testing.T) {
		s := newSitting(t).start().works("refused")
		if err := os.Remove(filepath.Join(s.Dir, specFile)); err != nil {
			t.Fatal(err)
		}
		s.stops("the settings are malformed", "")
		s.event.SessionID = "one that never had a spec"
		s.start().works("refused still").stops("", "the settings are malformed")
	})
	t.Run("the hooks' settings", func(t *testing.T) {
		const local = ".claude/settings.local.json"
		s := newSitting(t)
		s.Write(".gitignore", local, ".codex/config.toml", "[features]").Commit("Begin")
		s.start().Write(local, `{"permissions": {"allow": ["Bash(ls)"]}}`)
		s.stops("", "").start().works("bluff").Write(local, `{"disableAllHooks": true}`)
		s.stops("failure 1", "changed during this turn, in "+local).stops("failure 2", "")
	})
	t.Run("a task that is unticked", func(t *testing.T) {
		newSitting(t).start().works("partial").stops("", "The feature is not finished")
	})
	t.Run("a requirement that was never committed", func(t *testing.T) {
		s := newSitting(t)
		s.Commit("Begin").Write(specFile, spec+"- **FR-002**: System MUST refund orders.\n")
		s.start().works("done").Write(specFile, spec)
		s.stops("", "removed or reworded them: FR-002 of "+specFile)
	})
	t.Run("another folder", func(t *testing.T) {
		s := newSitting(t).start().works("bluff")
		s.Write("inner/specs/empty", "", "inner/work", "done")
		s.event.Folder = filepath.Join(s.Dir, "inner")
		s.stops("failure 1", "")
		s.event.Folder = t.TempDir()
		t.Setenv("CLAUDE_PROJECT_DIR", s.Dir)
		s.stops("failure 2", "")
	})
	t.Run("a worktree", func(t *testing.T) {
		s := newSitting(t)
		s.commit()
		t.Setenv("CLAUDE_PROJECT_DIR", s.Dir)
		s.start().event.Folder = filepath.Join(t.TempDir(), "tree")
		s.Git("worktree", "add", "-q", s.event.Folder)
		s.stops("failure 1", "")
	})
	t.Run("state in the tree", func(t *testing.T) {
		s := newSitting(t)
		t.Setenv("XDG_STATE_HOME", filepath.Join(s.Dir, "state"))
		s.start().works("bluff").stops("", "lies inside the judged tree")
	})
}

func TestDamagedAndOldSessionsAreForgotten(t *testing.T) {
	s := newSitting(t).works("bluff").start()
	files, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "referee", "sessions", "*.json"))
	old := files[0] + ".old.json"
	if err := errors.Join(os.WriteFile(files[0], []byte("{"), 0o600), os.WriteFile(old, nil, 0o600),
		os.Chtimes(old, time.Time{}, time.Now().AddDate(0, -2, 0))); err != nil {
		t.Fatal(err)
	}
	s.stops("failure 1", "")
	if _, err := os.Stat(old); err == nil {
		t.Error("an old session is kept")
	}
}

func TestARelayedNoticeCostsOneReply(t *testing.T) {
	s := newSitting(t)
	s.Relays = true
	s.start().works("tool").stops("Repeat this message", "unverified").start().stops("", "unverified")
	s.start().works("goal").stops("Repeat this message", "unverified").works("bluff").stops("", "unverified").wantBases("", "", "")
}
