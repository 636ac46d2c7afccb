package gate

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var lintCheck = check.Check[*job]{
	Step: "3", ID: lintID, Title: "Lint", Run: checkLint,
	Needs: []string{buildID}, KnowsOldDebt: true,
}

var (
	lintError = rules.Error("lint.error", "The linter or type checker reports an error.",
		"The project's own standards are broken. Fix the code as the tool's message says.")
	lintWarning = rules.Warning("lint.warning", "The linter or type checker reports a warning.",
		"It does not block the change, and is kept as debt. Fix it as the tool's message says.")
)

func checkLint(ctx context.Context, pass *check.Pass, j *job) error {
	linted := j.tools.step(ctx, pass, lintID)
	counts := map[check.Rule]int{}
	for _, o := range linted {
		for _, problem := range j.lintProblems(o) {
			rule := lintError
			if problem.Warning || problem.IsUnasked && (j.code.Change != nil || j.isBase) {
				rule = lintWarning
			}
			counts[rule]++
			pass.Report(rule, o.finding(problem, "Change the code as the linter asks."))
		}
	}
	summary := ""
	if len(counts) > 0 {
		summary = check.Count(counts[lintError], "error") + ", " + check.Count(counts[lintWarning], "warning")
	}
	linted.conclude(pass, summary)
	if j.code.Change != nil && linted.blocked() == "" {
		j.reportSilenced(ctx, pass, linted)
	}
	return nil
}

// lintProblems leaves out those in files that are not judged, unless the project's own command failed for them alone.
func (j *job) lintProblems(o outcome) []toolchain.Problem {
	judged := toolchain.Outcome{Problems: slices.DeleteFunc(slices.Clone(o.Problems), func(problem toolchain.Problem) bool {
		file := j.facts.File(problem.Path)
		return file != nil && file.Generator != "" || j.isLeftOut(problem.Path)
	})}
	if o.OwnCommandFailed && !judged.HasFailure() {
		return o.Problems
	}
	return judged.Problems
}

// isLeftOut reports whether a file that a tool named is ignored, vendored or excluded.
func (j *job) isLeftOut(path string) bool {
	if path == "" || j.code.Has(path) {
		return false
	}
	_, notAFile := j.code.Document(path)
	return notAFile == nil
}
