// Package ties links each requirement to the operations, routes, tests and files that are its own, with or without ids.
// A tie is never evidence: it says where to look. The check, the trace and the gate's acceptance check share it.
package ties

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Code is what is known of the source files. It is not safe for concurrent use.
type Code struct {
	Store  *facts.Store
	Server *parity.Server
	Links  links.Links
	// Unread says why there may be routes that were not found.
	Unread string
	// IsUnknown says that there are a contract and code, and no sign of a framework that is read.
	IsUnknown bool
	// HandRouter is a file that tells requests apart by itself, in a project with no route that a framework declares.
	HandRouter string

	set          *features.Set
	declaresStub func(path string, line int) bool
	served       map[*features.Contract]map[*openapi.Operation]parity.Served
	surfaces     map[*features.Contract]*Surface
}

// span is the lines from a function's comment to its name.
type span struct{ first, declared int }

// handlerFacts is what a file says of the functions that may handle a request.
type handlerFacts struct {
	stubs *stubs.Facts
	// functions is nil unless the file was parsed whole and written by hand.
	functions []span
	// routesByHand says that it compares both a request's method and its path with constants.
	routesByHand bool
}

var (
	methodTest = lazy.Regexp(`(?i)\b(?:method|command)\W{0,3} *(?:[!=]==?|\{\s*case) *(?:["'](?:GET|POST|PUT|PATCH|DELETE)["']|http\.Method)`)
	pathTest   = lazy.Regexp(`(?i)(?:path|pathname|url)(?: *[!=]==? *|\.startsWith\(|, *|\)? *\{\s*case )["'` + "`" + `]/`)
)

var handlers = facts.Define("handlers", func(file *syntax.File) *handlerFacts {
	inline := file.Reader.Handlers(file)
	found := &handlerFacts{stubs: stubs.ScanWith(file, func(*syntax.File) []*syntax.Function { return inline })}
	found.routesByHand = methodTest().MatchString(file.Text) && pathTest().MatchString(file.Text)
	if file.ErrorLine == 0 && !file.IsGenerated {
		found.functions = []span{}
		for _, function := range slices.Concat(syntax.Functions(file), inline) {
			found.functions = append(found.functions, span{function.FirstLine, function.Line})
		}
	}
	return found
})

// Reader reads the code for the features of a set.
type Reader struct {
	set   *features.Set
	marks *facts.Kind[links.Marks]
}

// NewReader is for a caller that has a store of its own.
func NewReader(set *features.Set) Reader {
	return Reader{set, facts.Define("feature marks", set.Linker.Scan)}
}

// Facts are those that the store must hold.
func (r Reader) Facts() []check.Fact {
	return []check.Fact{facts.Routes, facts.Tests, handlers, r.marks}
}

// Read parses the code once, and keeps some more facts in the store for the caller.
func Read(ctx context.Context, code *codebase.Codebase, set *features.Set, more ...check.Fact) *Code {
	reader := NewReader(set)
	return reader.From(ctx, code, facts.NewStore(ctx, code, append(reader.Facts(), more...)))
}

// From reads what a store holds.
func (r Reader) From(ctx context.Context, code *codebase.Codebase, store *facts.Store) *Code {
	set, marks := r.set, r.marks
	c := &Code{
		Store: store, Server: parity.ReadServer(ctx, code, facts.Routes.All(store)), Links: links.Gather(marks.All(store)), set: set,
		served: map[*features.Contract]map[*openapi.Operation]parity.Served{}, surfaces: map[*features.Contract]*Surface{},
	}
	var bodies []*stubs.Facts
	for _, file := range handlers.All(store) {
		if file.stubs != nil {
			bodies = append(bodies, file.stubs)
		}
	}
	c.declaresStub = stubs.Declared(bodies)
	for _, file := range store.Files() {
		if file.MayHideRoutes {
			c.Unread = cmp.Or(c.Unread, file.Path+" was not read: "+file.Unavailable)
		} else if file.HasUnreadLanguage && !file.IsTest && len(c.Server.Endpoints) == 0 {
			c.Unread = cmp.Or(c.Unread, file.Path+" is in a language whose routes are not read")
		} else if found := handlers.Of(file); found != nil && found.routesByHand && !file.IsTest && len(c.Server.Endpoints) == 0 {
			c.HandRouter, c.Unread = cmp.Or(c.HandRouter, file.Path), cmp.Or(c.Unread, file.Path+" routes requests by hand")
		}
	}
	isProduct := func(file *facts.File) bool { return !file.IsTest && file.Generator == "" }
	hasContract := slices.ContainsFunc(set.Features, func(f *features.Feature) bool { return f.Contracts != nil })
	if c.IsUnknown = hasContract && !c.Server.HasApplication() && slices.ContainsFunc(store.Files(), isProduct); c.IsUnknown {
		c.Unread = cmp.Or(c.Unread, "the code uses no framework whose routes are read")
	}
	return c
}

// Lacks reports whether the code surely serves no route with a method and path.
func (c *Code) Lacks(route string) bool {
	return c.Unread == "" && len(c.Server.Endpoints) > 0 && !c.Server.MayServe(route)
}

func (c *Code) functionsOf(path string) []span {
	if file := c.Store.File(path); file != nil && handlers.Of(file) != nil {
		return handlers.Of(file).functions
	}
	return nil
}

// WasJudged reports whether a handler could have been found to be a stub.
func (c *Code) WasJudged(handler parity.Callee) bool {
	functions, line := c.functionsOf(handler.At.GetPath()), int(handler.At.GetLine())
	return functions != nil && (handler.Name != "" ||
		slices.ContainsFunc(functions, func(function span) bool { return function.first <= line && line <= function.declared }))
}

// IsStub reports whether the function at a place is a stub.
func (c *Code) IsStub(at *pb.Location) bool {
	line := int(at.GetLine())
	return slices.ContainsFunc(c.functionsOf(at.GetPath()), func(function span) bool {
		return function.first <= line && line <= function.declared && c.declaresStub(at.GetPath(), function.declared)
	})
}
