package trace

import (
	"context"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/syntax"
)

// scan is what the trace keeps of the source files.
type scan struct {
	server *parity.Server
	// stubs holds each file's stubs, and unread names a file that could not be parsed at all.
	stubs  map[string][]span
	unread string
	// tests holds the tests that name each id.
	tests map[string][]namingTest
}

// span is the lines from a function's comment to its name.
type span struct{ first, declared int }

type namingTest struct {
	*testcases.Test
	file *testcases.Facts
	id   string
}

func (t namingTest) location() *pb.Location {
	return &pb.Location{Path: t.file.Path, Line: int32(t.Line)}
}

type scanned struct {
	routes *parity.Facts
	stubs  []span
	tests  []namingTest
	unread string
}

func scanCode(ctx context.Context, code *codebase.Codebase) *scan {
	names := slices.DeleteFunc(slices.Clone(code.Files), func(name string) bool { return syntax.LanguageOf(name) == "" })
	files := iter.Map(names, func(name *string) scanned {
		if ctx.Err() != nil {
			return scanned{}
		}
		return scanFile(code.Parse(*name))
	})
	s := &scan{stubs: map[string][]span{}, tests: map[string][]namingTest{}}
	var routes []*parity.Facts
	for i, file := range files {
		if file.routes != nil {
			routes = append(routes, file.routes)
		}
		if s.stubs[names[i]] = file.stubs; file.unread != "" {
			s.unread = names[i] + " was not read: " + file.unread
		}
		for _, test := range file.tests {
			s.tests[test.id] = append(s.tests[test.id], test)
		}
	}
	s.server = parity.ReadServer(ctx, code, routes)
	return s
}

func scanFile(file *syntax.File) (s scanned) {
	if file.Unavailable != "" {
		return scanned{unread: map[bool]string{false: file.Unavailable}[file.IsGenerated]}
	}
	s.routes, s.tests = parity.Scan(file), testsNamingIDs(file)
	if facts := stubs.Scan(file); facts != nil {
		isStub := stubs.Declared([]*stubs.Facts{facts})
		for _, function := range syntax.Functions(file) {
			if isStub(file.Path, function.Line) {
				s.stubs = append(s.stubs, span{function.FirstLine, function.Line})
			}
		}
	}
	return s
}

// testsNamingIDs finds ids in a test's name, comments, tags and body, and in the heads of the groups around it.
func testsNamingIDs(file *syntax.File) (found []namingTest) {
	facts := testcases.Scan(file)
	if facts == nil {
		return nil
	}
	lines := strings.Split(file.Text, "\n")
	seen := map[namingTest]bool{}
	for _, test := range facts.Tests {
		own, last := lines[max(test.FirstLine, 1)-1:], test.EndLine
		if len(test.Children) > 0 {
			last = max(test.Line, min(last, test.Children[0].FirstLine-1))
		}
		if test.IsGroup {
			last = test.Line
		}
		for _, id := range idsIn(test.Name + "\n" + strings.Join(own[:max(min(last-max(test.FirstLine, 1)+1, len(own)), 0)], "\n")) {
			for _, runnable := range test.Runnable() {
				if one := (namingTest{runnable, facts, id}); !seen[one] {
					found, seen[one] = append(found, one), true
				}
			}
		}
	}
	return found
}

func (s *scan) isStub(at *pb.Location) bool {
	return slices.ContainsFunc(s.stubs[at.GetPath()], func(stub span) bool { return stub.first <= int(at.GetLine()) && int(at.GetLine()) <= stub.declared })
}
