package spec

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
)

// readRequirements uses the first convention that yields any: FR and REQ ids, whatever ids the requirements
// sections use, and then the forms with no ids. A lone id elsewhere does not displace what those sections hold.
func (r *featureReader) readRequirements() {
	functional := r.candidatesOf(isFunctional)
	isLone := len(functional) == 1 && !functional[0].section.isUnder(topicRequirements) && !firstID().MatchString(functional[0].id)
	if !isLone {
		r.declare(functional)
	}
	if len(r.src.GetRequirements()) == 0 {
		r.declare(r.candidatesOf(isOtherRequirement))
	}
	r.readUnnumbered(r.readRequirementHeading, r.readRequirementList)
	if isLone {
		r.addLone(functional[0])
	}
	r.readUnnumbered(r.readObligations)
}

// firstID is one that a spec starts its own numbers with.
var firstID = lazy.Regexp(`\D0*1$`)

// addLone adds a lone id to the requirements of another convention, and is no surer than they are.
func (r *featureReader) addLone(c *candidate) {
	others := r.src.GetRequirements()
	added := r.addCandidate(c)
	for _, other := range others {
		added.Confidence, added.RepeatedId = other.GetConfidence(), added.GetRepeatedId() || ids.Key(other.GetId()) == ids.Key(c.id)
	}
}

func (r *featureReader) candidatesOf(wanted func(declaration, *section) bool) []*candidate {
	c := candidates{wanted: wanted}
	r.walk(c.visit)
	return withoutCitations(c.found)
}

func isFunctional(d declaration, in *section) bool {
	return d.functional && (in.topic != topicQualities || strings.Contains(strings.ToUpper(d.id), "FR"))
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
	for _, c := range found {
		earlier, repeated := firsts[ids.Key(c.id)]
		elsewhere := c.section.topic != topicRequirements
		switch {
		case elsewhere && repeated && (c.form != earlier.form || c.section.topic != earlier.section.topic):
		case repeated && c.form != earlier.form && c.section != earlier.section:
			earlier.requirement.Details = append(earlier.requirement.Details, c.lines()...)
			r.own(c)
		case repeated:
			r.addCandidate(c).RepeatedId = true
		default:
			firsts[ids.Key(c.id)] = first{c, r.addCandidate(c)}
		}
	}
}

// withoutCitations keeps, for each id, the candidates in the likeliest place for a declaration.
func withoutCitations(found []*candidate) []*candidate {
	found = filter(found, func(c *candidate) bool { return c != nil && c.standing() > 0 })
	best := map[string]int{}
	for _, c := range found {
		best[ids.Key(c.id)] = max(best[ids.Key(c.id)], c.standing())
	}
	return filter(found, func(c *candidate) bool { return c.standing() == best[ids.Key(c.id)] })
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
	r.declaredIDs[ids.Key(c.id)] = cmp.Or(r.declaredIDs[ids.Key(c.id)], c.id)
}
