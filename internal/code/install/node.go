package install

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/base/proc"
)

type packageFile struct {
	PackageManager                                      string
	Dependencies, DevDependencies, OptionalDependencies map[string]any
	// Workspaces is a list, or an object with one.
	Workspaces json.RawMessage
}

func readPackage(at folder) (file packageFile) {
	_ = json.Unmarshal([]byte(at.text("package.json")), &file) // The build reports a file that is broken.
	return file
}

func nodeMembers(at folder) []string {
	var listed struct{ Packages []string }
	if workspaces := readPackage(at).Workspaces; json.Unmarshal(workspaces, &listed.Packages) != nil {
		_ = json.Unmarshal(workspaces, &listed) // Most packages have no workspace.
	}
	_ = yaml.Unmarshal([]byte(at.text("pnpm-workspace.yaml")), &listed) // pnpm reports a file that is broken.
	return listed.Packages
}

type nodeManager struct {
	tool, lock string
	args       []string
}

var nodeManagers = []nodeManager{
	{"pnpm", "pnpm-lock.yaml", []string{"install", "--frozen-lockfile"}},
	// Later versions of Yarn take this flag for --immutable.
	{"yarn", "yarn.lock", []string{"install", "--frozen-lockfile"}},
	{"bun", "bun.lock", []string{"install", "--frozen-lockfile"}},
	{"bun", "bun.lockb", []string{"install", "--frozen-lockfile"}},
	{"npm", "npm-shrinkwrap.json", []string{"ci", "--include=dev"}},
	{"npm", "package-lock.json", []string{"ci", "--include=dev"}},
}

var nodeVariables = []string{
	"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0",
	"NODE_ENV=development", "HUSKY=0",
}

func nodeRecipe(at folder) *recipe {
	if !at.has("package.json") {
		return nil
	}
	above := at.upward()[1:]
	if i := slices.IndexFunc(above, func(top folder) bool { return top.includes(at, nodeMembers(top)) }); i >= 0 {
		at = above[i]
	}
	file := readPackage(at)
	if len(file.Dependencies)+len(file.DevDependencies)+len(file.OptionalDependencies)+len(nodeMembers(at)) == 0 {
		return nil
	}
	declared, _, _ := strings.Cut(file.PackageManager, "@")
	locked := slices.DeleteFunc(slices.Clone(nodeManagers), func(m nodeManager) bool { return !at.has(m.lock) })
	chosen := nodeManager{tool: "npm", args: []string{"install", "--no-package-lock", "--include=dev"}}
	if at.has("pnpm-workspace.yaml") {
		chosen = nodeManager{tool: "pnpm", args: []string{"install", "--no-lockfile"}}
	}
	// Where a project has several lock files, the one that it declares wins, and then one whose tool is here.
	for _, fits := range []func(nodeManager) bool{
		func(m nodeManager) bool { return m.tool == declared },
		func(m nodeManager) bool { return proc.Installed(m.tool) },
		func(nodeManager) bool { return true },
	} {
		if i := slices.IndexFunc(locked, fits); i >= 0 {
			chosen = locked[i]
			break
		}
	}
	return &recipe{in: at, tool: "node", steps: [][]string{append([]string{chosen.tool}, chosen.args...)}, env: nodeVariables}
}
