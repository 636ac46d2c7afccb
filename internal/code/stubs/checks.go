// Package stubs finds code that pretends: by the words in it (layer 1), and by
// what a body does against what its name and signature promise (layer 2).
package stubs

import (
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
)

var (
	keyword = rules.Warning("stub.keyword", "Code that is not a test is marked as unfinished, or holds an invented value.",
		"Unfinished work is easily shipped by mistake. Finish it, or move the note to the issue tracker.")
	saysSo = rules.Error("stub.says-so", "A concrete function says that its work is still to be written.",
		"A call to it fails or does nothing. Write the function, or remove it and its callers.")
	emptyBody = rules.Error("stub.empty", "A function promises work, and its body is empty or returns nothing.",
		"Callers go on as if the work had been done. Write the body, or waive the finding with the reason why doing nothing is right.")
	noWork = rules.Error("stub.no-work",
		"A function promises work, and only logs, sleeps, or returns literal, random or unchanged values.",
		"The function looks as if it works, and tests of its shape may pass. Make it do what its name says.")
	alwaysYes = rules.Error("stub.always-yes", "A function verifies or authorises, and always says yes.",
		"Anyone and anything gets through. Write the check, and a test in which it says no.")
	confessed = rules.Error("stub.confessed", "A comment admits that a function is not the real thing, and the body does no real work.",
		"Callers get a stand-in for the work. Write the real thing, and remove the comment.")
	confession = rules.Warning("stub.confession", "A comment admits that a working function is not the real thing.",
		"The function may do less than its callers expect. Finish it, or remove the comment if it is out of date.")
)

var rules check.RuleSet

// Rules lists the rules of both layers.
func Rules() []check.Rule { return rules }

// inScope gives the files to judge, and skips the check if there are none.
func inScope(pass *check.Pass, code *codebase.Codebase, facts []*Facts) []*Facts {
	support := Support(facts)
	files := lists.Filter(facts, func(file *Facts) bool { return file.judged && !support[file.path] && code.InScope(file.path) })
	if files == nil {
		pass.Skip("no source file in scope, tests apart")
	}
	return files
}

// CheckKeywords is layer 1. It leaves to layer 2 the functions that layer 2 reports.
func CheckKeywords(pass *check.Pass, code *codebase.Codebase, facts []*Facts) {
	files, relatives := inScope(pass, code, facts), relativesIn(facts)
	if files == nil {
		return
	}
	for _, file := range files {
		reported := map[int]bool{}
		for _, s := range relatives.stubsOf(file) {
			for line := s.firstLine; line <= s.endLine; line++ {
				reported[line] = true
			}
		}
		for _, m := range file.mentions {
			if !reported[m.line] {
				pass.Report(keyword, &pb.Finding{
					Message:  fmt.Sprintf("%q in code that is not a test: %s", m.keyword, m.text),
					Remedy:   "Finish the work, or track it elsewhere and take this out.",
					Subjects: []string{m.keyword, m.text}, Location: &pb.Location{Path: file.path, Line: int32(m.line)},
				})
			}
		}
	}
	pass.Evidence("%s in %s", check.Count(pass.Findings(), "keyword"), check.Count(len(files), "file"))
}

// CheckBodies is layer 2. cite, which may be nil, names the acceptance criterion
// that is linked to the function declared at a line.
func CheckBodies(pass *check.Pass, code *codebase.Codebase, facts []*Facts, cite func(path string, line int) string) {
	files, relatives := inScope(pass, code, facts), relativesIn(facts)
	if files == nil {
		return
	}
	functions, stubs := 0, 0
	for _, file := range files {
		functions += file.functions
		for _, s := range relatives.stubsOf(file) {
			remedy := "Finish it, or correct the comment"
			if s.rule != confession {
				remedy = "Implement it"
				stubs++
			}
			if cite != nil && cite(file.path, s.line) != "" {
				remedy += " (" + cite(file.path, s.line) + ")"
			}
			pass.Report(s.rule, s.finding(file, remedy+"."))
		}
	}
	pass.Evidence("%s in %s", check.Count(stubs, "stub"), check.Count(functions, "function"))
}

func (s suspect) finding(file *Facts, remedy string) *pb.Finding {
	subjects := []string{s.name}
	if s.owner != "" {
		subjects = append(subjects, s.owner)
	}
	at := &pb.Location{Path: file.path, Line: int32(s.line), EndLine: int32(s.endLine)}
	return &pb.Finding{Message: s.message, Remedy: remedy, Subjects: subjects, Location: at}
}

// Blocking gives the findings that would fail a file, if it were judged among the others.
func Blocking(file *Facts, others []*Facts) (findings []*pb.Finding) {
	all := append(slices.Clip(others), file)
	if file == nil || Support(all)[file.path] {
		return nil
	}
	for _, s := range relativesIn(all).stubsOf(file) {
		if s.rule != confession {
			findings = append(findings, s.rule.Finding(s.finding(file, "Implement it.")))
		}
	}
	return findings
}

// Declared gives a test of whether the function declared at a line is a stub, in scope or not.
func Declared(facts []*Facts) func(path string, line int) bool {
	type place struct {
		path string
		line int
	}
	stubs, relatives := map[place]bool{}, relativesIn(facts)
	for _, file := range facts {
		for _, s := range relatives.stubsOf(file) {
			if s.rule != confession {
				stubs[place{file.path, s.line}] = true
			}
		}
	}
	return func(path string, line int) bool { return stubs[place{path, line}] }
}
