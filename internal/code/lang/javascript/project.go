package javascript

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const (
	installNode         = "install Node.js 20.11 or later"
	installDependencies = "install the project's dependencies with `npm ci` (or pnpm, yarn or bun install)"
)

// project is a package, with the means to run tools in it.
type project struct {
	*toolchain.Project
	*pkg
	// inner holds the packages inside it, and members those of them that it tests itself.
	inner, members []*project
	// mapped holds Yarn's map, which has megabytes, once it is read.
	mapped *string
}

func open(base *toolchain.Project) *project {
	p := &project{Project: base, pkg: &pkg{dir: base.Dir}}
	byDir := map[string]*project{base.Dir: p}
	for _, found := range findPackages(base.Code) {
		if found.dir == base.Dir {
			p.pkg = found
		} else if base.Dir == "." || strings.HasPrefix(found.dir, base.Dir+"/") {
			within := *base
			within.Dir = found.dir
			byDir[found.dir] = &project{Project: &within, pkg: found}
			p.inner = append(p.inner, byDir[found.dir])
		}
	}
	for _, inner := range p.inner {
		if inner.testedBy != nil && byDir[inner.testedBy.dir] != nil {
			root := byDir[inner.testedBy.dir]
			root.members = append(root.members, inner)
		}
	}
	return p
}

// withMembers takes a step in the package and in each of its members.
func (p *project) withMembers(ctx context.Context, step func(*project, context.Context) toolchain.Outcome) toolchain.Outcome {
	outcomes := []toolchain.Outcome{step(p, ctx)}
	for _, member := range p.members {
		outcomes = append(outcomes, step(member, ctx))
	}
	return toolchain.Join(outcomes...)
}

// sources gives the product code of the package and its members, as paths of the code base.
func (p *project) sources() []string {
	own := lists.Map(lists.Filter(p.files, isSource), p.File)
	return append(own, lists.FlatMap(p.members, (*project).sources)...)
}

// upward gives where name would be in the project's folder and in each above it, as Node looks for modules.
func (p *project) upward(name string) []string {
	var places []string
	for dir := p.Abs("."); ; dir = filepath.Dir(dir) {
		if places = append(places, filepath.Join(dir, name)); dir == filepath.Dir(dir) {
			return places
		}
	}
}

// find gives the path of a tool, or its bare name if it has none.
func (p *project) find(tool string) string {
	if p.isMapped(packageOf(tool)) {
		return tool
	}
	for _, place := range append(p.upward("node_modules/.bin/"+tool), tool) {
		if found, err := exec.LookPath(place); err == nil {
			return found
		}
	}
	return tool
}

func (p *project) hasTool(tool string) bool {
	return p.find(tool) != tool || p.isMapped(packageOf(tool))
}

func (p *project) hasModule(name string) bool {
	return slices.ContainsFunc(p.upward("node_modules/"+name), exists) || p.isMapped(name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// nearest gives the first of the files in the project's folder, or else in the closest one above it in the code base.
func (p *project) nearest(names ...string) string {
	for _, dir := range toolchain.Upward(p.Dir) {
		for _, name := range names {
			if p.Code.Exists(path.Join(dir, name)) {
				return path.Join(dir, name)
			}
		}
	}
	return ""
}

// searchPath finds tools as a script does.
func (p *project) searchPath() string {
	return strings.Join(append(p.upward("node_modules/.bin"), os.Getenv("PATH")), string(os.PathListSeparator))
}

// environment keeps the package managers from downloading, and from leaving logs.
func (p *project) environment() []string {
	return []string{
		"PATH=" + p.searchPath(), "npm_config_logs_dir=" + filepath.Join(p.Scratch, "npm-logs"),
		"npm_config_offline=true", "npm_config_yes=false", "npm_config_update_notifier=false", "COREPACK_ENABLE_NETWORK=0",
	}
}

// run is a tool that has ended, and the outcome that is read from it.
type run struct {
	*toolchain.Run
	project *project
}

func (p *project) run(ctx context.Context, tool string, command proc.Command) *run {
	if !proc.Installed("node") {
		return p.notRun(toolchain.Outcome{Tool: tool, Blocked: "node is not installed; " + installNode})
	}
	command.Args, command.Env = p.throughYarn(command.Args), append(p.environment(), command.Env...)
	return &run{p.RunAs(ctx, tool, installDependencies+", and list it among them", command), p}
}

func (p *project) notRun(why toolchain.Outcome) *run { return &run{&toolchain.Run{Outcome: why}, p} }

func (p *project) runTool(ctx context.Context, tool string, arguments ...string) *run {
	return p.run(ctx, tool, proc.Command{Args: append([]string{p.find(tool)}, arguments...)})
}

// notFound is the shell's complaint, for pnpm, which does not pass on its exit code.
var notFound = lazy.Regexp(`(?m)^(/bin/)?sh: (\d+: |line \d+: )?\S+: (command )?not found$`)

// finish tells a tool that failed from one that lacked a program or a dependency.
func (r *run) finish() toolchain.Outcome {
	isUnexplained := r.Blocked == "" && r.Result.ExitCode != 0 && !r.HasFailure()
	if isUnexplained && (r.Result.ExitCode == proc.ShellNotFound || notFound().MatchString(r.Result.Stderr)) {
		r.Blocked = "a program is not installed (" + toolchain.Failure(r.Tool, r.Result).Message + "); " + installDependencies
	}
	return r.project.excuse(r.Finish())
}

var unresolved = lazy.Regexp(`(?i)(cannot|could not|couldn't|failed to) (find|resolve|load)|not found|TS7026|TS2875`)

// excuse turns a failure to find a module into BLOCKED while declared dependencies are not installed.
func (p *project) excuse(outcome toolchain.Outcome) toolchain.Outcome {
	if !outcome.HasFailure() || !unresolved().MatchString(fmt.Sprint(outcome.Output, outcome.Problems, outcome.Tests)) {
		return outcome
	}
	return outcome.BlockedByMissing(slices.DeleteFunc(p.declared(), p.hasModule), installDependencies)
}

// scratch makes a fresh folder, so that no run reads another's reports.
func (p *project) scratch() (string, error) { return os.MkdirTemp(p.Scratch, "node") }

func cannot(err error) toolchain.Outcome {
	return toolchain.Outcome{Blocked: "the scratch folder cannot be written: " + err.Error()}
}
