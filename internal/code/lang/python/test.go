package python

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// noTestsCollected is pytest's exit code for a run without tests.
const noTestsCollected = 5

// Test runs pytest and behave, under coverage.py if that is installed.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(ctx, base)
	var missing []string
	wanted := []string{"pytest", "coverage", "pytest-cov", "pytest-xdist", "pytest-django", "pytest-bdd", "behave"}
	if blocked := p.ask(ctx, "missing", wanted, &missing); blocked != "" {
		return toolchain.Outcome{Tool: "pytest", Blocked: blocked}
	}
	has := func(name string) bool { return !slices.Contains(missing, name) }
	var parts []toolchain.Outcome
	folders := p.behaveFolders()
	if len(folders) == 0 || p.needsPytest() {
		parts = append(parts, p.pytest(ctx, has))
	}
	for _, folder := range folders {
		parts = append(parts, p.behave(ctx, folder, has))
	}
	outcome := toolchain.Join(parts...)
	switch {
	case p.Trial != nil || outcome.Blocked != "":
	case has("coverage"):
		outcome.Coverage, outcome.NoCoverage = p.coverage(ctx)
	default:
		outcome.NoCoverage = "coverage.py is not installed; install it with " + p.install("coverage")
	}
	for _, member := range p.members(false) {
		outcome.Tested = append(outcome.Tested, member.Dir)
	}
	outcome.Delegates = len(p.members(true)) > 0
	return outcome
}

// needsPytest is for a project that has scenarios for behave too.
func (p *project) needsPytest() bool {
	isForPytest := func(test toolchain.TestResult) bool { return !isBehaves(test) }
	return (p.hasTests() || p.pytestSays("--doctest")) &&
		(p.Trial == nil || len(p.Trial.Tests) == 0 || slices.ContainsFunc(p.Trial.Tests, isForPytest))
}

func (p *project) pytest(ctx context.Context, has func(distribution string) bool) toolchain.Outcome {
	if !has("pytest") {
		return toolchain.Outcome{Tool: "pytest", Blocked: "pytest is not installed; install it with " + p.install("pytest coverage")}
	}
	report := filepath.Join(p.Scratch, "junit.xml")
	command := p.python(p.pytestArguments(report, has)...)
	command.Env = p.environment(p.memberFolders()...)
	if err := p.addPlugins(&command); err != nil {
		return toolchain.Outcome{Tool: "pytest", Blocked: "the scratch folder cannot be written: " + err.Error()}
	}
	if settings := p.djangoSettings(); settings != "" {
		if !has("pytest-django") {
			return toolchain.Outcome{Tool: "pytest", Blocked: "Django's tests need pytest-django; install it with " + p.install("pytest-django")}
		}
		command.Env = append(command.Env, settingsVariable+"="+settings)
	}
	r := p.run(ctx, "pytest", command)
	if r.Blocked != "" {
		return r.Outcome
	}
	if r.Result.ExitCode == noTestsCollected {
		r.Result.ExitCode = 0
	}
	data, err := contain.ReadFile(report)
	if err == nil {
		r.Tests, err = p.results(data)
	}
	switch {
	case err != nil && r.Result.ExitCode == 0:
		r.Blocked = "pytest wrote no results that can be read; see that no test ends the process"
	case err != nil: // It stopped before any test, as for an error in conftest.py.
		problem := toolchain.Failure(r.Tool, r.Result)
		problem.Path, problem.Line = reports.NewLocator(p.Project).Place(r.Output, "")
		r.Problems = append(r.Problems, problem)
	}
	return p.excuse(ctx, r.Finish())
}

