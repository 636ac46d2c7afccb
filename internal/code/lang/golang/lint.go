package golang

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const (
	golangci        = "golangci-lint"
	installGolangci = "the project is configured for it, so run `go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest`"
)

var (
	configNames     = []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}
	golangciTool    = lazy.Regexp(`(?m)^\s*(?:tool\s+)?github\.com/golangci/golangci-lint(?:/v2)?/cmd/golangci-lint\s*$`)
	golangciVersion = lazy.Regexp(`version v?(\d+\.\d+)`)
)

// Lint runs golangci-lint if the project asks for it or it is installed, and otherwise go vet.
func (Toolchain) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	configFolder := golangciFolder(project)
	if goMod, _ := project.Code.Read(project.File("go.mod")); golangciTool().MatchString(goMod) {
		return runGolangci(ctx, project, configFolder, "go", "tool", golangci)
	}
	if configFolder != "" {
		return runGolangci(ctx, project, configFolder, golangci)
	}
	if proc.Installed(golangci) {
		// One that the project never asked for may be too old for its Go version.
		if outcome := runGolangci(ctx, project, project.Dir, golangci); outcome.Blocked == "" {
			for i, problem := range outcome.Problems {
				outcome.Problems[i].IsUnasked = problem.Code != "govet" && problem.Code != "typecheck"
			}
			return outcome
		}
	}
	return vet(ctx, project)
}

// golangciFolder gives the folder of the project's configuration, or "".
func golangciFolder(project *toolchain.Project) string {
	return lists.Find(toolchain.Upward(project.Dir), func(folder string) bool {
		return slices.ContainsFunc(configNames, func(name string) bool { return project.Code.Exists(path.Join(folder, name)) })
	})
}

func runGolangci(ctx context.Context, project *toolchain.Project, configFolder string, program ...string) toolchain.Outcome {
	run := func(args ...string) (proc.Result, string) {
		return project.Run(ctx, installGolangci, proc.Command{Args: slices.Concat(program, args), Env: environment(project)})
	}
	result, blocked := run("--version")
	if blocked != "" {
		return toolchain.Outcome{Tool: golangci, Blocked: blocked}
	}
	report := filepath.Join(project.Scratch, "golangci.json")
	// A configuration may ask for fixes, and the gate edits no source.
	always := []string{
		"run", "--fix=false", "--max-issues-per-linter=0", "--max-same-issues=0", "--allow-serial-runners",
		"--timeout=" + project.Timeout.String(),
	}
	result, blocked = run(slices.Concat(always, outputFlags(result.Output(), report), patterns(project))...)
	outcome := toolchain.Outcome{Tool: golangci, Blocked: blocked, Output: result.Output()}
	content, err := contain.ReadFile(report)
	if err == nil {
		outcome.Problems, err = golangciProblems(project, configFolder, content)
	}
	switch {
	case blocked != "":
	case err != nil || result.ExitCode != 0 && (result.ExitCode != 1 || len(outcome.Problems) == 0):
		outcome.Blocked = "the linter did not finish: " + toolchain.Failure(golangci, result).Message
	case result.ExitCode != 0 && !outcome.HasFailure():
		message := golangci + " exits with 1 for these warnings; mend them, or set run.issues-exit-code to 0"
		outcome.Problems = append(outcome.Problems, toolchain.Problem{Code: golangci, Message: message})
	}
	return outcome
}

func outputFlags(version, report string) []string {
	switch match := golangciVersion().FindStringSubmatch(version); {
	case match != nil && strings.HasPrefix(match[1], "1."):
		return []string{"--out-format=json:" + report}
	case match != nil && match[1] == "2.0":
		return []string{"--output.json.path=" + report}
	}
	return []string{"--output.json.path=" + report, "--path-mode=abs"}
}

func golangciProblems(project *toolchain.Project, configFolder string, content []byte) (problems []toolchain.Problem, err error) {
	var report struct {
		Issues []struct {
			FromLinter, Text, Severity string
			Pos                        struct {
				Filename     string
				Line, Column int
			}
		}
	}
	err = json.Unmarshal(content, &report)
	locator, rated := reports.NewLocator(project), ratesSeverity(project, configFolder)
	for _, issue := range report.Issues {
		problems = append(problems, toolchain.Problem{
			Path: cmp.Or(locator.File(issue.Pos.Filename), project.Code.Relative(configFolder, issue.Pos.Filename)),
			Line: issue.Pos.Line, Column: issue.Pos.Column, Code: issue.FromLinter, Message: issue.Text,
			// Linters such as revive and gosec rate their own findings, which fail the run all the same.
			Warning: slices.Contains([]string{"warning", "info"}, strings.ToLower(issue.Severity)) && rated,
		})
	}
	return problems, err
}

var severitySection = lazy.Regexp(`(?m)^(?:severity:|\[severity|\s*"severity":\s*\{)`)

// ratesSeverity reports whether the project's configuration says which findings are only warnings.
func ratesSeverity(project *toolchain.Project, configFolder string) bool {
	return slices.ContainsFunc(configNames, func(name string) bool {
		text, _ := project.Code.Read(path.Join(configFolder, name))
		return severitySection().MatchString(text)
	})
}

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
