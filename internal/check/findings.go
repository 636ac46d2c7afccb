package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
)

// Settle makes findings ready for a report: masked, ordered by place, without
// repeats and fingerprinted. The driver does this for a check's own findings.
// Where rule, file and subjects do not identify a finding, it may come with
// more of its identity in the Fingerprint field.
func Settle(findings []*pb.Finding) []*pb.Finding {
	for _, finding := range findings {
		finding.Message, finding.Remedy = redact.Text(finding.GetMessage()), redact.Text(finding.GetRemedy())
		finding.Subjects = slices.Clone(finding.GetSubjects())
		for i, subject := range finding.GetSubjects() {
			finding.Subjects[i] = redact.Text(subject)
		}
	}
	slices.SortFunc(findings, compare)
	findings = slices.CompactFunc(findings, func(a, b *pb.Finding) bool { return compare(a, b) == 0 })

	// Findings that share an identity are told apart by their order.
	seen := make(map[string]int, len(findings))
	for _, finding := range findings {
		identity := strings.Join(append([]string{finding.GetRule(), finding.GetLocation().GetPath(), finding.GetFingerprint()},
			finding.GetSubjects()...), "\x00")
		digest := sha256.Sum256([]byte(identity + "\x00" + strconv.Itoa(seen[identity])))
		seen[identity]++
		finding.Fingerprint = hex.EncodeToString(digest[:8])
	}
	return findings
}

// Fingerprint gives the one that a finding will have, unless another shares its identity.
func Fingerprint(finding *pb.Finding) string {
	return Settle([]*pb.Finding{proto.CloneOf(finding)})[0].GetFingerprint()
}

// accept makes notes of the findings that a person has accepted. No other can be.
func accept(findings []*pb.Finding, accepted []string) {
	for _, finding := range findings {
		if finding.GetReview() != pb.Review_REVIEW_UNSPECIFIED && slices.Contains(accepted, finding.GetFingerprint()) {
			finding.Review, finding.Severity, finding.Remedy = pb.Review_REVIEW_ACCEPTED, Note, ""
		}
	}
}

func compare(a, b *pb.Finding) int {
	x, y := a.GetLocation(), b.GetLocation()
	byPlace := cmp.Or(strings.Compare(x.GetPath(), y.GetPath()),
		cmp.Compare(x.GetLine(), y.GetLine()), cmp.Compare(x.GetColumn(), y.GetColumn()))
	if byPlace != 0 {
		return byPlace
	}
	return cmp.Or(
		strings.Compare(a.GetRule(), b.GetRule()),
		slices.Compare(a.GetSubjects(), b.GetSubjects()),
		strings.Compare(a.GetMessage(), b.GetMessage()),
	)
}

// Citing gives checks whose findings name, as their requirement ids, those of their subjects that a source declares.
func Citing[In any](source *pb.Source, checks []Check[In]) []Check[In] {
	declared := map[string]bool{}
	for _, requirement := range source.GetRequirements() {
		declared[requirement.GetId()] = true
	}
	for _, interaction := range source.GetInteractions() {
		declared[interaction.GetId()] = true
	}
	for i, c := range checks {
		checks[i].Run = func(ctx context.Context, pass *Pass, in In) error {
			err := c.Run(ctx, pass, in)
			for _, finding := range pass.result.GetFindings() {
				for _, subject := range finding.GetSubjects() {
					if declared[subject] {
						finding.RequirementIds = append(finding.RequirementIds, redact.Text(subject))
					}
				}
			}
			return err
		}
	}
	return checks
}
