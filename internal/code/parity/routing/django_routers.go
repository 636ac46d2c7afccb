package routing

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func isRESTRouter(name string) bool {
	return text.HasAnyPrefix(name, "rest_framework.routers.", "rest_framework_nested.routers.") && strings.HasSuffix(name, "Router")
}

// restRouter gives the REST framework's class that a value is made of, through the project's own subclasses, or "".
func (d *django) restRouter(v evaluate.Value) string {
	if isRESTRouter(v.Made()) {
		return v.Made()
	}
	if v.Kind == outline.Invoke {
		return d.libraryBase(v.Origin.Class, isRESTRouter)
	}
	return ""
}

// addRouter reads router.urls, which is taken.
func (d *django) addRouter(at place, router evaluate.Value, taken *outline.Expr) {
	if strings.HasSuffix(d.restRouter(router), ".DefaultRouter") {
		d.add(at, "", registration{methods: []string{http.MethodGet}}, router.Expr)
	}
	at = below([]place{at}, []string{d.nesting(router, 0)})[0]
	calls := d.registered[router.Expr]
	for _, site := range d.Untyped["extend"] {
		if site.Of.Of.Name() == "registry" && site.Arg(0).Name() == "registry" && d.Value(site.Of.Of.Of).Expr == router.Expr {
			calls = slices.Concat(calls, d.registered[d.Value(site.Arg(0).Of).Expr])
		}
	}
	// A subclass may add patterns, and map methods in its own way.
	overrides := func(name string) bool { return memberValue(d.Program, router.Origin.Class, name) != nil }
	constructor := cmp.Or(methodOf(d.Program, router.Origin.Class, "__init__"), &outline.Function{})
	isOwn := slices.ContainsFunc([]string{"routes", "get_routes", "register"}, overrides) ||
		outline.Marked(constructor.Calls, "update", "insert", "append") != nil
	if overrides("urls") || overrides("get_urls") || slices.ContainsFunc(d.Untyped["register"], d.fillsUnknownRouter) {
		d.hide(at, router.Expr, false)
	}
	for _, call := range calls {
		if d.server.read[call] = true; !isTooLate(call, taken) {
			d.addViewSet(at, call, isOwn, router.Arg(-1, "trailing_slash") == nil)
		}
	}
}

// fillsUnknownRouter tells the registration of a view set with a router that could be any.
func (d *django) fillsUnknownRouter(site *outline.Expr) bool {
	router := d.Value(site.Of.Of)
	return d.restRouter(router) == "" && !router.IsForeign() &&
		d.libraryBase(d.Value(site.Arg(1, "viewset")).Class, func(name string) bool { return strings.HasSuffix(name, "ViewSet") }) != ""
}

// nesting gives the path of the item that a router of drf-nested-routers lies below.
func (d *django) nesting(router evaluate.Value, hops int) string {
	if !strings.Contains(d.restRouter(router), ".Nested") || hops > evaluate.MaxHops {
		return ""
	}
	parent := d.nesting(d.First(router.Arg(0, "parent_router"), router.Env), hops+1)
	return parent + "/" + fromRegexp(d.Texts(router.Arg(1, "parent_prefix"), router.Env)[0]) + "/<id>"
}

// addViewSet reads router.register(prefix, ViewSet).
func (d *django) addViewSet(parent place, site *outline.Expr, mayHaveMore, endsInSlash bool) {
	v, prefixes := d.readView(d.Value(site.Arg(1, "viewset"))), d.Texts(site.Arg(0, "prefix"), nil)
	if len(prefixes) > 1 || prefixes[0] == evaluate.Gap { // Which prefix goes with which class cannot be told.
		d.hide(parent, site, false)
		return
	}
	at := below([]place{parent}, []string{fromRegexp(prefixes[0])})[0]
	add := func(isOnOne bool, path string, regs []registration) {
		if isOnOne {
			path = "<id>/" + path
		}
		whole := at
		whole.prefix = strings.TrimRight(at.prefix+"/"+path, "/") + "/"
		doubt := d.claim(whole, site, endsInSlash && !isOnOne)
		for _, reg := range regs {
			reg.doubt = doubt
			d.add(at, path, reg, site)
		}
	}
	for _, action := range restActions {
		if v.has(action.function) || slices.Contains(v.actions, action) {
			add(action.isOnOne, "", v.route(action.method, action.function))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.functions)) {
		if mark := outline.Marked(v.marks(name), "action"); mark != nil {
			path := cmp.Or(fromRegexp(d.Text(mark.Arg(-1, "url_path"))), name)
			isOnOne := strings.EqualFold(d.Value(mark.Arg(1, "detail")).Text, "true")
			functions := d.actionFunctions(v, name, mark)
			for _, method := range slices.Sorted(maps.Keys(functions)) {
				add(isOnOne, path, v.route(method, functions[method]))
			}
		}
	}
	if !v.isWhole || mayHaveMore {
		d.hide(at, site, false)
	}
}

// actionFunctions gives the function for each method that @action names, or that another adds with @name.mapping.METHOD.
func (d *django) actionFunctions(v view, name string, action *outline.Expr) map[string]string {
	functions := map[string]string{}
	for _, method := range d.methodsOrGet(action.Arg(0, "methods")) {
		functions[method] = name
	}
	for function := range v.functions {
		for _, mark := range v.marks(function) {
			if mark.Kind == outline.Selector && mark.Of.Kind == outline.Selector && mark.Of.Text == "mapping" && mark.Of.Of.Name() == name {
				functions[strings.ToUpper(mark.Text)] = function
			}
		}
	}
	return functions
}
