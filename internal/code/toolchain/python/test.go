package python

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/lazy"
)

// noTestsCollected is pytest's exit code for a run without tests.
const noTestsCollected = 5

// Test runs pytest, under coverage.py if that is installed.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	var missing []string
	if blocked := p.ask(ctx, "missing", []string{"pytest", "coverage", "pytest-cov", "pytest-xdist", "pytest-django"}, &missing); blocked != "" {
		return toolchain.Outcome{Tool: "pytest", Blocked: blocked}
	}
	has := func(name string) bool { return !slices.Contains(missing, name) }
	if !has("pytest") {
		return toolchain.Outcome{Tool: "pytest", Blocked: "pytest is not installed; install it with " + p.install("pytest coverage")}
	}
	report := filepath.Join(p.Scratch, "junit.xml")
	command := p.python(p.pytestArguments(report, has)...)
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
	if r.result.ExitCode == noTestsCollected {
		r.result.ExitCode = 0
	}
	data, err := os.ReadFile(report)
	if err == nil {
		r.Tests, err = p.results(data)
	}
	switch {
	case err != nil && r.result.ExitCode == 0:
		r.Blocked = "pytest wrote no results that can be read; see that no test ends the process"
	case err != nil: // It stopped before any test, as for an error in conftest.py.
		problem := toolchain.Failure(r.Tool, r.result)
		problem.Path, problem.Line = reports.NewLocator(p.Project).Place(r.Output, "")
		r.Problems = append(r.Problems, problem)
	case has("coverage"):
		r.Coverage, r.NoCoverage = p.coverage(ctx)
	default:
		r.NoCoverage = "coverage.py is not installed; install it with " + p.install("coverage")
	}
	return p.excuse(ctx, r.finish())
}

func (p *project) pytestArguments(report string, has func(distribution string) bool) []string {
	arguments := []string{
		"-m", "pytest", "--junitxml=" + report, "--continue-on-collection-errors", "--rootdir=" + p.Abs("."),
		"-o", "junit_family=xunit1", "-o", "cache_dir=" + filepath.Join(p.Scratch, "pytest-cache"),
	}
	if has("coverage") {
		arguments = append([]string{"-m", "coverage", "run", "--source=."}, arguments...)
	}
	// coverage.py alone measures: the plugin would write the project's reports, and workers would go unmeasured.
	if has("pytest-cov") {
		arguments = append(arguments, "--no-cov")
	}
	if has("pytest-xdist") && has("coverage") {
		arguments = append(arguments, "--numprocesses=0")
	}
	// unittest and Django also find tests.py.
	if slices.ContainsFunc(p.files, func(name string) bool { return filepath.Base(name) == "tests.py" }) && p.configured("python_files", pytestFiles...) == "" {
		arguments = append(arguments, "-o", "python_files=test_*.py *_test.py tests.py")
	}
	for _, dir := range p.nested {
		arguments = append(arguments, "--ignore="+dir)
	}
	return arguments
}

const settingsVariable = "DJANGO_SETTINGS_MODULE"

var defaultSettings = lazy.Regexp(settingsVariable + `['"],\s*['"]([\w.]+)`)

// djangoSettings gives the settings that manage.py would use, unless the tests are given others.
func (p *project) djangoSettings() string {
	match := defaultSettings().FindStringSubmatch(p.text("manage.py"))
	if match == nil || p.configured("--ds", pytestFiles...)+p.configured(settingsVariable, append([]string{"conftest.py", "tests/conftest.py"}, pytestFiles...)...) != "" {
		return ""
	}
	return cmp.Or(os.Getenv(settingsVariable), match[1])
}

var pytestFiles = []string{"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}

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
	if blocked := p.ask(ctx, "measure", p.sources(), &files); blocked != "" {
		return nil, "coverage.py gave no report: " + blocked
	}
	for i := range files {
		files[i].Path = p.File(files[i].Path)
	}
	return slices.DeleteFunc(files, func(file toolchain.FileCoverage) bool { return file.Total == 0 }), ""
}
