package behavior

import (
	"errors"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

// mask takes secrets out of every text of a result.
func mask(result *pb.CheckResult, secrets *redact.Secrets) {
	clean := func(text string) string { return strings.ToValidUTF8(secrets.Text(text), "\ufffd") }
	result.Title, result.Evidence = clean(result.GetTitle()), clean(result.GetEvidence())
	for _, finding := range result.GetFindings() {
		finding.Message, finding.Remedy = clean(finding.GetMessage()), clean(finding.GetRemedy())
		for i, text := range finding.GetReproductionSteps() {
			finding.ReproductionSteps[i] = clean(text)
		}
	}
	for _, attachment := range result.GetAttachments() {
		if attachment.Title = clean(attachment.GetTitle()); attachment.GetDocument().GetText() != "" {
			attachment.Document = workspace.TextDocument(attachment.GetDocument().GetPath(), clean(attachment.GetDocument().GetText()))
		}
	}
}

// maskedContract gives the contract's text for a report. A draft holds only
// placeholders for credentials, and must stay fit to run.
func (j *job) maskedContract() string {
	text, _ := workspace.Text(j.document) // It has been parsed.
	if j.request.GetContract() != nil {
		return j.setting.Secrets.Text(text)
	}
	var supplied redact.Secrets
	for _, value := range j.request.GetEnv() {
		if j.setting.Secrets.Known(value) != value {
			supplied.Add(value)
		}
	}
	return supplied.Known(text)
}

func (j *job) maskRefusal(err error) error {
	if refused, is := errors.AsType[*refusal.Error](err); is {
		return refusal.At(refused.Reason, refused.Location, "%s", j.setting.Secrets.Text(refused.Message))
	}
	return err
}
