package routing

import (
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// addSpringFunctions reads Java's functional routers: route().GET(path, handler), route(GET(path), handler), path and nest.
func (s *Server) addSpringFunctions(p *evaluate.Program) {
	for _, file := range filesIn(p, syntax.Java) {
		// A method that another one nests gets its place from there, and one that is a bean is at the root.
		for _, isBean := range []bool{true, false} {
			for _, fn := range functionsOf(file) {
				if fn.Result.Name() == "RouterFunction" && isBean == (outline.Marked(fn.Marks, "Bean") != nil) &&
					(isBean || !s.read[fn.Calls[len(fn.Calls)-1]]) {
					s.walkSpringCalls(p, place{floating: !isBean}, statements(fn.Calls), 0)
				}
			}
		}
	}
}

func (s *Server) walkSpringCalls(p *evaluate.Program, at place, calls []*outline.Expr, depth int) {
	const deepest = 12
	for _, last := range lists.Filter(calls, func(*outline.Expr) bool { return depth < deepest }) {
		for _, site := range chainOf(last) {
			s.read[site] = true
			s.walkSpringCall(p, at, site, depth)
		}
	}
}

func (s *Server) walkSpringCall(p *evaluate.Program, at place, site *outline.Expr, depth int) {
	reg := registration{site: site, handler: handlerOf(p, site.Last())}
	reg.methods, reg.paths = springPredicate(p, site.Arg(0))
	switch name := site.Name(); {
	case name != "" && outline.VerbOf(name) == name:
		if reg.methods = []string{name}; len(site.Items) == 1 {
			reg.paths = []string{""}
		}
		s.addOrHide(p, []place{at}, reg, site.At())
	case text.OneOf(name, "route", "andRoute") && len(site.Items) == 2:
		s.addOrHide(p, []place{at}, reg, site.At())
	case text.OneOf(name, "path", "nest", "andNest") && len(site.Items) == 2:
		s.walkSpringRouter(p, below([]place{at}, reg.paths)[0], site, depth)
	case text.OneOf(name, "add", "and", "andOther"):
		s.walkSpringRouter(p, at, site, depth)
	}
}

func (s *Server) walkSpringRouter(p *evaluate.Program, at place, site *outline.Expr, depth int) {
	router := site.Last()
	v := p.Value(router)
	if router != nil && router.Kind == outline.Invoke && p.Value(router.Of).Kind == outline.Lambda {
		v = p.Value(router.Of)
	}
	switch {
	case v.Kind == outline.Lambda:
		s.walkSpringCalls(p, at, statements(v.Func.Calls), depth+1)
	case v.Kind == outline.Invoke && text.OneOf(chainOf(v.Expr)[0].Name(), "route", "nest"):
		s.walkSpringCalls(p, at, []*outline.Expr{v.Expr}, depth+1)
	default:
		s.hide(at, site.At())
	}
}

// springPredicate reads a path, or a predicate such as GET("/books").and(accept(JSON)).
func springPredicate(p *evaluate.Program, e *outline.Expr) (methods, paths []string) {
	if v := p.Value(e); v.Kind != outline.Invoke && v.Kind != outline.Lambda {
		return nil, p.TextsOf(v)
	}
	paths = []string{""}
	for _, call := range chainOf(p.Value(e).Expr) {
		if call.Name() == "and" && call.Arg(0) != nil && call.Arg(0).Kind == outline.Invoke {
			call = call.Arg(0)
		}
		switch name := call.Name(); {
		case outline.VerbOf(name) != "":
			methods, paths = outline.VerbsOf(name), p.Texts(call.Arg(0), nil)
		case name == "path":
			paths = p.Texts(call.Arg(0), nil)
		case name == "method":
			methods = methodsIn(p, call.Arg(0))
		case name == "or":
			return nil, []string{evaluate.Gap}
		}
	}
	return methods, paths
}
