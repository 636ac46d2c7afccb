package codebase

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

var (
	dependencyFile = lazy.Regexp(`^(?:go\.mod|tools\.go|package\.json|pyproject\.toml|setup\.(?:py|cfg)|requirements[\w.-]*\.(?:txt|in)|` +
		`pipfile|cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?)$`)
	// notDependency matches a comment, and an entry such as a script, whose value is words and not a version.
	notDependency = lazy.Regexp(`(?m)(?:^|\s)(?://|#).*|[\w:.-]+"?\s*[:=]\s*"[a-zA-Z./](?:[^"\\]|\\.)*"`)
	templateFile  = lazy.Regexp(`\.(?:tmpl|tpl|gotmpl|template|j2|jinja2?|mustache|hbs|ejs|ftl|vm|tera|in|sh)$`)
)

// UnprovenOutputs gives the new files that count as generated only because the same change names a generator,
// which is no dependency of the project.
func (c *Codebase) UnprovenOutputs(ctx context.Context, generated []string) []string {
	if c.Change == nil {
		return nil
	}
	inBase := sync.OnceValue(func() *generators {
		old := lists.Filter(c.Files, func(name string) bool { return c.Change.Files[name] == nil || !c.Change.Files[name].Added })
		return findGenerators(append(old, c.Change.Deleted...), func(name string) string {
			if c.Change.Files[name] == nil && c.Has(name) {
				return c.readOrNothing(name)
			}
			written, _ := c.Change.ReadBase(ctx, name) // What cannot be read shows no generator.
			return written
		})
	})
	installed := sync.OnceValue(func() *generators { return &generators{protos: c.generators().protos, names: c.dependencies()} })
	return lists.Filter(generated, func(name string) bool {
		if c.Change.BaseName(name) != "" {
			return false
		}
		written := c.readOrNothing(name)
		return c.whyGenerated(name, written) != "" && c.whyGeneratedBy(installed, name, written) == "" &&
			c.whyGeneratedBy(inBase, name, written) == ""
	})
}

func (c *Codebase) readOrNothing(name string) string {
	written, _ := c.Read(name) // What cannot be read shows no generator.
	return written
}

// dependencies gives the words in the names of what the project depends on.
func (c *Codebase) dependencies() map[string]bool {
	var names []string
	for _, name := range c.Files {
		if dependencyFile().MatchString(strings.ToLower(path.Base(name))) {
			undotted := strings.ReplaceAll(notDependency().ReplaceAllString(c.readOrNothing(name), " "), ".", " ")
			names = append(names, wordsOf(undotted+" "+strings.ReplaceAll(undotted, "-", " "))...)
		}
	}
	return lists.Set(names)
}

// HoldsTemplateOf reports whether a generator or a template of the project could write some lines of a file:
// most of them start or end with what stands in its text.
func (c *Codebase) HoldsTemplateOf(output string, first, last int) bool {
	const edge = 6 // Values fill in the rest of a line.
	written := c.readOrNothing(output)
	lines := strings.Split(written, "\n")
	lines = lists.Filter(lists.Map(lines[min(first-1, len(lines)):min(last, len(lines))], withoutLayout), func(line string) bool {
		return strings.Trim(line, "{}();") != ""
	})
	tools := toolsIn(syntax.GeneratedHeader(output, written))
	return slices.ContainsFunc(c.Files, func(name string) bool {
		template := c.templateIn(name, tools)
		return template != "" && 2*lists.Count(lines, func(line string) bool {
			return text.ContainsAny(template, line[:min(edge, len(line))], line[max(0, len(line)-edge):])
		}) > len(lines)
	})
}

// templateIn gives the text that a file may write, if it is a template or a generator: for a program, its strings.
func (c *Codebase) templateIn(name string, tools []string) string {
	lower := strings.ToLower(name)
	if templateFile().MatchString(lower) {
		return withoutLayout(c.readOrNothing(name))
	}
	isNamed := slices.ContainsFunc(tools, func(tool string) bool { return strings.Contains("/"+lower, "/"+stemOf(tool)) })
	if syntax.LanguageOf(name) == "" || !isNamed && !ownGenerator().MatchString(lower) && !isScript(lower) && path.Base(name) != "build.rs" {
		return ""
	}
	file := c.Parse(name)
	if !file.IsParsed() || file.IsGenerated {
		return ""
	}
	strs := lists.Filter(syntax.Tokenize(file), func(token syntax.Token) bool { return token.Sort == syntax.Quoted })
	return withoutLayout(strings.Join(lists.Map(strs, func(token syntax.Token) string { return token.Text }), ""))
}

// withoutLayout also undoes the escapes of strings and formats.
func withoutLayout(written string) string {
	written = strings.NewReplacer(`\n`, "", `\t`, "", `\`, "", "{{", "{", "}}", "}").Replace(written)
	return strings.Join(strings.Fields(written), "")
}
