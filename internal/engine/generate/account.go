package generate

import (
	"fmt"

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
