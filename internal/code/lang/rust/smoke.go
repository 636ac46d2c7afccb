package rust

import (
	"context"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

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
		return toolchain.Merge(outcomes...)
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
	if listens().MatchString(source) && !strings.Contains(strings.ToLower(source), "subcommand") {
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
