// Package php reads PHP, and builds and tests its projects.
package php

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var tools toolchain.Toolchain = Toolchain{}

//go:embed scripts/*.php
var scripts embed.FS

const installPHP = "install it with `apt-get install php-cli php-xml php-mbstring php-pcov` or `brew install php`"

// Toolchain runs PHP, with the packages that Composer has installed.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "PHP" }

// Detect gives the folders that have code and a composer.json or PHPUnit's settings, and those with tests and neither.
func (Toolchain) Detect(code *codebase.Codebase) []string { return layout.Folders(code) }

var (
	phpunitFiles = []string{"phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"}
	layout       = toolchain.Layout{
		Extension: ".php", IsTest: isTestFile, IsSource: isProductFile,
		IsManifest: func(name string) bool { return name == "composer.json" || slices.Contains(phpunitFiles, name) },
	}
	// sideFolders hold settings, migrations, pages and the developers' scripts.
	sideFolders = strings.Fields(`bin bootstrap config database migrations public resources routes storage var lang templates views
		scripts tools examples example benchmarks doc docs stubs`)
)

func isAmongTests(name string) bool {
	return text.ContainsAny("/"+strings.ToLower(name), "/test/", "/tests/")
}

func isTestFile(name string) bool {
	return strings.HasSuffix(name, "Test.php") && (isAmongTests(name) || path.Dir(name) == ".")
}

func isProductFile(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return !isAmongTests(name) && !isTestFile(name) && !slices.Contains(sideFolders, top) && name[0] != '.' &&
		!text.OneOf(name, "rector.php", "ecs.php", "deploy.php", "server.php") && !strings.HasSuffix(name, ".blade.php")
}

// project is a toolchain.Project with its PHP files and its composer.json.
type project struct {
	*toolchain.Project
	files    []string
	composer struct {
		Require, Autoload map[string]any
		// Bin is a name, or a list of them.
		Bin    json.RawMessage
		Config struct {
			Vendor string `json:"vendor-dir"`
			Bin    string `json:"bin-dir"`
		}
	}
}

func open(base *toolchain.Project) *project {
	p := &project{Project: base, files: layout.Projects(base.Code)[base.Dir]}
	_ = json.Unmarshal([]byte(p.Text("composer.json")), &p.composer) // The build reports one that is no JSON.
	return p
}

// vendor gives the absolute path of something that Composer installs. A package of a larger repository may use that of the top.
func (p *project) vendor(name string) string {
	own := p.Abs(cmp.Or(p.composer.Config.Vendor, "vendor"))
	above := lists.Map(toolchain.Upward(p.Dir), func(folder string) string { return filepath.Join(p.Code.Dir, folder, "vendor") })
	return filepath.Join(cmp.Or(lists.Find(append([]string{own}, above...), isThere), own), name)
}

func isThere(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// notInstalled says so if the project needs Composer's autoloader and lacks it.
func (p *project) notInstalled() string {
	needs := len(p.composer.Autoload) > 0
	for name := range p.composer.Require {
		needs = needs || strings.Contains(name, "/")
	}
	if needs && !isThere(p.vendor("autoload.php")) {
		return "dependencies are not installed; run `composer install`"
	}
	return ""
}

// installed gives the absolute path of a program that Composer has installed for the project, or nothing.
func (p *project) installed(program string) string {
	return lists.Find([]string{p.vendor("bin/" + program), p.Abs(path.Join(cmp.Or(p.composer.Config.Bin, "vendor/bin"), program))}, isThere)
}

// Build parses every file. PHP finds its other errors only with a process for each, so it compiles those of the change, or a few.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	const few = 200
	p := open(base)
	if manifest := p.Text("composer.json"); manifest != "" && !json.Valid([]byte(manifest)) {
		return toolchain.Outcome{Tool: "php -l", Problems: []toolchain.Problem{{Path: p.File("composer.json"), Message: "It is not JSON."}}}
	}
	folder, blocked := p.Fresh("build", scripts)
	if blocked != "" {
		return toolchain.Outcome{Blocked: blocked}
	}
	files := lists.Filter(p.files, func(name string) bool {
		return !text.ContainsAny("/"+strings.ToLower(name), "/fixtures/", "/fixture/", "/_files/", "/stubs/", ".blade.php") || isProductFile(name)
	})
	parsed := p.check(ctx, proc.Command{Args: []string{"php", filepath.Join(folder, "parse.php")}, Stdin: strings.Join(files, "\x00")})
	if parsed.HasFailure() || parsed.Blocked != "" {
		return parsed
	}
	if p.Code.Change != nil {
		files = lists.Filter(files, func(name string) bool { return p.Code.Change.Files[p.File(name)] != nil })
	}
	return toolchain.Join(parsed, p.compile(ctx, files[:min(len(files), few)]))
}

func (p *project) compile(ctx context.Context, files []string) toolchain.Outcome {
	quiet, base := *p, *p.Project
	quiet.Project, base.Progress = &base, nil
	return toolchain.Join(iter.Map(files, func(name *string) toolchain.Outcome {
		return quiet.check(ctx, proc.Command{Args: []string{"php", "-d", "display_errors=1", "-d", "log_errors=0", "-l", "./" + *name}})
	})...)
}

var fatalError = lazy.Regexp(`(?m)^(?:PHP )?(?:Parse|Fatal) error: +(.*) in (.+) on line (\d+)`)

func (p *project) check(ctx context.Context, command proc.Command) toolchain.Outcome {
	r := p.RunAs(ctx, "php -l", installPHP, command)
	for _, match := range fatalError().FindAllStringSubmatch(r.Result.Stdout, -1) {
		r.Problems = append(r.Problems,
			toolchain.Problem{Path: p.Path(match[2]), Line: toolchain.Number(match[3]), Code: "php", Message: match[1]})
	}
	return r.Finish()
}
