package gate

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/engine/gate/custom"
)

// tools runs each step of the projects at most once, for whichever check asks first.
type tools struct {
	units   func() []*unit
	steps   map[string]*stepRun
	secrets redact.Secrets
	memory  *lab.Memory
	keeping keeping
	// servers is nil where no command is run.
	servers *toolchain.Servers
	// Commands take turns. Side by side they would fight over build folders
	// and ports, and make the user's tests flaky.
	turn sync.Mutex
}

type stepRun struct {
	once     sync.Once
	outcomes outcomes
}

// unit is a project with the toolchain that serves it. In a folder with
// commands from .referee.yaml, those are one unit and take their steps from the others.
type unit struct {
	toolchain  toolchain.Toolchain
	project    *toolchain.Project
	configured map[string]config.Command
	// home is the file that defines the project, for the findings that name no other.
	home string
	// alone says that no toolchain serves the folder or any above or below it, so the commands answer for every step.
	alone bool
	// app is set where a program that smoke starts is kept from credentials.
	app *config.App
}

// label names the project: "Go", or "Python in backend".
func (u *unit) label() string {
	if u.project.Dir == "." {
		return u.toolchain.Name()
	}
	return u.toolchain.Name() + " in " + u.project.Dir
}

func (u *unit) isCustom() bool {
	_, ok := u.toolchain.(custom.Toolchain)
	return ok
}

// holds reports whether a path is the project's folder, or lies in it.
func (u *unit) holds(name string) bool {
	return u.project.Dir == "." || strings.HasPrefix(name+"/", u.project.Dir+"/")
}

func (u *unit) overlaps(other *unit) bool {
	return u.holds(other.project.Dir) || other.holds(u.project.Dir)
}

func (u *unit) runs(step string) bool {
	_, configured := u.configured[step]
	return u.alone || configured == u.isCustom()
}

func homeOf(manifests []string, project *toolchain.Project, settings settings) string {
	if manifests == nil {
		return settings.file
	}
	for _, name := range manifests {
		if project.Code.Exists(project.File(name)) {
			return project.File(name)
		}
		isManifest := func(file string) bool { return doublestar.MatchUnvalidated(name, project.Local(file)) }
		if found := lists.Find(project.Files(), isManifest); found != "" {
			return found
		}
	}
	return project.Dir
}

func newTools(code *codebase.Codebase, settings settings, scratch string, memory *lab.Memory, lints bool) *tools {
	t := &tools{memory: memory, steps: map[string]*stepRun{buildID: {}, testsID: {}, lintID: {}, smokeID: {}}}
	t.secrets.AddFromEnvironment(os.Environ())
	t.units = sync.OnceValue(func() (units []*unit) {
		add := func(chain toolchain.Toolchain, manifests []string, folder string) {
			project := &toolchain.Project{
				Code: code, Dir: folder, Timeout: settings.Timeout, Scratch: filepath.Join(scratch, strconv.Itoa(len(units))), Servers: t.servers,
			}
			units = append(units,
				&unit{toolchain: chain, project: project, configured: settings.Projects[folder], home: homeOf(manifests, project, settings)})
		}
		for _, folder := range slices.Sorted(maps.Keys(settings.Projects)) {
			add(custom.Toolchain{Commands: settings.Projects[folder]}, nil, folder)
		}
		for _, language := range lang.All {
			if language.Toolchain == nil {
				continue
			}
			for _, folder := range language.Toolchain.Detect(code) {
				add(language.Toolchain, language.Manifests, folder)
			}
		}
		for _, u := range units {
			_, hasOwnLint := u.configured[lintID]
			if u.project.IsLinted = lints && !hasOwnLint; settings.isApart {
				u.app = &settings.App
			}
			u.alone = !slices.ContainsFunc(units, func(other *unit) bool { return !other.isCustom() && u.overlaps(other) })
		}
		return units
	})
	return t
}

// step gives what a step found in each project.
func (t *tools) step(ctx context.Context, pass *check.Pass, step string) outcomes {
	run := t.steps[step]
	run.once.Do(func() {
		var built outcomes
		kept, isAllKept := t.recall(step)
		if step != buildID && !isAllKept {
			built = t.step(ctx, pass, buildID)
		}
		t.turn.Lock()
		defer t.turn.Unlock()
		for _, u := range t.units() {
			if !u.runs(step) || run.outcomes.haveTested(u) || ctx.Err() != nil {
				continue
			}
			found := outcome{unit: u, Outcome: toolchain.Outcome{Blocked: built.obstacleFor(u)}}
			u.project.Progress = func(message string) { pass.Progress("%s: %s", found.label(), t.secrets.Known(message)) }
			if found.Blocked == "" {
				found.Blocked = t.installFor(ctx, u)
			}
			switch earlier, isKept := kept[u]; {
			case found.Blocked != "":
				if found = found.masked(&t.secrets); step == buildID {
					t.memory.Doubt() // Its dependencies could not be installed.
				}
			case isKept:
				found.Outcome = earlier
			default:
				found = t.runAndKeep(ctx, u, step)
			}
			run.outcomes = append(run.outcomes, found)
		}
	})
	return run.outcomes
}

// unbuilt takes a step with no build first. That of the user's own tree has passed.
func (t *tools) unbuilt(ctx context.Context, pass *check.Pass, step string) outcomes {
	t.steps[buildID].once.Do(func() {})
	return t.step(ctx, pass, step)
}

func (u *unit) run(ctx context.Context, step string) toolchain.Outcome {
	if u.project.Trial != nil {
		_ = contain.RemoveAll(u.project.Scratch) // No trial may read the reports of another.
	}
	if err := contain.MkdirAll(u.project.Scratch, 0o700); err != nil {
		return toolchain.Outcome{Blocked: "there is no room for the tools' reports: " + err.Error()}
	}
	if step == smokeID && u.app != nil {
		restore, err := u.project.Code.HideEnvFiles(ctx, u.app.EnvFiles)
		defer restore()
		if err != nil {
			return toolchain.Outcome{Blocked: "its env files could not be kept from it: " + err.Error()}
		}
		ctx = proc.WithoutCredentials(ctx, append([]string{u.app.AuthEnv}, u.app.Env...))
	}
	return map[string]func(context.Context, *toolchain.Project) toolchain.Outcome{
		buildID: u.toolchain.Build, testsID: u.toolchain.Test, lintID: u.toolchain.Lint, smokeID: u.toolchain.Smoke,
	}[step](ctx, u.project)
}
