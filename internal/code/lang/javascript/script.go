package javascript

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// runScript has the package manager run a script in a folder, so that it gets its variables and its pre and post scripts.
func (p *project) runScript(ctx context.Context, script, dir string) hookedRun {
	manager := p.manager(ctx)
	name := strings.Replace(manager+" run "+script, " run test", " test", 1)
	if !proc.Installed(manager) {
		missing := toolchain.Outcome{Tool: name, Blocked: "npm is not installed; " + installNode + " with npm"}
		return hookedRun{run: &run{Run: &toolchain.Run{Outcome: missing}, project: p}}
	}
	return p.runHooked(ctx, script, name, proc.Command{Args: []string{manager, "run", script}, Dir: dir, Env: offline[manager]})
}

// offline keeps pnpm from fetching another version of itself, and from installing before it runs a script.
var offline = map[string][]string{"pnpm": {
	"npm_config_manage_package_manager_versions=false", "npm_config_verify_deps_before_run=false", "pnpm_config_verify_deps_before_run=false",
}}

var lockFiles = map[string]string{"package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn"}

// manager gives the project's package manager if it can be had without a download, and otherwise npm.
func (p *project) manager(ctx context.Context) string {
	name := lockFiles[path.Base(p.nearest("pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", "package-lock.json"))]
	if declared, _, _ := strings.Cut(p.PackageManager, "@"); declared != "" {
		name = declared
	}
	if name != "pnpm" && name != "yarn" {
		return "npm"
	}
	result, err := proc.Run(ctx, p.Command(proc.Command{Args: []string{name, "--version"}, Env: append(p.environment(), offline[name]...)}))
	if err != nil || result.ExitCode != 0 {
		return "npm"
	}
	return name
}

// words gives the words of a script, of its pre and post scripts, and of the scripts that those name.
// They tell what kind of script it is, and never what is run.
func (m *manifest) words(script string) (words []string) {
	names := []string{script}
	for i := 0; i < len(names); i++ {
		text := m.Scripts["pre"+names[i]] + " " + m.Scripts[names[i]] + " " + m.Scripts["post"+names[i]]
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()\"'", r) }) {
			if words = append(words, word); m.Scripts[word] != "" && !slices.Contains(names, word) {
				names = append(names, word)
			}
		}
	}
	return words
}

// names reports whether a script names one of the programs or flags, with or without a path.
func (m *manifest) names(script string, wanted ...string) bool {
	return slices.ContainsFunc(m.words(script), func(word string) bool {
		return slices.Contains(wanted, strings.TrimSuffix(path.Base(word), path.Ext(word)))
	})
}
