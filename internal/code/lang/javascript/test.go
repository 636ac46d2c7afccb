package javascript

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const nameCommand = "name a tests command that writes JUnit XML in .referee.yaml"

// Test runs the test script, and reads the reports of each runner that it starts.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	var r hookedRun
	runner := p.defaultRunner()
	switch {
	case p.testScript() != "":
		r = p.runScript(ctx, "test", p.Abs("."))
	case runner == "":
		return toolchain.Outcome{Tool: "npm test", Coverage: p.complete(nil, true), Delegates: p.onlyGathers()}
	case runner == "node" && !p.usesBun():
		r = p.runHooked(ctx, "test", "node --test", proc.Command{Args: []string{"node", "--test"}})
	case runner == "node": // The shell finds the shim.
		r = p.runHooked(ctx, "test", "bun test", proc.Command{Args: proc.Shell("bun test")})
	case runner == "playwright":
		r = p.runHooked(ctx, "test", runner, proc.Command{Args: []string{p.find(runner), "test"}})
	case runner == "mocha" || runner == "cucumber-js":
		r = p.runHooked(ctx, "test", runner, proc.Command{Args: []string{p.find(runner)}})
	default:
		r = p.runHooked(ctx, "test", runner, proc.Command{Args: []string{p.find(runner), "--passWithNoTests"}})
	}
	if r.Blocked != "" {
		return r.Outcome
	}
	if r.Result.ExitCode != 0 {
		r.Problems = slices.DeleteFunc(r.eslintProblems(), func(problem toolchain.Problem) bool { return problem.Warning })
	}
	runners := r.readResults()
	if p.Trial == nil {
		r.readCoverage()
	}
	r.DoesNotBuild = r.Result.ExitCode != 0 && len(r.Tests) == 0 && typeError().MatchString(r.Output)
	switch {
	case len(runners) > 0 && p.testScript() != "":
		r.Tool += " (" + strings.Join(runners, ", ") + ")"
	case len(runners) == 0 && r.Result.ExitCode == 0 && slices.ContainsFunc(p.files, syntax.IsTestPath):
		r.Blocked = "the test script exited with 0, but its results cannot be read; " +
			"have it run vitest, jest, mocha, cucumber-js, playwright, bun test or node --test, or " + nameCommand
	}
	r.Delegates = p.onlyGathers()
	return r.finish()
}

// defaultRunner gives the runner for a package that has no test script, or "".
func (p *pkg) defaultRunner() string {
	for _, name := range []string{"vitest", "jest", "mocha"} {
		if p.dependsOn(name) && (p.holdsCode() || len(p.members) > 0) {
			return name
		}
	}
	switch {
	case p.dependsOn("@cucumber/cucumber"):
		return "cucumber-js"
	case p.dependsOn("@playwright/test"):
		return "playwright"
	case !slices.ContainsFunc(p.files, syntax.IsTestPath):
		return ""
	}
	return "node"
}

// startsRunner reports whether the package's tests start a runner, and do not only call on its members.
func (p *pkg) startsRunner() bool {
	if p.testScript() == "" {
		return p.defaultRunner() != ""
	}
	return p.names("test", "vitest", "jest", "mocha", "cucumber-js", "playwright", "--test", "react-scripts", "craco") ||
		strings.Contains(p.testScript(), "bun test")
}

// plainTests gives the files that the test script names and that use Node's runner or plain assertions.
func (p *project) plainTests() (files []string) {
	for _, word := range p.words("test") {
		if !syntax.IsTestPath(word) || !p.Code.Has(p.File(word)) {
			continue
		}
		if text, _ := p.Code.Read(p.File(word)); strings.Contains(text, "node:test") || p.assertsPlainly(p.File(word)) {
			files = append(files, filepath.ToSlash(realPath(p.Abs(word))))
		}
	}
	return files
}

// place gives the folder in which the tool ran, against which its paths are read.
func (t toolRun) place() *toolchain.Project {
	place := *t.project.Project
	if filepath.IsLocal(t.Cwd) {
		place.Dir = path.Join(place.Dir, filepath.ToSlash(t.Cwd))
	}
	return &place
}

// readResults gathers the tests of every runner, and names the runners. A failure counts even if the script hides it.
func (r hookedRun) readResults() (runners []string) {
	for _, noted := range r.tools {
		if noted.tool.read == nil {
			continue
		}
		if !slices.Contains(runners, noted.Tool) {
			runners = append(runners, noted.Tool)
		}
		var own toolchain.Outcome
		data, err := contain.ReadFile(filepath.Join(noted.folder, resultsFile))
		if err == nil {
			own.Tests, err = noted.tool.read(reports.NewLocator(noted.place()), data)
		}
		r.Tests = append(r.Tests, own.Tests...)
		switch {
		case noted.Exit != 0 && !own.HasFailure():
			result := r.Result
			result.ExitCode = noted.Exit
			r.Problems = append(r.Problems, toolchain.Failure(noted.Tool, result))
		case err != nil:
			r.Blocked = noted.Tool + " wrote no results that can be read; " + nameCommand
		}
		inner := noted.project
		isItsOwnRun := slices.Contains(r.tested, inner.Dir) || inner.testScript() == "" || inner.testScript() == noted.Tool
		if inner != r.project && len(own.Tests) > 0 && isItsOwnRun && !slices.Contains(r.Tested, inner.Dir) {
			r.Tested = append(r.Tested, inner.Dir)
		}
	}
	return runners
}

