package spec

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
)

// omission is a way in which the reader passes over a text.
type omission struct {
	kind   pb.ItemKind
	reason pb.Reason
	cause  string
}

const requirementKind, scenarioKind = pb.ItemKind_ITEM_KIND_REQUIREMENT, pb.ItemKind_ITEM_KIND_SCENARIO

var (
	skippedRetired    = omission{requirementKind, pb.Reason_REASON_RETIRED, "the spec strikes it out or marks it as removed"}
	skippedOutOfScope = omission{requirementKind, pb.Reason_REASON_RETIRED, "the spec puts it out of scope"}
	skippedUnnumbered = omission{requirementKind, pb.Reason_REASON_MALFORMED, "it has no id of the form that the other requirements have"}
	skippedElsewhere  = omission{requirementKind, pb.Reason_REASON_UNKNOWN_SECTION, "it does not stand where requirements are declared"}
	skippedHidden     = omission{requirementKind, pb.Reason_REASON_MALFORMED, "the markup around it keeps it from being read"}
	skippedRoute      = omission{requirementKind, pb.Reason_REASON_UNKNOWN_SECTION, "by its heading, the route may be another system's"}
	skippedSteps      = omission{scenarioKind, pb.Reason_REASON_UNKNOWN_SECTION, "it lacks a Given or a When"}
	skippedCode       = omission{scenarioKind, pb.Reason_REASON_MALFORMED, "it is in a block of code that is not marked as gherkin"}
	skippedProse      = omission{scenarioKind, pb.Reason_REASON_NOT_UNDERSTOOD, "its section has no list and no Given, When or Then"}
)

func (r *featureReader) skip(how omission, id, text string, at markdown.Position) {
	r.src.Skipped = append(r.src.Skipped, &pb.SkippedText{
		Kind: how.kind, Reason: how.reason, Cause: how.cause, Id: id, Text: text, Location: at.In(r.src.GetPath()),
	})
}

// RequirementItem stands for a requirement in an account, where a repeat must not pass for the first with its id.
func RequirementItem(requirement *pb.Requirement) check.Item {
	item := check.Item{Kind: check.Requirement, Name: requirement.GetId(), Location: requirement.GetLocation()}
	if requirement.GetRepeatedId() {
		item.Name += fmt.Sprintf(" (line %d)", item.Location.GetLine())
	}
	return item
}

// SkippedName names a skipped text in an account.
func SkippedName(skipped *pb.SkippedText) string {
	if skipped.GetId() != "" {
		return fmt.Sprintf("%s (line %d)", skipped.GetId(), skipped.GetLocation().GetLine())
	}
	return fmt.Sprintf("the text on line %d", skipped.GetLocation().GetLine())
}

// SkippedRemedy says how to have a skipped text read, or left out.
func SkippedRemedy(skipped *pb.SkippedText) string {
	if skipped.GetKind() == scenarioKind {
		return "Write it as a list item under an Acceptance Scenarios heading, or put it in an HTML comment."
	}
	return "Write it as a list item among the requirements, numbered as they are, or move it under an Out of Scope heading."
}
