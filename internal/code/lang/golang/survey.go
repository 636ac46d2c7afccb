package golang

import (
	"context"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey reads the packages itself, since go list may download modules.
func (Toolchain) Survey(_ context.Context, project *toolchain.Project) (survey toolchain.Survey) {
	survey.Need("go", installGo)
	if goMod, _ := project.Code.Read(project.File("go.mod")); !golangciTool().MatchString(goMod) && golangciFolder(project) != "" {
		survey.Need(golangci, installGolangci)
	}
	packages := readPackages(project)
	for _, folder := range slices.Sorted(maps.Keys(packages)) {
		main := packages[folder]
		if main.Name != "main" ||
			slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return slices.Contains(sideFolders, name) }) {
			continue
		}
		// A package of the project is known by the folder that its import path ends in.
		for i := 0; i < len(main.Deps); i++ {
			for other, pkg := range packages {
				if pkg.Name != "main" && (other == "." || strings.HasSuffix(main.Deps[i], "/"+other)) && !slices.Contains(main.Deps, other) {
					main.Deps = slices.Concat(main.Deps, []string{other}, pkg.Deps)
				}
			}
		}
		p := readProgram(project, main, packages)
		isServer := p.listens && (!p.hasSubcommands || len(toolchain.HealthPaths(project, p.files)) > 0)
		survey.Start("go run "+strings.TrimSuffix("./"+folder, "/."), isServer)
	}
	return survey
}

// readPackages gives the packages by their folders in the project, each with its direct imports.
func readPackages(project *toolchain.Project) map[string]listedPackage {
	packages := map[string]listedPackage{}
	for _, name := range project.Files() {
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, _ := project.Code.Read(name) // The static checks name a file that cannot be read.
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil || strings.Contains(text, "//go:build ignore") {
			continue
		}
		folder := path.Dir(project.Local(name))
		pkg := packages[folder]
		pkg.Name, pkg.Dir, pkg.GoFiles = file.Name.Name, project.Abs(folder), append(pkg.GoFiles, path.Base(name))
		for _, imported := range file.Imports {
			if importPath := strings.Trim(imported.Path.Value, "\"`"); !slices.Contains(pkg.Deps, importPath) {
				pkg.Deps = append(pkg.Deps, importPath)
			}
		}
		packages[folder] = pkg
	}
	return packages
}
