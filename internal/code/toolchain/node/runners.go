package node

import (
	_ "embed"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/syntax"
)

// The files of a run, in its scratch folder.
const (
	resultsFile  = "results.json"
	lcovFile     = "coverage/lcov.info"
	reporterFile = "reporter.mjs"
)

//go:embed reporter.mjs
var nodeReporter []byte

// invocation is a runner's command with the flags that make it report into a scratch folder.
type invocation struct {
	command step
	read    func(*reports.Locator, []byte) ([]toolchain.TestResult, error)
	// noCoverage says why it measures none.
	noCoverage string
	// onlyLoaded says that its coverage lacks the files that no test loads, and counts comments as code.
	onlyLoaded bool
}

// A runner gets a step's words up to the runner's name, and those after it.
type runner func(p *project, head, arguments step, scratch string) invocation

func runners() map[string]runner {
	return map[string]runner{"vitest": vitest, "jest": jest, "mocha": mocha, "node": nodeTest}
}

func vitest(p *project, head, arguments step, scratch string) invocation {
	if len(arguments) > 0 && slices.Contains([]string{"run", "watch", "dev"}, arguments[0]) {
		arguments = arguments[1:]
	}
	arguments = arguments.without(
		[]string{"--run", "--watch", "-w", "--ui", "--update", "-u", "--coverage", "--no-coverage", "--coverage.enabled", "--passWithNoTests"},
		[]string{"--reporter", "--outputFile", "--outputFile.", "--coverage."})
	flags := []string{"--passWithNoTests", "--reporter=json", "--reporter=dot", "--outputFile.json=" + filepath.Join(scratch, resultsFile)}
	call := invocation{read: jestResults}
	if provider := p.vitestProvider(); provider == "" {
		flags = append(flags, "--coverage.enabled=false")
		call.noCoverage = "vitest has no coverage provider; install it with `npm install --save-dev @vitest/coverage-v8`"
	} else {
		// The mode sets the threshold, and autoUpdate would rewrite the project's settings.
		for _, setting := range []string{
			"enabled", "provider=" + provider, "reporter=lcovonly", "reportsDirectory=" + filepath.Join(scratch, "coverage"), "reportOnFailure", "all",
			"thresholds.autoUpdate=false", "thresholds.lines=0", "thresholds.functions=0", "thresholds.branches=0", "thresholds.statements=0",
		} {
			flags = append(flags, "--coverage."+setting)
		}
		if !p.configures("vite", "coverage", "include") {
			flags = append(flags, p.sourceFlags("--coverage.include=")...)
		}
	}
	call.command = slices.Concat(head, step{"run"}, arguments, quoted(flags...))
	return call
}

func (p *project) vitestProvider() string {
	tool, _ := filepath.EvalSymlinks(p.find("vitest"))
	for _, provider := range []string{"istanbul", "v8"} {
		if p.hasModule("@vitest/coverage-"+provider) || tool != "" && exists(filepath.Join(tool, "../../@vitest/coverage-"+provider)) {
			return provider
		}
	}
	return ""
}

func jest(p *project, head, arguments step, scratch string) invocation {
	arguments = arguments.without(
		[]string{"--watch", "--watchAll", "-u", "--updateSnapshot", "--coverage", "--collectCoverage", "--no-coverage", "--ci", "--json", "--passWithNoTests"},
		[]string{"--outputFile", "--reporters", "--coverageDirectory", "--coverageReporters", "--coverageThreshold"})
	flags := []string{
		"--ci", "--passWithNoTests", "--json", "--outputFile=" + filepath.Join(scratch, resultsFile), "--reporters=default", "--coverage",
		"--coverageDirectory=" + filepath.Join(scratch, "coverage"), "--coverageReporters=lcovonly", "--coverageThreshold={}",
	}
	// With a root of its own the patterns would match nothing, so the files that no test loads are added afterwards.
	const scope = "collectCoverageFrom"
	isScoped := strings.Contains(string(p.Jest)+arguments.String(), scope) || p.configures("jest", scope)
	hasRoots := strings.Contains(string(p.Jest), `"root`) || p.configures("jest", "rootDir") || p.configures("jest", "roots") || p.configures("jest", "projects")
	if !isScoped && !hasRoots {
		flags = append(flags, p.sourceFlags("--"+scope+"=")...)
	}
	return invocation{command: slices.Concat(head, arguments, quoted(flags...)), read: jestResults, onlyLoaded: !isScoped && hasRoots}
}

