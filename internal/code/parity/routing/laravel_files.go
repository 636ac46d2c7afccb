package routing

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

func isRoutesFile(file *outline.Facts) bool {
	return len(file.Classes) == 0 && text.ContainsAny("/"+strings.ToLower(file.Path), "/routes/", "routes.php")
}

// laravelRoot gives the folder of the application that a file is in, and says whether it lies among that one's own routes.
func laravelRoot(file *outline.Facts) (root string, isStandard bool) {
	for _, folder := range []string{"/routes/", "/bootstrap/", "/app/"} {
		if before, _, found := strings.Cut("/"+file.Path, folder); found {
			return strings.TrimPrefix(before+"/", "/"), folder == "/routes/" && strings.Count(before, "/") <= 1
		}
	}
	return "", false
}

// walkLoader reads a provider or bootstrap/app.php. A group comes after the calls in its closure, so the outermost is met first.
func (l *laravel) walkLoader(file *outline.Facts) {
	start := sync.OnceValue(func() laravelScope { return l.providerScope(file) })
	for _, site := range slices.Backward(file.Calls) {
		switch name := site.Name(); {
		case l.server.read[site]:
		case name == "withRouting":
			l.withRouting(site)
		case name == "loadRoutesFrom":
			l.group(start(), site.Arg(0), site)
		case l.isRouter(chainOf(site)[0].Of.Of, nil) && slices.ContainsFunc(chainOf(site), declaresLaravelRoutes):
			scope := start()
			scope.floating = !text.ContainsAny(file.Path, "Provider", "bootstrap/")
			l.follow(scope, site)
		}
	}
}

func (l *laravel) withRouting(site *outline.Expr) {
	l.server.applications = append(l.server.applications, site.At())
	if using := site.Arg(0, "using"); using != nil { // It takes the place of all the rest.
		l.group(laravelScope{}, using, site)
		return
	}
	api := laravelScope{place: place{prefix: "/api"}}
	if prefix := site.Arg(-1, "apiPrefix"); prefix != nil {
		api.place = below([]place{{}}, l.Texts(prefix, nil))[0]
	}
	l.group(api, site.Arg(2, "api"), site)
	for _, loader := range []*outline.Expr{site.Arg(1, "web"), site.Arg(-1, "then")} {
		l.group(laravelScope{}, loader, site)
	}
	if health := site.Arg(-1, "health"); health != nil {
		l.server.add(l.Program, []place{{}}, registration{methods: []string{http.MethodGet}, paths: l.Texts(health, nil), site: site}, site.At())
	}
}

// filesAt finds the file that a path names, or those that it may name. It gives nil if that cannot be told.
func (l *laravel) filesAt(v evaluate.Value, from *outline.Facts) []*outline.Facts {
	root, _ := laravelRoot(from)
	name := l.TextsOf(v)[0]
	if v.Kind == outline.Invoke && text.OneOf(v.Name(), "base_path", "basePath", "app_path") {
		name = "/" + root + map[string]string{"app_path": "app/"}[v.Name()] + l.Texts(v.Arg(0), v.Env)[0]
	} else if rest, hasUnknownStart := strings.CutPrefix(name, evaluate.Gap); hasUnknownStart && strings.Contains(rest, "/routes/") {
		name = "/" + root + rest
	} else if !strings.HasPrefix(name, "/") {
		name = "/" + path.Dir(from.Path) + "/" + name
	}
	name = path.Clean(name)[1:]
	start, end, hasGap := strings.Cut(name, evaluate.Gap)
	found := []*outline.Facts{}
	for _, file := range l.files {
		if file.Path == name || hasGap && strings.HasPrefix(file.Path, start) && strings.HasSuffix(file.Path, end) && !l.loaded[file] {
			found = append(found, file)
		}
	}
	// An empty file has no outline.
	if hasGap && strings.Contains(start, "routes/") && !strings.Contains(end, evaluate.Gap) || !hasGap && l.code.Has(name) {
		return found
	}
	return nil
}
