package javascript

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
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Lint runs the lint script, the linters that the project configures and the script leaves out, and the type checker if the build did not.
func (Toolchain) Lint(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	return open(base).withMembers(ctx, (*project).lint)
}

func (p *project) lint(ctx context.Context) toolchain.Outcome {
	var outcomes []toolchain.Outcome
	var script hookedRun
	if p.Scripts["lint"] != "" {
		script = p.runScript(ctx, "lint", p.Abs("."))
		outcomes = append(outcomes, script.lintOutcome())
	}
	if !p.onlyGathers() {
		outcomes = append(outcomes, p.configuredLinters(ctx, script)...)
	}
	if len(outcomes) == 0 {
		return toolchain.Outcome{Skipped: "the project configures no linter"}
	}
	return toolchain.Join(outcomes...)
}

func (p *project) configuredLinters(ctx context.Context, script hookedRun) (outcomes []toolchain.Outcome) {
	flat := p.nearest("eslint.config.js", "eslint.config.mjs", "eslint.config.cjs",
		"eslint.config.ts", "eslint.config.mts", "eslint.config.cts")
	legacy := p.nearest(".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yaml", ".eslintrc.yml")
	if (flat != "" || legacy != "" || p.ESLintConfig != nil) && !script.started("eslint") {
		outcomes = append(outcomes, p.eslint(ctx, flat == ""))
	}
	if p.nearest("biome.json", "biome.jsonc") != "" && !script.started("biome") {
		r := p.runTool(ctx, "biome", "lint", "--reporter=github", "--max-diagnostics=none", "--no-errors-on-unmatched", ".")
		r.Problems = annotations(p.Project, r.Result.Stdout)
		outcomes = append(outcomes, r.finish())
	}
	if text, err := p.Code.Read(p.File("jsconfig.json")); err == nil &&
		!p.hasTypes() && p.dependsOn("typescript") && strings.Contains(text, "checkJs") {
		outcomes = append(outcomes, p.checkTypes(ctx, p.Abs("jsconfig.json"), map[string]bool{}))
	}
	return outcomes
}

var placedLine = lazy.Regexp(`(?m)^\s*(\S.*?):(\d+):(\d+): (.*?)\r?$`)

// lintOutcome reads what the linters of a lint script found.
func (r hookedRun) lintOutcome() toolchain.Outcome {
	p := r.project
	r.Problems = slices.Concat(r.eslintProblems(), annotations(p.Project, r.Result.Stdout), typeErrors(p.Project, r.Result.Stdout))
	if p.names("lint", "standard", "semistandard", "ts-standard", "xo", "oxlint", "jshint") {
		for _, m := range placedLine().FindAllStringSubmatch(r.Result.Stdout, -1) {
			if name := p.Path(m[1]); p.Code.Has(name) {
				r.Problems = append(r.Problems, toolchain.Problem{
					Path: name, Line: toolchain.Number(m[2]), Column: toolchain.Number(m[3]), Code: "lint", Message: m[4],
					Warning: r.Result.ExitCode == 0 || strings.Contains(m[4], "[Warning"),
				})
			}
		}
	}
	outcome := r.finish()
	outcome.OwnCommandFailed = r.Result.ExitCode != 0
	return outcome
}

func (r hookedRun) eslintProblems() (problems []toolchain.Problem) {
	for _, noted := range r.tools {
		if data, err := contain.ReadFile(filepath.Join(noted.folder, resultsFile)); err == nil && noted.Tool == "eslint" {
			found, _ := eslintProblems(noted.place(), data) // Without a report, the script's exit code decides.
			problems = append(problems, found...)
		}
	}
	return problems
}

func (p *project) eslint(ctx context.Context, isLegacy bool) toolchain.Outcome {
	scratch, err := p.scratch()
	if err != nil {
		return cannot(err)
	}
	report := filepath.Join(scratch, "eslint.json")
	command := proc.Command{Args: []string{
		p.find("eslint"), ".", "--format=json", "--output-file=" + report, "--no-error-on-unmatched-pattern",
		// Without --cache, eslint deletes the cache that it finds.
		"--cache-location=" + filepath.Join(scratch, "cache"),
	}}
	if isLegacy {
		command.Args, command.Env = append(command.Args, "--ext=.js,.jsx,.mjs,.cjs,.ts,.tsx"), []string{"ESLINT_USE_FLAT_CONFIG=false"}
		if !slices.ContainsFunc(p.files, isTypeScript) {
			command.Args[len(command.Args)-1] = "--ext=.js,.jsx,.mjs,.cjs"
		}
	}
	r := p.run(ctx, "eslint", command)
	data, err := contain.ReadFile(report)
	if err == nil {
		r.Problems, err = eslintProblems(p.Project, data)
	}
	switch {
	case r.Blocked != "":
	case err != nil && r.Result.ExitCode == 0:
		r.Blocked = "eslint wrote no report that can be read"
	case err == nil && r.Result.ExitCode == 1 && r.HasFailure():
		r.Result.ExitCode = 0 // The report explains it, even if its errors are all in files that are not judged.
	}
	r.Problems = slices.DeleteFunc(r.Problems, func(problem toolchain.Problem) bool { return !p.owns(problem.Path) })
	return r.finish()
}

// owns reports whether a file is the package's to answer for, and is neither build output nor another package's.
func (p *project) owns(name string) bool {
	if !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name)) {
		return p.Code.Has(name)
	}
	_, found := slices.BinarySearch(p.files, strings.TrimPrefix(name, p.Dir+"/"))
	return found
}

func eslintProblems(project *toolchain.Project, data []byte) ([]toolchain.Problem, error) {
	const errorSeverity = 2
	var files []struct {
		FilePath string
		Messages []struct {
			RuleID, Message        string
			Severity, Line, Column int
		}
	}
	err := json.Unmarshal(data, &files)
	var problems []toolchain.Problem
	for _, file := range files {
		for _, m := range file.Messages {
			problems = append(problems, toolchain.Problem{
				Path: project.Path(file.FilePath), Line: m.Line, Column: m.Column,
				Code: cmp.Or(m.RuleID, "eslint"), Message: m.Message, Warning: m.Severity < errorSeverity,
			})
		}
	}
	return problems, err
}

// annotations reads GitHub's workflow commands, the one report of biome's that has kept its form across versions.
func annotations(project *toolchain.Project, output string) []toolchain.Problem {
	var problems []toolchain.Problem
	for line := range strings.Lines(output) {
		head, message, _ := strings.Cut(strings.TrimPrefix(line, "::"), "::")
		level, list, _ := strings.Cut(head, " ")
		if level != "error" && level != "warning" || !strings.HasPrefix(line, "::") {
			continue
		}
		fields := map[string]string{}
		for field := range strings.SplitSeq(list, ",") {
			name, value, _ := strings.Cut(field, "=")
			fields[name] = value
		}
		problems = append(problems, toolchain.Problem{
			Path: project.Path(fields["file"]), Line: toolchain.Number(fields["line"]), Column: toolchain.Number(fields["col"]),
			Code: fields["title"], Message: strings.TrimSpace(message), Warning: level == "warning",
		})
	}
	return problems
}
