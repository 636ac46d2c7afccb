// Package python compiles, tests, lints and starts Python projects.
package python

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Toolchain is the toolchain of Python projects.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Python" }

// Detect gives the folders that have a manifest and code, and those with tests and no manifest.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	return slices.Sorted(maps.Keys(findProjects(code)))
}

var (
	manifests        = []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"}
	foreignManifests = []string{"go.mod", "tsconfig.json", "Cargo.toml", "pom.xml"}
	// Top-level folders and files that serve the developers, and are not the product.
	sideFolders = []string{"scripts", "tools", "hack", "docs", "doc", "examples", "benchmarks"}
	sideFiles   = []string{"setup.py", "noxfile.py", "manage.py", "fabfile.py", "gunicorn.conf.py"}
)

// findProjects gives each project's Python files, relative to its folder.
func findProjects(code *codebase.Codebase) map[string][]string {
	projects := map[string][]string{}
	for _, name := range code.Files {
		if slices.Contains(manifests, path.Base(name)) && !syntax.IsTestPath(path.Dir(name)+"/any.py") {
			projects[path.Dir(name)] = nil
		}
	}
	for _, name := range code.Files {
		if _, isOwned := owner(projects, name); !isOwned && isTestModule(name) {
			projects[rootOfTests(name)] = nil
		}
	}
	for _, name := range code.Files {
		if dir, isOwned := owner(projects, name); isOwned && path.Ext(name) == ".py" {
			projects[dir] = append(projects[dir], strings.TrimPrefix(name, dir+"/"))
		}
	}
	maps.DeleteFunc(projects, func(dir string, files []string) bool { return !isProject(code, dir, files) })
	return projects
}

func owner(projects map[string][]string, name string) (string, bool) {
	for name != "." {
		name = path.Dir(name)
		if _, found := projects[name]; found {
			return name, true
		}
	}
	return "", false
}

func isTestModule(name string) bool {
	base := path.Base(name)
	return path.Ext(base) == ".py" && (strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py") || base == "tests.py")
}

// rootOfTests gives the folder above a test's tests folder, or else its own.
func rootOfTests(name string) string {
	folders := strings.Split(path.Dir(name), "/")
	if at := slices.IndexFunc(folders, func(folder string) bool { return folder == "tests" || folder == "test" }); at >= 0 {
		folders = folders[:at]
	}
	return path.Clean(path.Join(folders...))
}

// isProject is false for a few scripts with their requirements, as for a docs site or beside another language's code.
func isProject(code *codebase.Codebase, dir string, files []string) bool {
	has := func(name string) bool { return code.Has(path.Join(dir, name)) }
	switch {
	case slices.ContainsFunc(files, isTestModule):
		return true
	case !slices.ContainsFunc(files, isSource):
		return false
	case has("pyproject.toml") || has("setup.py"):
		return true
	}
	top, _, _ := strings.Cut(dir, "/")
	return !slices.Contains(sideFolders, top) && (top == "." || top[0] != '.') && !slices.ContainsFunc(foreignManifests, has)
}

// isSource tells product code from tests, migrations and the developers' scripts.
func isSource(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return !syntax.IsTestPath(name) && !syntax.IsGenerated(name, "") && !strings.HasPrefix(name, ".") &&
		!slices.Contains(sideFolders, top) && !slices.Contains(sideFiles, name) &&
		!strings.Contains("/"+name, "/migrations/") && !strings.Contains("/"+name, "/alembic/")
}

// Build byte-compiles every file, in memory.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(ctx, base)
	outcome := toolchain.Outcome{Tool: "python compile"}
	outcome.Blocked = p.ask(ctx, "compile", p.files, &outcome.Problems)
	for i := range outcome.Problems {
		outcome.Problems[i].Path = p.File(outcome.Problems[i].Path)
	}
	if p.broken != nil {
		outcome.Problems = append(outcome.Problems, *p.broken)
	}
	return outcome
}

var importedTop = lazy.Regexp(`(?m)^\s*(?:from|import)\s+(\w+|\.)`)

// imports gives the first names of the modules that a file imports, and "." for a relative import.
func (p *project) imports(name string) []string {
	return lists.Map(importedTop().FindAllStringSubmatch(p.text(name), -1), func(match []string) string { return match[1] })
}

// sources gives the product code. A folder such as tools belongs to it if the rest imports it, or there is no rest.
func (p *project) sources() []string {
	imported, hasRest := map[string]bool{}, false
	for _, name := range p.files {
		if isSource(name) {
			hasRest = true
			for _, top := range p.imports(name) {
				imported[top] = true
			}
		}
	}
	scenarios := p.behaveFolders()
	return slices.DeleteFunc(slices.Clone(p.files), func(name string) bool {
		if slices.ContainsFunc(scenarios, func(folder string) bool {
			return name == path.Join(folder, "environment.py") || strings.HasPrefix(name, path.Join(folder, "steps")+"/")
		}) {
			return true
		}
		if top, inner, _ := strings.Cut(name, "/"); slices.Contains(sideFolders, top) && (imported[top] || !hasRest) {
			return !isSource(inner)
		}
		return !isSource(name)
	})
}

// scriptFolders gives the folders whose files import each other by bare names, as they can when one of them is run.
func (p *project) scriptFolders() []string {
	var folders []string
	isPackage := map[string]bool{".": true}
	for _, name := range p.sources() {
		folder := path.Dir(name)
		for _, top := range p.imports(name) {
			if top == "." || top == path.Base(folder) {
				isPackage[folder] = true
			} else if p.Code.Has(p.File(path.Join(folder, top+".py"))) || p.Code.Has(p.File(path.Join(folder, top, "__init__.py"))) {
				folders = append(folders, folder)
			}
		}
	}
	return slices.DeleteFunc(distinct(folders), func(folder string) bool {
		return isPackage[folder] || p.Code.Has(p.File(folder+"/__init__.py"))
	})
}
