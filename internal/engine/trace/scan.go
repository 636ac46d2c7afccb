package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	_ "github.com/specreferee/referee/internal/code/lang" // It registers the languages.
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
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
	files []scanned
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
	path string
	// reason and cause are set for a file that was not read whole.
	reason pb.Reason
	cause  string
	// mayHideRoutes says that such a file may have some.
	mayHideRoutes bool

	routes    *outline.Facts
	stubs     *stubs.Facts
	functions []span
	tests     []namingTest
}

func scanCode(ctx context.Context, code *codebase.Codebase) *scan {
	names := slices.DeleteFunc(slices.Clone(code.Files), func(name string) bool { return !code.IsSource(name) })
	files := iter.Map(names, func(name *string) scanned {
		if ctx.Err() != nil {
			return scanned{}
		}
		return scanFile(code.Parse(*name))
	})
	s := &scan{functions: map[string][]span{}, tests: map[string][]namingTest{}, files: files}
	var routes []*outline.Facts
	var bodies []*stubs.Facts
	for i, file := range files {
		if file.routes != nil {
			routes = append(routes, file.routes)
		}
		if file.stubs != nil {
			bodies = append(bodies, file.stubs)
		}
		if s.functions[names[i]] = file.functions; file.mayHideRoutes {
			s.unread = file.path + " was not read: " + file.cause
		}
		for _, test := range file.tests {
			s.tests[test.id] = append(s.tests[test.id], test)
		}
	}
	s.server, s.declaresStub = parity.ReadServer(ctx, code, routes), stubs.Declared(bodies)
	isForeign := func(file scanned) bool {
		return file.reason == pb.Reason_REASON_LANGUAGE && !syntax.IsTestPath(file.path)
	}
	if at := slices.IndexFunc(files, isForeign); at >= 0 && len(s.server.Endpoints) == 0 {
		s.unread = names[at] + " is in a language whose routes are not read"
	}
	return s
}

func scanFile(file *syntax.File) scanned {
	s := scanned{path: file.Path}
	switch {
	case file.IsGenerated:
		s.reason, s.cause = pb.Reason_REASON_GENERATED, file.Generator
	case file.Foreign != "":
		s.reason, s.cause = pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.Foreign
	case file.Unavailable != "":
		s.reason, s.cause, s.mayHideRoutes = pb.Reason_REASON_UNREADABLE, file.Unavailable, true
	case file.ErrorLine > 0:
		s.reason, s.cause = pb.Reason_REASON_MALFORMED, fmt.Sprintf("line %d cannot be parsed", file.ErrorLine)
	}
	if file.Unavailable != "" || file.Language == "" {
		return s
	}
	s.routes, s.tests = outline.Scan(file), testsNamingIDs(file)
	inline := file.Reader.Handlers(file)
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
		ids := append(idsIn(test.Name, true), idsIn(text, false)...)
		if len(ids) > 0 {
			disowned := disownedIn(file, test, last)
			ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(disowned, id) })
		}
		for _, id := range ids {
			for _, runnable := range test.Runnable() {
				if one := (namingTest{Test: runnable, id: id}); !seen[one] {
					found, seen[one] = append(found, namingTest{runnable, facts, id, text}), true
				}
			}
		}
	}
	return found
}

// disownedIn gives the ids of which a test's own comments or tags say that they are not done, or not tested there.
func disownedIn(file *syntax.File, test *testcases.Test, lastLine int) (ids []string) {
	var prose strings.Builder
	first, _ := slices.BinarySearchFunc(file.Comments, test.FirstLine, func(comment syntax.Comment, line int) int { return comment.Line - line })
	for i := first; i < len(file.Comments) && file.Comments[i].Line <= lastLine; i++ {
		if i > first && file.Comments[i].Line > file.Comments[i-1].EndLine+1 {
			prose.WriteString("\n")
		}
		prose.WriteString(file.Comments[i].Text + "\n")
	}
	if strings.Contains(test.Name, "TODO") {
		prose.WriteString("\n" + test.Name + "\n")
	}
	for _, tag := range test.Tags {
		prose.WriteString("\n" + tag.Text + "\n")
	}
	return idsIn(strings.Join(testcases.Disowned(prose.String()), ""), false)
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
