package spec

import (
	"fmt"

	"github.com/specreferee/referee/internal/check"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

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
