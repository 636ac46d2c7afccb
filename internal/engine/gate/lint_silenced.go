package gate

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// broadSilencer matches what turns a linter off for a whole file, or turns off all its rules for a line.
// One that names its rule for one line is a linter's ordinary use.
var broadSilencer = lazy.Regexp(`(?m)\b(?:ruff|flake8): ?noqa|\bnoqa\s*$|mypy: ignore-errors|eslint-disable(?:\s|\*/)|` +
	`eslint-disable(?:-next)?-line\s*(?:\*/|$)|@ts-nocheck|biome-ignore-all|\bnolint(?::all)?\s*$|lint:file-ignore|#!\[allow\(.*\)\]`)

// reportSilenced lints the new code as the base would have, and reports the errors that the change keeps from the linter.
func (j *job) reportSilenced(ctx context.Context, pass *check.Pass, linted outcomes) {
	files := j.lab.AsBase(ctx, j.changedSettings())
	j.removeSilencers(files)
	if len(files) == 0 {
		return
	}
	var known []toolchain.Problem
	for _, o := range linted {
		known = append(known, o.Problems...)
	}
	err := j.lab.With(ctx, files, func(fork *codebase.Codebase) {
		pass.Progress("linting under the base's settings")
		for _, o := range j.keptToolsIn(ctx, fork).unbuilt(ctx, pass, lintID) {
			for _, problem := range j.lintProblems(o) {
				isKnown := slices.ContainsFunc(known, func(other toolchain.Problem) bool {
					return other.Path == problem.Path && other.Line == problem.Line && other.Code == problem.Code && !other.Warning
				})
				if !isKnown && !problem.Warning && j.code.InScope(problem.Path) && j.code.IsSource(problem.Path) {
					finding := o.finding(problem, "The change turns this rule off. Mend the code, or have a person accept that.")
					finding.Review = pb.Review_REVIEW_NEEDED
					pass.Report(lintError, finding)
				}
			}
		}
	})
	if err != nil {
		pass.Block("%v", err)
	}
}

// removeSilencers adds each changed file without those on its new lines.
func (j *job) removeSilencers(files lab.Files) {
	for _, file := range j.inScope() {
		text, _ := j.code.Read(file.Path) // What cannot be read silences nothing.
		if file.Generator != "" || !broadSilencer().MatchString(text) {
			continue
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if j.code.Change.Files[file.Path].HasLine(i + 1) {
				lines[i] = broadSilencer().ReplaceAllStringFunc(line, func(silencer string) string {
					if strings.HasSuffix(silencer, "*/") {
						return "*/"
					}
					return ""
				})
			}
		}
		if edited := strings.Join(lines, "\n"); edited != text {
			files[file.Path] = []byte(edited)
		}
	}
}
