package routing

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// unreadFrameworks names the frameworks whose routes are not read, by the call that starts a server or its last word.
var unreadFrameworks = map[string]string{
	"starlette.applications.Starlette": "Starlette", "aiohttp.web.Application": "aiohttp", "sanic.Sanic": "Sanic", "quart.Quart": "Quart",
	"litestar.Litestar": "Litestar", "falcon.App": "Falcon", "tornado.web.Application": "Tornado", "bottle.Bottle": "Bottle",
	"connexion.App": "Connexion", "connexion.FlaskApp": "Connexion", "koa": "Koa", "@hapi/hapi.server": "hapi", "elysia.Elysia": "Elysia",
	"restify.createServer": "restify", "fiber.New": "Fiber", "actix_web.App.new": "actix-web",
	"rocket.build": "Rocket", "warp.serve": "warp", "defineEventHandler": "h3", "UseFastEndpoints": "FastEndpoints",
	"MapFastEndpoints": "FastEndpoints", "AddOData": "OData", "addMethod": "the AWS CDK", "addRoutes": "the AWS CDK",
}

const ownFramework = "a framework that is not known"

// noteUnread looks, once the readers are done, for signs of routes that none of them understood.
func (r *routers) noteUnread(ctx context.Context, s *Server, code *codebase.Codebase) {
	isRead := map[syntax.Language]bool{}
	for _, at := range slices.Concat(s.applications, lists.Map(s.Routes, func(route *Route) *pb.Location { return route.At })) {
		isRead[(&outline.Facts{Language: syntax.LanguageOf(at.GetPath())}).Family()] = true
	}
	r.EachCall(ctx, func(site *outline.Expr) {
		if s.read[site] || r.Registered[site] {
			return
		}
		callee := r.Value(site.Of)
		switch name := frameworkStarted(site, callee); {
		case name != "":
			s.hideAll(name, site.At())
		case !isRead[site.File.Family()] && r.listens(site, callee), r.routesByHand(site, callee):
			s.hideAll(ownFramework, site.At())
		default:
			r.noteStray(s, site, callee)
		}
	})
	for _, file := range r.Facts {
		r.noteStrayMarks(s, file)
		if file.GarbledLine > 0 {
			s.hide(place{}, file.At(file.GarbledLine))
		}
		s.noteStrayFile(file)
	}
	s.noteUnreadLanguages(code)
	s.noteUnreadLines(code, isRead)
}

// hideAll notes a server that may have any route.
func (s *Server) hideAll(framework string, at *pb.Location) {
	s.unseen = append(s.unseen, &Route{Path: Pattern{anyRest}, Framework: framework, At: at})
}

func frameworkStarted(site *outline.Expr, callee evaluate.Value) string {
	if callee.Kind == outline.Library && unreadFrameworks[callee.Text] != "" {
		return unreadFrameworks[callee.Text]
	}
	if name := site.Name(); callee.IsOpaque() && name != strings.ToLower(name) && (!strings.HasPrefix(name, "add") || callee.IsForeign()) {
		return unreadFrameworks[name]
	}
	return ""
}

// listens tells a call that starts a server, whatever then routes its requests.
func (r *routers) listens(site *outline.Expr, callee evaluate.Value) bool {
	if !callee.IsOpaque() {
		return false
	}
	if site.Name() == "listen" && site.File.IsScript() {
		return r.Value(site.Arg(0)).Kind == outline.Numeric || strings.Contains(strings.ToLower(site.Arg(0).Name()), "port")
	}
	return text.OneOf(site.Name(), "ListenAndServe", "ListenAndServeTLS", "serve_forever", "embeddedServer") ||
		callee.Kind == outline.Library && text.OneOf(strings.TrimPrefix(callee.Text, "node:"),
			"http.createServer", "https.createServer", "Bun.serve", "Deno.serve", "uvicorn.run", "http.Serve", "lambda.Start")
}

// routesByHand tells Bun's own server where it is given routes or a function, and not a framework's.
func (r *routers) routesByHand(site *outline.Expr, callee evaluate.Value) bool {
	if callee.Kind != outline.Library || callee.Text != "Bun.serve" {
		return false
	}
	options := r.Value(site.Arg(0))
	return options.Kind == outline.Record && slices.ContainsFunc(options.Items, func(item *outline.Expr) bool {
		return item.Key == "routes" || item.Key == "fetch" && r.First(item, options.Env).Kind == outline.Lambda
	})
}

var routeCall = lazy.Regexp(`(?i)^(?:all|any|map|on|(?:add|create|register)?_?(?:route|handle|endpoint|resource|mount)\w*|add_[a-z]+)$`)

