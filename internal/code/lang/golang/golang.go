// Package golang builds, tests, lints and starts Go modules and workspaces.
package golang

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const installGo = "get it from https://go.dev/dl"

// Toolchain runs the go command.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Go" }

// Detect gives each workspace, and each module with Go files that is in none.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	projects := map[string]bool{}
	for _, name := range code.Files {
		if path.Ext(name) == ".go" {
			projects[nearest(path.Dir(name), func(folder string) bool { return code.Has(path.Join(folder, "go.mod")) })] = true
		}
	}
	var folders []string
	for module := range projects {
		// The go command passes over folders whose names start with a dot or an underscore.
		if hidden := module != "." && (strings.Contains("/"+module, "/.") || strings.Contains("/"+module, "/_")); module == "" || hidden {
			continue
		}
		if work := workspaceAbove(code, module); work != "" && slices.Contains(members(code, work), module) {
			module = work
		}
		folders = append(folders, module)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// nearest gives the first folder that fits, going up to the top. It is empty if none does.
func nearest(folder string, fits func(string) bool) string {
	for ; !fits(folder); folder = path.Dir(folder) {
		if folder == "." {
			return ""
		}
	}
	return folder
}

func workspaceAbove(code *codebase.Codebase, folder string) string {
	return nearest(folder, func(folder string) bool { return code.Exists(path.Join(folder, "go.work")) })
}

// members gives the modules of the code base that a folder's go.work uses. The go command reports a broken one.
func members(code *codebase.Codebase, folder string) (modules []string) {
	text, _ := code.Read(path.Join(folder, "go.work"))
	work, err := modfile.ParseWork("go.work", []byte(text), nil)
	if err != nil {
		return nil
	}
	for _, use := range work.Use {
		if module := code.Relative(folder, use.Path); module != "" && code.Has(path.Join(module, "go.mod")) {
			modules = append(modules, module)
		}
	}
	return modules
}

// patterns names all of a project's packages.
func patterns(project *toolchain.Project) (all []string) {
	modules := members(project.Code, project.Dir)
	if len(modules) == 0 {
		return []string{"./..."}
	}
	for _, module := range modules {
		all = append(all, "./"+path.Join(project.Local(module), "..."))
	}
	return all
}

func environment(project *toolchain.Project) (env []string) {
	if flags := os.Getenv("GOFLAGS"); strings.Contains(flags, "-mod=mod") { // It would let go.mod be rewritten.
		env = append(env, "GOFLAGS="+strings.ReplaceAll(flags, "-mod=mod", "-mod=readonly"))
	}
	// The go command refuses a module that lies under a workspace and is not in it.
	if work := workspaceAbove(project.Code, project.Dir); work != "" && work != project.Dir && len(members(project.Code, work)) > 0 {
		env = append(env, "GOWORK=off")
	}
	return env
}

func goCommand(project *toolchain.Project, args ...string) proc.Command {
	return proc.Command{Args: append([]string{"go"}, args...), Env: environment(project)}
}

// Build compiles every package, and keeps no binary.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return build(ctx, project, os.DevNull, patterns(project))
}

func build(ctx context.Context, project *toolchain.Project, output string, packages []string) toolchain.Outcome {
	result, blocked := project.Run(ctx, installGo,
		goCommand(project, append([]string{"build", "-buildvcs=false", "-o", output}, packages...)...))
	return conclude(project, toolchain.Outcome{Tool: "go build", Blocked: blocked, Output: result.Output()}, result, result.Stderr)
}
