// Package rust builds, tests, lints and starts Cargo projects.
package rust

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Toolchain is Cargo with rustc, clippy and LLVM's coverage tools.
type Toolchain struct{}

// Name is the toolchain's name for people.
func (Toolchain) Name() string { return "Rust" }

type manifest struct {
	Workspace *struct{ Members, Exclude []string }
}

// Detect gives each workspace, and each package that no workspace covers.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	var folders []string
	manifests := map[string]manifest{}
	for _, name := range code.Files {
		if path.Base(name) != "Cargo.toml" {
			continue
		}
		var read manifest
		if text, err := code.Read(name); err == nil {
			_ = toml.Unmarshal([]byte(text), &read) // The build reports a broken manifest, with its line.
		}
		folders, manifests[path.Dir(name)] = append(folders, path.Dir(name)), read
	}
	slices.Sort(folders)
	return slices.DeleteFunc(folders, func(folder string) bool { return isMember(folder, manifests) })
}

// isMember reports whether a package lies in a workspace that does not exclude
// it. Cargo builds such a package only as a part of that workspace.
func isMember(folder string, manifests map[string]manifest) bool {
	for outer := folder; outer != "." && manifests[folder].Workspace == nil; {
		outer = path.Dir(outer)
		workspace := manifests[outer].Workspace
		if workspace == nil {
			continue
		}
		inner := strings.TrimPrefix(folder, outer+"/")
		excludes := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern)+"/**", inner) }
		if !slices.ContainsFunc(workspace.Exclude, excludes) || slices.Contains(workspace.Members, inner) {
			return true
		}
	}
	return false
}

// Build runs cargo build. Its warnings are left to Lint, which gives them too.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo build", func(w *workspace) toolchain.Outcome { return w.cargo(ctx, nil, "build").errorsOnly() })
}

// Lint runs clippy on all targets, at the levels that the project sets.
func (Toolchain) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo clippy", func(w *workspace) toolchain.Outcome {
		if result, blocked := w.run(ctx, nil, "cargo", "clippy", "--version"); blocked != "" || result.ExitCode != 0 {
			return toolchain.Outcome{Blocked: "clippy is not installed; run rustup component add clippy", Output: result.Output()}
		}
		return w.cargo(ctx, nil, "clippy", "--all-targets", "--keep-going").Outcome
	})
}

// Smoke starts each program. A library has nothing to load at run time, so building it is its test.
func (Toolchain) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return inWorkspace(ctx, project, "cargo build (a library)", func(w *workspace) toolchain.Outcome {
		build := w.cargo(ctx, nil, "build")
		if outcome := build.errorsOnly(); outcome.Blocked != "" || outcome.HasFailure() {
			return outcome
		}
		var outcomes []toolchain.Outcome
		for _, program := range build.programs {
			if main := w.path(program.Target.Source); main != "" {
				outcomes = append(outcomes, w.probe(ctx, program, main).At(main, 0))
			}
		}
		return toolchain.Join(outcomes...)
	})
}

var (
	listens = lazy.Regexp(
		`TcpListener::bind|HttpServer::new|Server::(?:bind|http|builder)|(?:axum|warp)::serve|axum_server::bind|rocket::(?:build|custom)`)
	speaksHTTP     = lazy.Regexp(`axum|actix|warp|rocket|hyper|poem|salvo|tiny_http|HTTP/1`)
	readsArguments = lazy.Regexp(`env::args|\b(?:clap|argh|structopt|pico_args|lexopt|bpaf)\b`)
	lineComment    = lazy.Regexp(`(?m)^\s*//.*$`)
)

func (w *workspace) probe(ctx context.Context, program message, main string) toolchain.Outcome {
	command := proc.Command{Args: []string{program.Executable}, Dir: w.project.RunFolder("."), Env: []string{"ROCKET_PORT={port}"}}
	source := w.programSource(main)
	takesArguments := readsArguments().MatchString(source)
	if isServer(source) {
		server := toolchain.Server{Command: command, AnyProtocol: !speaksHTTP().MatchString(source) || strings.Contains(source, "tonic")}
		// A server that only wants its arguments is judged as a command.
		if outcome := toolchain.ProbeServer(ctx, w.project, server); !outcome.HasFailure() ||
			!takesArguments || !strings.Contains(strings.ToLower(outcome.Output), "usage") {
			return outcome
		}
	}
	command.Env = nil
	return toolchain.ProbeHelp(ctx, w.project, command)
}

// programSource gives the code that tells what kind of program this is: for a main.rs
// its folder without the other programs, and for any other root file that file.
func (w *workspace) programSource(main string) string {
	var source strings.Builder
	folder, isChief := path.Dir(main)+"/", path.Base(main) == "main.rs"
	for _, name := range w.project.Files() {
		inner, inside := strings.CutPrefix(name, folder)
		if name == main || isChief && inside && path.Ext(name) == ".rs" && !strings.HasPrefix(inner, "bin/") && !syntax.IsTestPath(name) {
			code, _, _ := strings.Cut(w.text(name), "#[cfg(test)]\nmod tests {")
			source.WriteString(lineComment().ReplaceAllString(code, ""))
		}
	}
	return source.String()
}
