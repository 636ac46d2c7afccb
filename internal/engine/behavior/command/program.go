package command

import (
	"cmp"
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
