// Package routing finds the routes that a program serves, and looks them up by path.
package routing

import (
	"context"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Route is what a server answers, or what a contract says that it does.
type Route struct {
	// Method is empty where any is taken.
	Method string
	Path   Pattern
	// written is the path as the code has it, with the names of its parameters.
	written string
	// floating says that more may come before the path, and hasPrefix that the code sets what, at run time.
	floating, hasPrefix bool
	// gapped says that a segment of the path is set at run time, and is no parameter.
	gapped bool
	At     *pb.Location
	// Bodies gives the declared types of its request and response.
	Bodies  func() shapes.Bodies
	Handler *outline.Function
}

func (r *Route) String() string { return strings.TrimSpace(r.Method + " " + r.Path.String()) }

// Written gives its method and its path as the code has it, or "" if either is not wholly known.
func (r *Route) Written() string {
	if r.Method == "" || r.gapped || r.hasPrefix || !strings.HasPrefix(r.written, "/") {
		return ""
	}
	return r.Method + " " + r.written
}

// IsOperational tells a route such as a health probe, which the platform calls and no client.
func (r *Route) IsOperational() bool {
	last := r.Path.LastLiteral()
	return text.ContainsAny(last, "health", "liveness", "readiness", "readyz", "livez", "metrics") ||
		last == "ping" || len(r.Path) == 0 || text.OneOf(r.Method, "HEAD", "OPTIONS")
}

// registration is a route as the code states it, before its router is placed.
type registration struct {
	methods []string
	paths   []string
	handler *outline.Function
	site    *outline.Expr
}

// Server is all that the code base serves.
type Server struct {
	Routes []*Route
	// unseen are the subtrees whose routes could not be read.
	unseen []*Route
	// Table and unseenTable are made once all are found.
	Table, unseenTable *Table
}

// Hiding gives a subtree that was not read and may serve a path, or nil.
func (s *Server) Hiding(path Pattern, floating bool) *Route {
	takesPath := func(r *Route) bool { return r.Path.takes(path, true) || r.takes(path, floating, true) }
	return lists.Find(s.unseenTable.candidates(path, floating, true), takesPath)
}

// Implementing gives the route behind an operation, or else the unread mount that it may be below.
func (s *Server) Implementing(operation Request) Match {
	match := s.Table.Implementing(operation)
	if match.Route == nil {
		if hidden := s.Hiding(operation.Path, false); hidden != nil {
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
	for _, placed := range below(places, reg.paths) {
		for _, path := range Patterns(placed.prefix) {
			// A catch-all at the root serves the pages of a web app. It answers no call to an API.
			if path.Literals() == 0 && (path.IsSubtree() || placed.floating && len(path) == 0) {
				continue
			}
			for _, method := range reg.methods {
				s.Routes = append(s.Routes, &Route{
					Method: method, Path: path, written: placed.prefix, At: at, Handler: reg.handler,
					floating: placed.floating, hasPrefix: placed.hasPrefix, gapped: strings.Contains(placed.prefix, evaluate.Gap),
					Bodies: sync.OnceValue(func() shapes.Bodies { return shapes.Served(p, reg.handler, reg.site) }),
				})
			}
		}
	}
}

// Find reads what a program serves, and marks the calls that add a route.
func Find(ctx context.Context, p *evaluate.Program, code *codebase.Codebase) *Server {
	s, r := &Server{}, findRouters(ctx, p)
	p.EachCall(ctx, func(site *outline.Expr) {
		if site.Of.Kind == outline.Selector && len(site.Items) > 0 && registers(p, site) && r.placesOf(site.Of.Of) != nil {
			p.Registered[site] = !isPackageCall(p, site)
			r.register(s, site)
		}
	})
	r.addDjango(s)
	s.addDeclared(p, code)
	s.Table = NewTable(s.Routes)
	for _, hidden := range r.hidden {
		for _, placed := range below(r.placesOf(hidden.parent), hidden.prefixes) {
			if path := placed.subtree(); !hidden.foreign || path.Literals() > 0 && !s.Table.whole.hasWithin(path) {
				s.hide(placed, hidden.site.At())
			}
		}
	}
	s.unseenTable = NewTable(s.unseen)
	return s
}

// isRareVerb tells the methods whose names routers also use for other things, such as a database's query.
func isRareVerb(name string) bool {
	return text.OneOf(strings.ToUpper(name), "QUERY", "TRACE", "CONNECT")
}

func registers(p *evaluate.Program, site *outline.Expr) bool {
	name := site.Of.Text
	if isRareVerb(name) {
		return strings.HasPrefix(p.Text(site.Arg(0)), "/")
	}
	return outline.VerbOf(name) != "" ||
		text.OneOf(name, "all", "Any", "Handle", "HandleFunc", "Method", "MethodFunc", "Add", "Match", "route", "api_route",
			"add_api_route", "add_url_rule", "websocket")
}

// register adds a call's routes, once for each caller where its paths are parameters.
func (r *routers) register(s *Server, site *outline.Expr) {
	r.Explore(site, func(*outline.Expr) (bool, func()) {
		regs, places := r.registrations(site), r.placesOf(site.Of.Of)
		r.WantNothing()
		for _, arg := range site.Items[:min(2, len(site.Items))] {
			if slices.ContainsFunc(regs, func(reg registration) bool { return strings.Contains(strings.Join(reg.paths, ""), evaluate.Gap) }) {
				r.Want(r.Spell(arg, nil)[0].Gaps...)
			}
		}
		return false, func() {
			for _, reg := range regs {
				if !slices.Contains(reg.paths, evaluate.Gap) {
					s.add(r.Program, places, reg, site.At())
					continue
				}
				for _, placed := range places {
					s.hide(place{prefix: placed.prefix}, site.At())
				}
			}
		}
	})
}

func (r *routers) registrations(site *outline.Expr) []registration {
	name := site.Of.Text
	reg := registration{site: site, paths: r.Texts(site.Arg(0, "path", "rule"), nil), handler: site.Decorates}
	if outline.VerbOf(name) != "" || isRareVerb(name) {
		reg.methods = []string{strings.ToUpper(name)}
	}
	switch site.File.Family() {
	case syntax.Rust:
		return r.axumRoutes(reg)
	case syntax.Go:
		return r.goRoutes(reg)
	case syntax.Python:
		return r.pythonRoutes(reg)
	}
	return r.scriptRoutes(reg)
}

// handlerOf finds the function in an argument, through whatever is wrapped around it.
func handlerOf(p *evaluate.Program, e *outline.Expr) *outline.Function {
	for hops := 0; e != nil && e.Kind == outline.Invoke && hops < evaluate.MaxHops; hops++ {
		inner := lists.Find(e.Items, func(item *outline.Expr) bool {
			return item.Kind == outline.Invoke || p.Value(item).Kind == outline.Lambda
		})
		if inner == nil {
			break
		}
		e = inner
	}
	if v := p.Value(e); v.Kind == outline.Lambda {
		return v.Func
	}
	return nil
}
