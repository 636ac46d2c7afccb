package routing

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func (b *blocks) follow(scope blockScope, site *outline.Expr) {
	name, block := site.Name(), cmp.Or(site.Last(), site.Arg(-1, "build", "body"))
	hasBlock := b.First(block, scope.env).Kind == outline.Lambda
	switch own := b.First(site.Of, scope.env); {
	case opensRoutes(site), text.OneOf(name, "install", "intercept", "filter", "before", "after", "onError", "launch", "describe"):
	case (outline.VerbOf(name) != "" || text.OneOf(name, "handle", "webSocket", "webSocketRaw", "sse")) && b.isOnRoute(scope, site) &&
		(hasBlock || len(site.Items) > 1) && !b.isOwn(own, site):
		b.add(scope, site, block)
	case b.builder(site) != nil && (name != "route" || !hasBlock || b.isOwn(own, site)):
		b.call(scope, evaluate.Value{Expr: &outline.Expr{Kind: outline.Lambda, Func: b.builder(site)}}, site)
	case text.OneOf(name, "route", "method", "resource", "location"):
		found := len(b.server.Routes)
		b.enter(b.narrowed(scope, site), block, site)
		// A library's route may take an endpoint and its handler.
		if len(b.server.Routes) == found && name != "method" && slices.Contains(b.paths(scope, site), evaluate.Gap) {
			b.hide(scope, site)
		}
	case own.Kind == outline.Lambda && own.Func.Name == "": // A block that was handed in.
		b.call(scope, own, site)
	case text.HasAnyPrefix(name, "static", "swagger", "openAPI"):
		if path := b.First(site.Arg(0, "path", "remotePath"), scope.env); path.IsText() && strings.Trim(b.TextsOf(path)[0], "/") != "" {
			b.hide(blockScope{places: below(scope.places, b.TextsOf(path))}, site)
		}
	case hasBlock:
		b.enter(scope, block, site)
	case site.Arg(0).Name() == "this":
		b.hide(scope, site)
	}
}

// isOwn tells a call of the project's own wrapper that has a verb's name, from the call of Ktor's inside it.
func (b *blocks) isOwn(callee evaluate.Value, site *outline.Expr) bool {
	return callee.Kind == outline.Lambda && callee.Func != site.Func &&
		buildsRoutes(callee.Func) && len(callee.Func.Params) == len(site.Items) &&
		callee.Func.File == site.File
}

// isOnRoute tells get("/books") {} from client.get(url) {}.
func (b *blocks) isOnRoute(scope blockScope, site *outline.Expr) bool {
	if site.Of.Kind != outline.Selector {
		return true
	}
	v := b.First(site.Of.Of, scope.env)
	return isRouteType(v.As) || v.Kind == outline.Invoke && v.Name() == "route" || v.Name() == "this"
}

// builder gives the nearest function of a call's name that builds routes, or nil.
func (b *blocks) builder(site *outline.Expr) *outline.Function {
	if own := b.Value(site.Of); own.Kind == outline.Lambda && own.Func.Receiver != nil && buildsRoutes(own.Func) {
		return own.Func
	}
	found := lists.Filter(b.builders[site.Name()], func(fn *outline.Function) bool {
		return fn != site.Func && len(site.Items) <= len(fn.Params)
	})
	// Which of several classes' methods an interface leads to cannot be told.
	if found == nil || len(found) > 1 && found[0].Receiver != nil {
		return nil
	}
	return slices.MaxFunc(found, func(x, y *outline.Function) int {
		return evaluate.Closeness(site.File, x.File) - evaluate.Closeness(site.File, y.File)
	})
}

func (b *blocks) call(scope blockScope, callee evaluate.Value, site *outline.Expr) {
	// A block that follows the parentheses is the last argument, whichever are left to their defaults.
	if last, params := site.Last(), callee.Func.Params; last != nil && last.Kind == outline.Lambda && len(site.Items) < len(params) {
		named := *site
		named.Items = append(slices.Clone(site.Items[:len(site.Items)-1]), outline.Keyed(params[len(params)-1].Name, last))
		site = &named
	}
	scope.env = evaluate.Entering(callee, site, scope.env)
	b.walk(scope, callee.Func)
}

func (b *blocks) narrowed(scope blockScope, site *outline.Expr) blockScope {
	method := site.Arg(1, "method")
	if site.Name() == "method" {
		method = site.Arg(0)
	} else {
		scope.places = below(scope.places, b.paths(scope, site))
	}
	if v := b.First(method, scope.env); method != nil && v.Kind != outline.Lambda && v.Kind != outline.Parameter {
		scope.methods = methodsNamed(b.TextsOf(v)...)
	}
	return scope
}

func (b *blocks) add(scope blockScope, site, block *outline.Expr) {
	reg := registration{methods: outline.VerbsOf(site.Name()), paths: b.paths(scope, site), site: site}
	if site.Name() == "handle" {
		reg.methods = scope.methods
	} else if reg.methods == nil {
		reg.methods = []string{http.MethodGet}
	}
	if v := b.First(block, scope.env); v.Kind == outline.Lambda {
		reg.handler = v.Func
	}
	b.server.addOrHide(b.Program, scope.places, reg, site.At())
}

// paths gives those of a call's first argument, or of the resource that is its type. Any other type is the request's body.
func (b *blocks) paths(scope blockScope, site *outline.Expr) []string {
	if first := site.Arg(0, "path"); first != nil && len(site.Items) > 1 && b.First(first, scope.env).Kind != outline.Lambda {
		return lists.Map(b.Texts(first, scope.env), ktorPath)
	}
	if site.Type == nil {
		return []string{""}
	}
	class := b.Value(site.Type).Class
	if path, isResource := b.resourcePath(class, 0); isResource {
		return []string{ktorPath(path)}
	}
	if class == nil && !text.OneOf(site.Name(), "post", "put", "patch") {
		return []string{evaluate.Gap}
	}
	return []string{""}
}

// resourcePath puts a resource's path below that of the resource which it has as a property.
func (b *blocks) resourcePath(class *outline.Class, hops int) (path string, isResource bool) {
	if class == nil || hops > evaluate.MaxHops || outline.Marked(class.Marks, "Resource", "Location") == nil {
		return "", false
	}
	path = b.Text(outline.Marked(class.Marks, "Resource", "Location").Arg(0, "path"))
	for _, name := range slices.Sorted(maps.Keys(class.Members)) {
		if parent, isParent := b.resourcePath(b.Value(class.Members[name].Type).Class, hops+1); isParent {
			return strings.TrimRight(parent, "/") + "/" + strings.TrimLeft(path, "/"), true
		}
	}
	return path, true
}

// ktorPath writes an optional parameter and a wildcard as Patterns reads them.
func ktorPath(path string) string {
	return strings.TrimSuffix(strings.NewReplacer("?}", "}?", "/*/", "/{}/").Replace("/" + strings.TrimLeft(path, "/") + "/")[1:], "/")
}
