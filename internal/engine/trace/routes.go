package trace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	routeMissing = rules.Error("trace.route-missing", "A requirement's operation has no route.",
		"The contract promises something that the code does not serve. Add the route, or correct its method or path.")
	routeUnasked = rules.Warning("trace.route-unasked", "No requirement asks for a route.",
		"The route is either unspecified work or left over. Write its requirement or remove it.")
	handlerStub = rules.Error("trace.handler-stub", "A route's handler, or a function that it calls, is a stub.",
		"The route answers without doing the work. Implement the function that the finding names.")
)

func checkRoutes(_ context.Context, pass *check.Pass, j *job) error {
	served := map[*openapi.Operation]parity.Served{}
	matched := map[*contract]bool{}
	for _, s := range j.sources {
		for _, c := range s.contracts {
			if !matched[c] {
				maps.Copy(served, j.scan.server.Serving(c.Document))
				matched[c] = true
			}
		}
	}
	asked, isComplete := map[*parity.Endpoint]bool{}, len(j.set.Unread())+len(j.set.UnreadContracts) == 0
	for _, r := range j.rows {
		if r.isEndpoint && len(r.operations) == 0 {
			note(r.Route, notChecked, nil, "no operation is linked")
			isComplete = isComplete && r.Operation.GetState() == broken
		}
		for _, operation := range r.operations {
			switch found := served[operation]; {
			case found.Doubt != routing.Certain:
				asked[found.Endpoint] = true
				note(r.Route, notChecked, found.At, "%s may be served by a route that %s", operation.Route(), found.Doubt.Cause())
			case found.Endpoint != nil:
				r.endpoints, asked[found.Endpoint] = append(r.endpoints, found.Endpoint), true
				note(r.Route, holds, found.Endpoint.At, "%s", found.Endpoint.Route)
			case j.scan.unread != "":
				note(r.Route, notChecked, nil, "no route was found for %s, but %s", operation.Route(), j.scan.unread)
			default:
				note(r.Route, broken, nil, "no route serves %s", operation.Route())
				pass.Report(routeMissing,
					r.finding(operation.Model.GetLocation(), fmt.Sprintf("No route serves %s, which %s asks for.", operation.Route(), r.GetId()),
						"Add the route. Routes are read from the frameworks that the gate's parity check knows.", operation.Route()))
			}
		}
	}
	for _, endpoint := range j.scan.server.Endpoints {
		// While links are only suggested, any route may be one of theirs.
		if !asked[endpoint] && !endpoint.IsOperational && isComplete {
			pass.Report(routeUnasked, &pb.Finding{
				Message:  fmt.Sprintf("No requirement asks for %s.", endpoint.Route),
				Remedy:   "Write the requirement, link it with x-fr-id or a pin, or remove the route.",
				Subjects: []string{endpoint.Route}, Location: endpoint.At,
			})
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Route }, "of endpoint requirements have their routes")
	return nil
}

func checkHandlers(_ context.Context, pass *check.Pass, j *job) error {
	j.accountForCode(pass)
	for _, r := range j.rows {
		switch r.Route.GetState() {
		case broken:
			note(r.Handler, broken, nil, "there is no handler without a route")
		case notChecked:
			note(r.Handler, notChecked, nil, "no route is linked")
		}
		for _, endpoint := range r.endpoints {
			j.judgeHandler(pass, r, endpoint)
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Handler }, "of endpoint requirements have handlers that are no stubs")
	return nil
}

func (j *job) judgeHandler(pass *check.Pass, r *row, endpoint *parity.Endpoint) {
	work := j.scan.server.Work(endpoint)
	at := slices.IndexFunc(work, func(callee parity.Callee) bool { return j.scan.isStub(callee.At) })
	switch {
	case work == nil:
		note(r.Handler, notChecked, endpoint.At, "the handler of %s could not be followed", endpoint.Route)
	case at < 0 && !j.scan.wasJudged(work[0]):
		note(r.Handler, notChecked, work[0].At,
			"the handler of %s was not judged: it is a lambda, or its file is generated or has a syntax error", endpoint.Route)
	case at < 0:
		note(r.Handler, holds, work[0].At, "%s", cmp.Or(work[0].Name, "an inline handler"))
	default:
		name, role := cmp.Or(work[at].Name, "an inline function"), "handles"
		if at > 0 {
			role = "is called by the handler of"
		}
		note(r.Handler, broken, work[at].At, "%s is a stub", name)
		pass.Report(handlerStub,
			r.finding(work[at].At, fmt.Sprintf("The stub %s %s %s, which %s asks for.", name, role, endpoint.Route, r.GetId()),
				"Implement it; `referee gate --all --only stub-bodies` says what is wrong.", name))
	}
}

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
	marks := facts.Define("marks", j.set.Linker.Scan)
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
