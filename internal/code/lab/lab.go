// Package lab runs experiments. They take turns in one fork of the code base, so that tools keep their caches.
package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Lab is safe for concurrent use. It makes its fork when it is first needed.
type Lab struct {
	Code *codebase.Codebase
	// Folder is where the fork goes.
	Folder string
	// Turn is held by whoever runs commands.
	Turn *sync.Mutex
	// Test runs an experiment's tests in a code base.
	Test func(context.Context, *codebase.Codebase, Experiment) toolchain.Outcome
	// Memory has the results of earlier runs.
	Memory *Memory
	// Until is the LastMoment of the call.
	Until time.Time

	fork *codebase.Fork
	// lent holds the files that are replaced while the fork is lent out.
	lent Files
	// hasRecalledPace says that the time of untouched code is known from an earlier run, when the machine may have been less busy.
	hasRecalledPace atomic.Bool
	// broken is why the fork cannot be used.
	broken error
	// base holds the content of the base's files that have been asked for.
	base sync.Map
}

// Files holds what to put in the place of some files. Nil stands for no file.
type Files map[string][]byte

// Experiment is a run of tests on code that differs in some files.
type Experiment struct {
	// Title tells whoever follows the run what is tried.
	Title string
	Files Files
	// Projects names those to test. Tests chooses among their tests; with none, all run.
	Projects []string
	Tests    []toolchain.TestResult
	// Limit is the time that it may take. With none, each command has its usual limit.
	Limit time.Duration
	// IsPaced says that Limit is a multiple of the time that untouched code took.
	IsPaced bool
	// IsKnockOut says that the files are meant to make tests fail.
	IsKnockOut bool
	// IsAfresh says that no earlier result will do.
	IsAfresh bool
}

// chosen names the tests, in whatever order and however often they are listed.
func (e Experiment) chosen() []string {
	if e.Tests == nil {
		return []string{"all"}
	}
	return slices.Compact(slices.Sorted(slices.Values(lists.Map(e.Tests, identityOf))))
}

// Result is how an experiment ended.
type Result struct {
	toolchain.Outcome
	// Err says why it could not be tried at all.
	Err      error `json:"-"`
	TimedOut bool
	// Took is how long the tests ran, now or in an earlier run. Spent is what that cost this run.
	Took  time.Duration
	Spent time.Duration `json:"-"`
}

func (r Result) isSettled(ctx context.Context, isKnockOut bool) bool {
	return r.Err == nil && !r.TimedOut && ctx.Err() == nil && IsSettled(r.Outcome, isKnockOut)
}

// Failed gives the tests that failed.
func (r Result) Failed() []toolchain.TestResult {
	return lists.Filter(r.Tests, func(test toolchain.TestResult) bool { return test.Status == toolchain.Failed })
}

// Run does an experiment, unless an earlier run has done the very same.
func (l *Lab) Run(ctx context.Context, pass *check.Pass, experiment Experiment) (result Result) {
	l.Turn.Lock() // No command may write to the code base while it is first read.
	key := l.Memory.Key(ctx, experiment.Files, "experiment", experiment.Projects, experiment.chosen(), experiment.IsKnockOut)
	l.Turn.Unlock()
	if !experiment.IsAfresh && l.Memory.Load(key, ExperimentsLast, &result) {
		if len(experiment.Files) == 0 {
			l.hasRecalledPace.Store(true)
		}
		return result
	}
	if result = l.runNow(ctx, pass, experiment); result.TimedOut && experiment.IsPaced && l.hasRecalledPace.Load() {
		result = l.runAtPresentPace(ctx, pass, experiment, result.Spent)
	}
	if result.isSettled(ctx, experiment.IsKnockOut) {
		l.Memory.Save(key, result)
	} else {
		l.Memory.Doubt()
	}
	return result
}

// runAtPresentPace times the untouched code, and gives an experiment that timed out a limit to match.
func (l *Lab) runAtPresentPace(ctx context.Context, pass *check.Pass, experiment Experiment, spent time.Duration) Result {
	const slack = 10 * time.Second
	untouched := l.runNow(ctx, pass, Experiment{Title: "timing the untouched copy", Projects: experiment.Projects, Tests: experiment.Tests})
	experiment.Limit = 3*untouched.Took + slack
	result := l.runNow(ctx, pass, experiment)
	result.Spent += spent + untouched.Spent
	return result
}

func (l *Lab) runNow(ctx context.Context, pass *check.Pass, experiment Experiment) (result Result) {
	result.Err = l.With(ctx, experiment.Files, func(code *codebase.Codebase) {
		pass.Progress("%s", experiment.Title)
		limited, began := ctx, time.Now()
		if experiment.Limit > 0 {
			var stop func()
			limited, stop = context.WithTimeout(ctx, experiment.Limit)
			defer stop()
		}
		result.Outcome = l.Test(limited, code, experiment)
		result.TimedOut, result.Took = limited.Err() != nil && ctx.Err() == nil, time.Since(began)
	})
	result.Spent = result.Took
	return result
}

// With lends out the fork with some files replaced, and then puts them back.
func (l *Lab) With(ctx context.Context, files Files, work func(*codebase.Codebase)) error {
	l.Turn.Lock()
	defer l.Turn.Unlock()
	if l.fork == nil && l.broken == nil {
		l.Memory.Snapshot(ctx)
		l.fork, l.broken = l.Code.Fork(ctx, l.Folder)
	}
	err := errors.Join(l.broken, ctx.Err())
	if err == nil {
		if err = l.put(files); err == nil {
			l.lent = files
			work(l.fork.Codebase)
		}
		for name := range files {
			l.broken = errors.Join(l.broken, l.fork.Restore(name))
		}
	}
	if err != nil {
		l.Memory.Doubt()
		return fmt.Errorf("the code could not be copied for an experiment: %w", err)
	}
	return nil
}

// KeyOfFork names the fork as With has lent it to the caller.
func (l *Lab) KeyOfFork(ctx context.Context) string { return l.Memory.Key(ctx, l.lent, "fork") }

// put removes first, since a file may take the place of a folder.
func (l *Lab) put(files Files) (err error) {
	for name, content := range files {
		if content == nil {
			err = errors.Join(err, l.fork.Remove(name))
		}
	}
	for name, content := range files {
		if content != nil {
			err = errors.Join(err, l.fork.Write(name, content))
		}
	}
	return err
}

// AsBase gives files as the base has them. It passes over a link, a submodule and a file past the limit on size.
func (l *Lab) AsBase(ctx context.Context, names []string) Files {
	files := Files{}
	for _, name := range names {
		changed := l.Code.Change.Files[name]
		switch {
		case changed != nil && !l.Code.IsRegular(name):
		case changed != nil && changed.Added:
			files[name] = nil
		default:
			if content := l.baseContent(ctx, name); content != nil {
				files[name] = content
			}
		}
	}
	return files
}

// baseContent asks git once for a file, since many experiments need it. It is nil where the base has none.
func (l *Lab) baseContent(ctx context.Context, name string) (content []byte) {
	if known, isKnown := l.base.Load(name); isKnown {
		return known.([]byte)
	}
	if document, err := l.Code.Change.BaseDocument(ctx, name); !workspace.IsMissing(err) {
		content = append([]byte{}, document.GetData()...)
		l.base.Store(name, content)
	}
	return content
}

// Close releases the fork. The caller removes its folder.
func (l *Lab) Close() {
	if l.fork != nil {
		_ = l.fork.Close() // It holds nothing that could be lost.
	}
}
