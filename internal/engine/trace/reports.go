package trace

import (
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
)

var reportFails = rules.Error("trace.report-failed", "A gate or behavior report of these files has the verdict FAIL.",
	"The evidence speaks against the work. Mend what the report found, and make it again.")

// given is a gate or behavior report that the caller offers as evidence.
type given struct {
	*pb.Report
	// name tells it from the others, as "gate report 2".
	name string
	// stale says why it proves nothing of these files, or is empty.
	stale string
}

func (g given) item() check.Item { return check.Item{Kind: check.GivenReport, Name: g.name} }

type reports []given

func (all reports) fresh() reports {
	return slices.DeleteFunc(slices.Clone(all), func(report given) bool { return report.stale != "" })
}

func checkEngines(offered []*pb.Report) error {
	for _, report := range offered {
		if report.GetGate() == nil && report.GetBehavior() == nil {
			return refusal.Invalid("a trace takes gate and behavior reports, and one is of %s", report.GetEngine())
		}
	}
	return nil
}

// sortReports holds each report against the tree.
func (j *job) sortReports(offered []*pb.Report, tree *codebase.Tree) {
	for _, report := range offered {
		list, engine := &j.behavior, "behavior"
		if report.GetGate() != nil {
			list, engine = &j.gates, "gate"
		}
		one := given{Report: report, name: fmt.Sprintf("%s report %d", engine, len(*list)+1)}
		switch stamp := report.GetTree(); {
		case stamp.GetDigest() == "":
			one.stale = "it does not say which files it is of"
		case stamp.GetDigest() == j.stamp.GetDigest(), report.GetGate() != nil && tree.HasFolder(stamp):
		case stamp.GetCommit() != j.stamp.GetCommit() && stamp.GetCommit() != "":
			one.stale = fmt.Sprintf("it is of other files, at the commit %.12s", stamp.GetCommit())
		case stamp.GetFolder() != j.stamp.GetFolder() && stamp.GetCommit() == "":
			one.stale = "it is of the folder " + stamp.GetFolder() + ", whose files are not these"
		default:
			one.stale = "files have changed since it was made"
		}
		*list = append(*list, one)
	}
}

func (all reports) account(pass *check.Pass) {
	for _, report := range all {
		switch {
		case report.stale != "":
			pass.Forgone(report.item(), pb.Reason_REASON_STALE, report.stale,
				"Make the report again, in this folder. If the tests or the product write files here, have git ignore those.")
		case report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED:
			pass.Forgone(report.item(), pb.Reason_REASON_PREREQUISITE, "it is BLOCKED, on "+checksThatAre(report, pb.Status_STATUS_BLOCKED),
				"Clear what blocks it, and make the report again.")
		default:
			pass.Judged(report.item())
		}
	}
}

// whyNone says why there is no evidence of an engine, or nothing if there is some.
func (all reports) whyNone(engine string) string {
	switch {
	case len(all) == 0:
		return "give a " + engine + " report"
	case len(all.fresh()) == 0:
		return "the " + engine + " report proves nothing: " + all[0].stale
	}
	return ""
}

func checksThatAre(report given, status pb.Status) string {
	results := lists.Filter(report.GetChecks(), func(result *pb.CheckResult) bool { return result.GetStatus() == status })
	return firstFew(lists.Map(results, (*pb.CheckResult).GetId), 5, ", ")
}

// reportFailed keeps a trace from passing on a report that itself fails. A broken link says the same more exactly.
func (j *job) reportFailed(pass *check.Pass, all reports) {
	if slices.ContainsFunc(j.rows, func(r *row) bool { return r.state() == broken }) {
		return
	}
	for _, report := range all.fresh() {
		if report.GetVerdict() == pb.Verdict_VERDICT_FAIL {
			pass.Report(reportFails, &pb.Finding{
				Message:  fmt.Sprintf("The verdict of %s is FAIL, on %s.", report.name, checksThatAre(report, pb.Status_STATUS_FAIL)),
				Remedy:   "Mend what it found, and make the report again.",
				Subjects: []string{report.name}, Location: &pb.Location{Path: j.sources[0].GetPath()},
			})
		}
	}
}
