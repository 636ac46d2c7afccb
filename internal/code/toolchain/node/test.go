package node

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/proc"
	"github.com/specreferee/referee/internal/syntax"
)

// Test runs the commands of the test script, and has each runner among them write reports.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	steps := p.adoptPlainRuns(p.testSteps())
	switch {
	case slices.ContainsFunc(steps, func(s step) bool { return s.runs("cd", "export", "set", "source", ".") }):
		// These commands bear on those after them, so the script cannot be taken apart.
		return p.testUnread(ctx)
	case hasRunner(steps):
		return p.testEach(ctx, steps)
	case len(steps) > 0 && slices.ContainsFunc(p.files, syntax.IsTestPath):
		return p.testUnread(ctx)
	}
	return toolchain.Outcome{Tool: "npm test", Coverage: p.complete(nil, true)}
}

// adoptPlainRuns turns `node test.js` into `node --test test.js` where the file uses Node's runner or plain assertions.
func (p *project) adoptPlainRuns(steps []step) []step {
	for i, s := range steps {
		if name, _ := s.runner(); name == "" && s.runs("node", "tsx") {
			if text, err := p.Code.Read(p.File(s[len(s)-1])); err == nil && (strings.Contains(text, "node:test") || topLevelAssertion().MatchString(text)) && syntax.IsTestPath(s[len(s)-1]) {
				steps[i] = slices.Insert(s, len(s)-1, "--test")
			}
		}
	}
	return steps
}

func (p *project) testUnread(ctx context.Context) toolchain.Outcome {
	outcome := p.run(ctx, "npm test", proc.Command{Args: proc.Shell(p.testScript())}).finish()
	if outcome.Blocked == "" && !outcome.HasFailure() {
		outcome.Blocked = "the test script exited with 0, but its results cannot be read; " +
			"have it run vitest, jest, mocha or node --test, or name a tests command that writes JUnit XML in .referee.yaml"
	}
	return outcome
}

func (p *project) testEach(ctx context.Context, steps []step) toolchain.Outcome {
	var outcomes []toolchain.Outcome
	for _, s := range steps {
		if name, at := s.runner(); name != "" {
			outcomes = append(outcomes, p.runTests(ctx, name, s[:at+1], s[at+1:]))
		} else if other := p.run(ctx, s.String(), proc.Command{Args: proc.Shell(s.String())}).finish(); other.Blocked != "" || other.HasFailure() {
			outcomes = append(outcomes, other)
			break
		}
	}
	outcome := toolchain.Join(outcomes...)
	outcome.Coverage = merged(outcome.Coverage)
	return outcome
}

func (p *project) runTests(ctx context.Context, name string, head, arguments step) toolchain.Outcome {
	scratch, err := p.scratch()
	if err == nil {
		err = errors.Join(os.Mkdir(filepath.Join(scratch, "coverage"), 0o700), os.WriteFile(filepath.Join(scratch, reporterFile), nodeReporter, 0o600))
	}
	if err != nil {
		return cannot(err)
	}
	if head.runs(name) && name != "node" && !p.hasTool(name) {
		return toolchain.Outcome{Tool: name, Blocked: name + " is not installed; " + installDependencies + ", and list it among them"}
	}
	call := runners()[name](p, withoutCoverageTool(head), arguments, scratch)
	r := p.run(ctx, strings.Replace(name, "node", "node --test", 1), proc.Command{Args: proc.Shell(call.command.String())})
	if r.Blocked != "" {
		return r.Outcome
	}
	data, err := os.ReadFile(filepath.Join(scratch, resultsFile))
	if err == nil {
		r.Tests, err = call.read(reports.NewLocator(p.Project), data)
	}
	if err != nil && r.result.ExitCode == 0 {
		r.Blocked = r.Tool + " wrote no results that can be read; name a tests command that writes JUnit XML in .referee.yaml"
	}
	if r.NoCoverage = call.noCoverage; r.NoCoverage == "" {
		r.Coverage, r.NoCoverage = p.readCoverage(filepath.Join(scratch, lcovFile), call.onlyLoaded)
	}
	return r.finish()
}

// withoutCoverageTool takes out c8 or nyc with their flags: they would write into the tree.
func withoutCoverageTool(head step) step {
	if !head.runs("c8", "nyc") {
		return head
	}
	start := slices.IndexFunc(head, func(word string) bool { return word == "node" || word == "tsx" })
	if start < 0 {
		start = len(head) - 1
	}
	return slices.Concat(head[:head.program()], head[start:])
}
