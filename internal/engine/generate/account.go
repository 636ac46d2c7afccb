package generate

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Generation judges no work, so what it cannot read makes its pass conditional and blocks nothing.

func accountForSource(pass *check.Pass, src *pb.Source) {
	pass.Judged(check.Item{Kind: check.Spec, Name: sourceName(src), Location: &pb.Location{Path: src.GetPath()}})
	for _, skipped := range src.GetSkipped() {
		item := check.Item{Kind: skipped.GetKind(), Name: spec.SkippedName(skipped), Location: skipped.GetLocation()}
		if skipped.GetReason() == pb.Reason_REASON_RETIRED {
			pass.LeftOut(item, skipped.GetReason(), skipped.GetCause())
		} else {
			pass.Forgone(item, skipped.GetReason(), skipped.GetCause(), spec.SkippedRemedy(skipped))
		}
	}
}

func accountForRequirement(pass *check.Pass, reading infer.Reading) {
	item := spec.RequirementItem(reading.Requirement)
	switch standing := reading.Standing(); {
	case standing == infer.PinnedRule:
		pass.LeftOut(item, pb.Reason_REASON_EXCLUDED, "a pin says that it needs no operation")
	case standing == infer.OutOfScope:
		pass.LeftOut(item, pb.Reason_REASON_RETIRED, "the spec puts it out of scope")
	case reading.GetRepeatedId():
		pass.Forgone(item, reading.Cause(), reading.Reason, "Give it an id of its own.")
	case standing == infer.Unread:
		pass.Forgone(item, reading.Cause(), reading.Reason,
			"Spell out its method and path, or pin it in "+pins.FileName+"; the summary has a pin to paste.")
	case reading.UnreadRoute != "":
		pass.Forgone(item, pb.Reason_REASON_UNSUPPORTED, "a contract cannot be made with the method of "+reading.UnreadRoute,
			"Pin its other operations in "+pins.FileName+".")
	default:
		pass.Judged(item)
	}
}

// unreadPassages lists, for the summary, what looks like a requirement or a scenario and was not read.
func unreadPassages(src *pb.Source) (rows [][]string) {
	for _, skipped := range src.GetSkipped() {
		if skipped.GetReason() != pb.Reason_REASON_RETIRED {
			rows = append(rows, []string{fmt.Sprint(skipped.GetLocation().GetLine()), skipped.GetCause(), quote(skipped.GetText())})
		}
	}
	return rows
}

// reportDoubts lists each operation that is a guess, with the first requirement that gave it.
func (job *featureJob) reportDoubts(pass *check.Pass) {
	listed := map[*operation]bool{}
	for _, reading := range job.readings {
		for _, route := range reading.Routes {
			op, requirement := job.byRoute[route.Key()], reading.Requirement
			if listed[op] || !op.Doubtful && op.Confidence != infer.Low {
				continue
			}
			listed[op] = true
			why := job.whyDoubtful(requirement, route)
			job.doubts = append(job.doubts,
				[]string{requirement.GetId(), op.Method + " " + op.Path, why, excerpt(job.quote(requirement.GetText()), len(reading.Routes))})
			pass.Report(lowConfidence, &pb.Finding{
				Message:  fmt.Sprintf("%s %s is a guess from %s: %s.", op.Method, op.Path, requirement.GetId(), why),
				Remedy:   "Spell out the method and path in the requirement, or pin them; the summary has the pin.",
				Subjects: []string{requirement.GetId(), op.public.GetOperationId()}, Location: requirement.GetLocation(),
			})
		}
	}
}

func (job *featureJob) whyDoubtful(requirement *pb.Requirement, route infer.Route) string {
	switch {
	case route.Probability > 0 && !route.Implied:
		return fmt.Sprintf("designers have such an operation with a probability of %.2f", route.Probability)
	case route.Implied:
		return fmt.Sprintf("no requirement asks for it outright, and its probability is %.2f", route.Probability)
	case route.Spelled:
		return "the spec gives its path and no method"
	case requirement.GetPin() != nil && route.Kind == "":
		return "a pin makes it an endpoint, and names no operation"
	case !route.Doubtful:
		return "it has no clear verb, so the method is a guess"
	case requirement.GetConfidence() == infer.Low:
		return "it was read from prose that is not marked as a requirement"
	case job.entities.Find(route.Resource) == nil:
		return "its resource is no key entity"
	}
	return "the wording may not ask for an operation"
}

func (job *featureJob) whyNoContract() string {
	unread := 0
	for _, reading := range job.readings {
		if strings.Contains(reading.Reason, "no HTTP interface") {
			return strings.TrimPrefix(reading.Reason, "domain rule: ")
		}
		if reading.Standing() == infer.Unread && !reading.GetRepeatedId() {
			unread++
		}
	}
	switch {
	case len(job.readings) == 0:
		return "the spec has no requirements"
	case unread > 0:
		return check.Count(unread, "requirement") + " could not be read, and no other describes an HTTP endpoint"
	}
	return "no requirement describes an HTTP endpoint"
}
