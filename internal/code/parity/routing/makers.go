package routing

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func isApplication(maker string) bool {
	return makesHono(maker) || text.OneOf(maker, "apiflask.APIFlask", "flask.app.Flask", "express",
		"fastify", "fastify.fastify", "fastapi.FastAPI", "flask.Flask", "http.NewServeMux", "chi.NewRouter",
		"chi.NewMux", "gin.Default", "gin.New", "echo.New", "mux.NewRouter", "axum.Router.new", "axum.routing.Router.new")
}

// makesRouter tells what makes an application, or a part of one.
func makesRouter(maker string) bool {
	return isApplication(maker) || makesFlaskAPI(maker) || makesNamespace(maker) || text.OneOf(maker, "express.Router", "fastapi.APIRouter",
		"fastapi.routing.APIRouter", "flask.Blueprint", "flask.blueprints.Blueprint", "flask_smorest.Blueprint", "apiflask.APIBlueprint")
}

// maker gives the library function that makes a value. A class of the code base counts as the router that it extends.
func (r *routers) maker(v evaluate.Value) string {
	switch {
	case v.Kind != outline.Invoke:
	case v.Origin.Kind == outline.Declared:
		return r.libraryBase(v.Origin.Class, makesRouter)
	case v.Receiver() != nil && v.Origin.Name() == "namespace" && makesFlaskAPI(r.maker(*v.Receiver())):
		return restxNamespace
	case v.Receiver() != nil && v.Origin.Name() == "createApp" && v.Receiver().Made() == "hono/factory.createFactory":
		return "hono.Hono"
	}
	return v.Made()
}

// libraryBase gives the first base of a class that is a library's and is sought, or "".
func (r *routers) libraryBase(c *outline.Class, isSought func(string) bool) string {
	for _, base := range lists.FlatMap(r.Lineage(c), func(owner *outline.Class) []*outline.Expr { return owner.Bases }) {
		if v := r.Value(base); v.Kind == outline.Library && isSought(v.Text) {
			return v.Text
		}
	}
	return ""
}

func isRouterType(name string) bool {
	return makesHono(name) || makesFlaskAPI(name) ||
		text.OneOf(name, "http.ServeMux", "chi.Router", "chi.Mux", "gin.Engine", "gin.RouterGroup", "gin.IRouter", "gin.IRoutes",
			"echo.Echo", "echo.Group", "mux.Router", "express.Express", "express.Application", "express.Router", "fastify.FastifyInstance",
			"fastapi.FastAPI", "fastapi.APIRouter", "flask.Flask", "flask.Blueprint", "axum.Router")
}

// passesOn tells the methods that give back their router, or one at the same place.
func passesOn(method string) bool {
	return outline.VerbOf(method) != "" || text.OneOf(method, "With", "Use", "use", "all", "Subrouter", "register", "withTypeProvider",
		"route", "nest", "nest_service", "route_service", "merge", "layer", "route_layer", "with_state",
		"fallback", "fallback_service", "clone", "into", "basePath", "on", "openapi", "onError", "notFound", "doc", "doc31")
}

// comesFrom follows a value back through chains of methods and through parameters, to one that is sought.
func (r *routers) comesFrom(v evaluate.Value, seen map[*outline.Variable]bool, isSought func(evaluate.Value) bool) bool {
	for !isSought(v) && v.Receiver() != nil {
		v = *v.Receiver()
	}
	if isFound := isSought(v); isFound || v.Kind != outline.Parameter || seen[v.Variable] {
		return isFound
	}
	seen[v.Variable] = true
	return slices.ContainsFunc(r.CallersOf(v.Variable.Owner), func(caller *evaluate.Frame) bool {
		return r.comesFrom(r.Value(caller.Site.Arg(v.Variable.Index, v.Variable.Name)), seen, isSought)
	})
}
