// Package description writes a plain description as a small feature spec.
package description

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Draft is a description in the parts of a feature spec.
type Draft struct {
	requirements []string
	restated     map[int]string // The plain form of some requirements, by index.
	things       things
	scenarios    []string // As Markdown.
}

// Read makes a requirement of each sentence and list item. The error is the context's.
func Read(ctx context.Context, description string) (*Draft, error) {
	d := &Draft{requirements: statements(description), restated: map[int]string{}, things: things{byName: map[string]*thing{}}}
	for i, statement := range d.requirements {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words := english.Split(statement)
		if !words.IsEnglish() || words.Is(1, "/") && words[0].Raw == strings.ToUpper(words[0].Raw) {
			continue // Another language or a route is left to speak for itself.
		}
		d.things.learn(words)
		d.readActions(i, words)
	}
	return d, nil
}

func (d *Draft) readActions(index int, words english.Words) {
	actions := append(passives(words), actionsIn(words)...)
	var plain []string
	for _, a := range actions {
		if a.verb.Base == "crud" {
			a.verb.Base, a.rest = "manage", a.rest.From(a.rest.Index(english.Preposition.Has)+1)
		}
		object := d.things.actOn(a)
		if object == nil && !infer.Kind(a.verb.Class).IsAuth() {
			continue
		}
		d.scenarios = append(d.scenarios, scenario(a, object, requirementID(index)))
		if !a.forbidden {
			plain = append(plain, "The system must allow "+a.who()+" to "+a.wording(object)+".")
		}
	}
	if len(plain) > 0 && !isPlain(words, actions[0]) {
		d.restated[index] = strings.Join(plain, " ")
	}
}

// isPlain reports whether a statement already reads as a requirement, on its own: "Users can add tags".
func isPlain(w english.Words, first action) bool {
	modal := w.Index(english.Modal.Has)
	subject := w.At(modal - 1)
	isAgent := english.Actor.HasNoun(subject) || english.System.Has(subject)
	return modal > 0 && modal <= maxNameWords && isAgent && !first.rest.Is(0, "it", "them")
}

func requirementID(index int) string { return fmt.Sprintf("FR-%03d", index+1) }

// Empty reports whether the description has no action and no thing.
func (d *Draft) Empty() bool { return len(d.things.all)+len(d.scenarios) == 0 }

// Markdown gives the feature spec.
func (d *Draft) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Feature Specification: %s\n\n## Functional Requirements\n\n", d.title())
	for i, statement := range d.requirements {
		fmt.Fprintf(&out, "- **%s**: %s\n", requirementID(i), markdown.Escape(cmp.Or(d.restated[i], statement)))
		if d.restated[i] != "" {
			fmt.Fprintf(&out, "  - As described: %s\n", markdown.Escape(statement))
		}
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

func titled(name english.Name) string { return strings.Join(lists.Map(name, english.Capitalize), " ") }

// scenario claims no outcome but that the request succeeds, or is refused.
func scenario(a action, object *thing, id string) string {
	outcome := "succeeds"
	if a.forbidden {
		outcome = "is refused"
	}
	name := a.verb.Base
	if object != nil {
		name += " " + object.name.String()
	}
	return fmt.Sprintf("\n### Scenario: %s (%s)\n\n- **Given** %s\n- **When** they ask to %s\n- **Then** the request %s\n",
		markdown.Escape(english.Capitalize(name)), id, markdown.Escape(a.who()), markdown.Escape(a.wording(object)), outcome)
}

// wording gives the action's words, with the object's name for a pronoun.
func (a action) wording(object *thing) string {
	wording, rest := a.verb.Base, a.rest
	if object != nil && rest.Is(0, "it") {
		wording, rest = wording+" the "+object.name.String(), rest[1:]
	} else if object != nil && rest.Is(0, "them") {
		wording, rest = wording+" the "+object.name.Plural().String(), rest[1:]
	}
	return strings.TrimSpace(wording + " " + text(rest))
}

// who gives "an admin" for "admins".
func (a action) who() string {
	actor := cmp.Or(english.Name(strings.Fields(a.actor)).Singular().String(), "user")
	switch {
	case strings.HasSuffix(actor, "one"):
		return actor
	case strings.ContainsAny(actor[:1], "aeio"):
		return "an " + actor
	}
	return "a " + actor
}

// maxLeadWords bounds a line that is repeated before each item of its list.
const maxLeadWords = 20

var (
	listMarker  = lazy.Regexp(`^(?:[-*+—] |[•◦▪‣●・·–] ?|\d+[.)] |\d+[．）] ?)(?:\[[ xX]\] )?`)
	sentenceEnd = lazy.Regexp(`[.!?;] |[。！？]`)
)

// passage is a paragraph or a list item, on one line.
type passage struct {
	lines []string
	item  bool
}

func (p passage) text() string { return strings.Join(p.lines, " ") }

// statements gives the sentences and list items of a text, in order.
func statements(text string) []string {
	var found []string
	for rest := passages(text); len(rest) > 0; {
		parts, count := sentences(rest[0].text()), 1
		for !rest[0].item && count < len(rest) && rest[count].item {
			count++
		}
		if last := len(parts) - 1; rest[0].item {
			parts = []string{rest[0].text()}
		} else if count > 1 && strings.HasSuffix(parts[last], ":") {
			parts = append(parts[:last], underLead(strings.TrimSuffix(parts[last], ":"), rest[1:count])...)
		} else {
			count = 1
		}
		found, rest = append(found, parts...), rest[count:]
	}
	return found
}

func passages(text string) []passage {
	var found []passage
	open := false
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(markdown.PlainSpaces(line)), " ")
		if lead, isLead := strings.CutSuffix(line, "："); isLead {
			line = lead + ":"
		}
		marker := listMarker().FindString(line)
		switch {
		case line == marker:
		case open && marker == "" && !startsSentence(found[len(found)-1], line):
			found[len(found)-1].lines = append(found[len(found)-1].lines, line)
		default:
			found = append(found, passage{[]string{line[len(marker):]}, marker != ""})
		}
		open = line != marker
	}
	return found
}

// startsSentence tells a sentence on a line of its own from a wrapped line.
func startsSentence(before passage, line string) bool {
	words := english.Split(before.lines[len(before.lines)-1])
	last := words.At(len(words) - 1)
	return line[0] >= 'A' && line[0] <= 'Z' && (english.IsContent(last) || english.Pronoun.Has(last))
}

func sentences(text string) []string {
	var found []string
	start := 0
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if before := text[:end[0]]; !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") {
			found, start = append(found, strings.TrimRight(text[start:end[1]], "; ")), end[1]
		}
	}
	if start < len(text) {
		found = append(found, strings.TrimSpace(text[start:]))
	}
	return found
}

// underLead completes a list's items with the words that lead into it.
func underLead(lead string, items []passage) []string {
	texts := lists.Map(items, passage.text)
	words := english.Split(lead)
	switch last := words.At(len(words) - 1); {
	case len(words) <= maxLeadWords && (english.Modal.Has(last) || last == "to"):
		return lists.Map(texts, func(text string) string { return lead + " " + lowerFirst(text) })
	case last == "has" || last == "have":
		return []string{lead + " " + strings.Join(texts, ", ")}
	case len(words) > 2:
		return append([]string{lead}, texts...)
	}
	return texts
}

// lowerFirst spares a word in capitals, such as GET.
func lowerFirst(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(word); english.Capitalize(lower) == word {
		return lower + text[len(word):]
	}
	return text
}
