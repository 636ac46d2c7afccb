package validate

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	otherSource = rules.Note("contract.other-source", "The contract says that it was made from another source.",
		"The findings may come from comparing the wrong files. Check `--source`.")
	unannotated = rules.Note("contract.unannotated", "No operation names its source, so nothing can be traced yet.",
		"Coverage reads as zero until operations name their source. Add `x-fr-id` or `x-source-interaction` to each.")
	readingDiffers = rules.Note("contract.reading-differs", "The contract classes a requirement otherwise than its prose suggests.",
		"Either the contract or Referee's reading of the prose is wrong. Check the requirement, and settle it with a pin.")
	entryUnknown = rules.Note("contract.entry-unknown", "An entry documents an id that the source lacks.",
		"The source has probably changed since the contract was made. Remove the entry or correct its id.")
)

// notices lists what a reviewer should know, though it fails no step.
func (j *job) notices() []*pb.Finding {
	notices := j.pinNotices
	claim := j.contract.Root.Get("info", j.sourceKey)
	claimed, actual := claim.Text(), j.source.GetId()
	if !j.isUseCase() {
		claimed, actual = openapi.BaseName(claimed), openapi.BaseName(j.source.GetPath())
	}
	if claim.Text() != "" && ids.Key(claimed) != ids.Key(actual) {
		notices = append(notices, otherSource.Finding(&pb.Finding{
			Message:  fmt.Sprintf("info.%s names %s, but the contract was validated against %s.", j.sourceKey, claim.Text(), actual),
			Remedy:   "Check that this is the source that you meant.",
			Subjects: []string{claim.Text(), actual}, Location: claim.Location(),
		}))
	}
	if len(j.contract.Operations) > 0 && len(j.operationsOf) == 0 {
		notices = append(notices, unannotated.Finding(&pb.Finding{
			Message:  fmt.Sprintf("No operation has an %s, so the coverage counts missing links, not missing endpoints.", j.linkKey),
			Remedy:   "Start with step 6: linking the operations mends most of step 2 as well.",
			Subjects: []string{j.linkKey}, Location: j.keyOrRoot("paths"),
		}))
	}
	for id, entry := range j.documented {
		if !j.isInSource(id) {
			written := entry.Get(j.entryKey).IDs()
			notices = append(notices, entryUnknown.Finding(&pb.Finding{
				Message: fmt.Sprintf("%s has an entry%s, and the source has no such %s.", j.listKey, listing(" for ", written), j.item),
				Remedy:  "Correct the id, or remove the entry.", Subjects: written, Location: entry.Location(),
			}))
		}
	}
	return append(notices, j.readingNotices()...)
}

func (j *job) readingNotices() (notices []*pb.Finding) {
	for _, reading := range j.readings {
		id := reading.GetId()
		_, listedAsRule := j.documented[ids.Key(id)]
		finding := &pb.Finding{Subjects: []string{id}, Location: reading.GetLocation()}
		switch isEndpoint, readsAsEndpoint := j.isEndpoint(reading), reading.NamesOperation(); {
		case readsAsEndpoint && !isEndpoint:
			route := reading.Routes[0]
			finding.Message = fmt.Sprintf("The contract lists %s as a domain rule, but it reads as an endpoint (%s %s).",
				id, route.Method, route.Path)
			finding.Remedy = "The contract's word stands. Check that no operation is missing."
		case len(reading.Routes) == 0 && isEndpoint && !listedAsRule:
			finding.Message = fmt.Sprintf("An operation names %s, but it does not read as an endpoint.", id)
			finding.Remedy = "The contract's word stands. Check that the operation serves it."
		default:
			continue
		}
		notices = append(notices, readingDiffers.Finding(finding))
	}
	return notices
}
