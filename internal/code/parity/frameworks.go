package parity

import (
	"strings"
)

// goRoutes reads net/http, chi, gin, echo and gorilla/mux.
func (r *routers) goRoutes(reg registration) []registration {
	site, name := reg.site, reg.site.of.text
	if len(site.items) < 2 || r.isPackageCall(site) {
		return nil
	}
	if reg.handler = r.handlerOf(site.last()); reg.handler == nil {
		reg.handler = r.handlerOf(site.arg(1))
	}
	if oneOf(name, "Method", "MethodFunc", "Add", "Match") || name == "Handle" && len(site.items) > 2 {
		reg.methods, reg.paths = verbsOf(r.texts(site.arg(0), nil)), r.texts(site.arg(1), nil)
		return []registration{reg}
	}
	if !strings.HasPrefix(name, "Handle") {
		return []registration{reg}
	}
	if probe := (&routers{program: r.program, mounts: map[any][]mount{}}); probe.mount(mount{}, site.last(), 0) {
		return nil
	}
	var regs []registration
	for _, path := range reg.paths {
		regs = append(regs, r.handled(reg, path))
	}
	return regs
}

// isPackageCall tells http.Get and the like, which send, from http.Handle.
func (p *program) isPackageCall(site *expr) bool {
	return !strings.HasPrefix(site.of.text, "Handle") && p.first(site.of.of, nil).kind == library
}

// handled reads a pattern given to Handle or HandleFunc.
func (r *routers) handled(reg registration, path string) registration {
	if method, rest, found := strings.Cut(path, " "); found {
		reg.methods, path = verbsOf([]string{method}), strings.TrimSpace(rest)
	} else if call := r.confined[reg.site]; call != nil {
		reg.methods = verbsOf(r.texts(group(sequence, call.items...), nil))
	} else if reg.handler != nil {
		reg.methods = reg.handler.verbs
	}
	router := r.first(reg.site.of.of, nil)
	if strings.HasSuffix(path, "/") && !containsAny(router.made()+r.libraryType(router), "chi.", "mux.") {
		path += anyRest
	}
	reg.paths = []string{path}
	return reg
}

// scriptRoutes reads Express and Fastify.
func (r *routers) scriptRoutes(reg registration) []registration {
	site := reg.site
	reg.handler = r.handlerOf(site.last())
	first := r.first(site.arg(0), nil)
	switch {
	case site.of.text == "route":
		path, method := r.option(first, "url", "path"), r.option(first, "method")
		if path == nil || method == nil {
			return nil
		}
		reg.paths, reg.methods = r.textsOf(*path), verbsOf(r.textsOf(*method))
	case isRouteChain(r.first(site.of.of, nil)):
		reg.paths = []string{""}
	case len(site.items) < 2:
		return nil // app.get reads a setting.
	case site.of.text == "all" && strings.Contains(reg.paths[0], "*") && reg.handler != nil:
		return nil // A guard, or the answer for what is not found.
	case first.kind == unknown && site.arg(0).kind == unknown:
		return nil // A regular expression.
	}
	return []registration{reg}
}

// isRouteChain tells what router.route(path) gives, whose methods take no path.
func isRouteChain(v value) bool {
	for v.receiver() != nil && (verbOf(v.origin.name()) != "" || v.origin.name() == "all") {
		v = *v.receiver()
	}
	return v.receiver() != nil && v.origin.name() == "route"
}

// axumRoutes reads route(path, get(a).post(b)).
func (r *routers) axumRoutes(reg registration) (regs []registration) {
	if reg.site.of.text != "route" {
		return nil
	}
	for v := r.first(reg.site.arg(1), nil); v.kind == invoke; v = *v.receiver() {
		if name := v.origin.name(); verbOf(name) != "" {
			reg.methods, reg.handler = []string{verbOf(name)}, r.handlerOf(v.arg(0))
			regs = append(regs, reg)
		}
		if v.receiver() == nil {
			break
		}
	}
	if regs == nil {
		return []registration{reg}
	}
	return regs
}
