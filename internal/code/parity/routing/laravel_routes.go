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

// chainOf gives the calls of a chain that ends in one, from the first on.
func chainOf(last *outline.Expr) (chain []*outline.Expr) {
	for site := last; site != nil && site.Kind == outline.Invoke; site = site.Of.Of {
		chain = append(chain, site)
	}
	slices.Reverse(chain)
	return chain
}

// isRouter tells the Route facade, and the router that Lumen and a group's closure are given.
func (l *laravel) isRouter(e *outline.Expr, env *evaluate.Frame) bool {
	if e == nil {
		return false
	}
	v := l.First(e, env)
	return v.Kind == outline.Library && text.OneOf(v.Text, "Route", "Illuminate.Support.Facades.Route") || e.Name() == "$router" ||
		text.OneOf(l.LibraryType(v), "Illuminate.Routing.Router", "Illuminate.Contracts.Routing.Registrar")
}

func declaresLaravelRoutes(call *outline.Expr) bool {
	return len(call.Items) > 0 && (outline.VerbOf(call.Name()) != "" || laravelResource().MatchString(call.Name()) ||
		text.OneOf(call.Name(), "group", "match", "any", "view", "inertia", "livewire", "redirect", "permanentRedirect"))
}

// laravelSettings are the router's methods that add no route. Any other is a macro, which may.
const laravelSettings = "pattern patterns model bind macro mixin middleware middlewareGroup aliasMiddleware pushMiddlewareToGroup " +
	"prependMiddlewareToGroup fallback has is current currentRouteName getRoutes matched resourceParameters singularResourceParameters " +
	"name as domain prefix namespace controller where withoutMiddleware scopeBindings can missing"

// follow reads a chain such as Route::prefix('admin')->group(…).
func (l *laravel) follow(scope laravelScope, last *outline.Expr) {
	chain := chainOf(last)
	for _, call := range chain {
		l.server.read[call] = true
	}
	for i, call := range chain {
		switch name := call.Name(); {
		case name == "group" && len(call.Items) > 0:
			if options := l.First(call.Arg(0), scope.env); len(call.Items) > 1 {
				scope = l.grouped(scope, options)
			}
			l.group(scope, call.Items[len(call.Items)-1], call)
			return
		case laravelResource().MatchString(name):
			l.addResources(scope, chain[i:])
			return
		case declaresLaravelRoutes(call):
			l.addRoute(scope, chain[i:])
			return
		case text.OneOf(name, "prefix", "namespace", "controller"):
			scope = l.with(scope, name, l.Eval(call.Arg(0), scope.env)...)
		case !slices.Contains(strings.Fields(laravelSettings), name) && !strings.HasPrefix(name, "where"):
			known, _, _ := strings.Cut(l.Texts(call.Arg(0), scope.env)[0], evaluate.Gap)
			l.hideBelow(scope.place, "/"+known, call.At())
			return
		case name == "fallback" || i == 0 && text.OneOf(name, "getRoutes", "current"):
			return
		}
	}
}

func (l *laravel) with(scope laravelScope, attribute string, values ...evaluate.Value) laravelScope {
	texts := l.TextsOf(values...)
	switch {
	case values[0].Kind == outline.Absent:
	case attribute == "controller":
		scope.controller = values[0]
	case attribute == "namespace" && !strings.Contains(texts[0], evaluate.Gap):
		scope.namespace += `\` + texts[0]
	case attribute == "prefix" && len(texts) > 1:
		scope.place = below([]place{scope.place}, []string{"/" + evaluate.Gap})[0]
	case attribute == "prefix":
		scope.place = below([]place{scope.place}, texts)[0]
	}
	return scope
}

// grouped applies the attributes of Route::group([…], …). Any that cannot be read may hold a prefix.
func (l *laravel) grouped(scope laravelScope, options evaluate.Value) laravelScope {
	if _, isWhole := l.Entry(options, "prefix"); options.IsOpaque() || !isWhole {
		return l.with(scope, "prefix", evaluate.Opaque()...)
	}
	for _, attribute := range []string{"prefix", "namespace", "controller"} {
		if values, _ := l.Entry(options, attribute); values != nil {
			scope = l.with(scope, attribute, values...)
		}
	}
	return scope
}

// addRoute reads one route, with the calls that follow it.
func (l *laravel) addRoute(scope laravelScope, chain []*outline.Expr) {
	call, position := chain[0], 0
	reg := registration{methods: outline.VerbsOf(call.Name()), site: call}
	switch call.Name() {
	case "match":
		reg.methods, position = methodsNamed(l.Texts(call.Arg(0, "methods"), scope.env)...), 1
	case "view", "inertia", "livewire":
		reg.methods = []string{http.MethodGet}
	}
	reg.paths = l.Texts(call.Arg(position, "uri"), scope.env)
	action := call.Arg(position+1, "action")
	for _, later := range chain[1:] {
		switch later.Name() {
		case "uses":
			action = later.Arg(0)
		case "prefix": // On a route, it comes before those of the groups.
			scope.prefix = "/" + l.Texts(later.Arg(0), scope.env)[0] + scope.prefix
		case "where":
			if name := l.Text(later.Arg(0)); text.OneOf(l.Text(later.Arg(1)), ".*", ".+", "(.*)", "^.*$") {
				reg.paths = lists.Map(reg.paths, strings.NewReplacer("{"+name+"}", "{*"+name+"}", "{"+name+"?}", "{*"+name+"}").Replace)
			}
		}
	}
	if outline.VerbOf(call.Name()) != "" || text.OneOf(call.Name(), "match", "any") {
		reg.handler, reg.doubt = l.action(scope, l.Only(action, scope.env))
	}
	l.add(scope, reg)
}

var (
	laravelBinding = lazy.Regexp(`\{(\w+):(?:[^{}]|\{[^{}]*\})*?(\??)\}`)
	// optionalEnding is a parameter that may follow a word, as a format does.
	optionalEnding = lazy.Regexp(`([^/.}])\.?\{\w+\?\}$`)
)

// laravelPaths takes the bindings off a path's parameters, and gives it with and without those that are optional.
func laravelPaths(path string) []string {
	path = optionalEnding().ReplaceAllString(strings.TrimRight(path, "/"), "$1")
	segments := strings.Split(laravelBinding().ReplaceAllString(path, "{$1$2}"), "/")
	forms := optionalForms(segments, func(i int) bool { return strings.HasSuffix(segments[i], "?}") && segments[i][0] == '{' })
	return lists.Map(forms, func(form string) string { return strings.ReplaceAll(form, "?}", "}") })
}

func (l *laravel) add(scope laravelScope, reg registration) {
	if scope.isUnregistered {
		return
	}
	reg.doubt = max(reg.doubt, scope.doubt)
	reg.takesFormat = slices.ContainsFunc(reg.paths, optionalEnding().MatchString)
	reg.paths = lists.FlatMap(reg.paths, laravelPaths)
	l.server.addOrHide(l.Program, []place{scope.place}, reg, reg.site.At())
}
