package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// Escalation says why a person must take over from a gate or a check, if one must.
func Escalation(report *pb.Report) pb.Escalation {
	return cmp.Or(report.GetGate().GetEscalation(), report.GetFeature().GetEscalation())
}

// reviewRequest says what a run that needs a review asks for, and is empty for any other. It holds nothing of an input.
func reviewRequest(report *pb.Report) string {
	if Escalation(report) != pb.Escalation_ESCALATION_REVIEW_NEEDED {
		return ""
	}
	needed := lists.Count(Acceptable(report), func(finding *pb.Finding) bool { return finding.GetReview() == pb.Review_REVIEW_NEEDED })
	return "A person must review " + check.Count(needed, "finding") + "; run `referee accept`, or pass --accept FINGERPRINT in CI."
}

// Acceptable gives the findings that a person must review or may accept.
func Acceptable(report *pb.Report) []*pb.Finding {
	return lists.Filter(lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings), func(finding *pb.Finding) bool {
		return acceptHint(finding) != ""
	})
}

// acceptHint gives the fingerprint of a finding that a person may accept, and is empty for any other.
func acceptHint(finding *pb.Finding) string {
	switch finding.GetReview() {
	case pb.Review_REVIEW_NEEDED:
		return "Fingerprint: " + Plain(finding.GetFingerprint()) + " (a person must review it)"
	case pb.Review_REVIEW_ALLOWED:
		return "Fingerprint: " + Plain(finding.GetFingerprint()) + " (a person may accept it)"
	}
	return ""
}

func placed(location *pb.Location, message string) string {
	return strings.TrimPrefix(refusal.Place(location)+": "+message, ": ")
}

func acceptableLine(finding *pb.Finding) string {
	return placed(finding.GetLocation(), finding.GetMessage()) + " " + acceptHint(finding)
}

// signature says who accepted a finding, and when.
func signature(given *pb.Acceptance) string {
	when := "for this run only"
	if given.GetAcceptTime() != nil {
		when = "at " + given.GetAcceptTime().AsTime().Format(time.RFC3339)
	}
	return "Accepted by " + cmp.Or(given.GetAcceptedBy(), "the caller") + " " + when
}

// AcceptedLine tells an acceptance on one line.
func AcceptedLine(given *pb.Acceptance) string {
	return Plain(fmt.Sprintf("%s (%s): %s", signature(given), given.GetFingerprint(), placed(given.GetLocation(), given.GetMessage())))
}

// Accepted gives the acceptances that applied in a gate or a check.
func Accepted(report *pb.Report) []*pb.Acceptance {
	return slices.Concat(report.GetGate().GetAccepted(), report.GetFeature().GetAccepted())
}

func acceptedLines(report *pb.Report) []string { return lists.Map(Accepted(report), AcceptedLine) }

// Question shows a finding to the person who is to decide on it.
func Question(finding *pb.Finding) string {
	return inert(fmt.Sprintf("%s (%s)\n  %s\n  %s\n", Plain(cmp.Or(refusal.Place(finding.GetLocation()), ".")), Plain(finding.GetRule()),
		indented(finding.GetMessage(), "  "), acceptHint(finding)))
}

// Reviews gives what is open and what is accepted, as json, markdown or text.
func Reviews(reviews *pb.Reviews, format string) (string, error) {
	if format == "json" {
		return messageJSON(reviews)
	}
	var out strings.Builder
	open, accepted := lists.Map(reviews.GetOpen(), (*pb.OpenFinding).GetFinding), lists.Map(reviews.GetAccepted(), AcceptedLine)
	fmt.Fprintf(&out, "%d open, %d accepted\n", len(open), len(accepted))
	if format == "markdown" {
		writeList(&out, "Open", lists.Map(open, acceptableLine))
		writeList(&out, "Accepted", accepted)
		return withoutMentions(inert(out.String())), nil
	}
	for _, finding := range open {
		out.WriteString("\n" + Question(finding))
	}
	writeLines(&out, "", "", accepted)
	return inert(out.String()), nil
}

// Revoked gives an acceptance that was taken back, as json, markdown or text.
func Revoked(given *pb.Acceptance, format string) (string, error) {
	line := "Revoked. It was: " + AcceptedLine(given)
	switch format {
	case "json":
		return messageJSON(given)
	case "markdown":
		line = withoutMentions(markdown.Escape(line))
	}
	return inert(line) + "\n", nil
}
