package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"golang.org/x/term"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

const (
	// defaultPatience is how long a server may be away before a run is given up on.
	defaultPatience = 2 * time.Minute
	firstRetryDelay = 100 * time.Millisecond
	maxRetryDelay   = 2 * time.Second
)

// follower shows the events of one run, each once, over as many connections as that takes.
type follower struct {
	runs     pb.RunServiceClient
	shown    *progress
	patience time.Duration
	// id is empty for a call that no server keeps.
	id   string
	last int32

	// lostAt is zero while the server answers.
	lostAt time.Time
	delay  time.Duration
}

// read shows a stream up to the run's end. It gives io.EOF for one that closes before that.
func (f *follower) read(stream eventStream) (*pb.Finished, error) {
	for {
		event, err := stream.Recv()
		if err != nil {
			return nil, err
		}
		f.learn(event.GetRunId())
		if event.GetSequence() <= f.last {
			continue
		}
		f.last, f.lostAt, f.delay = event.GetSequence(), time.Time{}, 0
		if finished := event.GetFinished(); finished != nil {
			return finished, nil
		}
		f.shown.show(event)
	}
}

func (f *follower) learn(id string) {
	if f.id == "" && id != "" {
		f.id = id
		f.shown.note("Run " + id)
	}
}

// watch follows the run from the last event that was shown.
func (f *follower) watch(ctx context.Context) (*pb.Finished, error) {
	for {
		var finished *pb.Finished
		stream, err := f.runs.WatchRun(ctx, &pb.WatchRunRequest{Id: f.id, AfterSequence: f.last})
		if err == nil {
			finished, err = f.read(stream)
		}
		if errors.Is(err, io.EOF) {
			return f.ending(ctx)
		}
		if !isTransient(err) {
			return finished, err
		}
		if err := f.reconnect(ctx, err); err != nil {
			return nil, err
		}
	}
}

// ending gives the end of a run that had no events left to show.
func (f *follower) ending(ctx context.Context) (*pb.Finished, error) {
	run, err := f.get(ctx)
	return &pb.Finished{State: run.GetState(), Report: run.GetReport(), Failure: run.GetFailure()}, err
}

// reconnect waits until the server answers again. A run may be silent for long, so no event is waited for.
func (f *follower) reconnect(ctx context.Context, cause error) error {
	err := f.pause(ctx, cause)
	// A busy server may answer for the run and still have no room for a watcher.
	if err != nil || status.Code(cause) == codes.ResourceExhausted {
		return err
	}
	if _, err = f.get(ctx); err == nil {
		f.lostAt = time.Time{}
		f.shown.note("Connected again")
	}
	return err
}

// get asks for the run until it has an answer.
func (f *follower) get(ctx context.Context) (*pb.Run, error) {
	for {
		run, err := ask(ctx, f.runs.GetRun, &pb.GetRunRequest{Id: f.id})
		if !isTransient(err) {
			return run, err
		}
		if err := f.pause(ctx, err); err != nil {
			return nil, err
		}
	}
}

// pause waits longer each time, and fails once patience has run out.
func (f *follower) pause(ctx context.Context, cause error) error {
	isNew := f.lostAt.IsZero()
	if isNew {
		f.lostAt = time.Now()
	}
	left := f.patience - time.Since(f.lostAt)
	if left <= 0 {
		return exit{exitBlocked, fmt.Sprintf("no answer from the server for %s: %s; %s", f.patience, plainCause(cause), f.wayBack())}
	}
	if isNew {
		f.shown.note(fmt.Sprintf("No answer from the server; trying again for up to %s", f.patience))
	}
	f.delay = min(max(2*f.delay, firstRetryDelay), maxRetryDelay)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(min(f.delay/2+rand.N(f.delay/2), left)): //nolint:gosec // It only keeps watchers from all coming back at once.
		return nil
	}
}

func (f *follower) wayBack() string {
	return fmt.Sprintf("the run was not cancelled, and `referee runs watch %s --after %d` goes on from here", f.id, f.last)
}

// cancel ends the run after an interrupt. A server does that by itself only while the first call lasts.
func (f *follower) cancel(interrupted context.Context) error {
	const timeout = 5 * time.Second
	ctx, stop := context.WithTimeout(context.WithoutCancel(interrupted), timeout)
	defer stop()
	run, err := f.runs.CancelRun(ctx, &pb.CancelRunRequest{Id: f.id})
	switch {
	case err != nil:
		return exit{exitBlocked, fmt.Sprintf("interrupted, but the run may go on (%s); end it with `referee runs cancel %s`",
			plainCause(err), f.id)}
	case run.GetState() != pb.RunState_RUN_STATE_CANCELLED:
		return exit{exitBlocked, fmt.Sprintf("interrupted after the run had ended; `referee runs watch %s` shows how", f.id)}
	}
	return exit{exitBlocked, "interrupted before there was a verdict; the run " + f.id + " is cancelled"}
}

func isTransient(err error) bool {
	code := status.Code(err)
	return code == codes.Unavailable || code == codes.DeadlineExceeded || code == codes.ResourceExhausted
}

// progress shows events as they come: on a terminal in one line that is
// redrawn, elsewhere as plain lines.
type progress struct {
	out     io.Writer
	live    bool
	planned int
	// pending holds the checks that have not ended, which they may do in any order.
	pending []*pb.PlannedCheck
}

func newProgress(out io.Writer, quiet bool) *progress {
	if quiet {
		return &progress{out: io.Discard}
	}
	return &progress{out: out, live: showsColor(out)}
}

func (p *progress) show(event *pb.Event) {
	switch {
	case event.GetStarted() != nil:
		p.pending = event.GetStarted().GetChecks()
		p.planned = len(p.pending)
	case event.GetRestarted() != nil:
		p.pending, p.planned = nil, 0
		p.note("Restarted: " + event.GetRestarted().GetMessage())
	case event.GetProgress() != nil:
		p.write(event.GetProgress().GetMessage())
		if p.live {
			return
		}
	case event.GetCheck() != nil:
		p.pending = slices.DeleteFunc(p.pending, func(c *pb.PlannedCheck) bool { return c.GetId() == event.GetCheck().GetId() })
		p.write(event.GetCheck().GetId() + " " + render.StatusName(event.GetCheck().GetStatus()))
	}
	if p.live && len(p.pending) > 0 {
		p.write(p.pending[0].GetTitle() + "…")
	}
}

func (p *progress) write(message string) {
	line := render.LogLine(message)
	// One who joins a run late has not seen its plan.
	if p.planned > 0 {
		line = fmt.Sprintf("[%d/%d] %s", p.planned-len(p.pending), p.planned, line)
	}
	if !p.live {
		fmt.Fprintln(p.out, line)
		return
	}
	// A line that wrapped could not be redrawn, so wrapping is off while it is written.
	fmt.Fprint(p.out, eraseLine+"\x1b[?7l"+line+"\x1b[?7h")
}

// note writes a line that stays.
func (p *progress) note(message string) {
	p.clear()
	fmt.Fprintln(p.out, render.LogLine(message))
}

const eraseLine = "\r\x1b[K"

func (p *progress) clear() {
	if p.live {
		fmt.Fprint(p.out, eraseLine)
	}
}

func showsColor(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "" && term.IsTerminal(int(file.Fd()))
}
