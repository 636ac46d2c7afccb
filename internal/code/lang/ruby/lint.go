package ruby

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// linter gives the program and the gem of the one that the project has set up, if any.
func (p *project) linter() (program, gem string) {
	switch {
	case p.Nearest(".rubocop.yml") != "":
		return "rubocop", "rubocop"
	case p.Nearest(".standard.yml") != "" || p.bundles("standard"):
		return "standardrb", "standard"
	}
	return "", ""
}

// bundles reports whether the Gemfile, its lock or a gemspec names a gem.
func (p *project) bundles(gem string) bool {
	named := regexp.MustCompile(`(?m)^(?: {4}` + gem + ` \(|[^#\n]*(?:gem|dependency)\W+` + gem + `["'])`)
	return p.gemfile != "" && slices.ContainsFunc(append(p.Files(), p.gemfile, p.gemfile+".lock"), func(name string) bool {
		if name != p.gemfile && name != p.gemfile+".lock" && path.Ext(name) != ".gemspec" {
			return false
		}
		text, _ := p.Code.Read(name) // A lock file may be missing.
		return named.MatchString(text)
	})
}

// Lint runs RuboCop or Standard where one is set up, and otherwise gives Ruby's own warnings.
func (Toolchain) Lint(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	program, gem := p.linter()
	if program == "" {
		return p.compile(ctx, "ruby -w", "warning", p.files)
	}
	folder, blocked := p.Fresh("lint", nil)
	if blocked != "" {
		return toolchain.Outcome{Tool: program, Blocked: blocked}
	}
	report := filepath.Join(folder, "offenses.json")
	args := []string{program, "--format", "json", "--out", report, "--cache", "false"}
	if gem == "standard" {
		args = append(args, "--no-fix")
	}
	var r *toolchain.Run
	if p.bundles(gem) {
		r = p.do(ctx, program, job{name: "start", args: args}).Run
	} else {
		r = p.RunAs(ctx, program, "install it with `gem install "+gem+"`", proc.Command{Args: args})
	}
	content, _ := contain.ReadFile(report) // A missing one is no JSON.
	problems, err := p.offenses(content)
	if r.Problems = problems; err != nil && r.Blocked == "" {
		r.Blocked = program + " wrote no report: " + toolchain.Failure(program, r.Result).Message
	}
	return r.Finish()
}

func (p *project) offenses(content []byte) (problems []toolchain.Problem, err error) {
	var report struct {
		Files []struct {
			Path     string
			Offenses []struct {
				Severity, Message string
				Cop               string `json:"cop_name"`
				Location          struct{ Line, Column int }
			}
		}
	}
	err = json.Unmarshal(content, &report)
	locator := reports.NewLocator(p.Project)
	for _, file := range report.Files {
		for _, found := range file.Offenses {
			if name := locator.File(file.Path); name != "" {
				problems = append(problems, toolchain.Problem{
					Path: name, Line: found.Location.Line, Column: found.Location.Column,
					Code: found.Cop, Message: found.Message, Warning: found.Severity == "info",
				})
			}
		}
	}
	return problems, err
}
