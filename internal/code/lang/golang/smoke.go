package golang

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Programs in these folders are no product, and often rewrite source whatever their arguments.
var sideFolders = []string{"example", "examples", "tools", "scripts", "hack", "gen", "codegen"}

// listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Name, Dir   string
	GoFiles, CgoFiles, Deps []string
}

func (p listedPackage) files(project *toolchain.Project) (files []string) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		if file := project.Path(filepath.Join(p.Dir, name)); project.Code.Has(file) {
			files = append(files, file)
		}
	}
	return files
}

// Smoke starts each main package, as a server or with --help. A library that built passes.
func (Toolchain) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	result, blocked := project.Run(ctx, installGo, goCommand(project,
		append([]string{"list", "-buildvcs=false", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Deps"}, patterns(project)...)...))
	if blocked != "" || result.ExitCode != 0 {
		return conclude(project, toolchain.Outcome{Tool: "go list", Blocked: blocked, Output: result.Stderr}, result, result.Stderr)
	}
	var mains []listedPackage
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(strings.NewReader(result.Stdout)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			return toolchain.Outcome{Blocked: "the output of go list cannot be read: " + err.Error()}
		}
		if packages[pkg.ImportPath] = pkg; pkg.Name == "main" && len(pkg.files(project)) > 0 {
			mains = append(mains, pkg)
		}
	}
	products := slices.DeleteFunc(slices.Clone(mains), func(pkg listedPackage) bool {
		inside, _ := filepath.Rel(project.Abs("."), pkg.Dir) // Both are absolute.
		return slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"),
			func(folder string) bool { return slices.Contains(sideFolders, folder) })
	})
	var outcomes []toolchain.Outcome
	for i, pkg := range products {
		outcomes = append(outcomes,
			start(ctx, project, readProgram(project, pkg, packages), filepath.Join(project.Scratch, "bin", strconv.Itoa(i))))
	}
	if len(products) == 0 {
		outcomes = append(outcomes, toolchain.Outcome{Tool: "a library, and it builds"})
	}
	if left := len(mains) - len(products); left > 0 {
		outcomes = append(outcomes, toolchain.Outcome{Tool: fmt.Sprintf("examples and tools not started: %d", left)})
	}
	return toolchain.Merge(outcomes...)
}

func start(ctx context.Context, project *toolchain.Project, p program, folder string) toolchain.Outcome {
	binary := filepath.Join(folder, path.Base(p.importPath))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return toolchain.Outcome{Blocked: "there is no room for a binary: " + err.Error()}
	}
	if built := build(ctx, project, binary, []string{p.importPath}); built.HasFailure() || built.Blocked != "" {
		return built
	}
	command := proc.Command{Args: []string{binary}, Dir: project.RunFolder(".")}
	// A program with subcommands may still serve when it is given none; a health route makes that worth a try.
	if health := toolchain.HealthPaths(project, p.files); p.listens && (!p.hasSubcommands || len(health) > 0) {
		served := toolchain.ProbeServer(ctx, project, toolchain.Server{Command: command, HealthPaths: health, AnyProtocol: true})
		if isCLI := served.WantsArguments() || p.hasSubcommands && served.Exited(); !isCLI {
			return served.At(p.mainFile, p.mainLine)
		}
	}
	return toolchain.ProbeHelp(ctx, project, command).At(p.mainFile, p.mainLine)
}
