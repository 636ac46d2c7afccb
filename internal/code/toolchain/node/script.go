package node

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/lazy"
	"github.com/specreferee/referee/internal/syntax"
)

// step is one command of a script. Its words keep their quotes, for the shell.
type step []string

var shellWord = lazy.Regexp(`(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\([^)]*\)|` + "`[^`]*`" + `|>&|[^\s;&|])+|&&?|\|\|?|;`)

// steps splits a script into its commands, with the scripts that it runs put in their place.
// What is piped to or follows || is left out: it would hide the runner's output or exit code.
func (m *manifest) steps(script string, callers ...string) []step {
	if slices.Contains(callers, script) {
		return nil
	}
	callers = append(slices.Clone(callers), script)
	var steps []step
	var current step
	isTail := false
	for _, word := range append(shellWord().FindAllString(m.Scripts[script], -1), ";") {
		switch {
		case word == "&&" || word == ";" || word == "&":
			steps, current, isTail = append(steps, m.expand(current, callers)...), nil, false
		case word == "|" || word == "||" || isTail:
			isTail = true
		default:
			current = append(current, word)
		}
	}
	return steps
}

func (m *manifest) expand(s step, callers []string) []step {
	if len(s) == 0 {
		return nil
	}
	start := s.program()
	rest := s[start:]
	if len(rest) < 2 || !slices.Contains([]string{"npm", "pnpm", "yarn", "npx"}, rest[0]) {
		return []step{s}
	}
	isTool := rest[0] == "npx" || rest[1] == "exec"
	rest = slices.DeleteFunc(slices.Clone(rest[1:]), func(word string) bool {
		return slices.Contains([]string{"run", "exec", "--", "-s", "--silent", "-y", "--yes", "--no-install"}, word)
	})
	switch {
	case len(rest) == 0 || strings.HasPrefix(rest[0], "-") || slices.ContainsFunc(rest, isWorkspaceFlag):
		return []step{s}
	case isTool || m.Scripts[rest[0]] == "" && runners()[rest[0]] != nil:
		return []step{slices.Concat(s[:start], rest)}
	case m.Scripts[rest[0]] == "":
		return []step{s}
	}
	steps := m.steps(rest[0], callers...)
	for i := range steps {
		steps[i] = slices.Concat(s[:start], steps[i])
	}
	if last := len(steps) - 1; last >= 0 {
		steps[last] = append(steps[last], rest[1:]...)
	}
	return steps
}

func isWorkspaceFlag(word string) bool {
	return strings.HasPrefix(word, "--workspace") || word == "-w" || word == "-ws" || strings.HasPrefix(word, "--prefix")
}

// program gives the index of the first word that does not set a variable.
func (s step) program() int {
	index := slices.IndexFunc(s, func(word string) bool { return !strings.Contains(word, "=") && word != "cross-env" && word != "env" })
	if index < 0 {
		return len(s)
	}
	return index
}

func (s step) runs(programs ...string) bool {
	return s.program() < len(s) && slices.Contains(programs, s[s.program()])
}

// runner gives the test runner that the step starts, and the index of the word after which its flags go.
func (s step) runner() (string, int) {
	if s.runs("echo", "rm", "rimraf", "npm", "pnpm", "yarn") {
		return "", 0
	}
	for i, word := range s {
		name := strings.TrimSuffix(path.Base(word), path.Ext(word))
		switch {
		case word == "--test" && (slices.Contains(s[:i], "node") || slices.Contains(s[:i], "tsx")):
			return "node", i
		case word == "test" && i > 0 && (s[i-1] == "react-scripts" || s[i-1] == "craco"):
			return "jest", i
		case name != "node" && runners()[name] != nil && (word == name || strings.Contains(word, "node_modules/")):
			return name, i
		}
	}
	return "", 0
}

func hasRunner(steps []step) bool {
	return slices.ContainsFunc(steps, func(s step) bool { name, _ := s.runner(); return name != "" })
}

// testSteps gives the commands that test the package. Linters are left to the lint step.
func (p *pkg) testSteps() []step {
	if p.testScript() != "" {
		steps := slices.Concat(p.steps("pretest"), p.steps("test"))
		return slices.DeleteFunc(steps, func(s step) bool { return s.runs("eslint", "biome", "prettier") })
	}
	for _, name := range []string{"vitest", "jest", "mocha"} {
		if p.dependsOn(name) {
			return []step{{name}}
		}
	}
	if slices.ContainsFunc(p.files, syntax.IsTestPath) {
		return []step{{"node", "--test"}}
	}
	return nil
}

// without drops switches, and options together with their values. A name that ends in a dot is a prefix.
func (s step) without(switches, options []string) step {
	var kept step
	for i := 0; i < len(s); i++ {
		name, _, hasValue := strings.Cut(s[i], "=")
		isOption := slices.ContainsFunc(options, func(option string) bool {
			return name == option || strings.HasSuffix(option, ".") && strings.HasPrefix(name, option)
		})
		if !isOption && !slices.Contains(switches, name) {
			kept = append(kept, s[i])
		} else if isOption && !hasValue && i+1 < len(s) && !strings.HasPrefix(s[i+1], "-") {
			i++
		}
	}
	return kept
}

// quoted makes words of the shell from plain arguments.
func quoted(arguments ...string) step {
	var words step
	for _, argument := range arguments {
		if runtime.GOOS == "windows" {
			words = append(words, `"`+argument+`"`)
		} else {
			words = append(words, "'"+strings.ReplaceAll(argument, "'", `'\''`)+"'")
		}
	}
	return words
}

func (s step) String() string { return strings.Join(s, " ") }