func mocha(p *project, head, arguments step, scratch string) invocation {
	arguments = arguments.without([]string{"--watch", "-w"}, []string{"--reporter", "-R", "--reporter-option", "--reporter-options", "-O"})
	flags := quoted("--reporter=json", "--reporter-option=output="+filepath.Join(scratch, resultsFile))
	return p.underC8(invocation{command: slices.Concat(head, flags, arguments), read: mochaResults}, scratch)
}

func nodeTest(p *project, head, arguments step, scratch string) invocation {
	switches, options := []string{"--watch", "--test-update-snapshots", "--experimental-test-coverage"}, []string{"--test-reporter", "--test-reporter-destination"}
	head, arguments = head.without(switches, options), arguments.without(switches, options)
	reporter := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(scratch, reporterFile)), "/")}
	head = append(head, quoted("--test-reporter=spec", "--test-reporter-destination=stdout",
		"--test-reporter="+reporter.String(), "--test-reporter-destination="+filepath.Join(scratch, resultsFile))...)
	call := invocation{command: slices.Concat(head, arguments), read: p.nodeResults, onlyLoaded: true}
	// Node's own coverage puts the lines of code that a loader compiled in the wrong places.
	if line := call.command.String(); slices.Contains(head, "tsx") || strings.Contains(line, "--import") && strings.Contains(line, "tsx") || strings.Contains(line, "ts-node") {
		return p.underC8(call, scratch)
	}
	call.command = slices.Concat(head, quoted("--experimental-test-coverage", "--test-reporter=lcov", "--test-reporter-destination="+filepath.Join(scratch, lcovFile)), arguments)
	return call
}

func (p *project) underC8(call invocation, scratch string) invocation {
	if !p.hasTool("c8") {
		call.noCoverage = "coverage of these tests needs c8; install it with `npm install --save-dev c8`"
		return call
	}
	c8 := quoted("c8", "--reporter=lcovonly", "--check-coverage=false", "--reports-dir="+filepath.Join(scratch, "coverage"), "--temp-directory="+filepath.Join(scratch, "c8"))
	call.command, call.onlyLoaded = slices.Insert(call.command, call.command.program(), c8...), true
	return call
}

// sourceFlags gives a flag for each top-level folder or file of product code, so that a runner counts the files that no test loads.
func (p *project) sourceFlags(flag string) []string {
	var flags []string
	for _, name := range p.sources() {
		pattern, _, isFolder := strings.Cut(strings.TrimPrefix(name, p.Dir+"/"), "/")
		if isFolder {
			pattern += "/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"
		}
		flags = append(flags, flag+pattern)
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

// configures reports whether a tool's configuration file sets a key, given with the keys around it.
func (p *project) configures(tool string, keys ...string) bool {
	if text, err := p.Code.Read(p.File(tool + ".config.json")); err == nil {
		return strings.Contains(text, `"`+keys[0]+`"`)
	}
	found := false
	for _, name := range p.files {
		if strings.HasPrefix(name, tool) && strings.Contains(name, ".config.") {
			p.Code.Parse(p.File(name)).Root.Walk(func(node *syntax.Node) bool {
				found = found || isSetting(node, keys)
				return !found
			})
		}
	}
	return found
}

func isSetting(node *syntax.Node, keys []string) bool {
	for _, key := range slices.Backward(keys) {
		if !node.Is("pair") || strings.Trim(node.Get("key").String(), `"'`) != key {
			return false
		}
		node = node.Parent.Parent
	}
	return true
}
