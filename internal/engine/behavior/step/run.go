package step

import (
	"cmp"
	"context"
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
	// Left says what the clauses made and could not remove.
	Left []string

	saved map[string]any
	// lasting holds the cleanups that wait for the run's end.
	lasting []cleanup
}

// Outcome is how a clause's steps went.
type Outcome struct {
	*Scene
	// Done holds the steps that were tried, with their values filled in, but for bookkeeping and the preconditions that held.
	Done []string
	// Held counts the expectations that held.
	Held int
	// Lenient says what was seen by each of those that take success and failure alike.
	Lenient []string
	// Err is the Failure, Obstacle or breakdown that ended the clause at Last.
	Err  error
	Last *Step
}

// Take is a clause under way, whose steps come one at a time.
type Take struct {
	*Outcome
	latest   *Action
	cleanups []cleanup
}

// Run runs a clause's steps until one does not pass, and then cleans up.
func (r *Runner) Run(ctx context.Context, clause string, follows []string, steps []*Step) *Outcome {
	for _, step := range steps {
		if err := r.checkReadOnly(step.action); err != nil {
			r.Skip(steps)
			return &Outcome{Scene: &Scene{Clause: clause, runner: r}, Err: err, Last: step}
		}
	}
	take := r.Begin(clause, follows)
	for _, step := range steps {
		take.Do(ctx, step)
	}
	return take.End(ctx)
}

// Begin starts a clause.
func (r *Runner) Begin(clause string, follows []string) *Take {
	if r.saved == nil {
		r.saved = map[string]any{}
	}
	scene := &Scene{Clause: clause, Follows: follows, runner: r, saved: r.saved}
	for _, driver := range r.Drivers {
		driver.Begin(scene)
	}
	return &Take{Outcome: &Outcome{Scene: scene}}
}

// Do runs a step, unless an earlier one did not pass.
func (t *Take) Do(ctx context.Context, step *Step) {
	r := t.runner
	switch {
	case t.Err != nil:
	case step.lasting:
		r.lasting = append(r.lasting, t.putOff(step))
	case step.deferred:
		t.cleanups = append(t.cleanups, t.putOff(step))
	default:
		t.Last, t.Done = step, append(t.Done, t.asDone(step))
		if t.Err = cmp.Or(ctx.Err(), r.checkReadOnly(step.action)); t.Err == nil {
			t.Err = r.perform(ctx, t.Outcome, step, t.latest)
		}
		if t.Err == nil && (step.leaves != "" || step.optional || step.required) {
			t.Done = t.Done[:len(t.Done)-1]
		}
		// Setting a header does not take the place of the request that `within` repeats.
		if step.Acts() || step.action != nil && step.action.Repeatable {
			t.latest = step.action
		}
	}
	if t.Err != nil {
		delete(r.saved, step.Saves)
	}
}

// Aside gives a take for steps that are no part of the clause. It shares the clause's values, and leaves no evidence.
func (t *Take) Aside() *Take {
	return &Take{Outcome: &Outcome{Scene: &Scene{Clause: t.Clause, runner: t.runner, saved: t.saved}}}
}

// End ends the clause, and cleans up.
func (t *Take) End(ctx context.Context) *Outcome {
	for _, driver := range t.runner.Drivers {
		if err := driver.End(ctx, t.Scene); t.Err == nil {
			t.Err = err
		}
	}
	t.runner.cleanUp(ctx, t.cleanups)
	return t.Outcome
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
	case step.leaves != "":
		r.Left = append(r.Left, o.Fill(step.leaves))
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
		if c := step.expectation.claim; c != nil && c.name == "status" && o.Seen != nil {
			return Block("%s, so the clause shows nothing: %v", o.Seen(), err)
		}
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
