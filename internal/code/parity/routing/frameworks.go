package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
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
		reg.methods, reg.paths = methodsIn(r.Program, site.Arg(0)), r.Texts(site.Arg(1), nil)
		return []registration{reg}
	}
	if !strings.HasPrefix(name, "Handle") {
		return []registration{reg}
	}
	if probe := (&routers{Program: r.Program, mounts: map[any][]mount{}}); probe.mount(mount{}, site.Last(), 0) {
		return nil
	}
	return lists.Map(reg.paths, func(path string) registration { return r.handled(reg, path) })
}

// isPackageCall tells http.Get and the like, which send, from http.Handle.
func isPackageCall(p *evaluate.Program, site *outline.Expr) bool {
	return !strings.HasPrefix(site.Of.Text, "Handle") && p.Value(site.Of.Of).Kind == outline.Library
}

// handled reads a pattern given to Handle or HandleFunc.
func (r *routers) handled(reg registration, path string) registration {
	if method, rest, found := strings.Cut(path, " "); found {
		reg.methods, path = methodsNamed(method), strings.TrimSpace(rest)
	} else if call := r.confined[reg.site]; call != nil {
		reg.methods = methodsIn(r.Program, outline.Group(outline.Sequence, call.Items...))
	} else if reg.handler != nil {
		reg.methods = reg.handler.Verbs
	}
	router := r.Value(reg.site.Of.Of)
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
	first := r.Value(site.Arg(0))
	switch {
	case site.Of.Text == "route":
		path, method := r.Option(first, "url", "path"), r.Option(first, "method")
		if path == nil || method == nil {
			return nil
		}
		reg.paths, reg.methods = r.TextsOf(*path), methodsNamed(r.TextsOf(*method)...)
	case isRouteChain(r.Value(site.Of.Of)):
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
	for v := r.Value(reg.site.Arg(1)); v.Kind == outline.Invoke; v = *v.Receiver() {
		if name := strings.TrimSuffix(v.Origin.Name(), "_service"); outline.VerbOf(name) != "" || isRareVerb(name) || name == "any" {
			reg.methods, reg.handler = methodsNamed(name), handlerOf(r.Program, v.Arg(0))
			regs = append(regs, reg)
		} else if name == "on" {
			reg.methods, reg.handler = methodsNamed(r.Texts(v.Arg(0), v.Env)...), handlerOf(r.Program, v.Arg(1))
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

// pythonRoutes reads FastAPI and Flask.
func (r *routers) pythonRoutes(reg registration) []registration {
	site := reg.site
	view := site.Arg(2, "view_func")
	if site.Of.Text == "add_api_route" {
		view = site.Arg(1, "endpoint")
	}
	if reg.handler == nil {
		reg.handler = handlerOf(r.Program, view)
	}
	var class *outline.Class
	asView := r.asViewCall(view)
	if asView != nil {
		class = r.Value(asView.Of.Of).Class
	}
	switch named := site.Arg(-1, "methods"); {
	case named != nil:
		reg.methods = methodsIn(r.Program, named)
	case reg.methods != nil:
	case asView != nil:
		reg.methods = r.viewMethods(class)
	case site.Arg(-1, outline.Spread) != nil:
		reg.methods = []string{unknownMethod}
	default:
		reg.methods = []string{http.MethodGet}
	}
	if class == nil || reg.methods == nil {
		return []registration{reg}
	}
	return r.byMethod(reg, class)
}

// byMethod gives each method of a class-based view its own function as the handler. One that is only listed is not served.
func (r *routers) byMethod(reg registration, class *outline.Class) (regs []registration) {
	dispatch := methodOf(r.Program, class, "dispatch_request")
	needsFunctions := dispatch == nil && class != nil && !slices.ContainsFunc(r.Lineage(class), func(owner *outline.Class) bool {
		return slices.ContainsFunc(owner.Bases, r.mayAddMethods)
	})
	for _, method := range reg.methods {
		name := strings.ToLower(method)
		if !needsFunctions || text.OneOf(method, unknownMethod, http.MethodHead, http.MethodOptions) ||
			memberValue(r.Program, class, name) != nil {
			reg.methods, reg.handler = []string{method}, cmp.Or(methodOf(r.Program, class, name), dispatch)
			regs = append(regs, reg)
		}
	}
	return regs
}

// asViewCall finds View.as_view(...) through the decorators around it, or gives nil.
func (r *routers) asViewCall(view *outline.Expr) *outline.Expr {
	for hops := 0; view != nil && hops < evaluate.MaxHops; hops++ {
		if view.Kind != outline.Invoke {
			view = r.Value(view).Expr
		}
		if view.Kind != outline.Invoke {
			break
		}
		if view.Name() == "as_view" && view.Of.Kind == outline.Selector {
			return view
		}
		view = view.Arg(0)
	}
	return nil
}

// viewMethods gives the methods that a class lists, or else those that it has functions for.
func (r *routers) viewMethods(class *outline.Class) (methods []string) {
	isWhole := class != nil
	for _, owner := range r.Lineage(class) {
		if listed := owner.Members["methods"]; listed != nil && len(listed.Values) > 0 {
			return append(methods, methodsIn(r.Program, listed.Values[0])...)
		}
		for name := range owner.Members {
			if verb := outline.VerbOf(name); verb != "" && name == strings.ToLower(verb) {
				methods = append(methods, verb)
			}
		}
		isWhole = isWhole && !slices.ContainsFunc(owner.Bases, r.mayAddMethods)
	}
	if !isWhole {
		methods = append(methods, unknownMethod)
	}
	if methods == nil {
		return []string{http.MethodGet}
	}
	slices.Sort(methods)
	return slices.Compact(methods)
}

// mayAddMethods tells a library's base class, other than the plain ones, whose methods cannot be read.
func (r *routers) mayAddMethods(base *outline.Expr) bool {
	v := r.Value(base)
	return v.Class == nil && !text.OneOf(v.Name(), "View", "MethodView", "Resource", "FlaskView", "object", "ABC") && base.Name() != "Generic"
}
