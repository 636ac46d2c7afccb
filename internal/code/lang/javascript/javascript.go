// Package javascript builds, tests, lints and starts JavaScript and TypeScript projects.
package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Toolchain is the toolchain of the projects that have a package.json.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "JavaScript/TypeScript" }

// Detect gives the packages that hold code or command others that do, less the workspace members that their root tests.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	var dirs []string
	for _, p := range findPackages(code) {
		if p.testedBy == nil && (p.holdsCode() || p.testsMembers || p.commandsInner()) {
			dirs = append(dirs, p.dir)
		}
	}
	return dirs
}

// pkg is a folder with a package.json.
type pkg struct {
	manifest
	dir string
	// files holds its JavaScript and TypeScript files, relative to dir, without those of packages inside it.
	files []string
	// testedBy is the workspace root that runs its tests, if it has no test script of its own.
	testedBy     *pkg
	testsMembers bool
	// hasInner says that packages with code lie inside it.
	hasInner bool
}

// commandsInner reports whether the package has scripts that may stand for those of the packages inside it.
func (p *pkg) commandsInner() bool {
	return p.hasInner && (p.testScript() != "" || len(p.members) > 0 && p.Scripts["build"]+p.Scripts["lint"] != "")
}

// onlyGathers reports whether all of the package's code is that of other projects.
func (p *pkg) onlyGathers() bool { return p.hasInner && !p.holdsCode() && !p.testsMembers }

// findPackages gives the packages in the order of their folders.
func findPackages(code *codebase.Codebase) []*pkg {
	var packages []*pkg
	byDir := map[string]*pkg{}
	for _, name := range code.Files {
		if dir := path.Dir(name); path.Base(name) == "package.json" && !isFixture(dir) {
			if p := (&pkg{dir: dir, manifest: readManifest(code, dir)}); dir == "." || !p.isMarker() {
				packages, byDir[dir] = append(packages, p), p
			}
		}
	}
	for _, name := range code.Files {
		if language := syntax.LanguageOf(name); language != syntax.JavaScript && language != syntax.TypeScript {
			continue
		}
		if p := enclosing(byDir, name); p != nil {
			p.files = append(p.files, strings.TrimPrefix(name, p.dir+"/"))
		}
	}
	for _, p := range packages {
		root := enclosing(byDir, p.dir)
		if root == nil {
			continue
		}
		root.hasInner = root.hasInner || p.holdsCode()
		if p.testScript() == "" && root.hasMember(strings.TrimPrefix(p.dir, root.dir+"/")) && root.startsRunner() {
			p.testedBy, root.testsMembers = root, true
		}
	}
	slices.SortFunc(packages, func(a, b *pkg) int { return strings.Compare(a.dir, b.dir) })
	return packages
}

func enclosing(byDir map[string]*pkg, name string) *pkg {
	for name != "." {
		if name = path.Dir(name); byDir[name] != nil {
			return byDir[name]
		}
	}
	return nil
}

func isFixture(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(folder string) bool { return strings.Trim(folder, "_") == "fixtures" })
}

// Top-level folders whose scripts serve the developers, and are not the product.
var sideFolders = []string{"scripts", "docs", "examples", "example", "bench", "benchmarks", "public"}

// isSource tells product code from tests, declarations and the settings of tools.
func isSource(name string) bool {
	top, _, isNested := strings.Cut(name, "/")
	base := path.Base(name)
	switch {
	case syntax.IsTestPath(name), strings.HasPrefix(name, "."), isDeclaration(name), syntax.IsGenerated(name, ""):
		return false
	case isNested:
		return !slices.Contains(sideFolders, top) && !strings.Contains(base, ".stories.") && !strings.HasPrefix(base, "setupTests.")
	}
	return !text.ContainsAny(strings.ToLower(base), ".config.", ".conf.", ".setup.", ".workspace.", "gulpfile.", "gruntfile.", "test-")
}

func isDeclaration(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".d")
}

// holdsCode is false for a package that only brings tools, at most for the browser scripts of another language's site.
func (p *pkg) holdsCode() bool {
	return slices.ContainsFunc(p.files, func(name string) bool {
		return syntax.IsTestPath(name) || isSource(name) && !strings.Contains("/"+name, "/static/")
	})
}
