package python

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// manifest is what the gate uses of a project's manifests.
type manifest struct {
	// scripts holds the entry points of the console scripts, such as shop.cli:main.
	scripts []string
	// requirements holds the names of the distributions that it needs everywhere.
	requirements []string
	workspace    workspace
	// broken is set if pyproject.toml is no TOML.
	broken *toolchain.Problem
}

type poetryGroup struct{ Dependencies map[string]any }

type pyproject struct {
	Project struct {
		Scripts      map[string]string
		Dependencies []string
		Extras       map[string][]string `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV     struct{ Workspace workspace }
		Poetry struct {
			Scripts, Dependencies map[string]any
			Group                 map[string]poetryGroup
		}
	}
}

var (
	// A requirement with a marker may not be meant for this interpreter.
	requirement   = lazy.Regexp(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~@#(][^;]*)?$`)
	setupScripts  = lazy.Regexp(`console_scripts["']?\s*(?::\s*\[([^\]]*)|=(.*(?:\n[ \t]+.*)*))`)
	setupRequires = lazy.Regexp(`install_requires\s*=(?:\s*\[([^\]]*)|((?:\r?\n[ \t]+.*)*))`)
	entryPoint    = lazy.Regexp(`=\s*([\w.]+:[\w.]+)`)
)

func readManifest(project *toolchain.Project) manifest {
	var m manifest
	read := func(name string) string {
		text, _ := project.Code.Read(project.File(name)) // Each is optional.
		return text
	}
	var file pyproject
	var anything map[string]any
	text := read("pyproject.toml")
	if invalid, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), &anything)); ok {
		m.broken = &toolchain.Problem{Path: project.File("pyproject.toml"), Code: "pyproject.toml", Message: invalid.Error()}
		m.broken.Line, m.broken.Column = invalid.Position()
	}
	_ = toml.Unmarshal([]byte(text), &file) // A value of an unusual type is the build backend's to judge.
	m.scripts = append(slices.Collect(maps.Values(file.Project.Scripts)), texts(slices.Collect(maps.Values(file.Tool.Poetry.Scripts)))...)
	m.workspace = file.Tool.UV.Workspace
	lines := file.requirements()
	setup := read("setup.py") + "\n" + read("setup.cfg")
	for _, match := range entryPoint().FindAllStringSubmatch(strings.Join(setupScripts().FindAllString(setup, -1), "\n"), -1) {
		m.scripts = append(m.scripts, match[1])
	}
	for _, match := range setupRequires().FindAllStringSubmatch(setup, -1) {
		lines = append(lines, strings.FieldsFunc(match[1]+match[2], func(r rune) bool { return strings.ContainsRune("\"',\n", r) })...)
	}
	for _, name := range project.Files() {
		if name = strings.TrimPrefix(name, project.Dir+"/"); strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt" {
			lines = append(lines, strings.Split(read(name), "\n")...)
		}
	}
	for _, line := range lines {
		if match := requirement().FindStringSubmatch(line); match != nil && match[1] != "python" {
			m.requirements = append(m.requirements, match[1])
		}
	}
	m.scripts, m.requirements = distinct(m.scripts), distinct(m.requirements)
	return m
}

func (f *pyproject) requirements() []string {
	lines := slices.AppendSeq(f.Project.Dependencies, maps.Keys(f.Tool.Poetry.Dependencies))
	for _, extra := range f.Project.Extras {
		lines = append(lines, extra...)
	}
	for _, group := range f.Groups {
		lines = append(lines, texts(group)...)
	}
	for _, group := range f.Tool.Poetry.Group {
		lines = slices.AppendSeq(lines, maps.Keys(group.Dependencies))
	}
	return lines
}

func texts(values []any) []string {
	var found []string
	for _, value := range values {
		if text, ok := value.(string); ok {
			found = append(found, text)
		}
	}
	return found
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// lacking matches what the tools say when a module or a plugin of pytest's is not there.
var lacking = lazy.Regexp(`(?:No module named|stub for module named|stubs not installed for|Import) ['"](\w+)` +
	`|fixture '\w+' not found|unrecognized arguments: --|async def functions are not natively supported|Missing required plugins`)

// excuse turns a failure to find a module into BLOCKED, unless the module is the
// project's own or all that the project declares is installed.
func (p *project) excuse(ctx context.Context, outcome toolchain.Outcome) toolchain.Outcome {
	if !outcome.HasFailure() {
		return outcome
	}
	matches := lacking().FindAllStringSubmatch(fmt.Sprint(outcome.Output, outcome.Problems, outcome.Tests), -1)
	own := p.topNames()
	if matches = slices.DeleteFunc(matches, func(match []string) bool { return own[match[1]] }); len(matches) == 0 {
		return outcome
	}
	var missing []string
	if blocked := p.ask(ctx, "missing", p.requirements, &missing); blocked != "" {
		return outcome
	}
	if !slices.ContainsFunc(matches, func(match []string) bool { return match[1] != "" }) {
		missing = slices.DeleteFunc(missing, func(name string) bool { return !strings.HasPrefix(name, "pytest") })
	}
	how := p.install("-e .") + " and its extras for testing (or uv sync, or poetry install)"
	if p.Code.Has(p.File("requirements.txt")) {
		how = p.install("-r " + p.File("requirements.txt"))
	}
	return outcome.BlockedByMissing(missing, "install them with "+how)
}

// topNames gives the names under which the project's own code is imported.
func (p *project) topNames() map[string]bool {
	names := map[string]bool{}
	for _, name := range p.files {
		top, _, _ := strings.Cut(p.module(name), ".")
		names[top] = top != "alembic" // Its folder is named after the library.
	}
	return names
}

// module gives the dotted name of a file of the project.
func (p *project) module(name string) string {
	if strings.HasPrefix(name, "src/") && p.hasSrcLayout() {
		name = name[len("src/"):]
	}
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, ".py"), "/__init__"), "/", ".")
}
