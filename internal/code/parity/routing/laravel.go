package routing

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// laravel follows the groups of a Laravel application's routes down from what loads their files.
type laravel struct {
	*evaluate.Program
	server *Server
	code   *codebase.Codebase
	files  []*outline.Facts
	// classes holds the code base's classes under every ending of their names.
	classes map[string]*outline.Class
	loaded  map[*outline.Facts]bool
	// loadsUnknown says that some file is loaded by a name that could not be told.
	loadsUnknown bool
	steps        int
}

// laravelScope is what the groups around a route have set.
type laravelScope struct {
	place
	namespace  string
	controller evaluate.Value
	env        *evaluate.Frame
	depth      int
	// isUnregistered says that the provider which leads here never runs, and doubt that this cannot be told.
	isUnregistered bool
	doubt          Doubt
}

func (s *Server) addLaravel(p *evaluate.Program, code *codebase.Codebase) {
	l := &laravel{Program: p, server: s, code: code, files: filesIn(p,
		syntax.PHP), classes: map[string]*outline.Class{}, loaded: map[*outline.Facts]bool{}}
	for _, c := range lists.FlatMap(l.files, func(file *outline.Facts) []*outline.Class { return file.Classes }) {
		for name, more := c.Name, true; more; _, name, more = strings.Cut(name, ".") {
			if known := l.classes[name]; known == nil || len(c.Name) < len(known.Name) {
				l.classes[name] = c
			}
		}
	}
	routes := len(s.Routes)
	isBootstrap := func(file *outline.Facts) bool { return strings.HasSuffix(file.Path, "bootstrap/app.php") }
	for _, file := range slices.Concat(lists.Filter(l.files, isBootstrap), lists.Filter(l.files, func(file *outline.Facts) bool {
		return !isRoutesFile(file) && !isBootstrap(file)
	})) {
		l.walkLoader(file)
	}
	isClosed := len(l.loaded) > 0 && !l.loadsUnknown
	for _, file := range lists.Filter(l.files, isRoutesFile) {
		root, isStandard := laravelRoot(file)
		isStandard = isStandard || code.Has(root+"artisan") && strings.HasPrefix(file.Path, root+"routes/")
		switch {
		case l.loaded[file]:
		case isClosed && isStandard: // Nothing loads it, so it serves nothing.
			for _, site := range file.Calls {
				s.read[site] = true
			}
		case isStandard && file.Path == root+"routes/api.php":
			l.load(laravelScope{place: place{prefix: "/api"}}, file)
		default:
			l.load(laravelScope{place: place{floating: file.Path != root+"routes/web.php"}}, file)
		}
	}
	if len(s.Routes) > routes {
		l.hidePackages()
	}
}

// group walks a closure, a file or a list of those.
func (l *laravel) group(scope laravelScope, routes, site *outline.Expr) {
	if routes == nil {
		return
	}
	for _, v := range l.Eval(routes, scope.env) {
		switch files := l.filesAt(v, site.File); {
		case v.Kind == outline.Lambda:
			l.walk(scope, v.Func.Calls)
		case v.Kind == outline.Sequence && scope.depth < evaluate.MaxHops:
			scope.depth++
			for _, item := range v.Items {
				l.group(scope, item, site)
			}
		case files != nil:
			for _, file := range files {
				l.load(scope, file)
			}
		case v.Kind != outline.Absent:
			l.loadsUnknown = true
			l.server.hide(scope.place, site.At())
		}
	}
}

func (l *laravel) load(scope laravelScope, file *outline.Facts) {
	l.loaded[file], scope.env = true, nil
	l.walk(scope, topLevel(file))
}

func (l *laravel) walk(scope laravelScope, calls []*outline.Expr) {
	const deepest, mostSteps = 40, 200_000
	scope.depth++
	for _, site := range statements(calls) {
		l.steps++
		switch own := l.First(site.Of, scope.env); {
		case scope.depth > deepest || l.steps > mostSteps:
			l.server.hide(scope.place, site.At())
			return
		case site.Name() == "require":
			l.group(scope, site.Arg(0), site)
		case l.isRouter(chainOf(site)[0].Of.Of, scope.env):
			l.follow(scope, site)
		case own.Kind == outline.Lambda && scope.depth < deepest/4:
			inner := scope
			inner.env = evaluate.Entering(own, site, scope.env)
			l.walk(inner, own.Func.Calls)
		default:
			l.followOther(scope, site)
		}
	}
}

// followOther reads a call that is not the router's: a package's Auth::routes(), or a loop with a closure.
func (l *laravel) followOther(scope laravelScope, site *outline.Expr) {
	first := chainOf(site)[0]
	switch owner := first.Of.Of.Name(); {
	case owner == "Volt" && first.Name() == "route":
		l.add(scope, registration{methods: []string{http.MethodGet}, paths: l.Texts(first.Arg(0), scope.env), site: first})
	case strings.HasSuffix(strings.ToLower(first.Name()), "routes"):
		l.hideBelow(scope.place, cmp.Or(laravelPackages[owner], "/"), site.At())
	case text.OneOf(site.Name(), "each", "map") && l.First(site.Last(), scope.env).Kind == outline.Lambda:
		l.group(scope, site.Last(), site)
	}
}

// laravelPackages holds the first segments of the routes that packages add, by their facades and by their names in composer.json.
var laravelPackages = map[string]string{
	"Auth": "login logout register password email", "Broadcast": "broadcasting", "Passport": "oauth",
	"laravel/passport": "oauth", "laravel/sanctum": "sanctum", "laravel/horizon": "horizon", "laravel/telescope": "telescope",
	"laravel/fortify": fortifyPaths, "laravel/jetstream": fortifyPaths + " teams",
}

const fortifyPaths = "login logout register forgot-password reset-password user email two-factor-challenge"

func (l *laravel) hideBelow(parent place, segments string, at *pb.Location) {
	for _, placed := range below([]place{parent}, strings.Fields(segments)) {
		l.server.hide(placed, at)
	}
}

func (l *laravel) hidePackages() {
	for _, name := range lists.Filter(l.code.Files, func(name string) bool { return path.Base(name) == "composer.json" }) {
		written, _ := l.code.Read(name) // What cannot be read names no package.
		for _, library := range slices.Sorted(maps.Keys(laravelPackages)) {
			if strings.Contains(library, "/") && strings.Contains(written, `"`+library+`"`) {
				l.hideBelow(place{}, laravelPackages[library], &pb.Location{Path: name, Line: 1})
			}
		}
	}
}
