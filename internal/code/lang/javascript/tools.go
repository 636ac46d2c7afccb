package javascript

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// The files of one run of a tool, in its folder. The hook puts that folder in the place of {run}.
const (
	resultsFile  = "results.json"
	lcovFile     = "coverage/lcov.info"
	resultsPath  = "{run}/" + resultsFile
	coveragePath = "{run}/coverage"
)

// tool tells the hook how to adjust a program that a script starts.
type tool struct {
	Name string `json:"name"`
	// Program is a regular expression for its main file. It is empty for Node's own runner.
	Program string `json:"program,omitempty"`
	// Subcommand, if set, is the only first argument with which it reports.
	Subcommand string `json:"subcommand,omitempty"`
	// Switches are taken out of its arguments, and so are Options with their values.
	Switches []string            `json:"switches,omitempty"`
	Options  []string            `json:"options,omitempty"`
	Replaced map[string][]string `json:"replaced,omitempty"`
	// Idle holds the arguments with which it has nothing to report.
	Idle []string `json:"idle,omitempty"`
	// Flags make it report, and Coverage makes it measure.
	Flags    []string `json:"flags,omitempty"`
	Coverage []string `json:"coverage,omitempty"`
	// Env holds variables that make it report.
	Env map[string]string `json:"env,omitempty"`
	// Lenient turns off thresholds that would apply only because the gate measures.
	Lenient []string `json:"lenient,omitempty"`
	// Scope makes it count the files that no test loads.
	Scope []string `json:"scope,omitempty"`
	// C8 holds the arguments of Node that measure it from outside.
	C8 []string `json:"c8,omitempty"`
	// Measures and HasThresholds say what the project's settings ask of its coverage.
	Measures      bool `json:"measures,omitempty"`
	HasThresholds bool `json:"hasThresholds,omitempty"`
	// Wraps says that it measures another command.
	Wraps bool `json:"wraps,omitempty"`

	// Files are put before its arguments, where no option can take them for its values.
	Files []string `json:"files,omitempty"`
	// Silenced says that it ends at once, as if it had passed.
	Silenced bool `json:"silenced,omitempty"`

	// read is set for a test runner.
	read func(*reports.Locator, []byte) ([]toolchain.TestResult, error)
	// noCoverage says why it measures none, and ownScope that the project's settings name the files to measure.
	noCoverage string
	ownScope   bool
	// isBeside says that it usually runs beside a runner of unit tests, whose coverage is then enough.
	isBeside bool
}

// tools lists the package's tools, the most particular first. Their shared files go in scratch.
func (p *project) tools(script, scratch string) []tool {
	changing := []string{"--fix", "--watch", "--watchAll", "--update-snapshots", "--updateSnapshot"}
	// A later `c8 report` needs the data of the runs before it.
	data := filepath.Join(scratch, fmt.Sprintf("data-%.8x", sha256.Sum256([]byte(p.Dir))))
	places := []string{"--reports-dir", "--report-dir", "-o", "--temp-directory", "--temp-dir"}
	return []tool{
		p.vitest(), p.jest(), p.mocha(), p.nodeTest(scratch, false), p.nodeTest(scratch, true), eslintTool(script),
		p.cucumber(), p.playwright(), bunTool(),
		{
			Name: "c8", Program: `/c8/bin/c8\.js$`, Wraps: true, Options: places,
			Flags: []string{"--reporter=lcovonly", "--reports-dir=" + coveragePath, "--temp-directory=" + data},
		},
		{
			Name: "nyc", Program: `/nyc/bin/nyc\.js$`, Wraps: true, Options: places,
			Flags: []string{"--reporter=lcovonly", "--report-dir=" + coveragePath, "--temp-dir=" + data},
		},
		{
			Name: "biome", Program: `/@biomejs/biome/bin/biome$`, Idle: []string{"format", "--version"},
			Switches: []string{"--write", "--fix", "--unsafe", "--apply", "--apply-unsafe"}, Options: []string{"--reporter", "--max-diagnostics"},
			Flags: []string{"--reporter=github", "--max-diagnostics=none"},
		},
		{
			Name: "oxlint", Program: `/oxlint/bin/oxlint$`, Switches: []string{"--fix", "--fix-suggestions", "--fix-dangerously"},
			Options: []string{"--format", "-f"}, Flags: []string{"--format=unix"},
		},
		{Program: `/node_modules/prettier/`, Switches: []string{"--write", "-w"}},
		{Program: `/node_modules/typescript/`, Switches: []string{"--watch", "-w"}},
		{Program: `/node_modules/(ava|playwright|@playwright/test)/`, Switches: append([]string{"-u", "-w"}, changing...)},
		{
			Program: `/@vue/cli-service/`, Switches: append([]string{"--no-fix"}, changing...),
			Replaced: map[string][]string{"lint": {"lint", "--no-fix"}},
		},
		{Program: `/node_modules/`, Switches: changing},
	}
}

func eslintTool(script string) tool {
	t := tool{
		Name: "eslint", Program: `/eslint/bin/eslint\.js$`, Idle: []string{"--version", "--print-config"},
		Options: []string{"--format", "-f", "--output-file", "-o", "--cache-location", "--fix-type"},
		// Without --cache, eslint deletes the cache that it finds.
		Flags: []string{"--format=json", "--output-file=" + resultsPath, "--cache-location={run}/cache"},
	}
	if script == "lint" {
		t.Switches = []string{"--fix"}
	} else {
		// What it would have mended fails no build and no test.
		t.Replaced = map[string][]string{"--fix": {"--fix-dry-run"}}
	}
	return t
}

