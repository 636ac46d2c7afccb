package javascript

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// importLimit is how long a library gets to load.
const importLimit = time.Minute

// Smoke starts the package's commands and its server, or else imports it.
func (Toolchain) Smoke(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	return open(base).withMembers(ctx, (*project).smoke)
}

func (p *project) smoke(ctx context.Context) toolchain.Outcome {
	commands, isServer, entry := leaves(p.Bin), p.isServer(), p.entry()
	if entry == "" && p.Code.Has(p.File("index.js")) {
		entry = "index.js"
	}
	switch {
	case len(commands) > 0 || isServer:
	case p.onlyGathers():
		return toolchain.Outcome{Skipped: "its code is that of the packages inside it"}
	case p.isBrowserApp():
		return toolchain.Outcome{Skipped: "it is an app for the browser"}
	case entry == "" || !p.isThere(entry) && !p.canCompile() && entry == "index.js": // npm init writes that name.
		return toolchain.Outcome{Skipped: "package.json names no command, server or module"}
	}
	if !proc.Installed("node") {
		return toolchain.Outcome{Tool: "node", Blocked: "node is not installed; " + installNode}
	}
	// A server's start script may name built files in any way.
	needsBuild := isServer ||
		slices.ContainsFunc(append(slices.Clone(commands), entry), func(name string) bool { return name != "" && !p.isThere(name) })
	dir, built := p.stage(ctx, needsBuild || len(commands) > 0 && slices.ContainsFunc(p.files, isTypeScript))
	if built.Blocked != "" || built.HasFailure() {
		return built
	}
	var outcomes []toolchain.Outcome
	for _, command := range commands {
		help := toolchain.ProbeHelp(ctx, p.Project,
			proc.Command{Args: p.throughYarn(p.interpret(command, command)), Dir: dir, Env: p.environment()})
		outcomes = append(outcomes, p.at(help, command))
	}
	if isServer {
		manager := p.manager(ctx)
		start := proc.Command{Args: []string{manager, "run", "start"}, Dir: dir, Env: append(p.environment(), offline[manager]...)}
		outcomes = append(outcomes, p.at(toolchain.ProbeServer(ctx, p.Project, toolchain.Server{Command: start}), "package.json"))
	} else if len(commands) == 0 {
		outcomes = append(outcomes, p.at(p.load(ctx, dir, entry), entry))
	}
	return p.excuse(toolchain.Join(outcomes...))
}

// at gives problems a file: the one named if it is source, or else the manifest that names it.
func (p *project) at(outcome toolchain.Outcome, name string) toolchain.Outcome {
	if !p.Code.Has(p.File(name)) {
		name = "package.json"
	}
	return outcome.At(p.File(name), 0)
}

func (p *project) isThere(name string) bool {
	return p.Code.Has(p.File(name)) || p.Code.Has(p.File(name+".js")) || p.Code.Has(p.File(path.Join(name, "index.js")))
}

func (p *project) canCompile() bool { return p.hasTypes() || p.Scripts["build"] != "" }

// interpret gives the command that runs a file.
func (p *project) interpret(file string, arguments ...string) []string {
	if p.usesBun() {
		return append([]string{"bun", "--no-install"}, arguments...)
	}
	if isTypeScript(file) {
		return append([]string{p.find("tsx")}, arguments...)
	}
	if text, _ := p.Code.Read(p.File(file)); strings.HasPrefix(text, "#!") && !strings.Contains(strings.SplitN(text, "\n", 2)[0], "node") {
		return []string{p.Abs(file)}
	}
	return append([]string{"node"}, arguments...)
}

// loadScript resolves a file as require does, and exits although the module may leave timers.
const loadScript = `import(require("node:url").pathToFileURL(` +
	`require.resolve(require("node:path").resolve(process.env.REFEREE_ENTRY))).href)` +
	`.then(() => process.exit(0), (error) => { console.error(String(error)); process.exit(1); })`

func (p *project) load(ctx context.Context, dir, entry string) toolchain.Outcome {
	if isTypeScript(entry) && !p.hasTool("tsx") && !p.usesBun() {
		return toolchain.Outcome{Skipped: "its entry is TypeScript, which the packages that use it compile"}
	}
	return p.run(ctx, "import "+path.Clean(entry), proc.Command{
		Args: p.interpret(entry, "--eval", loadScript), Dir: dir, Env: []string{"REFEREE_ENTRY=" + entry}, Timeout: importLimit,
	}).finish()
}

var listens = lazy.Regexp(`\.listen\(|\bserve\(|Hapi\.server\(`)

func (p *project) isServer() bool {
	isSite := p.names("start", "vite", "react-scripts", "craco", "next", "nuxt", "ng", "astro", "webpack", "parcel", "expo", "electron")
	if p.Scripts["start"] == "" || isSite && !p.names("start", "node", "nodemon", "tsx", "ts-node") {
		return false
	}
	return slices.ContainsFunc(p.files, func(name string) bool {
		text, _ := p.Code.Read(p.File(name)) // The static checks name a file that cannot be read.
		return isSource(name) && listens().MatchString(text)
	})
}

func (p *project) isBrowserApp() bool {
	hasPage := slices.ContainsFunc(lists.Map([]string{"index.html", "public/index.html", "src/index.html"}, p.File), p.Code.Has)
	return hasPage && p.Exports == nil || p.Dependencies["next"] != "" ||
		p.dependsOn("nuxt", "@sveltejs/kit", "expo", "electron", "@types/vscode")
}
