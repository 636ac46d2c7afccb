package reviews

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

var (
	rules     check.RuleSet
	unmatched = rules.Note("accept.unmatched", "A fingerprint that came with the request matches no finding that may be accepted.",
		"The finding is mended, has changed, or is of a check that did not run. Drop the fingerprint, or have a person review the new one.")
	unavailable = rules.Note("accept.unavailable", "Acceptances could not be read, or the open findings could not be kept.",
		"They are kept in the user's state folder or a server's database, which must be outside the judged tree. `--accept` needs neither.")
)

// Rules lists the rules of the notices that Judge adds.
func Rules() []check.Rule { return rules }

// Request is one of a gate or a check.
type Request interface {
	GetAccept() []string
	GetAcceptedBy() string
}

// Judge does a run with the stored acceptances, lists in its report those that applied, and remembers what it leaves open
// and what it writes into the record. A store that cannot be used gives a notice and no refusal.
func (c CodeBase) Judge(ctx context.Context, request Request, run func(accepted []string, record *pb.CheckRecord) (*pb.Report, error),
) (*pb.Report, error) {
	kept, storeErr := c.read(ctx)
	record := &pb.CheckRecord{}
	proto.Merge(record, kept.GetRecord())
	report, err := run(slices.Concat(request.GetAccept(), lists.Map(kept.GetAccepted(), (*pb.Acceptance).GetFingerprint)), record)
	if err != nil {
		return nil, err
	}
	notices := listAccepted(report, request, kept)
	// Most gates ask nothing, and so need no store.
	if isCheck := report.GetFeature() != nil; isCheck || len(kept.GetOpen()) > 0 || len(openAfter(report, nil)) > 0 {
		if storeErr == nil {
			storeErr = c.update(ctx, func(latest *pb.Reviews) error {
				if latest.Open = openAfter(report, latest); isCheck {
					latest.Record = record
				}
				return nil
			})
		}
		if storeErr != nil {
			notices = append(notices, noticeOf(storeErr))
		}
	}
	report.Notices = append(report.Notices, check.Settle(notices)...)
	return report, nil
}

// listAccepted says in a report who accepted what. It gives a notice for each fingerprint of the request that did nothing.
func listAccepted(report *pb.Report, request Request, kept *pb.Reviews) (notices []*pb.Finding) {
	var accepted []*pb.Acceptance
	applied := map[string]bool{}
	for _, finding := range lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings) {
		if finding.GetReview() != pb.Review_REVIEW_ACCEPTED {
			continue
		}
		given := acceptanceOf(finding, request.GetAcceptedBy())
		if stored := acceptanceIn(kept, finding.GetFingerprint()); stored != nil {
			given.AcceptedBy, given.AcceptTime = stored.GetAcceptedBy(), stored.GetAcceptTime()
		}
		accepted, applied[finding.GetFingerprint()] = append(accepted, given), true
	}
	if gate := report.GetGate(); gate != nil {
		gate.Accepted = accepted
	} else {
		report.GetFeature().Accepted = accepted
	}
	for _, fingerprint := range request.GetAccept() {
		if !applied[fingerprint] {
			notices = append(notices, unmatched.Finding(&pb.Finding{
				Message: "The fingerprint " + fingerprint + " matches no finding of this run that may be accepted.", Subjects: []string{fingerprint},
			}))
		}
	}
	return notices
}

// noticeOf repeats only a refusal, since a database's own words may name its address.
func noticeOf(err error) *pb.Finding {
	cause := "the place where they are kept does not answer"
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		cause = refused.Error()
	}
	return unavailable.Finding(&pb.Finding{Message: "Stored acceptances and open findings are out of reach: " + cause + "."})
}

// openAfter gives a run's acceptable findings, and the earlier ones that it did not look for.
func openAfter(report *pb.Report, earlier *pb.Reviews) (open []*pb.OpenFinding) {
	found := map[string]bool{}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if finding.GetReview() == pb.Review_REVIEW_UNSPECIFIED {
				continue
			}
			if finding = proto.CloneOf(finding); finding.GetReview() == pb.Review_REVIEW_ACCEPTED {
				// The report no longer says whether it needed a review.
				finding.Review = max(findingIn(earlier, finding.GetFingerprint()).GetReview(), pb.Review_REVIEW_ALLOWED)
				finding.Severity = check.Error
			}
			open, found[result.GetId()] = append(open, &pb.OpenFinding{CheckId: result.GetId(), Finding: finding}), true
		}
	}
	return append(open, lists.Filter(earlier.GetOpen(), func(old *pb.OpenFinding) bool {
		return !found[old.GetCheckId()] && !lookedFor(report, old.GetCheckId())
	})...)
}

// configurationID names the check whose question depends on what all the others find.
const configurationID = "configuration"

// lookedFor reports whether a run would have found a check's findings again.
func lookedFor(report *pb.Report, checkID string) bool {
	isUndone := func(result *pb.CheckResult) bool {
		return result.GetSkipReason() == pb.SkipReason_SKIP_REASON_NOT_CHOSEN || result.GetStatus() == pb.Status_STATUS_BLOCKED
	}
	own := lists.Find(report.GetChecks(), func(result *pb.CheckResult) bool { return result.GetId() == checkID })
	if own == nil || checkID == configurationID {
		return !slices.ContainsFunc(report.GetChecks(), isUndone)
	}
	return !isUndone(own)
}