// noteStray looks for the shape of a route: a path, and a function or a class to answer it.
func (r *routers) noteStray(s *Server, site *outline.Expr, callee evaluate.Value) {
	method, isDecorator := outline.VerbOf(site.Name()), site.Decorates != nil || r.decorated[site] != nil
	if method == "" && !isDecorator && !routeCall().MatchString(site.Name()) {
		return
	}
	path, hasHandler := r.pathAndHandler(site, method != "")
	if path == "" || !hasHandler && !isDecorator || sends(site, callee) || callee.Origin != nil && r.isKnownRouter(*callee.Origin) {
		return
	}
	if pattern := Patterns(path)[0]; pattern.IsSubtree() && pattern.Literals() == 0 {
		return // It serves files or pages.
	}
	// An object that a library makes, and that takes routes, may make more by itself.
	if root := rootOf(callee); method != "" && root.Made() != "" && path[0] == '/' {
		s.hideAll(root.Made(), site.At())
	} else if path[0] == '/' || site.Name() == strings.ToLower(method) && site.File.Dialect.SharesNames {
		s.addStray(method, path, site.At())
	}
}

// sends tells a client's call, whose function builds the request or gets the answer.
func sends(site *outline.Expr, callee evaluate.Value) bool {
	names := strings.ToLower(site.Of.Of.Name() + " " + rootOf(callee).Made())
	return text.OneOf(site.Of.Of.Name(), "$", "jQuery") || text.ContainsAny(names, "client", "faraday", "superagent", "conn ", "connection ")
}

// rootOf gives the first call of a chain.
func rootOf(v evaluate.Value) evaluate.Value {
	for v.Made() == "" && v.Origin != nil {
		v = *v.Origin
	}
	return v
}

// pathAndHandler reads a call's arguments, or the options that it is given. After a verb, an object is a client's body.
func (r *routers) pathAndHandler(site *outline.Expr, isVerb bool) (path string, hasHandler bool) {
	call := evaluate.Value{Expr: site}
	if options := r.Value(site.Arg(0)); options.Kind == outline.Record {
		call = options
	}
	for i, item := range call.Items {
		switch v := r.First(item, call.Env); {
		case v.IsText() && (i < 2 && item.Key == "" || text.OneOf(item.Key, "path", "url", "route")) && !strings.HasPrefix(path, "/"):
			path = r.TextsOf(v)[0]
		case v.Kind == outline.Lambda && (!isVerb || item.Key == "" || item.Key == outline.Block),
			v.Kind == outline.Declared && item.Key == "" && site.File.Language != syntax.Java, !isVerb && r.ClassOf(v) != nil,
			v.Kind == outline.Sequence && r.First(v.Arg(0), v.Env).Kind == outline.Declared:
			hasHandler = true
		}
	}
	return path, hasHandler
}

// isKnownRouter tells one that is read. If nothing mounts it, its routes are surely not served.
func (r *routers) isKnownRouter(v evaluate.Value) bool {
	return r.comesFrom(v, map[*outline.Variable]bool{}, func(v evaluate.Value) bool {
		return makesRouter(r.maker(v)) || isRouterType(r.LibraryType(v)) || v.Kind == outline.Library && v.Text == "http" ||
			v.Kind == outline.Parameter && r.mounts[v.Variable] != nil
	})
}

func (s *Server) addStray(method, path string, at *pb.Location) {
	for _, pattern := range Patterns(path) {
		s.strays = append(s.strays, &Route{Method: method, Path: pattern, At: at})
	}
}

// noteStrayMarks finds the annotations of routes that no reader took, as those of JAX-RS, Micronaut and Symfony.
// On an interface, one with a path declares a client's call.
func (r *routers) noteStrayMarks(s *Server, file *outline.Facts) {
	for _, c := range file.Classes {
		for _, mark := range lists.FlatMap(c.Methods, func(method *outline.Function) []*outline.Expr { return method.Marks }) {
			isRoute := outline.VerbOf(mark.Name()) != "" || text.OneOf(mark.Name(), "Route", "Function", "FunctionName")
			if isRoute && file.Language != syntax.Python && !s.read[mark] && (!c.IsInterface || len(mark.Items) == 0) {
				s.hideAll(ownFramework, file.At(max(mark.Line, 1)))
				return
			}
		}
	}
}

var routesFolder = lazy.Regexp(`^(?:.*?/)?(?:routes|pages|(api))/`)

// noteStrayFile finds a handler that is exported under a method's name, and whose file's place is its path, as in SvelteKit and Astro.
func (s *Server) noteStrayFile(file *outline.Facts) {
	for _, verb := range outline.Verbs {
		v := file.Globals[verb]
		if v == nil || !file.IsScript() || len(v.Values) == 0 || v.Values[0].Kind == outline.Textual || !routesFolder().MatchString(file.Path) ||
			slices.ContainsFunc(s.Routes, func(route *Route) bool { return route.At.GetPath() == file.Path }) {
			continue
		}
		segments := strings.Split(routesFolder().ReplaceAllString(file.Module(), "$1/"), "/")
		segments = slices.DeleteFunc(segments, func(segment string) bool { return text.HasAnyPrefix(segment, "(", "+") || segment == "route" })
		s.addStray(verb, strings.Join(segments, "/"), file.At(1))
	}
}
