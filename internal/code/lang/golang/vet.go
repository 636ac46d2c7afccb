package golang

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// vetObject matches one package's findings among the other lines that go vet prints.
var vetObject = lazy.Regexp(`(?ms)^\{$.*?^\}$`)

func vet(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	result, blocked := project.Run(ctx, installGo, goCommand(project, append([]string{"vet", "-json"}, patterns(project)...)...))
	outcome := toolchain.Outcome{Tool: "go vet", Blocked: blocked, Output: result.Output()}
	for _, object := range vetObject().FindAllString(outcome.Output, -1) {
		var packages map[string]map[string][]struct{ Posn, Message string }
		if json.Unmarshal([]byte(object), &packages) != nil { // An analyser that failed gives an error in place of a list.
			outcome.Blocked = "go vet could not analyse a package: " + strings.Join(strings.Fields(object), " ")
		}
		for _, analysers := range packages {
			for analyser, findings := range analysers {
				for _, finding := range findings {
					outcome.Problems = append(outcome.Problems, vetProblem(project, analyser, finding.Posn+": "+finding.Message))
				}
			}
		}
	}
	outcome = conclude(project, outcome, result, vetObject().ReplaceAllString(result.Stderr, ""))
	slices.SortFunc(outcome.Problems, func(a, b toolchain.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column,
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
	outcome.Problems = slices.Compact(outcome.Problems)
	return outcome
}

func vetProblem(project *toolchain.Project, analyser, line string) toolchain.Problem {
	if match := diagnostic().FindStringSubmatch(line); match != nil {
		return problemAt(project, match, analyser)
	}
	return toolchain.Problem{Code: analyser, Message: line}
}
