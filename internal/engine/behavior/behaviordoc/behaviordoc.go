// Package behaviordoc reads and writes behavior contracts, which are Markdown documents.
package behaviordoc

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

// Contract is a behavior contract. Its steps are text: package step reads them.
type Contract struct {
	Title, Goal string
	Target      *pb.Target
	// OpenAPI names the document that says how responses should look, if there is one.
	OpenAPI string
	// Fixtures and Variables are the files and environment variables that it allows.
	Fixtures, Variables []string
	// Clauses come in the order in which they run: the setup, and then as written.
	Clauses  []*Clause
	Evidence []string

	counts map[pb.ClauseKind]int
	taken  map[string]bool
}

// Clause is a list item with its steps.
type Clause struct {
	*pb.Clause
	// Steps is nil if it has no steps block.
	Steps []Line
	// Misplaced says where a clause of the kind UNREAD stands.
	Misplaced string
	// isNamed says that its id stands in the contract, and is not its number there.
	isNamed bool
	// textEnd is the last line of its list item's own text, or 0.
	textEnd int32
}

// Line is a step as it is written, over one line or several.
type Line struct {
	Text string
	At   *pb.Location
}

// sections gives each kind of clause its heading and the start of its ids.
var sections = []struct {
	kind            pb.ClauseKind
	heading, prefix string
}{
	{pb.ClauseKind_CLAUSE_KIND_SETUP, "Setup", "setup"},
	{pb.ClauseKind_CLAUSE_KIND_TASK, "User Tasks", "task"},
	{pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, "Expected Observable Behavior", "behavior"},
	{pb.ClauseKind_CLAUSE_KIND_PROBE, "Anti-Cheat Probes", "probe"},
	{pb.ClauseKind_CLAUSE_KIND_EXCLUDED, "Out Of Scope", "excluded"},
	{pb.ClauseKind_CLAUSE_KIND_UNREAD, "Unread", "unread"},
}

var (
	requirementID = lazy.Regexp(`\b[A-Z]{1,5}(?:-[A-Z]+)*-\d+[a-z]?\b`)
	writtenID     = lazy.Regexp(`^\[((?:behavior|probe)(?:-[a-z]+)*-[0-9a-f]{8})\] *`)
)

// Named puts before a clause's text an id that depends only on its sort, such as probe-update, and on its subject.
// The subject is hashed, since a path may be long or hold a secret.
func Named(sort, subject, text string) string {
	return fmt.Sprintf("[%s-%.4x] %s", sort, sha256.Sum256([]byte(subject)), text)
}

// Add appends a clause. Its id is the one that its text starts with, unless that is taken, or else the next number of its kind.
func (c *Contract) Add(kind pb.ClauseKind, text string, steps ...string) *Clause {
	if c.counts == nil {
		c.counts, c.taken = map[pb.ClauseKind]int{}, map[string]bool{}
	}
	clause := &Clause{Clause: &pb.Clause{Kind: kind, Text: writtenID().ReplaceAllString(text, "")}}
	if id := writtenID().FindStringSubmatch(text); id != nil && !c.taken[id[1]] {
		clause.Id, clause.isNamed, c.taken[id[1]] = id[1], true, true
	}
	for _, section := range sections {
		if section.kind == kind && !clause.isNamed {
			c.counts[kind]++
			clause.Id = fmt.Sprintf("%s-%d", section.prefix, c.counts[kind])
		}
	}
	cited := map[string]bool{}
	for _, id := range requirementID().FindAllString(text, -1) {
		if standard, _, _ := strings.Cut(id, "-"); !cited[id] && !slices.Contains([]string{"UTF", "ISO", "SHA", "RFC", "AES"}, standard) {
			clause.RequirementIds, cited[id] = append(clause.RequirementIds, id), true
		}
	}
	for _, step := range steps {
		clause.Steps = append(clause.Steps, Line{Text: step})
	}
	c.Clauses = append(c.Clauses, clause)
	return clause
}

// The words that take a clause out of scope count where they mark it, and not where they are its subject matter.
const (
	decision  = `(?:(?:product[ -])?owner(?:['’]s)?|product)[ -]decision`
	outside   = `out[ -]of[ -]scope`
	markStart = `(?:^|[(\[:;—–.]\s*| - )(?:(?:an?|the) )?`
	saidToBe  = `\b(?:is|are|as|needs?|requires?|awaits?|awaiting|pending|left to|up to) (?:(?:an?|the) )?`
	markEnd   = `(?: (?:needed|required|pending))?\s*(?:$|[()\]:;.,—–]|- )`
)

var (
	scopeMark = lazy.Regexp(`(?i)(?:` + markStart + `(?:` + decision + `|` +
		outside + `|owner (?:decides|to decide))|` + saidToBe + decision + `)` + markEnd)
	scopeProse = lazy.Regexp(`(?i)\b(?:owner (?:decides|to decide)|` + decision + `) (?:whether|if|on)\b|\b(?:is|are) ` + outside + `\.?$`)
)

// IsOutOfScope reports whether the contract excludes a clause, or leaves it to the
// owner. One with steps is meant to run, unless it is plainly marked.
func (c *Clause) IsOutOfScope() bool {
	if c.GetKind() == pb.ClauseKind_CLAUSE_KIND_EXCLUDED {
		return true
	}
	text := strings.ToLower(c.GetText())
	return (strings.Contains(text, "deci") || strings.Contains(text, "scope")) &&
		(scopeMark().MatchString(text) || c.Steps == nil && scopeProse().MatchString(text))
}

// Markdown writes a draft, which asks for no evidence, in the form that Parse reads.
func (c *Contract) Markdown() string {
	var out strings.Builder
	title := c.Title
	if section, _ := sectionOfHeading(title); section != "" {
		title = "Contract: " + title
	}
	fmt.Fprintf(&out, "# %s\n", markdown.Escape(title))
	if c.Goal != "" {
		goal := markdown.Escape(c.Goal)
		if strings.HasSuffix(goal, ":") {
			goal = " " + goal // Or it could be read as the name of a section.
		}
		fmt.Fprintf(&out, "\n## User-Visible Goal\n\n%s\n", goal)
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
