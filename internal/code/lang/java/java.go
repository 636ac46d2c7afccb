// Package java builds, tests, lints and starts Maven and Gradle projects, in Java and Kotlin.
package java

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// Toolchain runs Maven.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Java" }

// Detect gives each folder with a pom.xml that is neither another's module nor one of its resources.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	var folders []string
	covered := map[string]bool{}
	for _, name := range code.Files {
		if path.Base(name) != "pom.xml" || isResource(code, name) {
			continue
		}
		folders = append(folders, path.Dir(name))
		for _, member := range readReactor(code, path.Dir(name))[1:] {
			covered[member.dir] = true
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(folders, func(folder string) bool { return covered[folder] })
}

func isResource(code *codebase.Codebase, name string) bool {
	return slices.ContainsFunc([]string{"/src/main/", "/src/test/", "/src/it/"}, func(sources string) bool {
		owner, _, inside := strings.Cut("/"+name, sources)
		return inside && hasAny(code, path.Join(".", owner), append([]string{"pom.xml"}, gradleBuilds...)...)
	})
}

// Build compiles the main sources of every module.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	for _, m := range modules {
		if project.Code.Has(path.Join(m.dir, "pom.xml")) {
			toolchain.HideOutput(m.target(project))
		}
	}
	return maven(ctx, project, nil, modules.withoutLinters(project, "compile")...).conclude(toolchain.Outcome{Tool: "mvn compile"})
}

// module is a folder with a pom.xml, and what is read of that.
type module struct {
	dir, text string

	Artifact string `xml:"artifactId"`
	Parent   struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
	} `xml:"parent"`
	Modules  []string `xml:"modules>module"`
	Profiles []struct {
		IsDefault bool     `xml:"activation>activeByDefault"`
		Modules   []string `xml:"modules>module"`
	} `xml:"profiles>profile"`
	Plugins        []plugin `xml:"build>plugins>plugin"`
	ManagedPlugins []plugin `xml:"build>pluginManagement>plugins>plugin"`
}

type plugin struct {
	Artifact   string    `xml:"artifactId"`
	Settings   *settings `xml:"configuration"`
	Executions []struct {
		ID       string    `xml:"id"`
		Goals    []string  `xml:"goals>goal"`
		Settings *settings `xml:"configuration"`
	} `xml:"executions>execution"`
}

type settings struct {
	ArgLine           string `xml:"argLine"`
	ViolationSeverity string `xml:"violationSeverity"`
	FailurePriority   string `xml:"failurePriority"`
}

// reactor is a project's modules, its top first.
type reactor []*module

// readReactor follows the modules of a folder's pom. Maven reports one that is missing or broken.
func readReactor(code *codebase.Codebase, dir string) (all reactor) {
	seen := map[string]bool{}
	for pending := []string{dir}; len(pending) > 0; pending = pending[1:] {
		m := &module{dir: pending[0]}
		if seen[m.dir] {
			continue
		}
		seen[m.dir] = true
		m.text, _ = code.Read(path.Join(m.dir, "pom.xml"))
		_ = reports.DecodeXML([]byte(m.text), m)
		for _, profile := range m.Profiles {
			if profile.IsDefault {
				m.Modules = append(m.Modules, profile.Modules...)
			}
		}
		for _, name := range m.Modules {
			if child := code.Relative(m.dir, strings.TrimSuffix(strings.TrimSpace(name), "/pom.xml")); child != "" {
				pending = append(pending, child)
			}
		}
		all = append(all, m)
	}
	return all
}

func (r reactor) mentions(text string) bool {
	return slices.ContainsFunc(r, func(m *module) bool { return strings.Contains(m.text, text) })
}

// lineage gives a module and its parents in the reactor.
func (r reactor) lineage(m *module) (line reactor) {
	for !slices.Contains(line, m) {
		line = append(line, m)
		m = cmp.Or(lists.Find(r, func(other *module) bool { return other.Artifact == m.Parent.Artifact }), m)
	}
	return line
}

// uses gives the declarations of a plugin that bear on a module, the nearest first.
// One that only pins a version is no use of it.
func (r reactor) uses(m *module, artifact string) (found []plugin) {
	for _, owner := range r.lineage(m) {
		for i, declared := range slices.Concat(owner.Plugins, owner.ManagedPlugins) {
			if declared.Artifact == artifact && (i < len(owner.Plugins) || declared.Settings != nil || len(declared.Executions) > 0) {
				found = append(found, declared)
			}
		}
	}
	return found
}

// setting gives the nearest value that declarations of a plugin have for a setting.
func setting(declarations []plugin, of func(*settings) string) string {
	for _, declared := range declarations {
		var all []*settings
		for _, execution := range declared.Executions {
			all = append(all, execution.Settings)
		}
		for _, s := range append(all, declared.Settings) {
			if s != nil && of(s) != "" {
				return strings.TrimSpace(of(s))
			}
		}
	}
	return ""
}
