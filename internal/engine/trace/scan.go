package trace

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
)

// scan is what the trace knows of the source files.
type scan struct {
	facts  *facts.Store
	server *parity.Server
	links  links.Links
	// unread says why there may be routes that were not found.
	unread       string
	declaresStub func(path string, line int) bool
}

// span is the lines from a function's comment to its name.
type span struct{ first, declared int }

// handlerFacts is what a file says of the functions that may handle a request.
type handlerFacts struct {
	stubs *stubs.Facts
	// functions is nil unless the file was parsed whole and written by hand.
	functions []span
}

var handlers = facts.Define("handlers", func(file *syntax.File) *handlerFacts {
	inline := file.Reader.Handlers(file)
	found := &handlerFacts{stubs: stubs.ScanWith(file, func(*syntax.File) []*syntax.Function { return inline })}
	if file.ErrorLine == 0 && !file.IsGenerated {
		found.functions = []span{}
		for _, function := range slices.Concat(syntax.Functions(file), inline) {
			found.functions = append(found.functions, span{function.FirstLine, function.Line})
		}
	}
	return found
})

func (j *job) scanCode(ctx context.Context) *scan {
	marks := facts.Define("marks", j.linker.Scan)
	store := facts.NewStore(ctx, j.code, []check.Fact{facts.Routes, handlers, marks})
	s := &scan{facts: store, server: parity.ReadServer(ctx, j.code, facts.Routes.All(store)), links: links.Gather(marks.All(store))}
	var bodies []*stubs.Facts
	for _, file := range handlers.All(store) {
		if file.stubs != nil {
			bodies = append(bodies, file.stubs)
		}
	}
	s.declaresStub = stubs.Declared(bodies)
	for _, file := range store.Files() {
		if file.MayHideRoutes {
			s.unread = cmp.Or(s.unread, file.Path+" was not read: "+file.Unavailable)
		} else if file.HasUnreadLanguage && !file.IsTest && len(s.server.Endpoints) == 0 {
			s.unread = cmp.Or(s.unread, file.Path+" is in a language whose routes are not read")
		}
	}
	return s
}

func (s *scan) functionsOf(path string) []span {
	if file := s.facts.File(path); file != nil && handlers.Of(file) != nil {
		return handlers.Of(file).functions
	}
	return nil
}

// wasJudged reports whether a handler could have been found to be a stub.
func (s *scan) wasJudged(handler parity.Callee) bool {
	functions, line := s.functionsOf(handler.At.GetPath()), int(handler.At.GetLine())
	return functions != nil && (handler.Name != "" ||
		slices.ContainsFunc(functions, func(function span) bool { return function.first <= line && line <= function.declared }))
}

func (s *scan) isStub(at *pb.Location) bool {
	line := int(at.GetLine())
	return slices.ContainsFunc(s.functionsOf(at.GetPath()), func(function span) bool {
		return function.first <= line && line <= function.declared && s.declaresStub(at.GetPath(), function.declared)
	})
}
