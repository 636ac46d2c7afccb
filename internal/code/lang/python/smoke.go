package python

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// importLimit is how long a library gets to load.
const importLimit = time.Minute

// Smoke starts the project's commands and its web app, or else imports it.
func (Toolchain) Smoke(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(ctx, base)
	var outcomes []toolchain.Outcome
	app := p.findApp()
	if app != nil {
		outcomes = append(outcomes, p.serve(ctx, app))
	}
	for _, command := range p.commands() {
		if app == nil || p.readsArguments(command.file) { // Otherwise it starts the app, whatever it is given.
			outcomes = append(outcomes, p.help(ctx, command))
		}
	}
	if len(outcomes) == 0 {
		outcomes = append(outcomes, p.load(ctx))
	}
	return p.excuse(ctx, toolchain.Join(outcomes...))
}

// command is a console script's entry point, a package with __main__.py, or a top-level module that parses arguments.
type command struct{ target, file string }

func (p *project) commands() []command {
	var scripts, packages []command
	files := map[string]string{}
	for _, name := range p.sources() {
		files[p.module(name)] = name
		if target, isMain := strings.CutSuffix(p.module(name), ".__main__"); isMain {
			packages = append(packages, command{target, name})
		} else if !strings.Contains(name, "/") && len(p.scripts) == 0 && isCommand(p.text(name)) {
			packages = append(packages, command{target, name})
		}
	}
	for _, target := range p.scripts {
		module, _, _ := strings.Cut(target, ":")
		scripts = append(scripts, command{target, files[module]})
	}
	return append(scripts, packages...)
}

var (
	mainGuard      = lazy.Regexp(`(?m)^if __name__ == .__main__.`)
	argumentParser = lazy.Regexp(`\.parse_args\(|@click\.(?:command|group)|typer\.(?:Typer|run)\(`)
)

// isCommand reports whether a module is meant to be run, and knows --help.
func isCommand(text string) bool {
	return mainGuard().MatchString(text) && argumentParser().MatchString(text)
}

func (p *project) text(name string) string {
	text, _ := p.Code.Read(p.File(name)) // The static checks name a file that cannot be read.
	return text
}

func (p *project) readsArguments(name string) bool {
	source := p.text(name)
	return source == "" || text.ContainsAny(source, "argparse", "click", "typer", "sys.argv")
}

// started runs a command in a folder of links, so that the files which it makes stay out of the tree.
func (p *project) started(command proc.Command) proc.Command {
	command.Dir, command.Env = p.RunFolder("."), p.environment(p.scriptFolders()...)
	return command
}

func (p *project) help(ctx context.Context, c command) toolchain.Outcome {
	start := p.python("-m", c.target)
	if strings.Contains(c.target, ":") {
		var err error
		if start, err = p.helper("call", c.target); err != nil {
			return toolchain.Outcome{Blocked: "the scratch folder cannot be written: " + err.Error()}
		}
	}
	outcome := toolchain.ProbeHelp(ctx, p.Project, p.started(start))
	outcome.Tool = c.target + " --help"
	if c.file == "" {
		return outcome
	}
	return outcome.At(p.File(c.file), 0)
}

// app is a FastAPI, Starlette or Flask application, or the function that makes one.
type app struct {
	file, name         string
	isFlask, isFactory bool
}

var (
	appVariable = lazy.Regexp(`(?m)^(\w+)\s*(?::[^=\n]+)?=\s*(?:\w+\.)?(?:FastAPI|Starlette|Flask|(?:create|make|build|get)_app\w*)\(`)
	appFactory  = lazy.Regexp(`(?m)^def ((?:create|make|build)_app\w*)\(\s*(?:\)|\*|[^,)=]+=)`)
	framework   = lazy.Regexp(`\b(FastAPI|Starlette|Flask)\(`)
)

// findApp prefers a variable to a factory, and a file of a usual name near the top.
func (p *project) findApp() *app {
	var best *app
	var bestRank int
	var frameworks []string
	for _, name := range p.sources() {
		text, rank := p.text(name), strings.Count(name, "/")
		frameworks = append(frameworks, framework().FindString(text))
		found := &app{file: name}
		if match := appVariable().FindStringSubmatch(text); match != nil {
			found.name = match[1]
		} else if match := appFactory().FindStringSubmatch(text); match != nil {
			found.name, found.isFactory, rank = match[1], true, rank+100
		}
		if !slices.Contains([]string{"main.py", "app.py", "server.py", "asgi.py", "wsgi.py", "__init__.py"}, path.Base(name)) {
			rank += 10
		}
		if found.name != "" && (best == nil || rank < bestRank) {
			best, bestRank = found, rank
		}
	}
	if best == nil || strings.Join(frameworks, "") == "" {
		return nil
	}
	own := framework().FindString(p.text(best.file))
	best.isFlask = own == "Flask(" || own == "" && slices.Contains(frameworks, "Flask(")
	return best
}

func (p *project) serve(ctx context.Context, a *app) toolchain.Outcome {
	server, target := "uvicorn", p.module(a.file)+":"+a.name
	arguments := []string{"-m", "uvicorn", target}
	if a.isFlask {
		server, arguments = "flask", []string{"-m", "flask", "--app", target, "run", "--no-reload"}
	} else if a.isFactory {
		arguments = append(arguments, "--factory")
	}
	var missing []string
	if blocked := p.ask(ctx, "missing", []string{server}, &missing); blocked != "" {
		return toolchain.Outcome{Tool: server, Blocked: blocked}
	} else if len(missing) > 0 {
		return toolchain.Outcome{Tool: server, Blocked: server + " is not installed; install it with " + p.install(server)}
	}
	start := p.started(p.python(append(arguments, "--host", "127.0.0.1", "--port", "{port}")...))
	return toolchain.ProbeServer(ctx, p.Project, toolchain.Server{Command: start}).At(p.File(a.file), 0)
}

var identifier = lazy.Regexp(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

// load imports the top-level packages or, if there are none, the modules.
func (p *project) load(ctx context.Context) toolchain.Outcome {
	var packages, modules []string
	for _, name := range p.sources() {
		switch module := p.module(name); {
		case !identifier().MatchString(module) || strings.HasSuffix(module, "__"):
		case path.Base(name) == "__init__.py" && !strings.Contains(module, "."):
			packages = append(packages, module)
		default:
			modules = append(modules, module)
		}
	}
	if len(packages) == 0 {
		packages = modules
	}
	if len(packages) == 0 {
		return toolchain.Outcome{Skipped: "it has no command, web app or module to import"}
	}
	start := p.started(p.python("-c", "import "+strings.Join(packages, ", ")))
	start.Timeout = importLimit
	r := p.run(ctx, "import "+strings.Join(packages[:min(len(packages), 3)], ", "), start)
	return r.Finish().At(lastFrame(p.Project, r.Result.Stderr))
}

var frame = lazy.Regexp(`File "([^"]+)", line (\d+)`)

// lastFrame gives the innermost place of a traceback that is in the code base.
func lastFrame(project *toolchain.Project, traceback string) (file string, line int) {
	for _, match := range frame().FindAllStringSubmatch(traceback, -1) {
		// A module may have been found through the folder of links.
		if name, err := filepath.EvalSymlinks(match[1]); err == nil && project.Code.Has(project.Path(name)) {
			file, line = project.Path(name), toolchain.Number(match[2])
		}
	}
	return file, line
}
