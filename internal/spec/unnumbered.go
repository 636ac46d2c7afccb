package spec

import (
	"fmt"
	"strings"

	"github.com/specreferee/referee/internal/spec/ids"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
)

// readUnnumbered finds the requirements of a spec that has given none so far, by the first convention that yields any.
func (r *featureReader) readUnnumbered(conventions ...func(*section) bool) {
	if len(r.src.GetRequirements()) > 0 {
		return
	}
	for _, convention := range conventions {
		if len(r.src.GetRequirements()) == 0 {
			r.walk(convention)
		}
	}
	seen := map[string]bool{}
	for _, requirement := range r.src.GetRequirements() {
		key := ids.Key(requirement.GetId())
		requirement.RepeatedId, seen[key] = seen[key], true
	}
}

// guess adds a requirement. An empty id stands for the next in order.
func (r *featureReader) guess(id string, lines []string, in *section, at markdown.Position) string {
	if id == "" {
		id = fmt.Sprintf("FR-%03d", len(r.src.GetRequirements())+1)
	}
	in.read = true
	r.src.Requirements = append(r.src.Requirements, &pb.Requirement{
		Id: id, Text: withoutCheckbox(lines[0]), Details: lines[1:], Section: in.heading(),
		Confidence: pb.Confidence_CONFIDENCE_LOW, Location: at.In(r.src.GetPath()),
	})
	return id
}

// readRequirementHeading reads Kiro's "Requirement 1" and OpenSpec's "Requirement: Name".
func (r *featureReader) readRequirementHeading(s *section) bool {
	if s.topic == topicQualities {
		return false
	}
	title, id := withoutNumbering(s.title.Plain), ""
	match := namedRequirement().FindStringSubmatch(title)
	if numbered := numberedRequirement().FindStringSubmatch(title); numbered != nil {
		if id, match = "REQ-"+numbered[1], numbered[1:]; r.readCriteria(s, id) {
			return false
		}
	}
	if match == nil {
		return true
	}
	lines := markdown.Flatten(s.contents(isScenarioTitle))
	if len(lines) == 0 {
		lines = []string{s.title.Plain}
	}
	s.requirementID = r.guess(id, lines, s, s.Position)
	return false
}

// readCriteria makes a requirement of each acceptance criterion, or of each
// item where the section labels none as such.
func (r *featureReader) readCriteria(requirement *section, id string) bool {
	count := 0
	for _, labelled := range []bool{true, false} {
		requirement.walk(func(s *section) bool {
			for _, item := range filter(s.blocks, isItem) {
				if (s.topic == topicAcceptance) == labelled {
					if count++; count == 1 {
						r.readStory(requirement, id)
					}
					lines := linesOf(item)
					r.requirementOf[item] = r.guess(fmt.Sprintf("%s.%d", id, count), lines, requirement, item.Position)
				}
			}
			return true
		})
		if count > 0 {
			return true
		}
	}
	return false
}

// readStory makes a requirement of the user story, which often names the action that the criteria only qualify.
func (r *featureReader) readStory(requirement *section, id string) {
	for _, block := range requirement.blocks {
		if block.Kind == markdown.Paragraph && userStory().MatchString(block.Text.Plain) {
			r.guess(id, requirementLines(block.Text.Plain), requirement, block.Position)
			return
		}
	}
}

func isItem(block *markdown.Block) bool { return block.Kind == markdown.Item && block.Text.Plain != "" }

func (r *featureReader) readRequirementList(s *section) bool {
	if s.topic == topicRequirements {
		for _, item := range filter(s.blocks, isItem) {
			if !isOtherDeclaration(item) && !isPlainlyScenario(item.Text) {
				r.requirementOf[item] = r.guess("", linesOf(item), s, item.Position)
			}
		}
	}
	return true
}

func isOtherDeclaration(block *markdown.Block) bool {
	d, ok := parseDeclaration(block.Text)
	return ok && d.marked && isQualityID(d.id)
}

func withoutCheckbox(text string) string {
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		text = strings.TrimPrefix(text, box)
	}
	return text
}
