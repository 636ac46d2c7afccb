package golang

import (
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var (
	diagnostic = lazy.Regexp(`^\s*(?:vet: )?(\S.*?\.(?:go|s|c|h|mod|work)):(\d+)(?::(\d+))?: (.*)`)
	// outOfReach matches what the go command says when the machine, and not the code, is at fault.
	outOfReach = lazy.Regexp(`(?m)^.*(?:: (?:Get "|reading )(?:https?|file)://|module lookup disabled by|: unrecognized import path "|` +
		`: git ls-remote |: invalid version: unknown revision|toolchain not available|requires go >= .*\(running go|` +
		`cgo: C compiler "\S+" not found|: no space left on device).*$`)
)

// conclude adds what the go command complained of, and makes sure that a command which failed does not pass.
func conclude(project *toolchain.Project, outcome toolchain.Outcome, result proc.Result, complaints string) toolchain.Outcome {
	if result.ExitCode == 0 || outcome.Blocked != "" {
		return outcome
	}
	if cause := outOfReach().FindString(complaints); cause != "" {
		outcome.Blocked = "Go could not get a dependency or tool that it needs: " + strings.TrimSpace(cause)
		return outcome
	}
	if outcome.Problems = append(outcome.Problems, diagnostics(project, complaints)...); !outcome.HasFailure() {
		outcome.Problems = append(outcome.Problems, toolchain.Failure(outcome.Tool, proc.Result{ExitCode: result.ExitCode, Stderr: complaints}))
	}
	return outcome
}

// diagnostics reads lines of the form file:line:column: message, with the indented lines that go on from them.
func diagnostics(project *toolchain.Project, text string) (problems []toolchain.Problem) {
	seen, open := map[string]bool{}, false
	for line := range strings.Lines(text) {
		match := diagnostic().FindStringSubmatch(line)
		switch {
		case open && strings.HasPrefix(line, "\t"):
			problems[len(problems)-1].Message += "\n" + strings.TrimSpace(line)
		case match != nil && !seen[line]: // A package that is built with and without its tests complains twice.
			problems = append(problems, problemAt(project, match, "compile"))
			seen[line], open = true, true
		default:
			open = false
		}
	}
	return problems
}

func problemAt(project *toolchain.Project, match []string, code string) toolchain.Problem {
	problem := toolchain.Problem{Path: project.Path(match[1]), Code: code, Message: strings.TrimSpace(match[4])}
	if problem.Path == "" {
		problem.Message = strings.TrimSpace(match[0])
		return problem
	}
	problem.Line, _ = strconv.Atoi(match[2])
	problem.Column, _ = strconv.Atoi(match[3])
	return problem
}
