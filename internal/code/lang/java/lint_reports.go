package java

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// lintReport has the fields of the reports of Checkstyle, PMD and SpotBugs.
type lintReport struct {
	Files []struct {
		Name   string `xml:"name,attr"`
		Errors []struct {
			Line     int    `xml:"line,attr"`
			Column   int    `xml:"column,attr"`
			Severity string `xml:"severity,attr"`
			Message  string `xml:"message,attr"`
			Source   string `xml:"source,attr"`
		} `xml:"error"`
		Violations []struct {
			Line     int    `xml:"beginline,attr"`
			Column   int    `xml:"begincolumn,attr"`
			Rule     string `xml:"rule,attr"`
			Priority int    `xml:"priority,attr"`
			Message  string `xml:",chardata"`
		} `xml:"violation"`
	} `xml:"file"`
	Bugs []struct {
		Type        string       `xml:"type,attr"`
		Message     string       `xml:"LongMessage"`
		Lines       []sourceLine `xml:"SourceLine"`
		MethodLines []sourceLine `xml:"Method>SourceLine"`
		ClassLines  []sourceLine `xml:"Class>SourceLine"`
	} `xml:"BugInstance"`
}

type sourceLine struct {
	Path string `xml:"sourcepath,attr"`
	Line int    `xml:"start,attr"`
}

func checkstyleProblems(report lintReport, locator *reports.Locator, declarations []plugin) (problems []toolchain.Problem) {
	failsFrom := setting(declarations, func(s *settings) string { return s.ViolationSeverity })
	for _, file := range report.Files {
		for _, found := range file.Errors {
			fails := found.Severity == "error" || found.Severity == failsFrom || found.Severity == "warning" && failsFrom == "info"
			if name := locator.File(file.Name); name != "" && (fails || found.Severity == "warning") {
				problems = append(problems, toolchain.Problem{
					Path: name, Line: found.Line, Column: found.Column, Message: found.Message, Warning: !fails,
					Code: strings.TrimSuffix(found.Source[strings.LastIndex(found.Source, ".")+1:], "Check"),
				})
			}
		}
	}
	return problems
}

func pmdProblems(report lintReport, locator *reports.Locator, declarations []plugin) (problems []toolchain.Problem) {
	const lowestPriority = 5
	failsUpTo, _ := strconv.Atoi(setting(declarations, func(s *settings) string { return s.FailurePriority }))
	for _, file := range report.Files {
		for _, found := range file.Violations {
			if name := locator.File(file.Name); name != "" {
				problems = append(problems, toolchain.Problem{
					Path: name, Line: found.Line, Column: found.Column, Code: found.Rule,
					Message: strings.TrimSpace(found.Message), Warning: found.Priority > cmp.Or(failsUpTo, lowestPriority),
				})
			}
		}
	}
	return problems
}

func spotbugsProblems(report lintReport, locator *reports.Locator, _ []plugin) (problems []toolchain.Problem) {
	for _, bug := range report.Bugs {
		problem := toolchain.Problem{Code: bug.Type, Message: cmp.Or(bug.Message, bug.Type)}
		if places := slices.Concat(bug.Lines, bug.MethodLines, bug.ClassLines); len(places) > 0 {
			problem.Path, problem.Line = cmp.Or(locator.File(path.Join("src/main/java", places[0].Path)),
				locator.File(places[0].Path)), places[0].Line
		}
		problems = append(problems, problem)
	}
	return problems
}
