package csharp

import (
	"cmp"
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

type trx struct {
	XMLName xml.Name `xml:"TestRun"`
	Results []struct {
		ID      string `xml:"testId,attr"`
		Title   string `xml:"testName,attr"`
		Outcome string `xml:"outcome,attr"`
		Message string `xml:"Output>ErrorInfo>Message"`
		Trace   string `xml:"Output>ErrorInfo>StackTrace"`
	} `xml:"Results>UnitTestResult"`
	Tests []struct {
		ID     string    `xml:"id,attr"`
		Method trxMethod `xml:"TestMethod"`
	} `xml:"TestDefinitions>UnitTest"`
	Notes []string `xml:"ResultSummary>RunInfos>RunInfo>Text"`
}

type trxMethod struct {
	Class string `xml:"className,attr"`
	Name  string `xml:"name,attr"`
}

var (
	trxStatuses = map[string]toolchain.TestStatus{
		"Passed": toolchain.Passed, "NotExecuted": toolchain.Skipped, "Inconclusive": toolchain.Skipped, "Pending": toolchain.Skipped,
	}
	// className leaves out an assembly's name, and the arguments of a fixture.
	className = lazy.Regexp(`^[\pL\w.+]*`)
	// methodName leaves out the class, and what tells the cases apart.
	methodName = lazy.Regexp(`^(?:[\pL\w.+]+\.)?([^(<]*)`)
	frame      = lazy.Regexp(`(?m) in (.+):line (\d+)\r?$`)
)

// readTRX adds the results of one test project.
func (p *project) readTRX(report string, outcome *toolchain.Outcome) {
	var run trx
	content, err := contain.ReadFile(report)
	if err = cmp.Or(err, reports.DecodeXML(content, &run)); err != nil {
		outcome.Blocked = cmp.Or(outcome.Blocked, "a TRX file cannot be read: "+err.Error())
		return
	}
	locator, methods := reports.NewLocator(p.Project), map[string]trxMethod{}
	for _, test := range run.Tests {
		methods[test.ID] = test.Method
	}
	for _, result := range run.Results {
		class := className().FindString(methods[result.ID].Class)
		outer, _, _ := strings.Cut(class, "+")
		method := strings.TrimSpace(methodName().FindStringSubmatch(cmp.Or(methods[result.ID].Name, result.Title))[1])
		test := toolchain.TestResult{
			Name: method, Suite: strings.ReplaceAll(class, "+", "."), Path: locator.Declaring(outer, method),
			Status: cmp.Or(trxStatuses[result.Outcome], toolchain.Failed), Message: strings.TrimSpace(result.Message),
		}
		if _, arguments, has := strings.Cut(result.Title, "("); has {
			test.Name += "(" + arguments
		}
		if test.Status == toolchain.Failed {
			test.FailurePath, test.FailureLine = place(locator, result.Trace, test.Path)
		}
		outcome.Tests = append(outcome.Tests, test)
	}
	if note := lists.Find(run.Notes, func(note string) bool { return strings.Contains(note, "test run was aborted") }); note != "" {
		outcome.Problems = append(outcome.Problems, toolchain.Problem{Code: outcome.Tool, Message: strings.TrimSpace(note)})
	}
}

// place finds a trace's first frame in the preferred file, or else its first in the code base.
func place(locator *reports.Locator, trace, preferred string) (file string, line int) {
	for _, match := range frame().FindAllStringSubmatch(trace, -1) {
		// A build for CI puts /_/ in the place of the repository.
		if found := locator.File(strings.TrimPrefix(match[1], "/_/")); found != "" && (file == "" || found == preferred && file != found) {
			file, line = found, toolchain.Number(match[2])
		}
	}
	return file, line
}

func (p *project) coverage(folder string) (files []toolchain.FileCoverage, missing string) {
	for _, report := range toolchain.Written(folder, ".xml") {
		if !strings.Contains(filepath.Base(report), "cobertura") {
			continue
		}
		content, err := contain.ReadFile(report)
		found, unread := reports.Coverage(p.Project, []byte(strings.ReplaceAll(string(content), `filename="/_/`, `filename="`)))
		if files = append(files, found...); cmp.Or(err, unread) != nil {
			return nil, "a coverage report cannot be read: " + cmp.Or(err, unread).Error()
		}
	}
	if files == nil {
		return nil, "a coverage collector is not installed, or measured nothing; add the package coverlet.collector to each test project, " +
			"or Microsoft.Testing.Extensions.CodeCoverage under Microsoft.Testing.Platform"
	}
	return reports.Merged(slices.Concat(files, p.unloaded(files))), ""
}

var (
	statement    = lazy.Regexp(`^\s*(?:(?:return|throw|await|var|if|foreach|for|while|switch)\b|[\w.]+(?:\(| [-+]?= )|[^/]*=>)`)
	keepsFromAll = lazy.Regexp(`RunSettingsFilePath|ExcludeFromCodeCoverage`)
)

// unloaded counts the statements of the projects that no test refers to, since collectors do not see those.
func (p *project) unloaded(measured []toolchain.FileCoverage) (files []toolchain.FileCoverage) {
	isReached := lists.Set(lists.FlatMap(lists.Filter(p.projects, p.isTest), func(file string) []string { return reach(p.Code, file) }))
	isMeasured := lists.Set(lists.Map(measured, func(file toolchain.FileCoverage) string { return file.Path }))
	for _, owner := range p.projects {
		if isReached[owner] || isSideProject(p.Local(owner)) || keepsFromAll().MatchString(p.settings(owner)) {
			continue
		}
		for _, name := range lists.Filter(p.sources(owner), func(name string) bool { return !isMeasured[name] }) {
			file := toolchain.FileCoverage{Path: name, Lines: map[int]bool{}}
			for i, line := range strings.Split(p.Text(p.Local(name)), "\n") {
				if statement().MatchString(line) {
					file.Lines[i+1] = false
				}
			}
			files = append(files, file)
		}
	}
	return files
}
