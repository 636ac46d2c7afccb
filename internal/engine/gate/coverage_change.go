package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/toolchain"
)

func (j *job) changedCoverage(files []toolchain.FileCoverage) string {
	if j.code.Change == nil {
		return ""
	}
	var changed pb.Ratio
	for _, file := range files {
		for line, ran := range file.Lines {
			if !j.code.Change.Files[file.Path].HasLine(line) {
				continue
			}
			if changed.Total++; ran {
				changed.Count++
			}
		}
	}
	if changed.GetTotal() == 0 {
		return "; no changed line is measured"
	}
	return "; changed lines " + check.FormatRatio(&changed)
}

func (j *job) warnOfUncoveredLines(pass *check.Pass, files []toolchain.FileCoverage) {
	for _, file := range files {
		var spans [][2]int
		isOpen := false
		for _, line := range slices.Sorted(maps.Keys(file.Lines)) {
			isMissed := !file.Lines[line] && j.code.Change.Files[file.Path].HasLine(line)
			if isMissed && isOpen {
				spans[len(spans)-1][1] = line
			} else if isMissed {
				spans = append(spans, [2]int{line, line})
			}
			isOpen = isMissed
		}
		if spans != nil {
			pass.Report(changeUncovered, &pb.Finding{
				Message: "Coverage shows no test running these changed lines: " + strings.Join(lists.Map(spans, describeSpan), ", ") + ".",
				Remedy:  "Add a test that reaches them.", Subjects: []string{file.Path},
				Location: &pb.Location{Path: file.Path, Line: int32(spans[0][0]), EndLine: int32(spans[0][1])},
			})
		}
	}
}

func describeSpan(span [2]int) string {
	if span[0] == span[1] {
		return strconv.Itoa(span[0])
	}
	return fmt.Sprintf("%d-%d", span[0], span[1])
}

// isNoWorseThanBase reports whether coverage that is under the threshold is no fault of the change: the share is
// no lower than the base's, or the change leaves no more code uncovered, as when it deletes code that was tested.
func (j *job) isNoWorseThanBase(ctx context.Context, pass *check.Pass, files []toolchain.FileCoverage) bool {
	if j.code.Change == nil {
		return false
	}
	var before struct{ Covered, Total int }
	pass.Progress("measuring the base")
	_ = j.atBase(ctx, func(base *job) { // A base that cannot be measured excuses nothing.
		tested := base.tools.step(ctx, pass, testsID)
		if tested.blocked() == "" && tested.join(whyNoCoverage) == "" && !slices.ContainsFunc(tested, outcome.lostTests) {
			before.Covered, before.Total = sum(base.coveredFiles(tested))
		}
	})
	covered, total := sum(files)
	return before.Total > 0 && (covered*before.Total >= before.Covered*total || total-covered <= before.Total-before.Covered)
}

// lostTests reports whether a run broke, so that its coverage is too low to compare with.
func (o outcome) lostTests() bool { return o.DoesNotBuild || len(o.Tests) == 0 && o.HasFailure() }

// measureUnderBaseSettings asks a person where the threshold is met only because the change keeps files from being measured.
func (j *job) measureUnderBaseSettings(ctx context.Context, pass *check.Pass, files []toolchain.FileCoverage) {
	isMeasured := lists.Set(lists.Map(files, func(file toolchain.FileCoverage) string { return file.Path }))
	isUnmeasured := func(file *facts.File) bool {
		return !isMeasured[file.Path] && !file.IsTest && file.Generator == "" && facts.Stubs.Of(file).HasFunctions()
	}
	settings := j.changedSettings()
	if settings == nil || !slices.ContainsFunc(j.facts.Files(), isUnmeasured) {
		return
	}
	var strict []toolchain.FileCoverage
	err := j.lab.With(ctx, j.lab.AsBase(ctx, settings), func(fork *codebase.Codebase) {
		pass.Progress("measuring under the base's settings")
		if tested := j.keptToolsIn(ctx, fork).step(ctx, pass, testsID); !slices.ContainsFunc(tested, outcome.HasFailure) {
			strict = j.coveredFiles(tested)
		}
	})
	if err != nil {
		pass.Block("%v", err)
	}
	threshold := j.settings.CoverageThreshold()
	if covered, total := sum(strict); reaches(covered, total, threshold) || j.isNoWorseThanBase(ctx, pass, strict) {
		return
	}
	for _, file := range strict {
		if !isMeasured[file.Path] && !reaches(file.Covered, file.Total, threshold) {
			pass.Report(selfExcused, askAbout(lowCoverage(file, threshold), "keeps this file from being measured"))
		}
	}
}