func (p *project) vitest() tool {
	t := tool{
		Name: "vitest", Program: `/vitest/(vitest\.mjs|dist/cli\.js)$`, read: jestResults, Idle: []string{"bench", "list", "--version"},
		Switches: []string{
			"--run", "--watch", "-w", "--ui", "--update", "--no-update", "-u", "--coverage", "--no-coverage", "--coverage.enabled",
		},
		Options: []string{
			"--reporter", "--outputFile", "--outputFile.json", "--coverage.reporter", "--coverage.reportsDirectory",
			"--coverage.reportOnFailure", "--coverage.thresholds.autoUpdate",
		},
		Replaced: map[string][]string{"watch": {"run"}},
		Flags:    []string{"--run", "--no-update", "--reporter=json", "--reporter=dot", "--outputFile.json=" + resultsPath},
		Measures: p.configures("vite", "coverage", "enabled"), HasThresholds: p.configures("vite", "coverage", "thresholds"),
		ownScope: p.configures("vite", "coverage", "include"),
	}
	provider := p.vitestProvider()
	if provider == "" {
		t.Coverage = []string{"--coverage.enabled=false"}
		t.noCoverage = "vitest has no coverage provider; install it with `npm install --save-dev @vitest/coverage-v8`"
		return t
	}
	// autoUpdate would rewrite the project's settings.
	t.Coverage = lists.Prefixed("--coverage.", []string{
		"enabled", "reporter=lcovonly", "reportsDirectory=" + coveragePath, "reportOnFailure", "thresholds.autoUpdate=false",
	})
	t.Lenient = lists.Prefixed("--coverage.thresholds.", []string{"lines=0", "functions=0", "branches=0", "statements=0"})
	if !p.configures("vite", "coverage", "provider") {
		t.Lenient = append(t.Lenient, "--coverage.provider="+provider)
	}
	if t.Scope = []string{"--coverage.all"}; !t.ownScope {
		t.Scope = append(t.Scope, p.sourceFlags("--coverage.include=")...)
	}
	return t
}

func (p *project) vitestProvider() string {
	program, _ := filepath.EvalSymlinks(p.find("vitest"))
	for _, provider := range []string{"v8", "istanbul"} {
		name := "@vitest/coverage-" + provider
		if p.hasModule(name) || program != "" && exists(filepath.Join(program, "../..", name)) {
			return provider
		}
	}
	return ""
}

func (p *project) jest() tool {
	sets := func(key string) bool { return isSetInJSON(string(p.Jest), key) || p.configures("jest", key) }
	t := tool{
		Name: "jest", Program: `/(jest|jest-cli)/bin/jest\.js$|/(react-scripts|@craco/craco|@craco/craco/dist)/scripts/test\.js$`,
		read: jestResults, Idle: []string{"--clearCache", "--listTests", "--showConfig", "--version"},
		Switches: []string{
			"--watch", "--watchAll", "-u", "--updateSnapshot", "--update-snapshot",
			"--coverage", "--collectCoverage", "--no-coverage", "--ci", "--json",
		},
		Options:  []string{"--outputFile", "--reporters", "--coverageDirectory", "--coverageReporters"},
		Flags:    []string{"--ci", "--updateSnapshot=false", "--json", "--outputFile=" + resultsPath, "--reporters=default"},
		Coverage: []string{"--coverage", "--coverageDirectory=" + coveragePath, "--coverageReporters=lcovonly"},
		Lenient:  []string{"--coverageThreshold={}"},
		Measures: sets("collectCoverage"), HasThresholds: sets("coverageThreshold"), ownScope: sets("collectCoverageFrom"),
	}
	// With a root of its own the patterns would match nothing, so the files that no test loads are added afterwards.
	if !t.ownScope && !slices.ContainsFunc([]string{"rootDir", "roots", "projects"}, sets) {
		t.Scope = p.sourceFlags("--collectCoverageFrom=")
	}
	return t
}

func (p *project) mocha() tool {
	return p.underC8(tool{
		Name: "mocha", Program: `/mocha/bin/_?mocha(\.js)?$`, read: mochaResults, Idle: []string{"--version"},
		Switches: []string{"--watch", "-w"}, Options: []string{"--reporter", "-R", "--reporter-option", "--reporter-options", "-O"},
		Flags: []string{"--reporter=json", "--reporter-option=output=" + resultsPath},
	})
}

func (p *project) nodeTest(scratch string, hasLoader bool) tool {
	reporter := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(scratch, reporterFile)), "/")}
	t := tool{
		Name: "node --test", read: p.nodeResults,
		Switches: []string{"--test", "--watch", "--test-update-snapshots"}, Options: []string{"--test-reporter", "--test-reporter-destination"},
		Flags: []string{
			"--test", "--test-reporter=spec", "--test-reporter-destination=stdout",
			"--test-reporter=" + reporter.String(), "--test-reporter-destination=" + resultsPath,
		},
	}
	// Node's own coverage puts the lines of code that a loader compiled in the wrong places.
	if hasLoader {
		t.Name += " with a loader"
		return p.underC8(t)
	}
	t.Coverage = []string{"--experimental-test-coverage", "--test-reporter=lcov", "--test-reporter-destination={run}/" + lcovFile}
	return t
}

func (p *project) underC8(t tool) tool {
	places := p.upward("node_modules/c8/bin/c8.js")
	if linked, err := filepath.EvalSymlinks(p.find("c8")); err == nil && p.hasTool("c8") {
		places = append(places, linked)
	}
	if at := slices.IndexFunc(places, exists); at >= 0 {
		t.C8 = []string{places[at], "--reporter=lcovonly", "--check-coverage=false", "--reports-dir=" + coveragePath, "--temp-directory={run}/c8"}
	} else {
		t.noCoverage = "coverage of these tests needs c8; install it with `npm install --save-dev c8`"
	}
	return t
}
