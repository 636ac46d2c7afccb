package ruby

import (
	"cmp"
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

// Test runs RSpec and Minitest, each if the project has tests for it.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	if lock := filepath.Join(p.Code.Dir, p.gemfile+".lock"); p.gemfile != "" && !p.Code.Exists(p.gemfile+".lock") {
		defer func() { _ = contain.Remove(lock) }() // A program that a test starts may write one.
	}
	var parts []toolchain.Outcome
	for _, j := range p.testJobs() {
		parts = append(parts, p.test(ctx, j))
	}
	outcome := toolchain.Join(parts...)
	if outcome.HasFailure() && p.Code.Origin != "" {
		// A file that is loaded late fails a test with its syntax error, and that test has noticed nothing.
		if compiled := p.compile(ctx, "ruby -c", "error", p.Edited(p.files)); compiled.HasFailure() {
			compiled.DoesNotBuild = true
			return compiled
		}
	}
	if p.Trial == nil && outcome.Blocked == "" {
		outcome.Coverage, outcome.NoCoverage = p.withUnloaded(ctx, outcome.Coverage)
	}
	return outcome
}

var requiresMinitest = lazy.Regexp(`(?m)^\s*require\W+(?:mini|maxi)test\b`)

// testFiles tells the two runners' files apart. Minitest's specs look like RSpec's, so what they require decides.
func (p *project) testFiles() (rspec, minitest []string) {
	specsAreMinitest := p.First(".rspec") == "" && slices.ContainsFunc(p.files, func(name string) bool {
		return topOf(name) == "spec" && requiresMinitest().MatchString(p.Text(name))
	})
	for _, name := range lists.Filter(p.files, isTestFile) {
		isSpec := strings.HasSuffix(name, "_spec.rb")
		switch {
		case topOf(name) == "spec" && !specsAreMinitest, topOf(name) != "spec" && isSpec && strings.Contains(p.Text(name), "RSpec."):
			if isSpec {
				rspec = append(rspec, name)
			}
		case !p.isRails() || !strings.HasPrefix(name, "test/system/"): // `rails test` leaves out those that need a browser.
			minitest = append(minitest, name)
		}
	}
	return rspec, minitest
}

// testJobs chooses by file, since a title may be computed.
func (p *project) testJobs() (jobs []job) {
	rspec, minitest := p.testFiles()
	chosen := p.Trial.Chosen(func(test toolchain.TestResult) string {
		return lists.Find(slices.Concat(rspec, minitest), func(name string) bool { return name == p.Local(test.Path) })
	})
	if chosen != nil {
		isChosen := func(name string) bool { return slices.Contains(chosen, name) }
		rspec, minitest = lists.Filter(rspec, isChosen), lists.Filter(minitest, isChosen)
	}
	if rspec != nil {
		j := job{name: "rspec", isMeasured: p.Trial == nil}
		if chosen != nil || slices.ContainsFunc(rspec, func(name string) bool { return topOf(name) != "spec" }) {
			j.args = lists.Prefixed("./", rspec) // Otherwise the project's settings choose.
		}
		jobs = append(jobs, j)
	}
	if minitest != nil {
		jobs = append(jobs, job{name: "minitest", files: minitest, isMeasured: p.Trial == nil})
	}
	return jobs
}

var statuses = map[string]toolchain.TestStatus{"passed": toolchain.Passed, "skipped": toolchain.Skipped}

func (p *project) test(ctx context.Context, j job) toolchain.Outcome {
	r := p.do(ctx, j.name, j)
	locator := reports.NewLocator(p.Project)
	for _, e := range r.events {
		file := locator.File(e.File)
		switch at, line := locator.Place(e.Trace+"\n"+strings.ReplaceAll(e.Message, "# ./", "# "), file); {
		case e.Kind == "test":
			test := toolchain.TestResult{
				Name: e.Name, Suite: e.Suite, Path: file, Status: cmp.Or(statuses[e.Status], toolchain.Failed), Message: strings.TrimSpace(e.Message),
			}
			if test.IsFlaky = e.Flaky && test.Status == toolchain.Passed; test.Status == toolchain.Failed {
				test.FailurePath, test.FailureLine = at, line
			}
			r.Tests = append(r.Tests, test)
		case e.Kind == "error":
			r.Problems = append(r.Problems, toolchain.Problem{Path: cmp.Or(at, file), Line: line, Code: j.name, Message: withoutTrace(e.Message)})
		case e.Kind == "unknown":
			r.Blocked = "some tests are for " + e.Name + ", which Referee does not run; name the test command in .referee.yaml"
		case e.Kind == "end" && e.File != "":
			r.Blocked = toolchain.LoadsOriginal(e.File)
		}
	}
	// Runners shuffle their tests.
	slices.SortStableFunc(r.Tests, func(a, b toolchain.TestResult) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name))
	})
	for _, report := range toolchain.Written(r.folder, ".lcov") {
		content, _ := contain.ReadFile(report)
		files, _ := reports.LCOV(p.Project, content) // What a killed process has left counts as not covered.
		r.Coverage = append(r.Coverage, files...)
	}
	return r.conclude()
}

func withoutTrace(message string) string {
	message, _, _ = strings.Cut(message, "\n# ")
	return strings.TrimSpace(toolchain.Plain(message))
}

var holdsBehavior = lazy.Regexp(`(?m)^[^#\n]*(?:\b(?:def|do)\b|\{)`)

// withUnloaded keeps the product's files, and adds those that no test has loaded, unless they only name classes and constants.
func (p *project) withUnloaded(ctx context.Context, measured []toolchain.FileCoverage) (files []toolchain.FileCoverage, missing string) {
	own := lists.Set(lists.Map(lists.Filter(p.files, isProductFile), p.File))
	files = lists.Filter(reports.Merged(measured), func(file toolchain.FileCoverage) bool { return own[file.Path] })
	isLoaded := lists.Set(lists.Map(files, func(file toolchain.FileCoverage) string { return file.Path }))
	unloaded := lists.Filter(p.files, func(name string) bool {
		return own[p.File(name)] && !isLoaded[p.File(name)] && holdsBehavior().MatchString(p.Text(name))
	})
	if unloaded == nil {
		return files, ""
	}
	r := p.do(ctx, "listing the lines that no test loads", job{name: "unloaded", files: unloaded})
	rest, err := reports.LCOV(p.Project, []byte(r.Result.Stdout))
	if err != nil || r.of("end") == nil || r.Result.Truncated {
		return nil, "the files that no test loads could not be measured: " + cmp.Or(r.Blocked, toolchain.Failure("ruby", r.Result).Message)
	}
	return reports.Merged(slices.Concat(files, rest)), ""
}
