package parity

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// place is where a router's routes end up.
type place struct {
	prefix string
	// floating says that more may come before the prefix.
	floating bool
}

// mount puts a router below another.
type mount struct {
	parent   *expr
	prefixes []string
	// overrides says that the router's own prefix is dropped, as Flask does.
	overrides bool
}

// routers follows routers from where they are made to where they are mounted.
// A router is known by the call that makes it or by the parameter that receives it.
type routers struct {
	*program
	mounts map[any][]mount
	placed map[any][]place
	// confined holds the call of Methods that follows a route's, as in gorilla/mux.
	confined map[*expr]*expr
	// hidden are mounts of what is no router of this code base.
	hidden []hiddenMount
	// closed holds the languages with an application whose every mount was followed.
	closed map[syntax.Language]bool
}

type hiddenMount struct {
	mount
	site *expr
	// foreign says that it comes from a library, and so may be only middleware.
	foreign bool
}

func isApplication(maker string) bool {
	return oneOf(maker, "express", "fastify", "fastify.fastify", "fastapi.FastAPI", "flask.Flask", "http.NewServeMux", "chi.NewRouter", "chi.NewMux",
		"gin.Default", "gin.New", "echo.New", "mux.NewRouter", "axum.Router.new", "axum.routing.Router.new")
}

func isPart(maker string) bool {
	return oneOf(maker, "express.Router", "fastapi.APIRouter", "fastapi.routing.APIRouter", "flask.Blueprint")
}

func isRouterType(name string) bool {
	return oneOf(name, "http.ServeMux", "chi.Router", "chi.Mux", "gin.Engine", "gin.RouterGroup", "gin.IRouter", "gin.IRoutes", "echo.Echo", "echo.Group",
		"mux.Router", "express.Express", "express.Application", "express.Router", "fastify.FastifyInstance", "fastapi.FastAPI", "fastapi.APIRouter",
		"flask.Flask", "flask.Blueprint", "axum.Router")
}

// passesOn tells the methods that give back their router, or one at the same place.
func passesOn(method string) bool {
	return verbOf(method) != "" || oneOf(method, "With", "Use", "use", "all", "Subrouter", "register", "withTypeProvider",
		"route", "nest", "nest_service", "route_service", "merge", "layer", "route_layer", "with_state", "fallback", "fallback_service", "clone", "into")
}

// receiver gives the value on which a call was made, if it was a method's.
func (v value) receiver() *value {
	if v.kind != invoke {
		return nil
	}
	return v.origin.origin
}

// identity gives the key of the router behind a value, or nil.
func (v value) identity() any {
	switch {
	case isApplication(v.made()) || isPart(v.made()):
		return v.expr
	case v.kind == parameter:
		return v.variable
	case v.receiver() != nil && passesOn(v.origin.name()):
		return v.receiver().identity()
	}
	return nil
}

func (r *routers) placesOf(e *expr) (places []place) {
	for _, v := range r.eval(e, nil) {
		for _, found := range r.places(v) {
			if !slices.Contains(places, found) {
				places = append(places, found)
			}
		}
	}
	return places
}

// places gives where a value's routes end up: nowhere if it is no router.
func (r *routers) places(v value) (places []place) {
	switch {
	case v.kind == library && oneOf(v.text, "http", "http.DefaultServeMux") && v.file == nil:
		return []place{{}}
	case v.kind == parameter:
		places = r.once(v.variable, func() []place { return r.received(v.variable) })
	case isApplication(v.made()) || isPart(v.made()):
		return r.once(v.expr, func() []place { return r.made(v) })
	case v.kind == selector && v.text == "RouterGroup":
		places = r.places(*v.origin)
	case v.receiver() != nil && v.narrows():
		places = below(r.places(*v.receiver()), r.texts(v.arg(0), v.env))
	case v.receiver() != nil && (passesOn(v.origin.name()) || v.origin.name() == "Group"):
		return r.places(*v.receiver())
	}
	if places == nil && isRouterType(r.libraryType(v)) {
		return []place{{floating: true}}
	}
	return places
}

// narrows tells a call that gives a router for a path below its own.
func (v value) narrows() bool {
	name := v.origin.name()
	return v.arg(0) != nil && v.arg(0).kind != lambda && (oneOf(name, "Group", "PathPrefix", "Route") || name == "route" && v.file.isScript())
}

// once remembers a router's places, and ends a circle of mounts.
func (r *routers) once(key any, find func() []place) []place {
	if places, known := r.placed[key]; known {
		return places
	}
	assumed, wanted := r.assumed, r.wanted
	r.assumed, r.wanted, r.placed[key] = nil, nil, nil
	places := find()
	r.assumed, r.wanted, r.placed[key] = assumed, wanted, places[:min(len(places), maxAlternatives)]
	return r.placed[key]
}

func (r *routers) made(v value) (places []place) {
	own := r.texts(v.arg(-1, "prefix", "url_prefix"), v.env)
	for _, m := range r.mounts[v.expr] {
		parents := r.placesOf(m.parent)
		if parents == nil {
			parents = []place{{floating: true}}
		}
		if parents = below(parents, m.prefixes); !m.overrides {
			parents = below(parents, own)
		}
		places = append(places, parents...)
	}
	switch {
	case places != nil:
		return places
	case isApplication(v.made()):
		return []place{{}}
	case r.closed[keyOf(v.file, "").language]:
		return nil // Nothing mounts it, so it serves nothing.
	}
	return below([]place{{floating: true}}, own)
}

func (r *routers) received(param *variable) (places []place) {
	for _, m := range r.mounts[param] {
		places = append(places, below(r.placesOf(m.parent), m.prefixes)...)
	}
	for _, caller := range r.callersOf(param.owner) {
		if arg := caller.site.arg(param.index, param.name); arg != nil {
			places = append(places, r.placesOf(arg)...)
		}
	}
	if places == nil && param.owner.file.isScript() && oneOf(param.name, "fastify", "app") && len(r.callersOf(param.owner)) == 0 {
		return []place{{floating: true}}
	}
	return places
}

func below(parents []place, paths []string) (places []place) {
	for _, parent := range parents {
		for _, path := range paths {
			next := place{strings.TrimRight(parent.prefix, "/") + "/" + strings.TrimLeft(path, "/"), parent.floating}
			if rest, unknown := strings.CutPrefix(path, gap); unknown {
				next = place{rest, true}
			}
			places = append(places, next)
		}
	}
	return places
}
