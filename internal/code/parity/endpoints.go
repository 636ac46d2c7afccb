package parity

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/openapi"
)

// Endpoint is a route of a code base.
type Endpoint struct {
	// Route is its method and path.
	Route string
	At    *pb.Location
	// IsChore says that it serves what runs the server, or files, and not a feature.
	IsChore bool
	handler *function
}

// Callee is a function that does an endpoint's work.
type Callee struct {
	Name string
	At   *pb.Location
}

// Server is what a code base serves. It is not safe for concurrent use.
type Server struct {
	Endpoints []*Endpoint
	program   *program
	server    *server
	byRoute   map[*route]*Endpoint
}

// ReadServer finds the routes of a code base.
func ReadServer(ctx context.Context, code *codebase.Codebase, facts []*Facts) *Server {
	s := &Server{program: link(ctx, facts), byRoute: map[*route]*Endpoint{}}
	s.server = findRoutes(ctx, s.program, springContextPaths(code))
	byPlace := map[string]*Endpoint{} // A router that is mounted twice gives each route twice.
	for _, r := range s.server.routes {
		key := r.method + where(r.at) + r.path.lastLiteral()
		if byPlace[key] == nil {
			byPlace[key] = &Endpoint{r.String(), r.at, r.isChore() || r.path.isSubtree(), r.handler}
			s.Endpoints = append(s.Endpoints, byPlace[key])
		}
		s.byRoute[r] = byPlace[key]
	}
	return s
}

// Serving gives the endpoint of each of a contract's operations that has one.
// For those that may be among routes that could not be read, it gives where those are mounted.
func (s *Server) Serving(document *openapi.Document) (served map[*openapi.Operation]*Endpoint, hidden map[*openapi.Operation]*pb.Location) {
	served, hidden = map[*openapi.Operation]*Endpoint{}, map[*openapi.Operation]*pb.Location{}
	operations, _ := newContract(document).place(s.server.table)
	for i, operation := range operations {
		if r := s.server.table.implementing(operation); r != nil && r.path.literals() < operation.path.literals() && (r.path.isSubtree() || r.path.literals() == 0) {
			hidden[document.Operations[i]] = r.at // A catch-all takes the request, whether or not it knows the operation.
		} else if r != nil {
			served[document.Operations[i]] = s.byRoute[r]
		} else if r := s.server.hiding(operation.path, false); r != nil {
			hidden[document.Operations[i]] = r.at
		}
	}
	return served, hidden
}

// Work gives an endpoint's handler, and then the functions of the code base that it calls, up to four calls away.
// It is empty if the handler could not be found.
func (s *Server) Work(endpoint *Endpoint) (callees []Callee) {
	const reach, most = 4, 100
	if endpoint.handler == nil {
		return nil
	}
	found, from := []*function{endpoint.handler}, 0
	for range reach {
		callers := found[from:]
		from = len(found)
		for _, caller := range callers {
			for _, site := range caller.calls {
				if v := s.program.first(site.of, nil); v.kind == lambda && len(found) < most && !slices.Contains(found, v.fn) {
					found = append(found, v.fn)
				}
			}
		}
	}
	for _, fn := range found {
		callees = append(callees, Callee{fn.name, fn.file.at(fn.line)})
	}
	return callees
}
