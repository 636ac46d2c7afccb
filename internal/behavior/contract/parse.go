package contract

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/behavior/step"
	"github.com/specreferee/referee/internal/markdown"
	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/workspace"
)

// The sections that hold no clauses.
const (
	goalSection     = "goal"
	targetSection   = "target"
	evidenceSection = "evidence"
)

// sectionOf names the section that a heading opens, by its letters alone.
func sectionOf(heading string) string {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Split(heading, "(")[0])
	return map[string]string{
		"uservisiblegoal": goalSection, "goal": goalSection, "target": targetSection, "setup": "setup", "usertask": "task", "task": "task",
		"expectedobservablebehavior": "behavior", "expectedbehavior": "behavior", "observablebehavior": "behavior",
		"anticheatprobe": "probe", "probe": "probe", "outofscope": "excluded",
		"evidencerequired": evidenceSection, "requiredevidence": evidenceSection, "evidence": evidenceSection,
	}[strings.TrimSuffix(strings.ReplaceAll(letters, "behaviour", "behavior"), "s")]
}

type reader struct {
	*Contract
	path      string
	section   string
	level     int
	hasTarget bool
	// open is the clause to which a steps block would belong.
	open *Clause
}

// Parse reads a contract. The error is a refusal, or the context's.
func Parse(ctx context.Context, document *pb.Document) (*Contract, error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	blocks, err := markdown.Parse(ctx, document.GetPath(), text)
	if err != nil {
		return nil, err
	}
	r := &reader{Contract: &Contract{Target: &pb.Target{}}, path: document.GetPath()}
	for _, block := range blocks {
		if err := r.read(block); err != nil {
			return nil, err
		}
	}
	if !r.hasTarget {
		return nil, refusal.In(refusal.DocumentMalformed, r.path, `has no Target section; add "## Target" with "- Type: API", CLI, web app or generated artifact`)
	}
	isSetup := func(c *Clause) int { return map[bool]int{true: -1}[c.GetKind() == pb.ClauseKind_CLAUSE_KIND_SETUP] }
	slices.SortStableFunc(r.Clauses, func(a, b *Clause) int { return isSetup(a) - isSetup(b) })
	r.Variables = append(r.Variables, step.EnvNames(text)...)
	slices.Sort(r.Variables)
	r.Variables = slices.Compact(r.Variables)
	return r.Contract, nil
}

func (r *reader) read(block *markdown.Block) error {
	plain := block.Text.Plain
	isBoldLine := block.Kind == markdown.Paragraph && plain != "" && strings.TrimRight(plain, ":：") == strings.TrimRight(block.Text.Lead(), ":：")
	switch {
	case block.Kind == markdown.Heading || isBoldLine && sectionOf(plain) != "":
		r.enter(plain, cmp.Or(block.Level, 6))
	case isSteps(block):
		return r.addSteps(block)
	case r.section == targetSection:
		return r.readTarget(block)
	case r.section == goalSection:
		r.Goal = strings.TrimSpace(r.Goal + " " + strings.Join(markdown.Flatten([]*markdown.Block{block}), " "))
	case r.section == evidenceSection:
		r.Evidence = append(r.Evidence, markdown.Flatten([]*markdown.Block{block})...)
	case block.Kind == markdown.Item:
		return r.readItem(block)
	}
	return nil
}

// enter follows a heading. One that is not known stays in a section only as its subheading.
func (r *reader) enter(heading string, level int) {
	r.open = nil
	if section := sectionOf(heading); section != "" {
		r.section, r.level, r.hasTarget = section, level, r.hasTarget || section == targetSection
	} else if level <= r.level || r.section == "" {
		r.section, r.Title = "", cmp.Or(r.Title, heading)
	}
}

func isSteps(block *markdown.Block) bool {
	return block.Kind == markdown.Code && (block.Language == "steps" || block.Language == "step")
}

func holdsSteps(block *markdown.Block) bool {
	return isSteps(block) || slices.ContainsFunc(block.Children, holdsSteps)
}

// readItem makes a clause of a list item. An item below it is part of its prose, unless that has steps of its own.
func (r *reader) readItem(item *markdown.Block) error {
	r.open = nil
	var details, parts []*markdown.Block
	for _, child := range item.Children {
		if holdsSteps(child) {
			parts = append(parts, child)
		} else if child.Kind != markdown.Code {
			details = append(details, child)
		}
	}
	isOnlyHeading := len(parts) > 0 && len(details) == 0 && !slices.ContainsFunc(parts, isSteps)
	for _, section := range sections {
		if section.prefix == r.section && !isOnlyHeading {
			r.open = r.Add(section.kind, strings.Join(append([]string{item.Text.Plain}, markdown.Flatten(details)...), " "))
			r.open.Location = item.In(r.path)
		}
	}
	for _, part := range parts {
		if err := r.read(part); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addSteps(block *markdown.Block) error {
	if r.open == nil {
		return refusal.At(refusal.DocumentMalformed, block.In(r.path),
			"these steps belong to no clause; put them under a list item of User Tasks, Expected Observable Behavior or Anti-Cheat Probes")
	}
	steps := append([]Line{}, r.open.Steps...)
	continues := false
	for i, line := range strings.Split(block.Text.Plain, "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#' && !continues:
			continue
		case continues:
			steps[len(steps)-1].Text = strings.TrimSpace(strings.TrimSuffix(steps[len(steps)-1].Text, `\`)) + " " + line
		default:
			steps = append(steps, Line{line, &pb.Location{Path: r.path, Line: block.Text.Lines[i].Line}})
		}
		continues = isUnfinished(steps[len(steps)-1].Text)
	}
	r.open.Steps = steps
	return nil
}

// isUnfinished tells a step that goes on in the next line: it ends in a backslash, or its JSON is still open.
func isUnfinished(text string) bool {
	if strings.HasSuffix(text, ` \`) {
		return true
	}
	if first := strings.ToLower(strings.Fields(text)[0]); first == "run" || strings.Contains(text, " matches ") || strings.Contains(text, " raw ") {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth > 0 && !quoted
}
