package config

import (
	"context"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// Parse reads a file. A key that it does not know is refused, since a
// misspelt threshold would otherwise be ignored.
func Parse(ctx context.Context, document *pb.Document) (*Config, error) {
	content, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	root, err := yamltree.Parse(ctx, document.GetPath(), yamltree.Mend(content))
	if err != nil {
		return nil, err
	}
	p := &parser{path: document.GetPath(), config: Default()}
	p.mapping(root, fields{
		"mode":       p.mode,
		"timeout":    func(node *yamltree.Node) { p.config.Timeout = p.duration("timeout", node) },
		"budget":     func(node *yamltree.Node) { p.config.Budget = p.duration("budget", node) },
		"exclude":    p.exclude,
		"thresholds": p.thresholds,
		"commands":   func(node *yamltree.Node) { p.commands(".", node) },
		"projects":   p.projects,
		"app":        p.app,
	})
	return p.config, p.err
}

// parser keeps the first defect that it meets.
type parser struct {
	path   string
	config *Config
	err    error
}

type fields map[string]func(*yamltree.Node)

func (p *parser) refuse(at *yamltree.Node, format string, args ...any) {
	if p.err == nil {
		p.err = refusal.At(refusal.DocumentMalformed, at.Location(p.path), format, args...)
	}
}

func (p *parser) mapping(node *yamltree.Node, known fields) {
	names := slices.Sorted(maps.Keys(known))
	if !node.IsMap() && !node.IsNull() {
		p.refuse(node, "expected a mapping with keys from %s, but found %s", strings.Join(names, ", "), node.Describe())
	}
	seen := map[int]bool{}
	for key, value := range node.Pairs() {
		switch at := slices.IndexFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(key.Text()) }); {
		case at < 0:
			p.refuse(key, "unknown key %q; the keys here are %s", key.Value, strings.Join(names, ", "))
		case seen[at]:
			p.refuse(key, "%s is set twice", names[at])
		default:
			seen[at] = true
			known[names[at]](value)
		}
	}
}

func (p *parser) text(node *yamltree.Node, what string) string {
	if node.Text() == "" {
		p.refuse(node, "expected %s, but found %s", what, node.Describe())
	}
	return node.Text()
}

func (p *parser) mode(node *yamltree.Node) {
	var ok bool
	if p.config.Mode, ok = ParseMode(node.Text()); !ok {
		p.refuse(node, "mode is one of %s, not %s", strings.Join(ModeNames, ", "), node.Describe())
	}
}

func (p *parser) duration(key string, node *yamltree.Node) time.Duration {
	duration, err := time.ParseDuration(strings.ToLower(strings.Join(strings.Fields(node.Text()), "")))
	if err != nil || duration <= 0 {
		p.refuse(node, "%s is a time with its unit, such as 90s or 20m, not %s", key, node.Describe())
	}
	return duration
}

func (p *parser) exclude(node *yamltree.Node) {
	if !node.IsList() && !node.IsNull() {
		p.refuse(node, "exclude is a list of patterns, not %s", node.Describe())
	}
	for _, item := range node.Items() {
		p.config.Exclude = append(p.config.Exclude, p.pattern(item))
	}
}

func (p *parser) pattern(node *yamltree.Node) string {
	pattern := p.text(node, "a path or pattern")
	if !doublestar.ValidatePattern(pattern) {
		p.refuse(node, "%q is not a valid pattern", pattern)
	}
	return pattern
}

func (p *parser) thresholds(node *yamltree.Node) {
	number := func(node *yamltree.Node, what string, most float64) float64 {
		value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(node.Text(), "%")), 64)
		// A percentage of 0.8 is far likelier a fraction than meant, and would pass nearly anything.
		if inRange := value >= 1 && value <= most; err != nil || !inRange {
			p.refuse(node, "expected %s, but found %s", what, node.Describe())
		}
		return value
	}
	const percentage, lines = "a percentage from 1 to 100", "a number of lines"
	warnLines := -1
	p.mapping(node, fields{
		"coverage":   func(node *yamltree.Node) { p.config.Coverage = number(node, percentage, 100) },
		"acceptance": func(node *yamltree.Node) { p.config.Acceptance = number(node, percentage, 100) },
		"max_lines":  func(node *yamltree.Node) { p.config.MaxLines = int(number(node, lines, math.MaxInt32)) },
		"warn_lines": func(node *yamltree.Node) { warnLines = int(number(node, lines, math.MaxInt32)) },
	})
	if p.config.WarnLines = warnLines; warnLines < 0 {
		p.config.WarnLines = p.config.MaxLines * Default().WarnLines / Default().MaxLines
	}
}

func (p *parser) projects(node *yamltree.Node) {
	if !node.IsMap() && !node.IsNull() {
		p.refuse(node, "projects is a mapping from folders to their commands, not %s", node.Describe())
	}
	for folder, commands := range node.Pairs() {
		if !filepath.IsLocal(folder.Text()) {
			p.refuse(folder, "%q is not a folder inside the code base", folder.Value)
		}
		p.commands(path.Clean(folder.Text()), commands)
	}
}

func (p *parser) commands(folder string, node *yamltree.Node) {
	steps := fields{}
	for step, extras := range map[string][]string{"build": nil, "tests": {"junit", "coverage"}, "lint": {"sarif"}, "smoke": {"url"}} {
		steps[step] = func(node *yamltree.Node) {
			if p.config.Projects[folder] == nil {
				p.config.Projects[folder] = map[string]Command{}
			}
			p.config.Projects[folder][step] = p.command(node, extras)
		}
	}
	p.mapping(node, steps)
}

func (p *parser) command(node *yamltree.Node, extras []string) Command {
	command := Command{Reports: map[string]string{}}
	known := fields{"run": func(node *yamltree.Node) { command.Run = p.text(node, "a command line") }}
	if !node.IsMap() {
		known["run"](node)
		return command
	}
	for _, kind := range extras {
		known[kind] = func(node *yamltree.Node) { command.Reports[kind] = p.pattern(node) }
		if kind == "url" {
			known[kind] = func(node *yamltree.Node) { command.URL = p.text(node, "a URL") }
		}
	}
	if p.mapping(node, known); command.Run == "" {
		p.refuse(node, "the command has no run")
	}
	return command
}
