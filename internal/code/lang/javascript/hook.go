package javascript

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
)

const (
	hookFile     = "hook.cjs"
	reporterFile = "reporter.mjs"
)

var (
	//go:embed hook.cjs
	hookScript []byte
	//go:embed reporter.mjs
	nodeReporter []byte
)

// plan is what the hook reads.
type plan struct {
	// Option loads the hook, in NODE_OPTIONS.
	Option string `json:"option"`
	// Shims is a folder on PATH whose node restores that option, for a script that sets NODE_OPTIONS itself.
	Shims string `json:"shims"`
	// Plain holds the test files that a script runs without --test.
	Plain []string `json:"plain,omitempty"`
	// Packages holds the package and those inside it, the outer ones first.
	Packages []planned `json:"packages"`
}

type planned struct {
	Dir   string `json:"dir"`
	Real  string `json:"real"`
	Tools []tool `json:"tools"`

	project *project
}

// toolRun is one start of a tool, as the hook noted it.
type toolRun struct {
	Tool, Package string
	// Cwd is relative to the package.
	Cwd  string
	Exit int
	// Scoped says that it counted the files that no test loads, and Wrapped that c8 or nyc measured it.
	Scoped, Wrapped bool

	folder  string
	tool    tool
	project *project
}

// hookedRun is a command that ran under the hook.
type hookedRun struct {
	*run
	tools []toolRun
	// tested holds the folders of the packages whose test script ran.
	tested []string
}

// runHooked runs a command for a script's job as it is, but for what the hook does to the tools that it starts.
func (p *project) runHooked(ctx context.Context, script, name string, command proc.Command) hookedRun {
	scratch, err := p.scratch()
	var written plan
	if err == nil {
		written, err = p.writeHook(script, scratch)
	}
	if err != nil {
		return hookedRun{run: p.notRun(cannot(err))}
	}
	command.Env = append(command.Env,
		"NODE_OPTIONS="+strings.TrimSpace(written.Option+" "+os.Getenv("NODE_OPTIONS")),
		"PATH="+written.Shims+string(os.PathListSeparator)+p.searchPath(),
		// A task that is replayed from a cache starts no tool.
		"TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DAEMON=false")
	r := hookedRun{run: p.run(ctx, name, command), tools: written.runsIn(scratch)}
	tested, _ := contain.ReadFile(filepath.Join(scratch, "tested")) // It is not there if no test script ran.
	r.tested = strings.Split(string(tested), "\n")
	return r
}

func (p *project) writeHook(script, scratch string) (plan, error) {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(scratch, hookFile))
	written := plan{Option: `--require "` + quoted + `"`, Shims: filepath.Join(scratch, "shims")}
	for _, inner := range append([]*project{p}, p.inner...) {
		written.Packages = append(written.Packages, planned{inner.Dir, realPath(inner.Abs(".")), p.forTrial(inner.tools(script, scratch)), inner})
		written.Plain = append(written.Plain, inner.plainTests()...)
	}
	encoded, err := json.Marshal(written)
	return written, errors.Join(err,
		contain.WriteFile(filepath.Join(scratch, "plan.json"), encoded, 0o600),
		contain.WriteFile(filepath.Join(scratch, hookFile), hookScript, 0o600),
		contain.WriteFile(filepath.Join(scratch, reporterFile), nodeReporter, 0o600),
		p.writeShim(written))
}

func (p *project) writeShim(written plan) error {
	if err := os.Mkdir(written.Shims, 0o700); err != nil || runtime.GOOS == "windows" || !p.hasTool("node") {
		return err
	}
	shim := filepath.Join(written.Shims, "node")
	text := "#!/bin/sh\nNODE_OPTIONS=" + shellWord(written.Option) + `" $NODE_OPTIONS" exec ` + shellWord(p.find("node")) + ` "$@"` + "\n"
	if err := contain.WriteFile(shim, []byte(text), 0o700); err != nil || proc.Installed(shim) {
		return errors.Join(err, p.writeBunShim(written.Shims))
	}
	return contain.Remove(shim) // Nothing may be run from this disk.
}

func shellWord(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// runsIn reads the hook's notes, in the order of the packages and then of their starts.
func (written plan) runsIn(scratch string) (runs []toolRun) {
	entries, _ := os.ReadDir(scratch) // With no notes, there are no results, which never passes.
	for _, entry := range entries {
		noted := toolRun{folder: filepath.Join(scratch, entry.Name())}
		data, err := contain.ReadFile(filepath.Join(noted.folder, "run.json"))
		if err != nil || json.Unmarshal(data, &noted) != nil {
			continue
		}
		for _, owner := range written.Packages {
			at := slices.IndexFunc(owner.Tools, func(t tool) bool { return t.Name == noted.Tool })
			if owner.Dir == noted.Package && at >= 0 {
				noted.tool, noted.project = owner.Tools[at], owner.project
				runs = append(runs, noted)
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b toolRun) int { return strings.Compare(a.Package, b.Package) })
	return runs
}

func (r hookedRun) started(name string) bool {
	return slices.ContainsFunc(r.tools, func(noted toolRun) bool { return noted.Tool == name })
}
