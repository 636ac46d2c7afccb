package routing

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// goRoutes reads net/http, chi, gin, echo and gorilla/mux.
func (r *routers) goRoutes(reg registration) []registration {
	site, name := reg.site, reg.site.Of.Text
	if len(site.Items) < 2 || isPackageCall(r.Program, site) {
		return nil
	}
	if reg.handler = handlerOf(r.Program, site.Last()); reg.handler == nil {
		reg.handler = handlerOf(r.Program, site.Arg(1))
	}
	if text.OneOf(name, "Method", "MethodFunc", "Add", "Match") || name == "Handle" && len(site.Items) > 2 {
		reg.methods, reg.paths = methodsNamed(r.Texts(site.Arg(0), nil)), r.Texts(site.Arg(1), nil)
		return []registration{reg}
	}
	if !strings.HasPrefix(name, "Handle") {
		return []registration{reg}
	}
	if probe := (&routers{Program: r.Program, mounts: map[any][]mount{}}); probe.mount(mount{}, site.Last(), 0) {
		return nil
	}
	var regs []registration
	for _, path := range reg.paths {
		regs = append(regs, r.handled(reg, path))
	}
	return regs
}

// isPackageCall tells http.Get and the like, which send, from http.Handle.
func isPackageCall(p *evaluate.Program, site *outline.Expr) bool {
	return !strings.HasPrefix(site.Of.Text, "Handle") && p.First(site.Of.Of, nil).Kind == outline.Library
}

// handled reads a pattern given to Handle or HandleFunc.
func (r *routers) handled(reg registration, path string) registration {
	if method, rest, found := strings.Cut(path, " "); found {
		reg.methods, path = methodsNamed([]string{method}), strings.TrimSpace(rest)
	} else if call := r.confined[reg.site]; call != nil {
		reg.methods = methodsNamed(r.Texts(outline.Group(outline.Sequence, call.Items...), nil))
	} else if reg.handler != nil {
		reg.methods = reg.handler.Verbs
	}
	router := r.First(reg.site.Of.Of, nil)
	if strings.HasSuffix(path, "/") && !text.ContainsAny(router.Made()+r.LibraryType(router), "chi.", "mux.") {
		path += anyRest
	}
	reg.paths = []string{path}
	return reg
}

// scriptRoutes reads Express and Fastify.
func (r *routers) scriptRoutes(reg registration) []registration {
	site := reg.site
	reg.handler = handlerOf(r.Program, site.Last())
	first := r.First(site.Arg(0), nil)
	switch {
	case site.Of.Text == "route":
		path, method := r.Option(first, "url", "path"), r.Option(first, "method")
		if path == nil || method == nil {
			return nil
		}
		reg.paths, reg.methods = r.TextsOf(*path), methodsNamed(r.TextsOf(*method))
	case isRouteChain(r.First(site.Of.Of, nil)):
		reg.paths = []string{""}
	case len(site.Items) < 2:
		return nil // app.get reads a setting.
	case site.Of.Text == "all" && strings.Contains(reg.paths[0], "*") && reg.handler != nil:
		return nil // A guard, or the answer for what is not found.
	case first.Kind == outline.Unknown && site.Arg(0).Kind == outline.Unknown:
		return nil // A regular expression.
	}
	return []registration{reg}
}

// isRouteChain tells what router.route(path) gives, whose methods take no path.
func isRouteChain(v evaluate.Value) bool {
	for v.Receiver() != nil && (outline.VerbOf(v.Origin.Name()) != "" || v.Origin.Name() == "all") {
		v = *v.Receiver()
	}
	return v.Receiver() != nil && v.Origin.Name() == "route"
}

// axumRoutes reads route(path, get(a).post(b)).
func (r *routers) axumRoutes(reg registration) (regs []registration) {
	if reg.site.Of.Text != "route" {
		return nil
	}
	for v := r.First(reg.site.Arg(1), nil); v.Kind == outline.Invoke; v = *v.Receiver() {
		if name := strings.TrimSuffix(v.Origin.Name(), "_service"); outline.VerbOf(name) != "" || isRareVerb(name) || name == "any" {
			reg.methods, reg.handler = methodsNamed([]string{name}), handlerOf(r.Program, v.Arg(0))
			regs = append(regs, reg)
		} else if name == "on" {
			reg.methods, reg.handler = methodsNamed(r.Texts(v.Arg(0), v.Env)), handlerOf(r.Program, v.Arg(1))
			regs = append(regs, reg)
		}
		if v.Receiver() == nil {
			break
		}
	}
	if regs == nil {
		reg.methods = []string{unknownMethod}
		return []registration{reg}
	}
	return regs
}
