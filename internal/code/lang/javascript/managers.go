package javascript

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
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
		return hookedRun{run: p.notRun(missing)}
	}
	return p.runHooked(ctx, script, name, proc.Command{Args: []string{manager, "run", script}, Dir: dir, Env: offline[manager]})
}

// offline keeps pnpm from fetching another version of itself, and from installing before it runs a script.
var offline = map[string][]string{"pnpm": {
	"npm_config_manage_package_manager_versions=false", "npm_config_verify_deps_before_run=false", "pnpm_config_verify_deps_before_run=false",
}}

var lockFiles = map[string]string{
	"package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm",
	"yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun",
}

func (p *project) namedManager() string {
	lock := p.nearest("pnpm-lock.yaml", "pnpm-workspace.yaml", "bun.lock", "bun.lockb", "yarn.lock", "package-lock.json")
	declared, _, _ := strings.Cut(p.PackageManager, "@")
	return cmp.Or(declared, lockFiles[path.Base(lock)])
}

// manager gives the project's package manager if it can be had without a download, and otherwise npm.
func (p *project) manager(ctx context.Context) string {
	name := p.namedManager()
	if name != "pnpm" && name != "yarn" && name != "bun" {
		return "npm"
	}
	result, err := proc.Run(ctx, p.Command(proc.Command{Args: []string{name, "--version"}, Env: append(p.environment(), offline[name]...)}))
	if err != nil || result.ExitCode != 0 {
		return "npm"
	}
	return name
}

// yarnMap is the file that says where packages lie, where Yarn keeps no node_modules.
const yarnMap = ".pnp.cjs"

// isMapped reports whether Yarn's map has a package.
func (p *project) isMapped(name string) bool {
	if p.mapped == nil {
		p.mapped = new("")
		if found := p.nearest(yarnMap); found != "" {
			content, _ := os.ReadFile(filepath.Join(p.Code.Dir, found)) // What cannot be read has none.
			*p.mapped = string(content)
		}
	}
	return strings.Contains(*p.mapped, `["`+name+`", "`)
}

// packageOf gives the package that a tool comes in.
func packageOf(tool string) string {
	return cmp.Or(map[string]string{
		"tsc": "typescript", "biome": "@biomejs/biome", "cucumber-js": "@cucumber/cucumber", "playwright": "@playwright/test",
	}[tool], tool)
}

// throughYarn lets Node, or a tool, find the packages in Yarn's map.
func (p *project) throughYarn(args []string) []string {
	switch {
	case args[0] == "node" && p.nearest(yarnMap) != "" && proc.Installed("yarn"):
		return append([]string{"yarn"}, args...)
	case args[0] == "yarn" || !p.isMapped(packageOf(args[0])):
		return args
	case p.dependsOn(packageOf(args[0])):
		return append([]string{"yarn", "run", "--binaries-only"}, args...)
	}
	return append([]string{"yarn", "run", "--binaries-only", "--top-level"}, args...)
}
