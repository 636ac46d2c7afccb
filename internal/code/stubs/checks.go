package stubs

import (
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
)

func inScope(code *codebase.Codebase, facts []*Facts) []*Facts {
	support := Support(facts)
	return slices.DeleteFunc(slices.Clone(facts), func(file *Facts) bool {
		return !file.judged || support[file.path] || !code.InScope(file.path)
	})
}

// CheckKeywords is layer 1. It leaves to layer 2 the functions that layer 2 reports.
func CheckKeywords(pass *check.Pass, code *codebase.Codebase, facts []*Facts) {
	files, relatives := inScope(code, facts), relativesIn(facts)
	if len(files) == 0 {
		pass.Skip("no source file in scope, tests apart")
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
	files, relatives := inScope(code, facts), relativesIn(facts)
	if len(files) == 0 {
		pass.Skip("no source file in scope, tests apart")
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
			if cite != nil {
				if criterion := cite(file.path, s.line); criterion != "" {
					remedy += " (" + criterion + ")"
				}
			}
			subjects := []string{s.name}
			if s.owner != "" {
				subjects = append(subjects, s.owner)
			}
			at := &pb.Location{Path: file.path, Line: int32(s.line), EndLine: int32(s.endLine)}
			pass.Report(s.rule, &pb.Finding{Message: s.message, Remedy: remedy + ".", Subjects: subjects, Location: at})
		}
	}
	pass.Evidence("%s in %s", check.Count(stubs, "stub"), check.Count(functions, "function"))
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
