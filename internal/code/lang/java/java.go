// Package java builds, tests, lints and starts Maven projects.
package java

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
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
		return inside && code.Has(path.Join(".", owner, "pom.xml"))
	})
}

// Build compiles the main sources of every module.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	for _, m := range modules {
		m.hideTarget(project)
	}
	return maven(ctx, project, nil, modules.withoutLinters(project, "compile")...).conclude(toolchain.Outcome{Tool: "mvn compile"})
}

// hideTarget keeps a target folder that the gate makes out of git's sight, whatever the project ignores.
func (m *module) hideTarget(project *toolchain.Project) {
	if project.Code.Has(path.Join(m.dir, "pom.xml")) && os.Mkdir(m.target(project), 0o750) == nil {
		_ = os.WriteFile(m.target(project, ".gitignore"), []byte("*\n"), 0o600) // Maven reports a folder that takes no files.
	}
}
