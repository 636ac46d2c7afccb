package csharp

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// group is what is built together. It holds paths of the code base.
type group struct {
	// targets are the solutions, or the projects, that dotnet is given. projects are all that those build.
	targets, projects []string
}

type project struct {
	*toolchain.Project
	group
}

func open(base *toolchain.Project) *project { return &project{base, findGroups(base.Code)[base.Dir]} }

// argument names a file so that dotnet cannot take it for an option.
func (p *project) argument(file string) string { return "./" + p.Local(file) }

// Detect gives the folder of each solution, and that around projects which are in none and refer to each other.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	return slices.Sorted(maps.Keys(findGroups(code)))
}

var (
	xmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	// reference matches a project's path in a solution of either format, and in another project.
	reference = lazy.Regexp(`(?:", "|<Project\s[^>]*?Path="|<ProjectReference\s[^>]*?Include=")([^"]+\.csproj)"`)
)

func read(code *codebase.Codebase, name string) string {
	content, _ := code.Read(name) // The build reports a file that cannot be read.
	return xmlComment().ReplaceAllString(content, "")
}

// reach gives the projects that building a solution or a project builds.
func reach(code *codebase.Codebase, start string) []string {
	found := []string{start}
	for i := 0; i < len(found); i++ {
		for _, match := range reference().FindAllStringSubmatch(read(code, found[i]), -1) {
			name := code.Relative(path.Dir(found[i]), strings.ReplaceAll(match[1], `\`, "/"))
			if code.Has(name) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
	}
	return lists.Filter(found, func(name string) bool { return path.Ext(name) == ".csproj" })
}

func findGroups(code *codebase.Codebase) map[string]group {
	var all []group
	for _, name := range code.Files {
		if text.HasAnySuffix(name, ".sln", ".slnx", ".csproj") {
			all = append(all, group{[]string{name}, reach(code, name)})
		}
	}
	// The largest come first, so that what they build is not built again.
	slices.SortStableFunc(all, func(a, b group) int { return cmp.Or(b.rank()-a.rank(), len(b.projects)-len(a.projects)) })
	var kept []group
	isBuilt := map[string]bool{}
	for _, g := range all {
		if !slices.ContainsFunc(g.projects, func(name string) bool { return !isBuilt[name] }) {
			continue
		}
		maps.Copy(isBuilt, lists.Set(g.projects))
		kept = append(slices.DeleteFunc(kept, func(other group) bool {
			belongs := g.rank() == 0 && slices.ContainsFunc(other.projects, func(name string) bool { return slices.Contains(g.projects, name) })
			if belongs {
				g = other.with(g)
			}
			return belongs
		}), g)
	}
	groups := map[string]group{}
	for _, g := range kept {
		groups[g.folder()] = groups[g.folder()].with(g)
	}
	return groups
}

// rank is 1 for a solution, and 0 for a project.
func (g group) rank() int {
	return lists.Count(g.targets[:1], func(name string) bool { return path.Ext(name) != ".csproj" })
}

func (g group) with(other group) group {
	return group{slices.Concat(g.targets, other.targets), lists.DistinctBy(slices.Concat(g.projects, other.projects), path.Clean)}
}

// folder is the innermost that holds all of the group.
func (g group) folder() string {
	return lists.Find(toolchain.Upward(path.Dir(g.targets[0])), func(folder string) bool {
		isOutside := func(name string) bool { return folder != "." && !strings.HasPrefix(name, folder+"/") }
		return !slices.ContainsFunc(slices.Concat(g.targets, g.projects), isOutside)
	})
}

// settings gives the text of a project, and of the files that MSBuild adds to it.
func (p *project) settings(file string) string {
	files := []string{file}
	for _, folder := range toolchain.Upward(path.Dir(file)) {
		files = append(files, path.Join(folder, "Directory.Build.props"), path.Join(folder, "Directory.Build.targets"))
	}
	return strings.Join(lists.Map(files, func(name string) string { return read(p.Code, name) }), "")
}

var testPackage = lazy.Regexp(
	`(?i)"(?:Microsoft\.NET\.Test\.Sdk|MSTest(?:\.Sdk[^"]*)?|xunit(?:\.v3(?:\.mtp-v\d)?)?|NUnit3TestAdapter|TUnit)"|` +
		`<IsTestProject>\s*true`)

// isTest goes by the name too where the sign is in a shared file, which may hold it under a condition.
func (p *project) isTest(file string) bool {
	return testPackage().MatchString(read(p.Code, file)) ||
		text.ContainsAny(strings.ToLower(p.Local(file)), "test", "spec") && testPackage().MatchString(p.settings(file))
}

// sources gives the C# files of a project, without those of the projects inside it.
func (p *project) sources(file string) []string {
	owners := lists.Set(lists.Map(p.projects, path.Dir))
	return lists.Filter(p.Files(), func(name string) bool {
		return path.Ext(name) == ".cs" && lists.Find(toolchain.Upward(path.Dir(name)),
			func(folder string) bool { return owners[folder] }) == path.Dir(file)
	})
}