func (p *project) pytestArguments(report string, has func(distribution string) bool) []string {
	arguments := []string{
		"-m", "pytest", "--junitxml=" + report, "--continue-on-collection-errors", "--rootdir=" + p.Abs("."),
		"-o", "junit_family=xunit1", "-o", "cache_dir=" + filepath.Join(p.Scratch, "pytest-cache"),
	}
	switch {
	case p.Trial != nil:
		arguments = append(arguments, p.trialArguments(has)...)
	case has("pytest-cov") && p.demandsCoverage():
		for _, kind := range []string{"html", "xml", "json", "lcov", "annotate"} {
			if p.pytestSays("--cov-report="+kind) || p.pytestSays("--cov-report "+kind) {
				arguments = append(arguments, "--cov-report="+kind+":"+filepath.Join(p.Scratch, "coverage-"+kind))
			}
		}
	default:
		arguments = underCoverage(arguments, has)
	}
	if p.Code.Origin != "" {
		arguments = append(arguments, "-p", "referee_fork")
	}
	if has("pytest-bdd") {
		arguments = append(arguments, "-p", "referee_bdd")
	}
	// unittest and Django also find tests.py.
	if slices.ContainsFunc(p.files, func(name string) bool { return filepath.Base(name) == "tests.py" }) && !p.pytestSays("python_files") {
		arguments = append(arguments, "-o", "python_files=test_*.py *_test.py tests.py")
	}
	return append(arguments, lists.Prefixed("--ignore=", p.nested)...)
}

// trialArguments chooses by file and name, since pytest refuses a whole run for one test id that it does not know.
func (p *project) trialArguments(has func(distribution string) bool) []string {
	trial := &toolchain.Trial{Tests: slices.DeleteFunc(slices.Clone(p.Trial.Tests), isBehaves)}
	arguments := trial.Chosen(func(test toolchain.TestResult) string {
		if !p.Code.Has(test.Path) {
			return ""
		}
		return "./" + p.Local(test.Path)
	})
	if names := trial.Chosen(func(test toolchain.TestResult) string { return functionName().FindString(test.Name) }); names != nil {
		arguments = append(arguments, "-k", strings.Join(names, " or "))
	}
	// A knock-out may fail hundreds of cases, and a full traceback takes far longer than its test.
	arguments = append(arguments, "--tb=line")
	if has("pytest-cov") {
		arguments = append(arguments, "--no-cov")
	}
	if has("pytest-xdist") && len(p.Trial.Tests) > 0 {
		arguments = append(arguments, "--numprocesses=0")
	}
	return arguments
}

var functionName = lazy.Regexp(`^[A-Za-z_][\w.]*`)

// underCoverage has coverage.py alone measure: the plugin would write the project's reports, and workers would go unmeasured.
func underCoverage(arguments []string, has func(distribution string) bool) []string {
	if has("coverage") {
		arguments = append([]string{"-m", "coverage", "run", "--source=."}, arguments...)
	}
	if has("pytest-cov") {
		arguments = append(arguments, "--no-cov")
	}
	if has("pytest-xdist") && has("coverage") {
		arguments = append(arguments, "--numprocesses=0")
	}
	return arguments
}

// results reads pytest's report. The message of a collection error says only that it is one, so its cause is added.
func (p *project) results(data []byte) ([]toolchain.TestResult, error) {
	tests, err := reports.JUnit(p.Project, data)
	var report struct {
		Cases []struct {
			Name  string `xml:"name,attr"`
			Error string `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err != nil || reports.DecodeXML(data, &report) != nil {
		return nil, err
	}
	causes := map[string]string{}
	for _, c := range report.Cases {
		if at := strings.LastIndex(c.Error, "\nE "); at >= 0 {
			causes[c.Name], _, _ = strings.Cut(strings.TrimSpace(c.Error[at+len("\nE "):]), "\n")
		}
	}
	for i, test := range tests {
		if test.Message == "collection failure" && causes[test.Name] != "" {
			tests[i].Message += ": " + causes[test.Name]
		}
	}
	return tests, nil
}

// coverage asks for each source file by name, so that one which no test imports counts too.
func (p *project) coverage(ctx context.Context) (files []toolchain.FileCoverage, missing string) {
	sources := p.sources()
	for _, member := range p.members(false) {
		for _, name := range member.sources() {
			sources = append(sources, strings.TrimPrefix(member.File(name), p.Dir+"/"))
		}
	}
	if blocked := p.ask(ctx, "measure", sources, &files); blocked != "" {
		return nil, "coverage.py gave no report: " + blocked
	}
	for i := range files {
		files[i].Path = p.File(files[i].Path)
	}
	return slices.DeleteFunc(files, func(file toolchain.FileCoverage) bool { return file.Total == 0 }), ""
}
