package render

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// oldCommand opens a workflow command anywhere in a line of a GitHub Actions log, as "::" does at its start.
const oldCommand = "##["

// GitHub gives workflow commands, which GitHub Actions shows as annotations. The
// verdict and the obstacles go first, since it shows only the first few of a level.
func GitHub(report *pb.Report, options Options) (string, error) {
	var out strings.Builder
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	annotate := func(level, title string, at *pb.Location, message string) {
		fmt.Fprintf(&out, "::%s title=%s", level, property.Replace(Plain(title)))
		if at.GetPath() != "" {
			out.WriteString(",file=" + property.Replace(Plain(options.fromWorkDir(at.GetPath()))))
			if at.GetLine() > 0 {
				fmt.Fprintf(&out, ",line=%d", at.GetLine())
			}
			if at.GetLine() > 0 && lastLine(at) > 0 {
				fmt.Fprintf(&out, ",endLine=%d", lastLine(at))
			} else if at.GetLine() > 0 && at.GetColumn() > 0 {
				fmt.Fprintf(&out, ",col=%d", at.GetColumn())
			}
		}
		out.WriteString("::" + data.Replace(message) + "\n")
	}
	title, level := "Referee "+Word(report.GetEngine()), "error"
	if passes(report) {
		level = "notice"
	}
	annotate(level, title, nil, "Verdict: "+verdictName(report.GetVerdict()))
	if request := reviewRequest(report); request != "" {
		annotate("error", title, nil, request)
	}
	for _, given := range Accepted(report) {
		annotate("notice", title, given.GetLocation(), AcceptedLine(given))
	}
	for _, obstacle := range obstacles(report) {
		annotate("error", title, nil, Plain(obstacle))
	}
	for _, line := range unreadLines(report) {
		annotate("warning", title, nil, line)
	}
	for result, finding := range everyFinding(report) {
		level := sarifLevel(finding.GetSeverity())
		if finding.GetSeverity() == check.Note {
			// The notes of a check that was done would bury the findings that need a change.
			if level = "notice"; !options.Verbose && result != nil && result.GetStatus() != pb.Status_STATUS_BLOCKED {
				continue
			}
		}
		annotate(level, finding.GetRule(), finding.GetLocation(), inFull(finding))
	}
	return out.String(), nil
}

// FirstAnnotations keeps as many of each level as GitHub shows for a step. The last of them says how many more there are.
func FirstAnnotations(commands string) string {
	const mostShown = 10
	levelOf := func(line string) string {
		level, _, _ := strings.Cut(line, " ")
		return level
	}
	totals, seen := map[string]int{}, map[string]int{}
	for line := range strings.Lines(commands) {
		totals[levelOf(line)]++
	}
	var out strings.Builder
	for line := range strings.Lines(commands) {
		level := levelOf(line)
		switch seen[level]++; {
		case totals[level] <= mostShown || seen[level] < mostShown:
			out.WriteString(line)
		case seen[level] == mostShown:
			fmt.Fprintf(&out, "%s title=Referee::%d more are in the job's summary and log.\n", level, totals[level]-mostShown+1)
		}
	}
	return out.String()
}

// inert breaks up what the log of a GitHub Actions job would obey. The runner ignores indentation.
func inert(text string) string { return replaceCommands(text, ": :", "## [") }

// inertHTML does so without changing what a browser shows. A carriage return also ends a line of the log.
func inertHTML(page string) string {
	return replaceCommands(strings.ReplaceAll(page, "\r", "&#13;"), "&#58;:", "##&#91;")
}

func replaceCommands(text, colons, bracket string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, oldCommand, bracket)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", colons, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// inertJSON does so without changing a value.
func inertJSON(text string) string { return strings.ReplaceAll(text, oldCommand, `##\u005b`) }

// LogLine makes a message into one line that the log would not obey as a command.
func LogLine(message string) string { return inert(Plain(message)) }
