package python

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// behaveFolders gives the folders that have feature files, and a folder named steps that is not pytest-bdd's.
func (p *project) behaveFolders() (folders []string) {
	for _, name := range p.files {
		if steps := path.Dir(name); path.Base(steps) == "steps" && strings.Contains(p.text(name), "behave") {
			folders = append(folders, path.Dir(steps))
		}
	}
	return lists.Filter(distinct(folders), func(folder string) bool {
		return slices.ContainsFunc(p.Files(), func(name string) bool {
			return syntax.IsFeatureFile(name) && (folder == "." || strings.HasPrefix(p.Local(name), folder+"/"))
		})
	})
}

func isBehaves(test toolchain.TestResult) bool { return syntax.IsFeatureFile(test.Path) }

// behave runs the scenarios of one folder, or the files of it that a trial has chosen.
func (p *project) behave(ctx context.Context, folder string, has func(distribution string) bool) toolchain.Outcome {
	if !has("behave") {
		return toolchain.Outcome{Tool: "behave", Blocked: "behave is not installed; install it with " + p.install("behave")}
	}
	places := []string{"./" + folder}
	if p.Trial != nil && len(p.Trial.Tests) > 0 {
		places = distinct(lists.Map(lists.Filter(p.Trial.Tests, func(test toolchain.TestResult) bool {
			return isBehaves(test) && p.Code.Has(test.Path) && (folder == "." || strings.HasPrefix(p.Local(test.Path), folder+"/"))
		}), func(test toolchain.TestResult) string { return "./" + p.Local(test.Path) }))
		if len(places) == 0 {
			return toolchain.Outcome{}
		}
	}
	report := filepath.Join(p.Scratch, "behave.json")
	_ = contain.Remove(report) // An earlier run may have left one.
	arguments := []string{"-m", "behave", "--no-color", "--no-junit", "--format=referee_behave:Report"}
	if p.Trial == nil && has("coverage") {
		arguments = append([]string{"-m", "coverage", "run", "--append", "--source=."}, arguments...)
	}
	command := p.python(append(arguments, places...)...)
	command.Env = append(p.environment(p.memberFolders()...), "REFEREE_REPORT="+report)
	if err := p.addPlugins(&command); err != nil {
		return toolchain.Outcome{Tool: "behave", Blocked: "the scratch folder cannot be written: " + err.Error()}
	}
	r := p.run(ctx, "behave", command)
	if r.Blocked != "" {
		return r.Outcome
	}
	data, err := contain.ReadFile(report)
	if err == nil {
		r.Tests, err = reports.NewLocator(p.Project).Cucumber(data)
	}
	if err != nil && r.Result.ExitCode == 0 {
		r.Blocked = "behave wrote no results that can be read; see that no step ends the process"
	}
	return p.excuse(ctx, r.Finish())
}
