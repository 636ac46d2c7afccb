// Package description writes a plain description as a small feature spec.
package description

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/infer/english"
	"github.com/specreferee/referee/internal/markdown"
)

// Draft is a description in the parts of a feature spec.
type Draft struct {
	requirements []string
	things       things
	scenarios    []string // As Markdown.
}

// Read makes a requirement of each sentence and list item. The error is the context's.
func Read(ctx context.Context, description string) (*Draft, error) {
	d := &Draft{requirements: statements(description), things: things{byName: map[string]*thing{}}}
	for i, statement := range d.requirements {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words := english.Split(statement)
		if !words.IsEnglish() || words.Is(1, "/") && words[0].Raw == strings.ToUpper(words[0].Raw) {
			continue // Another language or a route is left to speak for itself.
		}
		d.things.learn(words)
		for _, a := range append(passives(words), actionsIn(words)...) {
			if object := d.things.actOn(a); object != nil || isSignIn(a.verb) {
				d.scenarios = append(d.scenarios, scenario(a, object, requirementID(i)))
			}
		}
	}
	return d, nil
}

func requirementID(index int) string { return fmt.Sprintf("FR-%03d", index+1) }

// Empty reports whether the description has no action and no thing.
func (d *Draft) Empty() bool { return len(d.things.all)+len(d.scenarios) == 0 }

// Markdown gives the feature spec.
func (d *Draft) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Feature Specification: %s\n\n## Functional Requirements\n\n", d.title())
	for i, statement := range d.requirements {
		fmt.Fprintf(&out, "- **%s**: %s\n", requirementID(i), markdown.Escape(statement))
	}
	if len(d.things.all) > 0 {
		out.WriteString("\n## Key Entities\n\n")
	}
	for _, one := range d.things.all {
		line := "- **" + titled(one.name) + "**: " + markdown.Escape(one.describe())
		out.WriteString(strings.TrimSuffix(line, ": ") + "\n")
	}
	if len(d.scenarios) > 0 {
		out.WriteString("\n## Acceptance Scenarios\n")
	}
	out.WriteString(strings.Join(d.scenarios, ""))
	return out.String()
}

func (d *Draft) title() string {
	if len(d.things.all) == 0 {
		return "Described Feature"
	}
	return titled(d.things.all[0].name.Plural())
}

func titled(name english.Name) string {
	words := make([]string, len(name))
	for i, word := range name {
		words[i] = english.Capitalize(word)
	}
	return strings.Join(words, " ")
}

// scenario claims no outcome but that the request succeeds, or is refused.
func scenario(a action, object *thing, id string) string {
	deed, rest := a.verb.Base, a.rest
	if object != nil && rest.Is(0, "it") {
		deed, rest = deed+" the "+object.name.String(), rest[1:]
	} else if object != nil && rest.Is(0, "them") {
		deed, rest = deed+" the "+object.name.Plural().String(), rest[1:]
	}
	deed = markdown.Escape(deed + " " + text(rest))
	outcome := "succeeds"
	if a.forbidden {
		outcome = "is refused"
	}
	name := a.verb.Base
	if object != nil {
		name += " " + object.name.String()
	}
	return fmt.Sprintf("\n### Scenario: %s (%s)\n\n- **Given** %s\n- **When** they ask to %s\n- **Then** the request %s\n",
		markdown.Escape(english.Capitalize(name)), id, markdown.Escape(oneOf(cmp.Or(a.actor, "caller"))), deed, outcome)
}

// oneOf gives "an admin" for "admins".
func oneOf(actors string) string {
	actor := english.Name(strings.Fields(actors)).Singular().String()
	switch {
	case strings.HasSuffix(actor, "one"):
		return actor
	case strings.ContainsAny(actor[:1], "aeio"):
		return "an " + actor
	}
	return "a " + actor
}
