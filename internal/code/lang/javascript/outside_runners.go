package javascript

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// This file has the runners that mostly try a program from outside: Cucumber and Playwright.

func (p *project) cucumber() tool {
	return p.underC8(tool{
		Name: "cucumber-js", Program: `/@cucumber/cucumber/bin/cucumber(-js|\.js)$`, read: (*reports.Locator).Cucumber, isBeside: true,
		Idle: []string{"--version", "--dry-run", "-d"}, Switches: []string{"--publish"}, Options: []string{"--format", "-f"},
		Flags: []string{`--format="json":"` + resultsPath + `"`},
	})
}

func (p *project) playwright() tool {
	t := tool{
		Name: "playwright", Program: `/(playwright|@playwright/test)/cli\.js$`, Subcommand: "test", read: playwrightResults, isBeside: true,
		Idle: []string{"--list"}, Switches: []string{"--ui", "--debug", "--headed"},
		Options: []string{"--reporter", "--output", "-u", "--update-snapshots"},
		Flags:   []string{"--reporter=json,line", "--output={run}/output"},
		Env:     map[string]string{"PLAYWRIGHT_JSON_OUTPUT_NAME": resultsPath, "PLAYWRIGHT_JSON_OUTPUT_FILE": resultsPath},
	}
	if p.configures("playwright", "webServer") {
		t.noCoverage = "Playwright kills its webServer before that can write coverage; add tests that run the code in their own process"
		return t
	}
	return p.underC8(t)
}

// playwrightSuite is a file, or a describe block.
type playwrightSuite struct {
	Title  string
	Suites []playwrightSuite
	Specs  []struct {
		Title, File string
		// Tests holds one for each browser.
		Tests []struct {
			Status, ExpectedStatus string
			Results                []struct {
				Error struct{ Message, Stack string }
			}
		}
	}
}

func playwrightResults(files *reports.Locator, data []byte) ([]toolchain.TestResult, error) {
	var report struct {
		Config struct{ RootDir string }
		Suites []playwrightSuite
	}
	if err := json.Unmarshal(data, &report); err != nil || report.Suites == nil {
		return nil, cmp.Or(err, errNoResults)
	}
	return lists.FlatMap(report.Suites, func(file playwrightSuite) []toolchain.TestResult {
		return file.results(files, filepath.ToSlash(report.Config.RootDir), nil)
	}), nil
}

func (s playwrightSuite) results(files *reports.Locator, root string, titles []string) (tests []toolchain.TestResult) {
	for _, spec := range s.Specs {
		for _, run := range spec.Tests {
			test := toolchain.TestResult{
				Name: spec.Title, Suite: strings.Join(titles, " > "), Path: files.File(path.Join(root, spec.File)),
				Status: toolchain.Skipped, IsFlaky: run.Status == "flaky",
			}
			switch {
			case run.Status == "unexpected":
				var trace string
				for _, try := range run.Results {
					trace = cmp.Or(try.Error.Stack, try.Error.Message, trace)
				}
				test = failed(files, test, cmp.Or(trace, "it was expected to fail, and passed"))
			case run.Status != "skipped" && run.ExpectedStatus == "passed":
				test.Status = toolchain.Passed
			}
			tests = append(tests, test)
		}
	}
	for _, inner := range s.Suites {
		tests = append(tests, inner.results(files, root, append(slices.Clip(titles), inner.Title))...)
	}
	return tests
}