func (r hookedRun) readCoverage() {
	const unread = "the test runner wrote no coverage that can be read; see that its settings do not turn coverage off"
	measured, awaitsWrapper, hasWrapper := map[*project]bool{}, false, false
	var besideLacks string
	for _, noted := range r.tools {
		awaitsWrapper = awaitsWrapper || noted.Wrapped
		if noted.Wrapped || noted.tool.read == nil && !noted.tool.Wraps {
			continue
		}
		data, err := contain.ReadFile(filepath.Join(noted.folder, lcovFile))
		var files []toolchain.FileCoverage
		if err == nil && len(data) > 0 {
			files, err = reports.LCOV(noted.place(), data)
		}
		switch {
		case err == nil:
			onlyLoaded := !noted.Scoped && !noted.tool.ownScope
			r.Coverage = append(r.Coverage, noted.project.complete(files, onlyLoaded)...)
			measured[noted.project], hasWrapper = true, hasWrapper || noted.tool.Wraps
		case noted.tool.isBeside:
			besideLacks = cmp.Or(noted.tool.noCoverage, unread)
		case !noted.tool.Wraps: // Of several runs of c8 or nyc, only the last may write a report.
			r.NoCoverage = cmp.Or(noted.tool.noCoverage, unread)
		}
	}
	if awaitsWrapper && !hasWrapper {
		r.NoCoverage = unread
	}
	if len(measured) == 0 {
		r.NoCoverage = cmp.Or(r.NoCoverage, besideLacks)
	}
	if !measured[r.project] {
		r.Coverage = append(r.Coverage, r.project.complete(nil, true)...)
	}
	r.Coverage = reports.Merged(r.Coverage)
}

// linters would refuse an experiment's code, and so keep a script such as `eslint . && jest` from its tests.
var linters = tool{Silenced: true, Program: `/node_modules/(eslint|@biomejs/biome|oxlint|prettier|xo|standard|semistandard|tsd|knip)/`}

// forTrial has the runners take only the chosen tests, and measure nothing.
func (p *project) forTrial(tools []tool) []tool {
	if p.Trial == nil {
		return tools
	}
	titles := p.Trial.Chosen(func(test toolchain.TestResult) string {
		if test.Name == test.Path {
			return ""
		}
		return regexp.QuoteMeta(test.Name)
	})
	// Node runs a subtest only if the tests around it are chosen.
	outermost := p.Trial.Chosen(func(test toolchain.TestResult) string {
		title, _, _ := strings.Cut(strings.TrimPrefix(test.Suite+" > "+test.Name, " > "), " > ")
		return regexp.QuoteMeta(title)
	})
	files := p.Trial.Chosen(func(test toolchain.TestResult) string { return strings.Trim(path.Base(test.Path), ".") })
	for i := range tools {
		t := &tools[i]
		if t.read == nil {
			continue
		}
		t.Coverage, t.Lenient, t.Scope, t.C8 = nil, nil, nil, nil
		option, names := "--test-name-pattern=", outermost
		switch t.Name {
		case "vitest":
			option, names, t.Files = "--testNamePattern=", titles, files
			t.Flags = append(t.Flags, "--coverage.enabled=false")
		case "jest":
			option, names, t.Files = "--testNamePattern=", titles, lists.Map(files, regexp.QuoteMeta)
			t.Flags = append(t.Flags, "--coverage=false")
		case "mocha":
			option, names = "--grep=", titles
		case "cucumber-js": // It matches an outline by its name with the values filled in, which its report has too.
			option, names = "--name=", titles
		case "bun test":
			names = titles
			t.Switches, t.Flags = append(t.Switches, "--pass-with-no-tests"), append(t.Flags, "--pass-with-no-tests")
		case "playwright":
			option, names = "--grep=", titles
			t.Switches, t.Flags = append(t.Switches, "--pass-with-no-tests"), append(t.Flags, "--pass-with-no-tests")
		}
		if t.Files != nil {
			t.Switches, t.Flags = append(t.Switches, "--passWithNoTests"), append(t.Flags, "--passWithNoTests")
		}
		if titles != nil && names != nil {
			t.Flags = append(t.Flags, option+"(?:"+strings.Join(names, "|")+")")
		}
	}
	return append([]tool{linters}, tools...)
}
