package spec

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/markdown"
)

// readDeclaredRequirements takes FR and REQ ids, or in a spec without those
// whatever ids its requirements sections use.
func (r *featureReader) readDeclaredRequirements() {
	for _, wanted := range []func(declaration, *section) bool{isFunctional, isOtherRequirement} {
		c := candidates{wanted: wanted}
		r.walk(c.visit)
		if r.declare(c.found); len(r.src.GetRequirements()) > 0 {
			return
		}
	}
}

func isFunctional(d declaration, in *section) bool {
	return d.functional && (in.topic != topicQualities || strings.Contains(FoldID(d.id), "FR"))
}

func isOtherRequirement(d declaration, in *section) bool {
	return in.topic == topicRequirements && d.marked && !isQualityID(d.id)
}

// declare tells a repeated id from more words on one requirement, as where a
// table lists what headings then spell out.
func (r *featureReader) declare(found []*candidate) {
	type first struct {
		*candidate
		requirement *pb.Requirement
	}
	firsts := map[string]first{}
	for _, c := range withoutCitations(found) {
		earlier, repeated := firsts[FoldID(c.id)]
		elsewhere := c.section.topic != topicRequirements
		switch {
		case elsewhere && repeated && (c.form != earlier.form || c.section.topic != earlier.section.topic):
		case repeated && c.form != earlier.form && c.section != earlier.section:
			earlier.requirement.Details = append(earlier.requirement.Details, c.lines()...)
			r.own(c)
		case repeated:
			r.addCandidate(c).RepeatedId = true
		default:
			firsts[FoldID(c.id)] = first{c, r.addCandidate(c)}
		}
	}
}

// withoutCitations keeps, for each id, the candidates in the likeliest place for a declaration.
func withoutCitations(found []*candidate) []*candidate {
	found = filter(found, func(c *candidate) bool { return c != nil && c.standing() > 0 })
	best := map[string]int{}
	for _, c := range found {
		best[FoldID(c.id)] = max(best[FoldID(c.id)], c.standing())
	}
	return filter(found, func(c *candidate) bool { return c.standing() == best[FoldID(c.id)] })
}

// standing is 0 for what is no declaration even if the id has no other.
func (c *candidate) standing() int {
	switch {
	case c.text == "" && len(c.details) == 0:
		return 0
	case c.section.topic == topicRequirements:
		return 3
	case c.section.topic != topicCitations:
		return 2
	case c.section.isUnder(topicRequirements) || c.isStatement():
		return 1
	}
	return 0
}

// isStatement tells a requirement that was added among clarifications from a remark on one.
func (c *candidate) isStatement() bool {
	return c.form == markdown.Item && c.block.Text.Lead() != "" && (strings.Contains(c.text, "MUST") || strings.Contains(c.text, "SHALL"))
}

func (c *candidate) lines() []string {
	return filter(slices.Concat([]string{c.text}, c.details, c.notes), func(line string) bool { return line != "" })
}

func (r *featureReader) addCandidate(c *candidate) *pb.Requirement {
	lines, under := c.lines(), c.section
	if c.block == nil {
		under = under.parent
		// A title only names the requirement; the statement is what follows it.
		if c.text != "" && len(c.details) > 0 && !obligation().MatchString(c.text) && !strings.HasSuffix(lines[1], ":") {
			lines = append([]string{lines[0] + ": " + strings.TrimPrefix(lines[1], "Requirement: ")}, lines[2:]...)
		}
	}
	r.own(c)
	requirement := &pb.Requirement{Id: c.id, Text: lines[0], Details: lines[1:], Section: under.heading(), Location: c.In(r.src.GetPath())}
	r.src.Requirements = append(r.src.Requirements, requirement)
	return requirement
}

func (r *featureReader) own(c *candidate) {
	c.section.read = true
	if c.block == nil {
		c.section.requirementID = c.id
	} else {
		r.requirementOf[c.block] = c.id
	}
}
