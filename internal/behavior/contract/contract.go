// Package contract reads and writes behavior contracts.
package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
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
}

// Clause is a list item with its steps.
type Clause struct {
	*pb.Clause
	// Steps is nil if it has no steps block.
	Steps []Line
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
}

var requirementID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]{1,5}(?:-[A-Z]+)*-\d+[a-z]?\b`) })

// Add appends a clause, and gives it the next id of its kind.
func (c *Contract) Add(kind pb.ClauseKind, text string, steps ...string) *Clause {
	clause := &Clause{Clause: &pb.Clause{Kind: kind, Text: text}}
	number := 1
	for _, earlier := range slices.Backward(c.Clauses) {
		if earlier.GetKind() == kind {
			_, _ = fmt.Sscanf(earlier.GetId()[strings.IndexByte(earlier.GetId(), '-')+1:], "%d", &number) // Add wrote it.
			number++
			break
		}
	}
	for _, section := range sections {
		if section.kind == kind {
			clause.Id = fmt.Sprintf("%s-%d", section.prefix, number)
		}
	}
	for _, id := range requirementID().FindAllString(text, -1) {
		if standard, _, _ := strings.Cut(id, "-"); !slices.Contains(clause.GetRequirementIds(), id) &&
			!slices.Contains([]string{"UTF", "ISO", "SHA", "RFC", "AES"}, standard) {
			clause.RequirementIds = append(clause.RequirementIds, id)
		}
	}
	for _, step := range steps {
		clause.Steps = append(clause.Steps, Line{Text: step})
	}
	c.Clauses = append(c.Clauses, clause)
	return clause
}

var ownersDecision = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:owner(?:['’]s)?|product)[ -]decision\b|\bowner (?:decides|to decide)\b|[(\[]out of scope[)\]]|^out of scope\b`)
})

// IsOutOfScope reports whether the contract excludes a clause, or leaves it to the
// owner. One with steps is meant to run, whatever its prose mentions.
func (c *Clause) IsOutOfScope() bool {
	at := ownersDecision().FindStringIndex(c.GetText())
	isMarked := at != nil && (c.Steps == nil || at[0] <= 1 || strings.ContainsAny(c.GetText()[at[0]-1:at[0]+1], "([") || len(c.GetText())-at[1] <= 2)
	return c.GetKind() == pb.ClauseKind_CLAUSE_KIND_EXCLUDED || isMarked
}
