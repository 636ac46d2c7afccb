package routing

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func makesHono(maker string) bool {
	return text.OneOf(maker, "hono.Hono", "hono/tiny.Hono", "hono/quick.Hono", "@hono/zod-openapi.OpenAPIHono") ||
		strings.HasSuffix(maker, ".Hono") && strings.Contains(maker, "hono")
}

func (r *routers) isHono(router *outline.Expr) bool {
	return r.comesFrom(r.Value(router), map[*outline.Variable]bool{},
		func(v evaluate.Value) bool { return makesHono(r.maker(v)) || makesHono(r.LibraryType(v)) })
}

var (
	honoRest    = lazy.Regexp(`:\w+\{\.[*+]\}`)
	honoPattern = lazy.Regexp(`(:\w+)\{(?:[^{}]|\{[^{}]*\})*\}`)
)

// honoPath takes the regular expressions off parameters.
func honoPath(path string) string {
	return honoPattern().ReplaceAllString(honoRest().ReplaceAllLiteralString(path, anyRest), "$1")
}

func (r *routers) honoRoutes(reg registration) []registration {
	site := reg.site
	if r.comesTooLate(site) {
		return nil
	}
	if !slices.ContainsFunc(r.placesOf(site.Of.Of), func(p place) bool { return !p.isUnsure }) {
		reg.doubt = Unreached
	}
	reg.handler = handlerOf(r.Program, site.Last())
	switch name := site.Of.Text; {
	case name == "doc" || name == "doc31":
		reg.methods, reg.paths, reg.handler = []string{http.MethodGet}, r.Texts(site.Arg(0), nil), nil
		return []registration{reg}
	case name == "on":
		reg.methods = methodsIn(r.Program, site.Arg(0))
	case name == "openapi":
		reg.methods, reg.handler = methodsNamed(r.described(site, "method")...), handlerOf(r.Program, site.Arg(1))
	case name != "all" && reg.methods == nil:
		return nil
	}
	if r.isMiddleware(site.Last()) {
		return nil
	}
	reg.paths = lists.Map(r.honoPaths(site), honoPath)
	return []registration{reg}
}

// isMiddleware tells a function that hands the request on and gives no answer, as a guard on one method does.
func (r *routers) isMiddleware(e *outline.Expr) bool {
	v := r.Value(e)
	return v.Made() == "hono/factory.createMiddleware" || v.Kind == outline.Lambda && len(v.Func.Params) == 2 && len(v.Func.Returns) == 0 &&
		slices.ContainsFunc(v.Func.Calls, func(site *outline.Expr) bool { return site.Of.Variable == v.Func.Params[1] })
}

// described reads a field of the route that createRoute is given.
func (r *routers) described(site *outline.Expr, field string) []string {
	route := r.Value(site.Arg(0))
	if route.Kind == outline.Invoke {
		route = r.Argument(route, 0)
	}
	if value := r.Option(route, field); value != nil {
		return r.TextsOf(*value)
	}
	return []string{evaluate.Gap}
}

// honoPaths gives those of a call. One without a path has that of the call before it in the chain.
func (r *routers) honoPaths(site *outline.Expr) []string {
	for ; site.Kind == outline.Invoke && site.Of.Kind == outline.Selector; site = site.Of.Of {
		switch name := site.Of.Text; {
		case name == "openapi":
			return r.described(site, "path")
		case name == "on":
			return r.Texts(site.Arg(1), nil)
		case name == "basePath" || name == "route":
			return []string{""}
		case site.Arg(0) != nil && (r.isPath(site.Arg(0)) || len(site.Items) > 1 && r.isUntoldPath(site.Arg(0))):
			return r.Texts(site.Arg(0), nil)
		}
	}
	return []string{""}
}

// isUntoldPath tells what is neither a function nor a library's middleware.
func (r *routers) isUntoldPath(arg *outline.Expr) bool {
	v := r.Value(arg)
	return v.IsOpaque() && v.Kind != outline.Invoke && !v.IsForeign()
}

// looped gives the items of a list, for the parameter of routes.forEach(route => app.route("/", route)).
func (r *routers) looped(child, path *outline.Expr) *outline.Expr {
	if child == nil || child.Variable == nil || child.Variable.Owner == nil || r.Value(path).Kind != outline.Textual {
		return child
	}
	for _, site := range r.Untyped["forEach"] {
		if callback := site.Arg(0); callback != nil && callback.Kind == outline.Lambda && callback.Func == child.Variable.Owner {
			return &outline.Expr{Kind: outline.Element, Of: site.Of.Of}
		}
	}
	return child
}
