package behaviordoc

import (
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/base/markdown"
)

// Markdown writes the contract in the form that Parse reads.
func (c *Contract) Markdown() string {
	var out strings.Builder
	title := c.Title
	if section, _ := sectionOfHeading(title); section != "" {
		title = "Contract: " + title
	}
	fmt.Fprintf(&out, "# %s\n", markdown.Escape(title))
	if c.Goal != "" {
		// The space keeps a goal from being read as the name of a section.
		fmt.Fprintf(&out, "\n## User-Visible Goal\n\n%s%s\n", map[bool]string{true: " "}[strings.HasSuffix(c.Goal, ":")], markdown.Escape(c.Goal))
	}
	fmt.Fprintf(&out, "\n## Target\n\n- Type: %s\n", TypeName(c.Target.GetType()))
	var allowed []string
	for _, fixture := range c.Fixtures {
		if !strings.ContainsAny(fixture, "./") {
			fixture = "./" + fixture // A bare word is not read as a file.
		}
		allowed = append(allowed, code(fixture))
	}
	for _, variable := range c.Variables {
		allowed = append(allowed, code("$"+variable))
	}
	for _, field := range [][2]string{
		{"Launch or access", code(c.Target.GetLaunch())},
		{"URL", code(c.Target.GetUrl())},
		{"OpenAPI", code(c.OpenAPI)},
		{"Allowed fixtures or credentials", strings.Join(allowed, ", ")},
	} {
		if field[1] != "" {
			fmt.Fprintf(&out, "- %s: %s\n", field[0], field[1])
		}
	}
	for _, section := range sections {
		heading := "\n## " + section.heading + "\n"
		for _, clause := range c.Clauses {
			if clause.GetKind() == section.kind {
				out.WriteString(heading)
				clause.write(&out)
				heading = ""
			}
		}
	}
	if len(c.Evidence) > 0 {
		out.WriteString("\n## Evidence Required\n\n")
	}
	for _, evidence := range c.Evidence {
		fmt.Fprintf(&out, "- %s\n", markdown.Escape(evidence))
	}
	return out.String()
}

func (c *Clause) write(out *strings.Builder) {
	marker, id := "- ", "["+c.GetId()+"] "
	if _, number, _ := strings.Cut(c.GetId(), "-"); !c.isNamed {
		marker, id = number+". ", ""
	}
	fmt.Fprintf(out, "\n%s%s%s\n", marker, id, markdown.Escape(c.GetText()))
	if c.Steps == nil {
		return
	}
	indent := strings.Repeat(" ", len(marker))
	out.WriteString(indent + "```steps\n")
	for _, step := range c.Steps {
		out.WriteString(indent + oneLine.Replace(step.Text) + "\n")
	}
	out.WriteString(indent + "```\n")
}

// oneLine keeps a text that was taken from elsewhere from adding a step of its own.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

func code(text string) string {
	if text = oneLine.Replace(text); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
