// Package ruby reads Ruby, and builds and tests its projects.
package ruby

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var tools toolchain.Toolchain = Toolchain{}

// Toolchain runs Ruby, with Bundler where there is a Gemfile.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Ruby" }

// Detect gives the folders that have a Gemfile or a gemspec and code, and those with tests and neither.
func (Toolchain) Detect(code *codebase.Codebase) []string { return layout.Folders(code) }

var layout = toolchain.Layout{
	Extension: ".rb", IsTest: isTestFile, IsSource: isProductFile,
	IsManifest: func(name string) bool { return name == "Gemfile" || name == "gems.rb" || path.Ext(name) == ".gemspec" },
}

var (
	testFolders = []string{"test", "tests", "spec"}
	// sideFolders hold settings, migrations and the developers' scripts, which are not the product.
	sideFolders = strings.Fields(`bin exe config db script scripts tasks rakelib tools examples example benchmark benchmarks bench
		doc docs features fastlane _plugins Formula Casks`)
)

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// isTestFile tells the files that a runner is given from their helpers.
func isTestFile(name string) bool {
	base := path.Base(name)
	isNamedSo := text.HasAnySuffix(base, "_test.rb", "_spec.rb") || text.HasAnyPrefix(base, "test_", "spec_")
	return isNamedSo && !text.OneOf(base, "test_helper.rb", "spec_helper.rb") && (base == name || slices.Contains(testFolders, topOf(name))) &&
		!text.ContainsAny(name, "/fixtures/", "/dummy/", "/support/", "/templates/")
}

func isProductFile(name string) bool {
	return !slices.Contains(testFolders, topOf(name)) && !slices.Contains(sideFolders, topOf(name)) && !isTestFile(name) &&
		name[0] != '.' && name != "gems.rb" && !isTemplate(name) && path.Base(name) != "extconf.rb"
}

// isTemplate tells what a generator fills in, or a test reads, and so need not be Ruby as it stands.
func isTemplate(name string) bool {
	return strings.Contains(name, "generators/") && strings.Contains(name, "/templates/") ||
		slices.Contains(testFolders, topOf(name)) && strings.Contains(name, "/fixtures/")
}

// project is a toolchain.Project with its Ruby files.
type project struct {
	*toolchain.Project
	files []string
	// gemfile is a path of the code base, or empty without Bundler.
	gemfile string
}

func open(base *toolchain.Project) *project {
	return &project{base, layout.Projects(base.Code)[base.Dir], base.Nearest("Gemfile", "gems.rb")}
}

// Build compiles every file, in memory.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	return p.compile(ctx, "ruby -c", "error", slices.Concat(p.files, p.programs()))
}

var compilerMessage = lazy.Regexp(`(?s)^(.+?):(\d+): (?:warning: )?(.*)`)

// compile gives the compiler's messages of one kind.
func (p *project) compile(ctx context.Context, tool, kind string, files []string) toolchain.Outcome {
	files = lists.Filter(files, func(name string) bool { return !isTemplate(name) })
	r := p.do(ctx, tool, job{name: "compile", files: files})
	for _, e := range r.of(kind) {
		problem := toolchain.Problem{Path: p.File(e.File), Code: "ruby", Message: e.Message, Warning: kind == "warning"}
		if match := compilerMessage().FindStringSubmatch(e.Message); match != nil {
			problem.Path, problem.Line, problem.Message = p.Path(match[1]), toolchain.Number(match[2]), strings.TrimSpace(match[3])
		}
		r.Problems = append(r.Problems, problem)
	}
	return r.conclude()
}
