package step

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/redact"
)

// Runner runs clauses one after another. What one saves, later ones can use.
type Runner struct {
	*Setting
	Drivers []Driver
	Seed    int64
	// Restart stops the target and starts it again.
	Restart func(context.Context) error

	saved map[string]any
}

// Outcome is how a clause's steps went.
type Outcome struct {
	*Scene
	// Done holds the steps that were tried, with their values filled in.
	Done []string
	// Held counts the expectations that held.
	Held int
	// Lenient says what was seen by each of those that take success and failure alike.
	Lenient []string
	// Err is the Failure, Obstacle or breakdown that ended the clause at Last.
	Err  error
	Last *Step
}

// cleanupTime is what cleaning up may take once a run is cancelled.
const cleanupTime = 3 * time.Second

// Run runs a clause's steps until one does not pass, and then cleans up.
func (r *Runner) Run(ctx context.Context, clause string, follows []string, steps []*Step) *Outcome {
	if r.saved == nil {
		r.saved = map[string]any{}
	}
	o := &Outcome{Scene: &Scene{Clause: clause, Follows: follows, runner: r, saved: r.saved}}
	for _, step := range steps {
		if err := r.checkReadOnly(step.action); err != nil {
			o.Err, o.Last = err, step
			r.Skip(steps)
			return o
		}
	}
	for _, driver := range r.Drivers {
		driver.Begin(o.Scene)
	}
	var latest *Action
	var cleanups []func(context.Context)
	for i, step := range steps {
		if step.deferred {
			cleanups = append(cleanups, o.putOff(step))
			continue
		}
		o.Last, o.Done = step, append(o.Done, o.asDone(step))
		if o.Err = ctx.Err(); o.Err == nil {
			o.Err = r.perform(ctx, o, step, latest)
		}
		if o.Err != nil {
			r.Skip(steps[i:])
			break
		}
		// Setting a header does not take the place of the request that `within` repeats.
		if step.Acts() || step.action != nil && step.action.Repeatable {
			latest = step.action
		}
	}
	r.finish(ctx, o, cleanups)
	return o
}

func (r *Runner) checkReadOnly(action *Action) error {
	switch {
	case action == nil || !r.ReadOnly:
		return nil
	case action.Unsafe:
		return Block("it would change the target, and the run is read-only")
	case action.Uses&Commands != 0 && r.URL != nil:
		return Block("a command could change the target unseen, and the run is read-only")
	}
	return nil
}

// Skip forgets the names that steps which do not run would have saved, so that no later step takes an older value for theirs.
func (r *Runner) Skip(steps []*Step) {
	for _, step := range steps {
		delete(r.saved, step.Saves)
	}
}

// putOff gives a cleanup, with the values that its names have where it is written.
func (s *Scene) putOff(step *Step) func(context.Context) {
	aside := &Scene{Clause: s.Clause, runner: s.runner, saved: map[string]any{}}
	for _, name := range step.Names {
		aside.saved[name] = s.saved[name]
	}
	missing := s.missing(step.placeholders)
	return func(ctx context.Context) {
		if missing == nil {
			_ = step.action.Do(ctx, aside) // What is gone already needs no cleaning, and the verdict does not hang on it.
		}
	}
}

func (r *Runner) finish(ctx context.Context, o *Outcome, cleanups []func(context.Context)) {
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cleanupTime, stop) })()
	for _, driver := range r.Drivers {
		if err := driver.End(ctx, o.Scene); o.Err == nil {
			o.Err = err
		}
	}
	for _, cleanUp := range slices.Backward(cleanups) {
		cleanUp(lasting)
	}
}

// asDone writes a step so that a person can repeat it, but for its credentials.
func (o *Outcome) asDone(step *Step) string {
	return Template(step.Text).Replace(func(name string) any {
		value, _ := o.lookup(name) // A name with no value stays as it is written.
		if value == nil || strings.HasPrefix(name, envPrefix) || redact.IsSecretName(name) {
			return "{{" + name + "}}"
		}
		if text := Text(value); len(text) > MaxFreshLength || strings.Contains(text, "\n") || strings.Contains(text, `\n`) {
			return o.runner.Excerpt(text, 200) // A saved body or output.
		}
		return value
	})
}

func (r *Runner) perform(ctx context.Context, o *Outcome, step *Step, latest *Action) error {
	switch missing := o.missing(step.placeholders); {
	case step.Blocks():
		return Block("%s", step.blocks)
	case missing != nil && step.optional:
		delete(r.saved, step.Saves)
	case missing != nil:
		return missing
	case step.subject != nil:
		return r.save(ctx, o.Scene, step)
	case step.action != nil:
		return step.action.Do(ctx, o.Scene)
	case step.expectation != nil:
		return o.expect(ctx, step, latest)
	case step.Restarts:
		o.Note("restart")
		return r.Restart(ctx)
	}
	return Sleep(ctx, step.pause)
}

func (r *Runner) save(ctx context.Context, scene *Scene, step *Step) error {
	value, found, err := scene.read(ctx, step.subject)
	delete(r.saved, step.Saves)
	if matched, isMany := value.(matches); isMany {
		if value, found = []any(matched), len(matched) > 0; len(matched) == 1 {
			value = matched[0]
		}
	}
	switch {
	case step.optional && (err != nil || !found):
		return ctx.Err()
	case err != nil:
		return err
	case !found || value == nil && !step.optional: // An id of null would make /notes/null, which is duly not found.
		return Fail("there is nothing to save as %s", step.Saves)
	}
	if r.saved[step.Saves] = value; redact.IsSecretName(step.Saves) {
		r.learnValue(value)
	}
	return nil
}

func (o *Outcome) expect(ctx context.Context, step *Step, latest *Action) error {
	err := await(ctx, o.Scene, step, latest)
	if IsFailure(err) && step.required {
		return Block("%v", err)
	}
	if err != nil || step.required {
		return err
	}
	o.Held++
	if c := step.expectation.claim; c != nil && c.isLenient(o.Scene) {
		value, _, _ := o.read(ctx, c.subject) // It has just been read.
		o.Lenient = append(o.Lenient, c.name+" was "+Text(value))
	}
	return nil
}

// await checks an expectation until it holds or its time is up.
func await(ctx context.Context, scene *Scene, step *Step, latest *Action) error {
	const interval = 50 * time.Millisecond
	expectation := step.expectation
	deadline := time.Now().Add(cmp.Or(step.within, expectation.Patience))
	canChange := expectation.Live || latest != nil && latest.Repeatable
	evidence := len(scene.Transcript)
	err := expectation.Check(ctx, scene)
	for pause := interval; canChange && IsFailure(err) && time.Now().Before(deadline); pause = min(pause+interval, 10*interval) {
		scene.Transcript = scene.Transcript[:evidence] // Only the last look is kept.
		if err = Sleep(ctx, min(pause, time.Until(deadline))); err == nil && !expectation.Live {
			err = latest.Do(ctx, scene)
		}
		if err == nil {
			err = expectation.Check(ctx, scene)
		}
	}
	return err
}

// Sleep pauses until the time is up or the run is cancelled.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
