package python

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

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
	if len(missing) == 0 {
		return outcome
	}
	const shown = 5
	how := p.install("-e .") + " and its extras for testing (or uv sync, or poetry install)"
	if p.Code.Has(p.File("requirements.txt")) {
		how = p.install("-r " + p.File("requirements.txt"))
	}
	return toolchain.Outcome{
		Tool: outcome.Tool, Output: outcome.Output,
		Blocked: fmt.Sprintf("dependencies are not installed (%s); install them with %s",
			strings.Join(missing[:min(len(missing), shown)], ", "), how),
	}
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
