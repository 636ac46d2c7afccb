// Package install gives a fresh checkout the dependencies that its lock files name.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// DefaultTimeout is the time limit of one project's install.
const DefaultTimeout = 15 * time.Minute

// checkout is a repository whose projects have nothing installed yet.
type checkout struct {
	top     string
	timeout time.Duration
	mutex   sync.Mutex
	// blocked holds the result of each install, by its folder and tool.
	blocked map[[2]string]string
}

// checkouts holds them by their tops. No other folder is installed into, so a user's own tree never is.
var checkouts sync.Map

// Into makes Ensure install into the projects below a repository's top, until forget is called.
func Into(top string, timeout time.Duration) (forget func()) {
	// Without this, what is installed would be judged as part of the change. Git and the gate know most such folders anyway.
	exclude := filepath.Join(top, ".git", "info", "exclude")
	_ = os.Mkdir(filepath.Dir(exclude), 0o700)
	_ = os.WriteFile(exclude, []byte("node_modules\n.venv\n*.egg-info\n.pnp.*\n.bundle\n**/vendor/bundle\n"), 0o600)
	checkouts.Store(top, &checkout{top: top, timeout: timeout, blocked: map[[2]string]string{}})
	return func() { checkouts.Delete(top) }
}

// Ensure gets a project what its tools need, once, and says why if it cannot. A fork has what its origin had when it was made.
func Ensure(ctx context.Context, project *toolchain.Project) (blocked string) {
	contain.LendCaches(ctx, project.Abs("."))
	if c, at := checkoutOf(project); c != nil {
		return c.ensure(ctx, project, at)
	}
	return ""
}

// Variables activates the Python environment that was installed for a project, as its developers would before their own commands.
func Variables(project *toolchain.Project) []string {
	if c, at := checkoutOf(project); c != nil {
		for _, above := range at.upward() {
			if variables := toolchain.Activated(filepath.Dir(pythonIn(above))); variables != nil {
				return variables
			}
		}
	}
	return nil
}

func checkoutOf(project *toolchain.Project) (*checkout, folder) {
	dir := filepath.Join(cmp.Or(project.Code.Origin, project.Code.Dir), project.Dir)
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if found, ok := checkouts.Load(top); ok {
			return found.(*checkout), folder{top, dir}
		}
	}
	return nil, folder{}
}

func (c *checkout) ensure(ctx context.Context, project *toolchain.Project, at folder) (blocked string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, choose := range []func(folder) *recipe{nodeRecipe, pythonRecipe, goRecipe, cargoRecipe, bundlerRecipe, composerRecipe} {
		r := choose(at)
		if r == nil {
			continue
		}
		key := [2]string{r.in.dir, r.tool}
		if _, isDone := c.blocked[key]; !isDone {
			c.blocked[key] = c.follow(ctx, project, r)
		}
		blocked = cmp.Or(blocked, c.blocked[key])
	}
	return blocked
}

// recipe is how the dependencies of one folder are installed.
type recipe struct {
	in   folder
	tool string
	// steps must all succeed. extras add what tests can often do without, and a check that lacks one says so itself.
	steps, extras [][]string
	env           []string
	// isNeedless, if set, is a command that succeeds where nothing has to be installed.
	isNeedless []string
}

func (c *checkout) follow(ctx context.Context, project *toolchain.Project, r *recipe) (blocked string) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	run := func(args []string) (proc.Result, error) {
		return proc.Run(limited, project.Command(proc.Command{Args: args, Dir: r.in.dir, Env: r.env, Timeout: c.timeout, MaxOutput: 1 << 20}))
	}
	if r.isNeedless != nil {
		if result, err := run(r.isNeedless); err == nil && result.ExitCode == 0 {
			return ""
		}
	}
	const failed = "its dependencies could not be installed: "
	for _, args := range r.steps {
		shown := strings.Join(append([]string{filepath.Base(args[0])}, args[1:]...), " ")
		if project.Progress != nil {
			project.Progress("installing dependencies: " + shown)
		}
		switch result, err := run(args); {
		case proc.IsMissing(err):
			return failed + filepath.Base(args[0]) + " is not installed on the server"
		case result.TimedOut, errors.Is(err, context.DeadlineExceeded):
			return fmt.Sprintf("%s`%s` passed the server's --install-timeout of %s", failed, shown, c.timeout)
		case err != nil:
			return fmt.Sprintf("%s`%s` could not be run: %v", failed, shown, err)
		case result.ExitCode != 0:
			return failed + toolchain.Failure("`"+shown+"`", withoutAdvice(result)).Message
		}
	}
	for _, args := range r.extras {
		_, _ = run(args)
	}
	return ""
}

// withoutAdvice keeps the first lines of npm's complaint, since it ends with its usage and the path of its log.
func withoutAdvice(result proc.Result) proc.Result {
	const mostLines = 8
	var lines []string
	for line := range strings.Lines(result.Stderr) {
		said, found := strings.CutPrefix(line, "npm error ")
		if text.ContainsAny(said, "complete log", "Clean install a project") {
			break
		}
		if found && len(lines) < mostLines {
			lines = append(lines, said)
		}
	}
	if lines != nil {
		result.Stdout, result.Stderr = "", strings.Join(lines, "")
	}
	return result
}

// folder is one of a repository. Both paths are absolute.
type folder struct{ top, dir string }

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(f.dir, name))
		return err == nil
	})
}

// text is empty for a file that is missing, or that a link leads out of the repository.
func (f folder) text(name string) string {
	document, _ := workspace.ReadWithin(f.top, filepath.Join(f.dir, name))
	return string(document.GetData())
}

// upward gives the folder, and then each above it in the repository.
func (f folder) upward() []folder {
	if f.dir == f.top {
		return []folder{f}
	}
	return append([]folder{f}, folder{f.top, filepath.Dir(f.dir)}.upward()...)
}

// includes reports whether a folder below this one is among a workspace's patterns. One that begins with ! takes folders out.
func (f folder) includes(member folder, patterns []string) (isIncluded bool) {
	name := filepath.ToSlash(strings.TrimPrefix(member.dir, f.dir+string(filepath.Separator)))
	for _, pattern := range patterns {
		if pattern, isExclusion := strings.CutPrefix(pattern, "!"); doublestar.MatchUnvalidated(path.Clean(pattern), name) {
			isIncluded = !isExclusion
		}
	}
	return isIncluded
}

func goRecipe(at folder) *recipe {
	if !at.has("go.mod") || at.has("vendor/modules.txt") || !strings.Contains(at.text("go.mod"), "require") {
		return nil
	}
	return &recipe{in: at, tool: "go", steps: [][]string{{"go", "mod", "download"}}}
}

func cargoRecipe(at folder) *recipe {
	if !at.has("Cargo.toml") {
		return nil
	}
	for _, above := range at.upward() {
		if above.has("Cargo.lock") {
			return &recipe{in: above, tool: "cargo", steps: [][]string{{"cargo", "fetch", "--locked"}}}
		}
	}
	return nil // The build fetches what it needs.
}
