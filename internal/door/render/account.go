package render

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// namesShown is how many names a line of the account gives, unless the report is verbose.
const namesShown = 5

// AccountTally counts a report's items, as in "files: 12 judged, 1 unread; specs: 2 judged".
func AccountTally(report *pb.Report) string {
	var kinds []string
	for _, tally := range report.GetAccount().GetTallies() {
		text := fmt.Sprintf("%ss: %d judged", Word(tally.GetKind()), tally.GetJudged())
		if tally.GetLeftOut() > 0 {
			text += fmt.Sprintf(", %d left out", tally.GetLeftOut())
		}
		if tally.GetUnread() > 0 {
			text += fmt.Sprintf(", %d unread", tally.GetUnread())
		}
		kinds = append(kinds, text)
	}
	return strings.Join(kinds, "; ")
}

// omissionGroup holds the omissions that share a cause and a remedy.
type omissionGroup struct {
	disposition   pb.Disposition
	cause, remedy string
	names         []string
}

func omissionGroups(report *pb.Report) (groups []*omissionGroup) {
	byCause := map[[3]string]*omissionGroup{}
	for _, omission := range report.GetAccount().GetOmissions() {
		key := [3]string{omission.GetDisposition().String(), omission.GetCause(), omission.GetRemedy()}
		if byCause[key] == nil {
			byCause[key] = &omissionGroup{disposition: omission.GetDisposition(), cause: omission.GetCause(), remedy: omission.GetRemedy()}
			groups = append(groups, byCause[key])
		}
		byCause[key].names = append(byCause[key].names, nameAndPlace(omission))
	}
	return groups
}

func nameAndPlace(omission *pb.Omission) string {
	place := refusal.Place(omission.GetLocation())
	if omission.GetLocation().GetPath() == omission.GetName() {
		return place
	}
	if strings.HasSuffix(omission.GetName(), place) {
		return omission.GetName()
	}
	return omission.GetName() + " (" + place + ")"
}

func (g *omissionGroup) describe(isWhole bool) string {
	names := strings.Join(g.names, ", ")
	if !isWhole && len(g.names) > namesShown {
		names = fmt.Sprintf("%s and %d more", strings.Join(g.names[:namesShown], ", "), len(g.names)-namesShown)
	}
	return fmt.Sprintf("%s: %s: %s", dispositionName(g.disposition), names, g.cause)
}

func dispositionName(disposition pb.Disposition) string {
	switch disposition {
	case pb.Disposition_DISPOSITION_LEFT_OUT:
		return "Left out"
	case pb.Disposition_DISPOSITION_FORGONE:
		return "Not judged"
	}
	return "Unread"
}

// writeAccount says nothing where everything was judged, unless the report is verbose.
func writeAccount(out *strings.Builder, report *pb.Report, options Options) {
	groups, tally := omissionGroups(report), AccountTally(report)
	if tally == "" || groups == nil && !options.Verbose {
		return
	}
	fmt.Fprint(out, "Account (", tally, ")\n")
	for i, group := range groups {
		fmt.Fprint(out, "  ", Plain(group.describe(options.Verbose)), "\n")
		if group.remedy != "" && (i+1 == len(groups) || groups[i+1].remedy != group.remedy) {
			fmt.Fprint(out, "    -> ", Plain(group.remedy), "\n")
		}
	}
	out.WriteString("\n")
}

// accountLines gives every omission by name, with its cause and remedy.
func accountLines(report *pb.Report) []string {
	return lists.Map(omissionGroups(report), func(group *omissionGroup) string {
		return Plain(strings.TrimSpace(group.describe(true) + ". " + group.remedy))
	})
}

func writeAccountMarkdown(out *strings.Builder, report *pb.Report) {
	tally := AccountTally(report)
	if tally == "" {
		return
	}
	fmt.Fprint(out, "\n## Account\n\n", markdown.Escape(tally), "\n")
	rows := lists.Map(report.GetAccount().GetOmissions(), func(omission *pb.Omission) []string {
		return []string{dispositionName(omission.GetDisposition()), nameAndPlace(omission), omission.GetCause(), omission.GetRemedy()}
	})
	if rows != nil {
		out.WriteString("\n")
		markdown.WriteTable(out, []string{"Outcome", "Item", "Cause", "Remedy"}, rows)
	}
}

// unreadLines is for the formats that have only findings and notifications. What is left out is no concern of theirs.
func unreadLines(report *pb.Report) (lines []string) {
	for _, group := range omissionGroups(report) {
		if group.disposition != pb.Disposition_DISPOSITION_LEFT_OUT {
			lines = append(lines, Plain(strings.TrimSpace(group.describe(false)+". "+group.remedy)))
		}
	}
	return lines
}

// conditions counts what makes a pass conditional.
func conditions(report *pb.Report) string {
	warnings, forgone := check.Count(len(findingsOf(report, check.Warning)), "warning"), int32(0)
	for _, tally := range report.GetAccount().GetTallies() {
		forgone += tally.GetUnread()
	}
	if forgone == 0 {
		return warnings
	}
	return fmt.Sprintf("%s, %d not judged", warnings, forgone)
}
