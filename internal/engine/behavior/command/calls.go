package command

import (
	"context"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// router sends the calls of one command line to the program, or finds that they have nowhere to go.
type router struct {
	*Driver
	line string
	// isSimple says that the line is one call, and namesProgram that some call names the program.
	isSimple, namesProgram bool
	// piped holds the offsets of the calls that read from a pipe.
	piped     map[uint]bool
	functions []string
	// tools lists what the line runs.
	tools []string
}

func (d *Driver) newRouter(line string, file *syntax.File) *router {
	r := &router{Driver: d, line: line, piped: map[uint]bool{}}
	if len(file.Stmts) == 1 {
		_, r.isSimple = file.Stmts[0].Cmd.(*syntax.CallExpr)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			r.functions = append(r.functions, node.Name.Value)
		case *syntax.BinaryCmd:
			r.piped[node.Y.Pos().Offset()] = node.Op == syntax.Pipe
		case *syntax.CallExpr:
			_, count := r.findProgram(literals(node))
			r.namesProgram = r.namesProgram || count > 0
		}
		return true
	})
	return r
}

func (r *router) findProgram(words []string) (at, count int) {
	for _, start := range commandStarts(words) {
		if r.program != nil && r.program.calledBy(words[start:]) > 0 {
			return start, r.program.calledBy(words[start:])
		}
	}
	return 0, 0
}

func (r *router) route(ctx context.Context, call *syntax.CallExpr) ([]edit, error) {
	words := literals(call)
	for _, start := range commandStarts(words) {
		r.tools = append(r.tools, toolName(words[start]))
	}
	at, count := r.findProgram(words)
	if count == 0 && !r.isArgument(words[0], r.piped[call.Pos().Offset()]) {
		if r.isMissing(words[0]) {
			return nil, step.Block("the program %s is not installed", words[0])
		}
		return nil, nil
	}
	r.tools = append(r.tools, toolName(r.program.head[0]))
	starter, err := r.starter(ctx)
	if count > 0 {
		return []edit{replacing(call.Args[at], call.Args[at+count-1], starter)}, err
	}
	first := call.Args[0].Pos().Offset()
	return []edit{{first, first, starter + " " + quoteAll(r.program.options) + " "}}, err
}

// isArgument reports whether a call's first word is no command, but the program's first argument.
func (r *router) isArgument(word string, isPiped bool) bool {
	switch {
	case r.program == nil || strings.Contains(word, unknown):
		return false
	case isFlag(word) || word == "":
		return true
	case r.namesProgram || isPiped || isOneOf(toolName(word), interpreters+" "+readers+" git curl make"):
		return false
	case strings.Contains(word, "/"):
		return r.isDataFile(word)
	}
	return strings.Contains(word, markStart) || r.isSimple && isOneOf(word, subcommands) || r.isMissing(word)
}

func (r *router) isDataFile(name string) bool {
	root, err := os.OpenRoot(r.setting.Folder)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Stat(name)
	return err == nil && (info.IsDir() || info.Mode()&0o100 == 0)
}

// isMissing is asked before the run, since a pipe or a `!` would hide the shell's exit code. A path may yet be made by the line.
func (r *router) isMissing(word string) bool {
	isKnown := isOneOf(word, builtins+" source pushd popd shopt mapfile") || slices.Contains(r.functions, word)
	return !isKnown && !strings.ContainsAny(word, "/"+unknown+markStart) && !strings.Contains(r.line, "PATH=") && !proc.Installed(word)
}
