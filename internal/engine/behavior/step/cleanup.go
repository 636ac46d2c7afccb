package step

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
)

// cleanupTime is what cleaning up may take once a run is cancelled.
const cleanupTime = 3 * time.Second

type cleanup func(context.Context, *tidying)

// tidying is what a round of cleanups has found, by the address of each thing.
type tidying struct {
	gone  map[string]bool
	stays map[string]string
	// last is the address that the last cleanup reported on.
	last string
}

// Cleaned tells, from a cleanup, why the thing at an address stays. With no reason it is gone, and so is all below it.
func (s *Scene) Cleaned(address, reason string) {
	if s.tidying.last = address; reason == "" {
		s.tidying.gone[address] = true
	} else if s.tidying.stays[address] == "" {
		s.tidying.stays[address] = reason
	}
}

// WasCleaned reports whether an earlier cleanup of this round has seen the very thing at an address go.
func (s *Scene) WasCleaned(address string) bool { return s.tidying.gone[address] }

func (t *tidying) isGone(address string) bool {
	for ; address != ""; address = address[:max(strings.LastIndexByte(address, '/'), 0)] {
		if t.gone[address] {
			return true
		}
	}
	return false
}

// putOff gives a cleanup, with the values that its names have where it is written.
func (s *Scene) putOff(step *Step) cleanup {
	aside := &Scene{Clause: s.Clause, runner: s.runner, saved: map[string]any{}}
	for _, name := range step.Names {
		aside.saved[name] = s.saved[name]
	}
	work := step.action.Do
	if step.action.PutOff != nil {
		work = step.action.PutOff()
	}
	canRun := s.missing(step.placeholders) == nil && s.runner.checkReadOnly(step.action) == nil
	return func(ctx context.Context, t *tidying) {
		if aside.tidying = t; canRun {
			_ = work(ctx, aside) // The verdict does not hang on it.
		}
	}
}

// cleanUp runs cleanups from the last to the first. One that fails is tried again after the others, which may have been in its way.
func (r *Runner) cleanUp(ctx context.Context, cleanups []cleanup) {
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cleanupTime, stop) })()
	t, addresses := &tidying{gone: map[string]bool{}, stays: map[string]string{}}, make([]string, len(cleanups))
	for round := 0; round == 0 || round == 1 && len(t.gone) > 0; round++ {
		for i, run := range slices.Backward(cleanups) {
			if round == 0 || addresses[i] != "" && !t.isGone(addresses[i]) {
				t.last = ""
				run(lasting, t)
				addresses[i] = t.last
			}
		}
	}
	r.Left = slices.DeleteFunc(r.Left, func(earlier string) bool {
		address, _, _ := strings.Cut(earlier, ": ")
		return t.isGone(address[:max(strings.LastIndexByte(address, '/'), 0)]) // It went with its parent.
	})
	for _, address := range slices.Sorted(maps.Keys(t.stays)) {
		if !t.isGone(address) {
			r.Left = append(r.Left, address+": "+t.stays[address])
		}
	}
}

// Finish runs the cleanups that waited for the run's end.
func (r *Runner) Finish(ctx context.Context) {
	r.cleanUp(ctx, r.lasting)
	r.lasting = nil
}
