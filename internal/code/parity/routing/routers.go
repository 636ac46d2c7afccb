package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// place is where a router's routes end up.
type place struct {
	prefix string
	// floating says that more may come before the prefix.
	floating bool
	// hasPrefix says that the code sets what does, at run time.
	hasPrefix bool
}

func (p place) subtree() Pattern { return Patterns(p.prefix + "/*")[0] }

// mount puts a router below another.
type mount struct {
	parent   *outline.Expr
	prefixes []string
	// overrides says that the router's own prefix is dropped, as Flask does.
	overrides bool
}

// routers follows routers from where they are made to where they are mounted.
// A router is known by the call that makes it or by the parameter that receives it.
type routers struct {
	*evaluate.Program
	mounts map[any][]mount
	placed map[any][]place
	// confined holds the call of Methods that follows a route's, as in gorilla/mux.
	confined map[*outline.Expr]*outline.Expr
	// hidden are mounts of what is no router of this code base.
	hidden []hiddenMount
	// closed holds the languages with an application whose every mount was followed.
	closed map[syntax.Language]bool
}

type hiddenMount struct {
	mount
	site *outline.Expr
	// foreign says that it comes from a library, and so may be only middleware.
	foreign bool
}

func isApplication(maker string) bool {
	return text.OneOf(maker, "express", "fastify", "fastify.fastify", "fastapi.FastAPI", "flask.Flask", "http.NewServeMux", "chi.NewRouter",
		"chi.NewMux", "gin.Default", "gin.New", "echo.New", "mux.NewRouter", "axum.Router.new", "axum.routing.Router.new")
}

// makesRouter tells what makes an application, or a part of one.
func makesRouter(maker string) bool {
	return isApplication(maker) || text.OneOf(maker, "express.Router", "fastapi.APIRouter", "fastapi.routing.APIRouter", "flask.Blueprint")
}

func isRouterType(name string) bool {
	return text.OneOf(name, "http.ServeMux", "chi.Router", "chi.Mux", "gin.Engine", "gin.RouterGroup", "gin.IRouter", "gin.IRoutes",
		"echo.Echo", "echo.Group", "mux.Router", "express.Express", "express.Application", "express.Router", "fastify.FastifyInstance",
		"fastapi.FastAPI", "fastapi.APIRouter", "flask.Flask", "flask.Blueprint", "axum.Router")
}

// passesOn tells the methods that give back their router, or one at the same place.
func passesOn(method string) bool {
	return outline.VerbOf(method) != "" || text.OneOf(method, "With", "Use", "use", "all", "Subrouter", "register", "withTypeProvider",
		"route", "nest", "nest_service", "route_service", "merge", "layer", "route_layer", "with_state",
		"fallback", "fallback_service", "clone", "into")
}

// identity gives the key of the router behind a value, or nil.
func identity(v evaluate.Value) any {
	switch {
	case makesRouter(v.Made()):
		return v.Expr
	case v.Kind == outline.Parameter:
		return v.Variable
	case v.Receiver() != nil && passesOn(v.Origin.Name()):
		return identity(*v.Receiver())
	}
	return nil
}

func (r *routers) placesOf(e *outline.Expr) (places []place) {
	for _, found := range lists.FlatMap(r.Eval(e, nil), r.places) {
		if !slices.Contains(places, found) {
			places = append(places, found)
		}
	}
	return places
}

// places gives where a value's routes end up: nowhere if it is no router.
func (r *routers) places(v evaluate.Value) (places []place) {
	switch {
	case v.Kind == outline.Library && text.OneOf(v.Text, "http", "http.DefaultServeMux") && v.File == nil:
		return []place{{}}
	case v.Kind == outline.Parameter:
		places = r.once(v.Variable, func() []place { return r.received(v.Variable) })
	case makesRouter(v.Made()):
		return r.once(v.Expr, func() []place { return r.made(v) })
	case v.Kind == outline.Selector && v.Text == "RouterGroup":
		places = r.places(*v.Origin)
	case v.Receiver() != nil && narrows(v):
		places = below(r.places(*v.Receiver()), r.Texts(v.Arg(0), v.Env))
	case v.Receiver() != nil && (passesOn(v.Origin.Name()) || v.Origin.Name() == "Group"):
		return r.places(*v.Receiver())
	}
	if places == nil && isRouterType(r.LibraryType(v)) {
		return []place{{floating: true}}
	}
	return places
}

// narrows tells a call that gives a router for a path below its own.
func narrows(v evaluate.Value) bool {
	name := v.Origin.Name()
	return v.Arg(0) != nil && v.Arg(0).Kind != outline.Lambda &&
		(text.OneOf(name, "Group", "PathPrefix", "Route") || name == "route" && v.File.IsScript())
}

// once remembers a router's places, and ends a circle of mounts.
func (r *routers) once(key any, find func() []place) []place {
	if places, known := r.placed[key]; known {
		return places
	}
	r.placed[key] = nil
	r.Aside(func() {
		places := find()
		r.placed[key] = places[:min(len(places), evaluate.MaxAlternatives)]
	})
	return r.placed[key]
}

func (r *routers) made(v evaluate.Value) (places []place) {
	own := r.Texts(v.Arg(-1, "prefix", "url_prefix"), v.Env)
	for _, m := range r.mounts[v.Expr] {
		parents := r.placesOf(m.parent)
		if parents == nil {
			parents = []place{{floating: true}}
		}
		parents = below(parents, m.prefixes)
		if !m.overrides {
			parents = below(parents, own)
		}
		places = append(places, parents...)
	}
	switch {
	case places != nil:
		return places
	case isApplication(v.Made()):
		return []place{{}}
	case r.closed[v.File.Family()]:
		return nil // Nothing mounts it, so it serves nothing.
	}
	return below([]place{{floating: true}}, own)
}

func (r *routers) received(param *outline.Variable) (places []place) {
	for _, m := range r.mounts[param] {
		places = append(places, below(r.placesOf(m.parent), m.prefixes)...)
	}
	for _, caller := range r.CallersOf(param.Owner) {
		if arg := caller.Site.Arg(param.Index, param.Name); arg != nil {
			places = append(places, r.placesOf(arg)...)
		}
	}
	if places == nil && param.Owner.File.IsScript() && text.OneOf(param.Name, "fastify", "app") && len(r.CallersOf(param.Owner)) == 0 {
		return []place{{floating: true}}
	}
	return places
}

func below(parents []place, paths []string) (places []place) {
	for _, parent := range parents {
		for _, path := range paths {
			next := place{strings.TrimRight(parent.prefix, "/") + "/" + strings.TrimLeft(path, "/"), parent.floating, parent.hasPrefix}
			if rest, unknown := strings.CutPrefix(path, evaluate.Gap); unknown {
				next = place{rest, true, true}
			}
			places = append(places, next)
		}
	}
	return places
}
