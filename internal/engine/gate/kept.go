package gate

import (
	"context"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// openScratch makes the run's temporary folder, and its memory. Tools key their own caches by path, so with a cache
// the folder has the same name each time.
func (j *job) openScratch(ctx context.Context) (folder *scratch.Folder, err error) {
	var store *cache.Store
	if !j.request.GetNoCache() {
		store = cache.Open()
	}
	if store == nil || contain.IsConfined(ctx) {
		folder, err = contain.Scratch(ctx, scratch.Gate)
	} else {
		folder, err = scratch.NewNumbered(scratch.Gate, store.Number(j.code.Dir))
	}
	if err != nil {
		return nil, err
	}
	j.scratch, j.memory = folder.Dir, &lab.Memory{
		Store: store, Code: j.code, Describe: j.describeTools, Scratch: folder.Dir, ToolsRunInTree: true,
		Settings: cache.Digest(*j.settings.Config, j.request.GetExclude(), j.chosen[lintID]),
	}
	// Judged code can tamper with its own run, as through its tools' caches, and so with what that run finds of the base.
	// So a contained run's results serve only the very code that it was given.
	if store != nil && contain.IsConfined(ctx) {
		given := codebase.ReadTree(ctx, j.code.Dir).Stamp().GetDigest()
		if j.memory.Settings += given; given == "" {
			j.memory.Store = nil
		}
	}
	return folder, nil
}

func (j *job) describeTools(ctx context.Context) []toolchain.Installation {
	return iter.Map(newTools(j.code, j.settings, j.scratch, j.memory, false).units(), func(u **unit) toolchain.Installation {
		if describer, describes := (*u).toolchain.(toolchain.Describer); describes {
			return describer.Describe(ctx, (*u).project)
		}
		return toolchain.Installation{}
	})
}

// keeping says how the tests and lint of a fork are kept. A build is not, since later steps use what it leaves,
// and nor is a smoke check, which may reach other programs. With the zero value, nothing is.
type keeping struct {
	// fork is the key of the fork's files.
	fork  string
	lasts time.Duration
}

func (k keeping) keyOf(u *unit, step string) string {
	if k.fork == "" || step != testsID && step != lintID {
		return ""
	}
	return cache.Digest(k.fork, u.label(), step)
}

// recall gives what earlier runs found in a step, and says whether that leaves nothing to run.
func (t *tools) recall(step string) (kept map[*unit]toolchain.Outcome, isAll bool) {
	kept, isAll = map[*unit]toolchain.Outcome{}, t.keeping.fork != ""
	var known outcomes
	for _, u := range t.units() {
		var found toolchain.Outcome
		switch {
		case !u.runs(step) || known.haveTested(u):
		case t.memory.Load(t.keeping.keyOf(u, step), t.keeping.lasts, &found):
			kept[u], known = found, append(known, outcome{found, u})
		default:
			isAll = false
		}
	}
	return kept, isAll
}

// runAndKeep takes a step in one project. A step that outlasts the limit of a command may have had one cut short.
func (t *tools) runAndKeep(ctx context.Context, u *unit, step string) outcome {
	began := time.Now()
	found := outcome{u.run(ctx, step), u}.masked(&t.secrets)
	if ctx.Err() == nil && time.Since(began) < u.project.Timeout && lab.IsSettled(found.Outcome, false) &&
		(step != smokeID || !found.HasFailure()) {
		t.memory.Save(t.keeping.keyOf(u, step), found.Outcome)
	} else {
		t.memory.Doubt()
	}
	return found
}
