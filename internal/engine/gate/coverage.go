package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var coverageCheck = check.Check[*job]{
	Step: "4", ID: "coverage", Title: "Coverage", Run: checkCoverage,
	Needs: []string{buildID, testsID}, Facts: []check.Fact{facts.Stubs},
}

var (
	coverageLow = rules.Error("coverage.low", "Total coverage is below the threshold, and so is this file's.",
		"Code that no test runs can break unseen. Add tests, starting with the files that have the most uncovered code.")
	changeUncovered = rules.Warning("coverage.changed-lines", "No test runs some lines that the change wrote.",
		"A fault in them would go unseen. Add a test for each branch that can be reached.")
)

func checkCoverage(ctx context.Context, pass *check.Pass, j *job) error {
	tested := j.tools.step(ctx, pass, testsID)
	if missing := cmp.Or(tested.blocked(), tested.join(whyNoCoverage)); missing != "" {
		pass.Block("%s", missing)
		return nil
	}
	files := j.coveredFiles(tested)
	covered, total := sum(files)
	if total == 0 {
		pass.Block("the coverage report names none of the code base's own source files")
		return nil
	}
	threshold := j.settings.CoverageThreshold()
	j.accountForUnmeasured(pass, files, func(unmeasured int) bool {
		return slices.ContainsFunc(tested, func(o outcome) bool { return o.unit.isCustom() }) && !reaches(covered, total+unmeasured, threshold)
	})
	evidence := fmt.Sprintf("%s, and %g%% is needed%s", pass.Measure(covered, total), threshold, j.changedCoverage(files))
	pass.Evidence("%s", evidence)
	switch {
	case reaches(covered, total, threshold):
	case slices.ContainsFunc(tested, outcome.HasFailure):
		pass.Block("tests failed first, so the figure may be too low: %s", evidence)
		return nil
	case j.isNoWorseThanBase(ctx, pass, files):
		pass.Evidence("%s; the change does not lower it", evidence)
	default:
		for _, file := range files {
			if !reaches(file.Covered, file.Total, threshold) {
				pass.Report(coverageLow, lowCoverage(file, threshold))
			}
		}
		return nil
	}
	if j.code.Change != nil {
		j.warnOfUncoveredLines(pass, files)
		j.measureUnderBaseSettings(ctx, pass, files)
	}
	return nil
}

func sum(files []toolchain.FileCoverage) (covered, total int) {
	for _, file := range files {
		covered, total = covered+file.Covered, total+file.Total
	}
	return covered, total
}

func whyNoCoverage(o outcome) string {
	if o.NoCoverage == "" && len(o.Coverage) == 0 && !o.Delegates {
		return "the tests gave no coverage"
	}
	return o.NoCoverage
}

func reaches(covered, total int, percent float64) bool {
	return float64(covered)*100 >= percent*float64(total)
}

// coveredFiles keeps the code base's own source. A file that two projects
// measure counts once, with its better figure.
func (j *job) coveredFiles(tested outcomes) []toolchain.FileCoverage {
	byPath := map[string]toolchain.FileCoverage{}
	for _, o := range tested {
		for _, file := range o.Coverage {
			source := cmp.Or(j.facts.File(file.Path), &facts.File{})
			if known, ok := byPath[file.Path]; j.code.Has(file.Path) &&
				source.Generator == "" && !source.IsTest && (!ok || file.Covered > known.Covered) {
				byPath[file.Path] = file
			}
		}
	}
	return slices.Collect(maps.Values(byPath))
}

// accountForUnmeasured names the code in scope that no report has. A toolchain counts what no test loads as uncovered, so there
// the project's own settings left it out. A configured command may not, so its figure is in doubt if those lines could sink it.
func (j *job) accountForUnmeasured(pass *check.Pass, files []toolchain.FileCoverage, couldSink func(lines int) bool) {
	isMeasured, support := map[string]bool{}, stubs.Support(facts.Stubs.All(j.facts))
	for _, file := range files {
		isMeasured[file.Path] = true
	}
	var unmeasured []*facts.File
	lines := 0
	for _, file := range j.inScope() {
		switch {
		case isMeasured[file.Path]:
			pass.Judged(check.FileItem(file.Path))
		case file.IsTest || support[file.Path] || leaveOutIfGenerated(pass, file):
		case facts.Stubs.Of(file).HasFunctions() || file.Foreign != "" || file.Unavailable != "":
			unmeasured, lines = append(unmeasured, file), lines+file.Lines
		}
	}
	const cause, remedy = "no coverage report measures it", "Have the tests load and measure it. " + codebase.HowToExclude
	for _, file := range unmeasured {
		if item := check.FileItem(file.Path); couldSink(lines) {
			pass.Unread(item, pb.Reason_REASON_PREREQUISITE, cause, remedy)
		} else if j.code.Change != nil {
			pass.Forgone(item, pb.Reason_REASON_PREREQUISITE, cause, remedy)
		}
	}
}

func lowCoverage(file toolchain.FileCoverage, threshold float64) *pb.Finding {
	firstMissed := 0
	for line, ran := range file.Lines {
		if !ran && (firstMissed == 0 || line < firstMissed) {
			firstMissed = line
		}
	}
	ratio := &pb.Ratio{Count: int32(file.Covered), Total: int32(file.Total)}
	return &pb.Finding{
		Message:  fmt.Sprintf("Tests cover %s of the file, and %g%% is needed.", check.FormatRatio(ratio), threshold),
		Remedy:   "Add tests for the code that never runs, which starts at this line.",
		Subjects: []string{file.Path}, Location: &pb.Location{Path: file.Path, Line: int32(firstMissed)},
	}
}
