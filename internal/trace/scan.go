package trace

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/syntax"
)

// scan is what the trace keeps of the source files.
type scan struct {
	server *parity.Server
	// functions holds those of each file that was parsed whole and written by hand.
	functions    map[string][]span
	declaresStub func(path string, line int) bool
	// unread says why there may be routes that were not found.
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
	// text is the source in which the id was found.
	text string
}

func (t namingTest) location() *pb.Location {
	return &pb.Location{Path: t.file.Path, Line: int32(t.Line)}
}

type scanned struct {
	routes    *outline.Facts
	stubs     *stubs.Facts
	functions []span
	tests     []namingTest
	unread    string
}

func scanCode(ctx context.Context, code *codebase.Codebase) *scan {
	names := slices.DeleteFunc(slices.Clone(code.Files), func(name string) bool { return syntax.LanguageOf(name) == "" })
	files := iter.Map(names, func(name *string) scanned {
		if ctx.Err() != nil {
			return scanned{}
		}
		return scanFile(code.Parse(*name))
	})
	s := &scan{functions: map[string][]span{}, tests: map[string][]namingTest{}}
	var routes []*outline.Facts
	var bodies []*stubs.Facts
	for i, file := range files {
		if file.routes != nil {
			routes = append(routes, file.routes)
		}
		if file.stubs != nil {
			bodies = append(bodies, file.stubs)
		}
		if s.functions[names[i]] = file.functions; file.unread != "" {
			s.unread = names[i] + " was not read: " + file.unread
		}
		for _, test := range file.tests {
			s.tests[test.id] = append(s.tests[test.id], test)
		}
	}
	s.server, s.declaresStub = parity.ReadServer(ctx, code, routes), stubs.Declared(bodies)
	if at := slices.IndexFunc(code.Files, isForeign); at >= 0 && len(s.server.Endpoints) == 0 {
		s.unread = code.Files[at] + " is in a language whose routes are not read"
	}
	return s
}

func isForeign(name string) bool {
	return slices.Contains([]string{".cs", ".fs", ".rb", ".php", ".kt", ".scala", ".ex", ".swift", ".dart", ".clj"}, path.Ext(name))
}

func scanFile(file *syntax.File) (s scanned) {
	if file.Unavailable != "" {
		return scanned{unread: map[bool]string{false: file.Unavailable}[file.IsGenerated]}
	}
	s.routes, s.tests = outline.Scan(file), testsNamingIDs(file)
	inline := inlineHandlers(file)
	if s.stubs = stubs.ScanWith(file, func(*syntax.File) []*syntax.Function { return inline }); file.ErrorLine == 0 && !file.IsGenerated {
		s.functions = []span{}
		for _, function := range slices.Concat(syntax.Functions(file), inline) {
			s.functions = append(s.functions, span{function.FirstLine, function.Line})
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
		text := strings.Join(own[:max(min(last-max(test.FirstLine, 1)+1, len(own)), 0)], "\n")
		for _, id := range append(idsIn(test.Name, true), idsIn(text, false)...) {
			for _, runnable := range test.Runnable() {
				if one := (namingTest{Test: runnable, id: id}); !seen[one] {
					found, seen[one] = append(found, namingTest{runnable, facts, id, text}), true
				}
			}
		}
	}
	return found
}

// wasJudged reports whether a handler could have been found to be a stub.
func (s *scan) wasJudged(handler parity.Callee) bool {
	functions, line := s.functions[handler.At.GetPath()], int(handler.At.GetLine())
	return functions != nil && (handler.Name != "" || slices.ContainsFunc(functions, func(function span) bool { return function.first <= line && line <= function.declared }))
}

func (s *scan) isStub(at *pb.Location) bool {
	line := int(at.GetLine())
	return slices.ContainsFunc(s.functions[at.GetPath()], func(function span) bool {
		return function.first <= line && line <= function.declared && s.declaresStub(at.GetPath(), function.declared)
	})
}
