package command

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// program is the target, as the launch command names it.
type program struct {
	// home is the folder that its paths are relative to.
	home string
	// head holds the words that start it, such as `python3 tool.py`, and options those that follow.
	head, options []string
	// entry is the last of the head that names it: its file, module or package.
	entry string
	// variables holds the launch command's NAME=value entries.
	variables []string
	// start is the head as it works from any folder. It is set when a step first needs it.
	start []string
}

// readProgram takes the last command of a launch line, and follows any cd before it. It gives nil if there is none.
func readProgram(launch, home string) *program {
	if usage := strings.IndexAny(launch, "<["); usage > 0 {
		launch = launch[:usage] // As in `notes <command> [options]`.
	}
	file, err := parse(launch, syntax.LangBash)
	if err != nil {
		return nil
	}
	var found *program
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return true
		}
		if words := literals(call); words[0] == "cd" && len(words) == 2 {
			home = within(home, words[1])
		} else {
			found = &program{home: home}
			found.split(words)
			for _, assign := range call.Assigns {
				found.variables = append(found.variables, assign.Name.Value+"="+literal(assign.Value))
			}
		}
		return false
	})
	return found
}

func within(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	full, _ := filepath.Abs(filepath.Join(folder, name)) // It fails only without a working folder, and then nothing is found.
	return full
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func (p *program) split(words []string) {
	end := entryOf(words) + 1
	p.entry = words[end-1]
	if toolName(words[0]) == "cargo" {
		end = slices.Index(append(slices.Clone(words), "--"), "--")
	}
	p.head, p.options = words[:end], words[end:]
	if len(p.options) > 0 && p.options[0] == "--" {
		p.options = p.options[1:]
	}
}

// entryOf finds the word that names what a command runs: the first, or an interpreter's script.
func entryOf(words []string) int {
	if !isOneOf(toolName(words[0]), interpreters) {
		return 0
	}
	for i := 1; i < len(words); i++ {
		takenByFlag := isOneOf(words[i-1], "-cp -classpath -r --require --import --loader -W -X -tags --with")
		if word := words[i]; !isFlag(word) && !takenByFlag && !isOneOf(word, "run exec") && !isOneOf(toolName(word), interpreters) {
			return i
		}
	}
	return 0
}

// isNamed reports whether a word is its bare name, or its file.
func (p *program) isNamed(word string) bool {
	base := path.Base(p.entry)
	stem := strings.TrimSuffix(base, path.Ext(base))
	if tool := toolName(p.head[0]); isOneOf(tool, "go cargo") && (stem == "" || stem == "main" || stem == tool) {
		stem = filepath.Base(p.home)
	} else if isOneOf(tool, "npm pnpm yarn") {
		return false // Its entry is a script's name, such as start.
	}
	return word != "." && (isOneOf(strings.TrimPrefix(word, "./"), base+" "+stem) || path.Clean(word) == path.Clean(p.entry))
}

// calledBy counts the first words that name the program.
func (p *program) calledBy(words []string) (count int) {
	same := func(a, b string) bool { return path.Clean(a) == path.Clean(b) }
	entry := entryOf(words)
	switch {
	case p == nil:
	case len(words) >= len(p.head) && slices.EqualFunc(words[:len(p.head)], p.head, same):
		count = len(p.head)
	case p.isNamed(words[0]):
		return 1
	case entry > 0 && same(words[entry], p.entry):
		count = entry + 1
	}
	if count > 0 && count < len(words) && words[count] == "--" && isOneOf(toolName(words[0]), "cargo npm") {
		count++
	}
	return count
}

// locate gives the head with full paths, or says what is missing.
func (p *program) locate() ([]string, error) {
	start := slices.Clone(p.head)
	for i, word := range start {
		full := within(p.home, word)
		isPath := strings.Contains(word, "/") && !strings.HasPrefix(word, "@") || i > 0 && isSourceFile(word) && start[i-1] != "-m"
		switch {
		case isFlag(word) || i > 0 && isOneOf(start[i-1], "-m -c -e --bin -p") || isOneOf(word, "run exec"):
		case i == 0 && !isPath && proc.Installed(word):
		case i > 0 && !isPath && isOneOf(toolName(start[0]), "npm npx pnpm yarn uv poetry cargo"):
		case exists(full) && (p.home != "" || filepath.IsAbs(word)):
			start[i] = full
		case i == 0 || isPath:
			return nil, step.Block("the program %s is not there; build or install it, or correct the launch command", cmp.Or(word, `""`))
		}
	}
	return start, nil
}

// router sends the calls of one command line to the program, or finds that they have nowhere to go.
type router struct {
	*driver
	line string
	// isSimple says that the line is one call, and namesProgram that some call names the program.
	isSimple, namesProgram bool
	// piped holds the offsets of the calls that read from a pipe.
	piped     map[uint]bool
	functions []string
	// tools lists what the line runs.
	tools []string
}

func (d *driver) newRouter(line string, file *syntax.File) *router {
	r := &router{driver: d, line: line, piped: map[uint]bool{}}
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
		if count := r.program.calledBy(words[start:]); count > 0 {
			return start, count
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
