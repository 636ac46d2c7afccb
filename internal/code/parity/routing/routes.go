// Package routing finds the routes that a program serves, and looks them up by path.
package routing

import (
	"context"
	"slices"
	"strings"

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
	traits
	// Framework names the server's, where that is why routes could not be read.
	Framework string
	At        *pb.Location
	// Bodies gives the declared types of its request and response.
	Bodies  func() shapes.Bodies
	Handler *outline.Function
}

// traits are what only some frameworks' routes have.
type traits struct {
	// foldsCase says that its path is taken in any letter case, and takesFormat that an ending such as .json may follow it.
	foldsCase, takesFormat bool
	// doubt holds whatever the request.
	doubt Doubt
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
		last == "ping" || last == "up" && len(r.Path) == 1 || len(r.Path) == 0 || text.OneOf(r.Method, "HEAD", "OPTIONS")
}

// registration is a route as the code states it, before its router is placed.
type registration struct {
	methods []string
	paths   []string
	handler *outline.Function
	site    *outline.Expr
	traits
}

// Find reads what a program serves, and marks the calls that add a route.
func Find(ctx context.Context, p *evaluate.Program, code *codebase.Codebase) *Server {
	r := findRouters(ctx, p)
	s := &Server{read: map[*outline.Expr]bool{}, applications: r.applications}
	p.EachCall(ctx, func(site *outline.Expr) {
		if site.Of.Kind == outline.Selector && len(site.Items) > 0 &&
			hasRouters(site.File) && registers(p, site) && r.placesOf(site.Of.Of) != nil {
			p.Registered[site] = !isPackageCall(p, site)
			r.register(s, site)
		} else if site.Name() == "createRoute" {
			p.Registered[site] = true // It looks like a call of a generated client.
		}
	})
	r.addDjango(s)
	r.addClassful(s)
	s.addDeclared(p, code)
	s.addASPNET(p)
	s.addRails(p, code)
	s.addLaravel(p, code)
	s.addBlocks(p, code)
	s.addSpringFunctions(p)
	s.addGateway(p, code)
	r.noteUnread(ctx, s, code)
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

// hasRouters tells the languages whose frameworks add routes to objects that routers follows.
func hasRouters(file *outline.Facts) bool {
	return !file.Dialect.SharesNames && file.Language != syntax.Java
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
			"add_api_route", "add_url_rule", "websocket", "add_resource", "resource", "on", "openapi", "doc", "doc31")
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
				s.addOrHide(r.Program, places, reg, site.At())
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
	if site.File.IsScript() && r.isHono(site.Of.Of) {
		return r.honoRoutes(reg)
	}
	if text.OneOf(name, "on", "openapi", "doc", "doc31") || name == "resource" && r.decorated[site] == nil {
		return nil
	}
	switch site.File.Family() {
	case syntax.Rust:
		return r.axumRoutes(reg)
	case syntax.Go:
		return r.goRoutes(reg)
	case syntax.Python:
		if name == "add_resource" || r.decorated[site] != nil {
			return r.resourceRoutes(reg)
		}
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
