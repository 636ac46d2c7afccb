package routing

import (
	"cmp"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/shapes"
)

// Server is all that the code base serves.
type Server struct {
	Routes []*Route
	// unseen are the subtrees whose routes could not be read.
	unseen []*Route
	// fallbacks are the catch-alls at the root.
	fallbacks []*Route
	// strays are declared in a way that no reader knows, so only the end of each path is told.
	strays []*Route
	// read holds the calls and annotations that a reader has understood.
	read map[*outline.Expr]bool
	// applications holds where the code makes an application of a framework that is read.
	applications []*pb.Location
	// Table and unseenTable are made once all are found.
	Table, unseenTable *Table
}

// HasApplication reports whether a framework that is read is in use, even with no route.
func (s *Server) HasApplication() bool { return len(s.Routes)+len(s.applications) > 0 }

// HasUnread reports whether some of the server's code was not understood.
func (s *Server) HasUnread() bool { return len(s.unseen)+len(s.strays) > 0 }

// Hiding gives what was not read and may serve a request, or nil.
func (s *Server) Hiding(request Request) *Route {
	path, floating := request.Path, request.OpenStart
	takesPath := func(r *Route) bool { return r.Path.takes(path, true) || r.takes(path, floating, true) }
	return cmp.Or(lists.Find(s.unseenTable.candidates(path, floating, true), takesPath),
		lists.Find(s.strays, func(r *Route) bool { return r.Accepts(request.Method) && r.Path.mayEnd(path) }))
}

// Implementing gives the route behind an operation, or else the unread code that may serve it.
func (s *Server) Implementing(operation Request) Match {
	match := s.Table.Implementing(operation)
	if match.Route == nil && len(operation.Path) > 0 && operation.Path.Literals() == 0 { // The contract lists a catch-all itself.
		match.Route = lists.Find(s.fallbacks, func(r *Route) bool { return r.Accepts(operation.Method) })
	}
	if match.Route == nil {
		if hidden := s.Hiding(Request{Method: operation.Method, Path: operation.Path}); hidden != nil {
			return Match{hidden, Unseen}
		}
	}
	return match
}

// hide notes that the routes below a place could not be read.
func (s *Server) hide(parent place, at *pb.Location) {
	s.unseen = append(s.unseen, &Route{Path: parent.subtree(), floating: parent.floating, At: at})
}

func (s *Server) add(p *evaluate.Program, places []place, reg registration, at *pb.Location) {
	if len(reg.methods) == 0 {
		reg.methods = []string{""}
	}
	s.read[reg.site] = true
	for _, placed := range below(places, reg.paths) {
		spelt := placed.prefix
		if reg.foldsCase {
			spelt = strings.ToLower(spelt)
		}
		for _, path := range Patterns(spelt) {
			kept := &s.Routes
			if path.Literals() == 0 && path.IsSubtree() { // It serves the pages of a web app, and answers no call to an API.
				kept = &s.fallbacks
			} else if placed.floating && len(path) == 0 {
				continue
			}
			for _, method := range reg.methods {
				*kept = append(*kept, &Route{
					Method: method, Path: path, written: placed.prefix, At: at, Handler: reg.handler, traits: reg.traits,
					floating: placed.floating, hasPrefix: placed.hasPrefix, gapped: strings.Contains(placed.prefix, evaluate.Gap),
					Bodies: sync.OnceValue(func() shapes.Bodies { return shapes.Served(p, reg.handler, reg.site) }),
				})
			}
		}
	}
}

// addOrHide is add, but for a path that is wholly unknown, which may have any number of segments.
func (s *Server) addOrHide(p *evaluate.Program, places []place, reg registration, at *pb.Location) {
	s.read[reg.site] = true
	for _, path := range reg.paths {
		if strings.Trim(path, "/") != evaluate.Gap {
			one := reg
			one.paths = []string{path}
			s.add(p, places, one, at)
			continue
		}
		for _, placed := range places {
			s.hide(place{prefix: placed.prefix}, at)
		}
	}
}
