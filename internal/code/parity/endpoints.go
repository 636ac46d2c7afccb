package parity

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/routing"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Endpoint is a route of a code base.
type Endpoint struct {
	// Route is its method and path.
	Route string
	// Written has the names of its parameters too. It is empty for a route that is not wholly known.
	Written string
	At      *pb.Location
	// IsOperational says that it is a health probe or the like, or serves files, and is no feature.
	IsOperational bool
	handler       *outline.Function
	// Bodies gives the declared types of its request and response.
	Bodies func() shapes.Bodies
}

// Template is its route with a name for each parameter, as OpenAPI and the pins write it.
func (e *Endpoint) Template() string {
	route := e.Route
	for count := strings.Count(route, "{}"); count > 0; count-- {
		name := "id"
		if count > 1 {
			name += strconv.Itoa(count)
		}
		route = strings.Replace(route, "{}", "{"+name+"}", 1)
	}
	return route
}

// Callee is a function that does an endpoint's work.
type Callee struct {
	Name string
	At   *pb.Location
}

// Server is what a code base serves. It is not safe for concurrent use.
type Server struct {
	Endpoints []*Endpoint
	program   *evaluate.Program
	server    *routing.Server
	byRoute   map[*routing.Route]*Endpoint
	// implementers gives the classes behind each interface.
	implementers func() map[*outline.Class][]*outline.Class
}

// ReadServer finds the routes of a code base.
func ReadServer(ctx context.Context, code *codebase.Codebase, facts []*outline.Facts) *Server {
	s := &Server{program: evaluate.Link(ctx, facts), byRoute: map[*routing.Route]*Endpoint{}}
	s.server, s.implementers = routing.Find(ctx, s.program, code), sync.OnceValue(s.findImplementers)
	byPlace := map[string]*Endpoint{} // A router that is mounted twice gives each route twice.
	for _, r := range s.server.Routes {
		key := routeKey(r) + r.Path.LastLiteral()
		if byPlace[key] == nil {
			byPlace[key] = &Endpoint{r.String(), r.Written(), r.At, r.IsOperational() || r.Path.IsSubtree(), r.Handler, r.Bodies}
			s.Endpoints = append(s.Endpoints, byPlace[key])
		}
		s.byRoute[r] = byPlace[key]
	}
	return s
}

// HasApplication reports whether the code uses a framework that is read, even with no route.
func (s *Server) HasApplication() bool { return s.server.HasApplication() }

// HasUnread reports whether some of the server's code was not understood.
func (s *Server) HasUnread() bool { return s.server.HasUnread() }

// MayServe reports whether a route, or code that was not understood, may serve a method with a path.
func (s *Server) MayServe(route string) bool {
	method, path, _ := strings.Cut(route, " ")
	request := routing.Request{Method: method, Path: routing.Patterns(path)[0], OpenStart: true}
	return s.server.Implementing(request).Route != nil || s.server.Hiding(request) != nil
}

// Served says what serves an operation.
type Served struct {
	// Endpoint is nil if no route that was read can serve it.
	Endpoint *Endpoint
	// Doubt is routing.Certain unless only a route that is not wholly known, at At, could serve it.
	Doubt routing.Doubt
	At    *pb.Location
}

// Serving gives what serves each of a contract's operations that may have a route.
func (s *Server) Serving(document *openapi.Document) map[*openapi.Operation]Served {
	served := map[*openapi.Operation]Served{}
	operations, _ := newContract(document).place(s.server)
	for i, operation := range operations {
		if r := operation.match.Route; r != nil {
			served[document.Operations[i]] = Served{s.byRoute[r], operation.match.Doubt, r.At}
		}
	}
	return served
}

// Work gives an endpoint's handler, and then the functions of the code base that it calls, up to four calls away.
// It is empty if the handler could not be found.
func (s *Server) Work(endpoint *Endpoint) []Callee {
	const reach, most = 4, 100
	if endpoint.handler == nil {
		return nil
	}
	found, from := []*outline.Function{endpoint.handler}, 0
	for range reach {
		callers := found[from:]
		from = len(found)
		for _, caller := range callers {
			for _, site := range caller.Calls {
				for _, fn := range s.called(site) {
					if len(found) < most && !slices.Contains(found, fn) {
						found = append(found, fn)
					}
				}
			}
		}
	}
	return lists.Map(found, func(fn *outline.Function) Callee { return Callee{fn.Name, fn.File.At(fn.Line)} })
}

// called gives the function behind a call. That of an interface is its one implementation's, as where a service is injected.
func (s *Server) called(site *outline.Expr) []*outline.Function {
	v := s.program.Value(site.Of)
	if v.Kind != outline.Lambda {
		return nil
	}
	if owner := v.Func.Receiver; owner != nil && owner.Class != nil && len(s.implementers()[owner.Class]) == 1 {
		return lists.Filter(s.implementers()[owner.Class][0].Methods, func(method *outline.Function) bool { return method.Name == v.Func.Name })
	}
	return []*outline.Function{v.Func}
}

func (s *Server) findImplementers() map[*outline.Class][]*outline.Class {
	found := map[*outline.Class][]*outline.Class{}
	for _, c := range lists.FlatMap(s.program.Facts, func(file *outline.Facts) []*outline.Class { return file.Classes }) {
		for _, base := range slices.Concat(c.Bases, c.Interfaces) {
			if implemented := s.program.Value(base).Class; implemented != nil && implemented.IsInterface && !c.IsInterface {
				found[implemented] = append(found[implemented], c)
			}
		}
	}
	return found
}
