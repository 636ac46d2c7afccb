package parity

import (
	"context"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/syntax"
)

// route is what a server answers, or what a contract says that it does.
type route struct {
	// method is empty where any is taken.
	method   string
	path     pattern
	floating bool
	at       *pb.Location
	// bodies gives the declared types of its request and response.
	bodies  func() bodies
	handler *function
}

func (r *route) String() string { return strings.TrimSpace(r.method + " " + r.path.String()) }

// isChore tells the routes that what runs the server calls, and no client.
func (r *route) isChore() bool {
	last := r.path.lastLiteral()
	return containsAny(last, "health", "liveness", "readiness", "readyz", "livez", "metrics") || last == "ping" || len(r.path) == 0 || oneOf(r.method, "HEAD", "OPTIONS")
}

// registration is a route as the code states it, before its router is placed.
type registration struct {
	methods []string
	paths   []string
	handler *function
	site    *expr
}

// server is all that the code base serves.
type server struct {
	routes []*route
	// unseen are the subtrees whose routes could not be read.
	unseen []*route
	// table and unseenTable are made once all are found.
	table, unseenTable *table
}

// hiding gives a subtree that was not read and may serve a path, or nil.
func (s *server) hiding(path pattern, floating bool) *route {
	for _, r := range s.unseenTable.candidates(path, floating, true) {
		if r.path.takes(path, true) || r.takes(path, floating, true) {
			return r
		}
	}
	return nil
}

func (s *server) add(p *program, places []place, reg registration, at *pb.Location) {
	if len(reg.methods) == 0 {
		reg.methods = []string{""}
	}
	for _, placed := range below(places, reg.paths) {
		for _, path := range routePatterns(placed.prefix) {
			// A catch-all at the root serves the pages of a web app. It answers no call to an API.
			if path.literals() == 0 && (path.isSubtree() || placed.floating && len(path) == 0) {
				continue
			}
			for _, method := range reg.methods {
				s.routes = append(s.routes, &route{method, path, placed.floating, at, sync.OnceValue(func() bodies { return p.served(reg) }), reg.handler})
			}
		}
	}
}

func findRoutes(ctx context.Context, p *program, contextPaths map[string]string) *server {
	s, r := &server{}, findRouters(ctx, p)
	p.eachCall(ctx, func(site *expr) {
		if site.of.kind == selector && len(site.items) > 0 && registers(site.of.text) && r.placesOf(site.of.of) != nil {
			p.registered[site] = !p.isPackageCall(site)
			r.register(s, site)
		}
	})
	s.addDeclared(p, contextPaths)
	s.table = newTable(s.routes)
	for _, hidden := range r.hidden {
		for _, placed := range below(r.placesOf(hidden.parent), hidden.prefixes) {
			path := routePatterns(placed.prefix + "/*")[0]
			if !hidden.foreign || path.literals() > 0 && !s.table.whole.hasWithin(path) {
				s.unseen = append(s.unseen, &route{path: path, floating: placed.floating, at: hidden.site.file.at(hidden.site.line)})
			}
		}
	}
	s.unseenTable = newTable(s.unseen)
	return s
}

func registers(name string) bool {
	return verbOf(name) != "" || oneOf(name, "all", "Any", "Handle", "HandleFunc", "Method", "MethodFunc", "Add", "Match", "route", "api_route",
		"add_api_route", "add_url_rule", "websocket")
}

// register adds a call's routes, once for each caller where its paths are parameters.
func (r *routers) register(s *server, site *expr) {
	r.explore(site, func(*expr) (bool, func()) {
		regs, places := r.registrations(site), r.placesOf(site.of.of)
		r.wanted = r.wanted[:0]
		for _, arg := range site.items[:min(2, len(site.items))] {
			if slices.ContainsFunc(regs, func(reg registration) bool { return containsAny(strings.Join(reg.paths, ""), gap) }) {
				r.want(r.spell(arg, nil)[0].gaps...)
			}
		}
		return false, func() {
			for _, reg := range regs {
				if !slices.Contains(reg.paths, gap) {
					s.add(r.program, places, reg, site.file.at(site.line))
					continue
				}
				for _, placed := range places {
					s.unseen = append(s.unseen, &route{path: routePatterns(placed.prefix + "/*")[0], at: site.file.at(site.line)})
				}
			}
		}
	})
}

func (r *routers) registrations(site *expr) []registration {
	name, language := site.of.text, site.file.language
	reg := registration{site: site, paths: r.texts(site.arg(0, "path", "rule"), nil), handler: site.decorates}
	if verb := verbOf(name); verb != "" {
		reg.methods = []string{verb}
	}
	switch {
	case language == syntax.Rust:
		return r.axumRoutes(reg)
	case language == syntax.Go:
		return r.goRoutes(reg)
	case language != syntax.Python:
		return r.scriptRoutes(reg)
	case site.arg(-1, "methods") != nil:
		reg.methods = verbsOf(r.texts(site.arg(-1, "methods"), nil))
	case reg.methods == nil && site.arg(-1, "view_func").name() != "as_view":
		reg.methods = []string{"GET"}
	}
	return []registration{reg}
}

func verbsOf(words []string) (verbs []string) {
	for _, word := range words {
		if verbOf(word) == "" {
			return nil
		}
		verbs = append(verbs, verbOf(word))
	}
	return verbs
}

// handlerOf finds the function in an argument, through whatever is wrapped around it.
func (p *program) handlerOf(e *expr) *function {
	for hops := 0; e != nil && e.kind == invoke && hops < maxHops; hops++ {
		at := slices.IndexFunc(e.items, func(item *expr) bool { return item.kind == invoke || p.first(item, nil).kind == lambda })
		if at < 0 {
			break
		}
		e = e.items[at]
	}
	if v := p.first(e, nil); v.kind == lambda {
		return v.fn
	}
	return nil
}
