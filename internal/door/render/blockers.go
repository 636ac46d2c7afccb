package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// blocker is one cause, with all the clauses that it blocks.
type blocker struct {
	ids           []string
	cause, remedy string
	// skeleton holds steps to fill in, for clauses that have none.
	skeleton []string
}

func (b *blocker) describe(ids []string) string {
	if len(ids) == 0 {
		return b.cause
	}
	return strings.Join(ids, ", ") + ": " + b.cause
}

func blockersOf(report *pb.Report) (blockers []*blocker) {
	byCause := map[string]*blocker{}
	for _, result := range withStatus(report.GetChecks(), pb.Status_STATUS_BLOCKED) {
		b := byCause[result.GetEvidence()]
		if b == nil {
			b = &blocker{cause: result.GetEvidence()}
			byCause[b.cause], blockers = b, append(blockers, b)
		}
		b.ids = append(b.ids, result.GetId())
		for _, finding := range result.GetFindings() {
			b.remedy = cmp.Or(b.remedy, finding.GetRemedy())
			if finding.GetRule() == noStepsRule {
				b.skeleton = finding.GetReproductionSteps()
			}
		}
	}
	for _, notice := range report.GetNotices() {
		blockers = append(blockers, &blocker{cause: notice.GetMessage(), remedy: notice.GetRemedy()})
	}
	if blockers == nil && report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED {
		blockers = []*blocker{{cause: "No task, behavior or probe was run, so nothing was shown to work."}}
	}
	return blockers
}

func writeBlockers(out *strings.Builder, blockers []*blocker) {
	if len(blockers) == 0 {
		return
	}
	out.WriteString("Blocked\n")
	for _, b := range blockers {
		out.WriteString("  " + indented(b.describe(foldIDs(b.ids)), "    ") + "\n")
		if b.remedy != "" {
			out.WriteString("    -> " + Plain(b.remedy) + "\n")
		}
		for _, line := range b.skeleton {
			out.WriteString("       " + Plain(line) + "\n")
		}
	}
	out.WriteString("\n")
}

// foldIDs writes three or more clauses in a row as "probe-1 to probe-8", and counts the end of a long list.
func foldIDs(ids []string) (folded []string) {
	const mostListed = 6
	for len(ids) > 0 {
		kind, digits, _ := strings.Cut(ids[0], "-")
		first, _ := strconv.Atoi(digits)
		n := 1
		for n < len(ids) && ids[n] == kind+"-"+strconv.Itoa(first+n) {
			n++
		}
		if n < 3 {
			folded = append(folded, ids[:n]...)
		} else {
			folded = append(folded, ids[0]+" to "+ids[n-1])
		}
		ids = ids[n:]
		if len(folded) >= mostListed && len(ids) > 1 {
			return append(folded, fmt.Sprintf("and %d more", len(ids)))
		}
	}
	return folded
}
