package toolchain

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/codebase"
)

// Layout finds the projects of a language whose manifests list neither members nor files.
type Layout struct {
	Extension string
	// These take a path as seen from a project's folder.
	IsManifest, IsTest, IsSource func(name string) bool
}

var testFolders = []string{"test", "tests", "spec"}

// Folders gives those of the projects, in order.
func (l Layout) Folders(code *codebase.Codebase) []string {
	return slices.Sorted(maps.Keys(l.Projects(code)))
}

// Projects gives each project's files of code, as seen from its folder. A project has a manifest and code, or only tests.
// A package with no tests of its own belongs to the project around it.
func (l Layout) Projects(code *codebase.Codebase) map[string][]string {
	folders := map[string]bool{}
	for _, name := range code.Files {
		if _, isAmongTests := aboveTests(name); l.IsManifest(path.Base(name)) && !isAmongTests {
			folders[path.Dir(name)] = true
		}
	}
	for _, name := range code.Files {
		if above, _ := aboveTests(name); path.Ext(name) == l.Extension && nearest(folders, name) == "" && l.IsTest(below(above, name)) {
			folders[above] = true
		}
	}
	projects := l.shareOut(code, folders)
	maps.DeleteFunc(folders, func(folder string, _ bool) bool {
		isInner := folder != "." && slices.ContainsFunc(projects[nearest(folders, folder)], l.IsTest)
		return !slices.ContainsFunc(projects[folder], l.IsTest) && (isInner || !slices.ContainsFunc(projects[folder], l.IsSource))
	})
	return l.shareOut(code, folders)
}

func (l Layout) shareOut(code *codebase.Codebase, folders map[string]bool) map[string][]string {
	projects := map[string][]string{}
	for _, name := range code.Files {
		if folder := nearest(folders, name); folder != "" && path.Ext(name) == l.Extension {
			projects[folder] = append(projects[folder], below(folder, name))
		}
	}
	return projects
}

// aboveTests gives the folder that holds the tests folder around a file, or else the file's own.
func aboveTests(name string) (folder string, isAmongTests bool) {
	parts := strings.Split(path.Dir(name), "/")
	if at := slices.IndexFunc(parts, func(part string) bool { return slices.Contains(testFolders, strings.ToLower(part)) }); at >= 0 {
		return path.Clean(path.Join(parts[:at]...)), true
	}
	return path.Dir(name), false
}

// nearest gives the innermost of the folders around a path, or nothing.
func nearest(folders map[string]bool, name string) string {
	for _, folder := range Upward(path.Dir(name)) {
		if folders[folder] {
			return folder
		}
	}
	return ""
}

func below(folder, name string) string { return strings.TrimPrefix(name, folder+"/") }
