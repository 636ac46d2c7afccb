package behavior

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

// withoutQuotes keeps what the target said out of events.
// What is secret is known only when the run ends, and an event cannot be taken back.
func (j *job) withoutQuotes(events *check.Stream) *check.Stream {
	return events.Revised(func(event *pb.Event) *pb.Event {
		if c := j.byID[event.GetCheck().GetId()]; c == nil || !c.quotesTarget {
			return event
		}
		result := proto.CloneOf(event.GetCheck())
		result.Evidence = "the report says what was seen"
		for _, finding := range result.GetFindings() {
			finding.Message, finding.ReproductionSteps = sentence(result.GetEvidence()), nil
		}
		return &pb.Event{Kind: &pb.Event_Check{Check: result}}
	})
}

// attachments gives a clause's transcript and screenshots, once all secrets are known.
func (c *clause) attachments(secrets *redact.Secrets) (attachments []*pb.Attachment) {
	const longest = 16 << 10
	lines := slices.Clone(c.transcript)
	for i, picture := range c.pictures {
		png, err := picture.Masked()
		if err != nil {
			lines = append(lines, fmt.Sprintf("screenshot %d was not kept: %v", i+1, err))
			continue
		}
		document := &pb.Document{Path: fmt.Sprintf("%s-%d.png", c.GetId(), i+1), Content: &pb.Document_Data{Data: png}}
		attachments = append(attachments, &pb.Attachment{Title: masked(picture.Title, secrets), MediaType: "image/png", Document: document})
	}
	if len(lines) == 0 {
		return attachments
	}
	text := check.Excerpt(secrets.Known(strings.Join(lines, "\n")), longest) + "\n"
	document := workspace.TextDocument(c.GetId()+".txt", masked(text, secrets))
	return slices.Insert(attachments, 0, &pb.Attachment{Title: "What was done and seen", MediaType: "text/plain", Document: document})
}

// mask takes secrets out of every text of a result.
func mask(result *pb.CheckResult, secrets *redact.Secrets) {
	result.Title, result.Evidence = masked(result.GetTitle(), secrets), masked(result.GetEvidence(), secrets)
	for _, finding := range result.GetFindings() {
		finding.Message, finding.Remedy = masked(finding.GetMessage(), secrets), masked(finding.GetRemedy(), secrets)
		for i, text := range finding.GetReproductionSteps() {
			finding.ReproductionSteps[i] = masked(text, secrets)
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
	return j.supplied.Known(text)
}

func (j *job) maskRefusal(err error) error {
	if refused, is := errors.AsType[*refusal.Error](err); is {
		return refusal.At(refused.Reason, refused.Location, "%s", j.setting.Secrets.Text(refused.Message))
	}
	return err
}

func masked(text string, secrets *redact.Secrets) string {
	return strings.ToValidUTF8(secrets.Text(text), "\ufffd")
}
