package behavior

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

// withoutQuotes keeps what the target said out of events.
// What is secret is known only when the run ends, and an event cannot be taken back.
func (j *job) withoutQuotes(events *check.Stream) *check.Stream {
	byID := map[string]*clause{}
	for _, c := range j.clauses {
		byID[c.GetId()] = c
	}
	return events.Revised(func(event *pb.Event) *pb.Event {
		if c := byID[event.GetCheck().GetId()]; c == nil || !c.quotesTarget {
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
		attachments = append(attachments, &pb.Attachment{Title: picture.Title, MediaType: "image/png", Document: document})
	}
	if len(lines) == 0 {
		return attachments
	}
	document := workspace.TextDocument(c.GetId()+".txt", check.Excerpt(secrets.Known(strings.Join(lines, "\n")), longest)+"\n")
	return slices.Insert(attachments, 0, &pb.Attachment{Title: "What was done and seen", MediaType: "text/plain", Document: document})
}
