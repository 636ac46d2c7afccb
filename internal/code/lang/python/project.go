package python

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// helperScript does what only the project's own interpreter can.
//
//go:embed helper.py
var helperScript string

// project is a Python project, with the means to run tools in it.
type project struct {
	*toolchain.Project
	manifest
	// files holds its Python files, relative to its folder, without those of projects inside it.
	files []string
	// nested holds the folders of the projects inside it.
	nested []string
	// allMembers holds those of them that its workspace names.
	allMembers  []*project
	interpreter string
}

func open(ctx context.Context, base *toolchain.Project) *project {
	projects := findProjects(base.Code)
	p := &project{Project: base, files: projects[base.Dir], manifest: readManifest(base)}
	for dir := range projects {
		if dir != base.Dir && (base.Dir == "." || strings.HasPrefix(dir, base.Dir+"/")) {
			p.nested = append(p.nested, strings.TrimPrefix(dir, base.Dir+"/"))
		}
	}
	slices.Sort(p.nested)
	for _, dir := range p.nested {
		if inner := *base; p.workspace.has(dir) {
			inner.Dir = base.File(dir)
			p.allMembers = append(p.allMembers, &project{Project: &inner, files: projects[inner.Dir]})
		}
	}
	p.interpreter = p.findInterpreter(ctx)
	return p
}

func (p *project) findInterpreter(ctx context.Context) string {
	var environments, candidates []string
	for _, dir := range toolchain.Upward(p.Dir) {
		environments = append(environments, filepath.Join(p.Code.Dir, dir, ".venv"), filepath.Join(p.Code.Dir, dir, "venv"))
	}
	if active := os.Getenv("VIRTUAL_ENV"); active != "" {
		environments = append(environments, active)
	}
	for _, dir := range environments {
		candidates = append(candidates, filepath.Join(dir, "bin", "python"), filepath.Join(dir, "Scripts", "python"))
	}
	if found := firstProgram(candidates...); found != "" {
		return found
	}
	return cmp.Or(p.poetryInterpreter(ctx), firstProgram("python3", "python"), "python3")
}

func firstProgram(candidates ...string) string {
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found
		}
	}
	return ""
}

// find gives the path of a tool that is beside the interpreter or on PATH, or nothing.
func (p *project) find(tool string) string {
	return firstProgram(filepath.Join(filepath.Dir(p.interpreter), tool), tool)
}

// hasSrcLayout is false where src is itself a package.
func (p *project) hasSrcLayout() bool {
	return p.Code.Exists(p.File("src")) && !p.Code.Has(p.File("src/__init__.py"))
}

// python gives a command of the interpreter.
func (p *project) python(arguments ...string) proc.Command {
	return proc.Command{Args: append([]string{p.interpreter}, arguments...), Env: p.environment()}
}

// environment puts the source ahead of any installed copy of it, and keeps the tools' files out of the tree.
func (p *project) environment(others ...string) []string {
	folders := []string{p.Abs(".")}
	if p.hasSrcLayout() {
		folders = append(folders, p.Abs("src"))
	}
	folders = append(folders, lists.Map(others, p.Abs)...)
	folders = append(folders, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	separator := string(os.PathListSeparator)
	return append(toolchain.Activated(filepath.Dir(p.interpreter)),
		"PYTHONPATH="+strings.Join(folders, separator), "PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8",
		"COVERAGE_FILE="+filepath.Join(p.Scratch, "coverage-data"), "npm_config_offline=true",
	)
}

func (p *project) run(ctx context.Context, tool string, command proc.Command) *toolchain.Run {
	return p.RunAs(ctx, tool, "install Python 3.9 or later", command)
}

// helper gives the command that runs a job of helper.py.
func (p *project) helper(job string, arguments ...string) (proc.Command, error) {
	script := filepath.Join(p.Scratch, "referee_helper.py")
	// Steps may run side by side, so the file appears whole or not at all.
	draft, err := os.MkdirTemp(p.Scratch, "helper")
	if draft = filepath.Join(draft, "draft"); err == nil {
		err = contain.WriteFile(draft, []byte(helperScript), 0o600)
	}
	if err == nil {
		err = os.Rename(draft, script)
	}
	return p.python(append([]string{script, job}, arguments...)...), err
}

// ask gives a job of helper.py its input, and reads its answer. It gives the reason if that fails.
func (p *project) ask(ctx context.Context, job string, input []string, answer any) (blocked string) {
	command, err := p.helper(job)
	if err != nil {
		return "the scratch folder cannot be written: " + err.Error()
	}
	// The project's modules must not stand in for the standard ones.
	command.Stdin, command.Env = strings.Join(input, "\n"), append(command.Env, "PYTHONPATH="+os.Getenv("PYTHONPATH"))
	r := p.run(ctx, "python", command)
	lastLine := r.Result.Stdout[strings.LastIndex(strings.TrimSpace(r.Result.Stdout), "\n")+1:]
	if r.Blocked == "" && (r.Result.ExitCode != 0 || json.Unmarshal([]byte(lastLine), answer) != nil) {
		return toolchain.Failure(r.Tool, r.Result).Message
	}
	return r.Blocked
}

// install says how to add packages to the project's interpreter.
func (p *project) install(arguments string) string {
	python := filepath.Base(p.interpreter)
	if own := p.Path(p.interpreter); own != "" && filepath.IsAbs(p.interpreter) {
		python = own
	}
	return "`" + python + " -m pip install " + arguments + "`"
}

// workspace is uv's table of that name.
type workspace struct{ Members, Exclude []string }

func (w workspace) has(dir string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern), dir) }
	return slices.ContainsFunc(w.Members, matches) && !slices.ContainsFunc(w.Exclude, matches)
}

// members gives the members of the project's workspace that have tests of their own, or those that rely on the project's.
func (p *project) members(haveTests bool) []*project {
	if !haveTests && !slices.ContainsFunc(p.files, isTestModule) {
		return nil
	}
	return lists.Filter(p.allMembers, func(member *project) bool { return member.hasTests() == haveTests })
}

// hasTests also counts settings of pytest, which may give tests any name.
func (p *project) hasTests() bool {
	return slices.ContainsFunc(p.files, isTestModule) ||
		slices.ContainsFunc(pytestFiles, func(name string) bool { return strings.Contains(p.text(name), "python_files") })
}

// memberFolders gives the folders from which the workspace's members are imported.
func (p *project) memberFolders() (folders []string) {
	for _, member := range p.allMembers {
		folder := strings.TrimPrefix(member.Dir, p.Dir+"/")
		if member.hasSrcLayout() {
			folder += "/src"
		}
		folders = append(folders, folder)
	}
	return folders
}
