package routing

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// blocks follows Kotlin's nested blocks of routes: Ktor's routing, and Spring's router and coRouter.
type blocks struct {
	*evaluate.Program
	server *Server
	// builders holds, by name, the functions that extend a route or take one.
	builders map[string][]*outline.Function
	walked   map[*outline.Function]bool
	steps    int
}

// blockScope is what the blocks around a call have set.
type blockScope struct {
	places  []place
	methods []string
	env     *evaluate.Frame
	depth   int
}

func (s *Server) addBlocks(p *evaluate.Program, code *codebase.Codebase) {
	b := &blocks{Program: p, server: s, builders: map[string][]*outline.Function{}, walked: map[*outline.Function]bool{}}
	files := filesIn(p, syntax.Kotlin)
	calls := lists.FlatMap(files, func(file *outline.Facts) []*outline.Expr { return file.Calls })
	isCalled := lists.Set(lists.Map(calls, (*outline.Expr).Name))
	builders := lists.Filter(lists.FlatMap(files, functionsOf), buildsRoutes)
	for _, fn := range builders {
		b.builders[fn.Name] = append(b.builders[fn.Name], fn)
	}
	hasRoot := false
	for _, site := range lists.Filter(calls, opensRoutes) {
		hasRoot, s.applications = true, append(s.applications, site.At())
		scope := blockScope{places: ktorRoots(code, site)}
		if isUnusedModule(site, isCalled, code) {
			scope.places = nil
		}
		b.enter(scope, site.Last(), site)
	}
	for _, fn := range builders {
		scope := blockScope{places: []place{{floating: true}}}
		if hasRoot && !isCalled[fn.Name] && fn.Receiver == nil {
			scope.places = nil // Nothing calls it, so it serves nothing.
		}
		if !b.walked[fn] {
			b.walk(scope, fn)
		}
	}
}

// functionsOf gives the named functions of a file that call something.
func functionsOf(file *outline.Facts) (functions []*outline.Function) {
	seen := map[*outline.Function]bool{nil: true}
	for _, site := range file.Calls {
		if !seen[site.Func] && site.Func.Name != "" {
			seen[site.Func], functions = true, append(functions, site.Func)
		}
	}
	return functions
}

func isRouteType(typ *outline.Expr) bool {
	return text.OneOf(typ.Name(), "Route", "Routing", "RoutingNode", "RoutingRoot", "RouterFunctionDsl", "CoRouterFunctionDsl")
}

func buildsRoutes(fn *outline.Function) bool {
	return fn.Extends != nil && isRouteType(fn.Extends.Type) ||
		slices.ContainsFunc(fn.Params, func(param *outline.Variable) bool { return isRouteType(param.Type) })
}

func opensRoutes(site *outline.Expr) bool {
	return site.Last() != nil && (text.OneOf(site.Name(), "routing", "router", "coRouter") ||
		site.Name() == "install" && len(site.Items) == 2 && isRouteType(site.Arg(0)))
}

// ktorSettings gives the text of the settings of the project that a file is in.
func ktorSettings(code *codebase.Codebase, file *outline.Facts) (all string) {
	project, _, _ := strings.Cut(file.Path, "src/")
	for _, name := range code.Files {
		if strings.HasPrefix(name, project) && text.OneOf(path.Ext(name), ".conf", ".yaml", ".yml") && strings.Contains(name, "resources/") {
			written, _ := code.Read(name) // Settings that cannot be read name nothing.
			all += written + "\n"
		}
	}
	return all
}

var rootPath = lazy.Regexp(`(?m)^\s*(?:ktor\.deployment\.)?(?:rootPath|base-path|context-path)\s*[=:]\s*["']?(/?[\w/.-]+)`)

func ktorRoots(code *codebase.Codebase, site *outline.Expr) []place {
	if match := rootPath().FindStringSubmatch(ktorSettings(code, site.File)); match != nil {
		return below([]place{{}}, match[1:])
	}
	return []place{{}}
}

// isUnusedModule tells routes in a module that neither the code nor the settings name, where the server's start is in sight.
func isUnusedModule(site *outline.Expr, isCalled map[string]bool, code *codebase.Codebase) bool {
	fn := site.Func
	if fn == nil || fn.Extends == nil || fn.Extends.Type.Name() != "Application" ||
		fn.Receiver != nil || len(fn.Marks) > 0 || isCalled[fn.Name] {
		return false
	}
	settings := ktorSettings(code, site.File)
	return (isCalled["embeddedServer"] || strings.Contains(settings, "modules")) && !strings.Contains(settings, "."+fn.Name)
}

// enter walks a block, which may have been handed on as a parameter.
func (b *blocks) enter(scope blockScope, block, site *outline.Expr) {
	switch v := b.First(block, scope.env); {
	case v.Kind == outline.Lambda:
		scope.env = v.Env
		b.walk(scope, v.Func)
	case block != nil && !v.IsText() && v.Kind != outline.Parameter:
		b.hide(scope, site)
	}
}

func (b *blocks) hide(scope blockScope, site *outline.Expr) {
	for _, placed := range scope.places {
		b.server.hide(placed, site.At())
	}
}

func (b *blocks) walk(scope blockScope, fn *outline.Function) {
	const deepest, mostSteps = 40, 200_000
	b.walked[fn] = true
	scope.depth++
	for _, site := range fn.Calls {
		if b.steps++; scope.depth > deepest || b.steps > mostSteps {
			b.hide(scope, site)
			return
		}
		b.server.read[site] = true
		b.follow(b.scopeOf(scope, site.Of.Of, 0), site)
	}
}

// scopeOf gives the scope of a call's receiver, as in route("/books") {}.get {} and "/books".nest {}.
func (b *blocks) scopeOf(scope blockScope, receiver *outline.Expr, hops int) blockScope {
	if receiver == nil || hops > evaluate.MaxHops {
		return scope
	}
	switch v := b.First(receiver, scope.env); {
	case v.IsText():
		scope.places = below(scope.places, lists.Map(b.TextsOf(v), ktorPath))
	case v.Kind == outline.Invoke && text.OneOf(v.Name(), "route", "path"):
		scope = b.scopeOf(scope, v.Of.Of, hops+1)
		scope.places = below(scope.places, lists.Map(b.Texts(v.Arg(0, "path"), v.Env), ktorPath))
	}
	return scope
}
