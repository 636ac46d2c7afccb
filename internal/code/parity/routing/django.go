package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// django follows Django's lists of URL patterns down from the root.
type django struct {
	*routers
	server *Server
	// modules holds the files that have patterns, under each dotted name that they may be imported by.
	modules map[string][]*outline.Facts
	// registered holds the calls of register on each of the REST framework's routers.
	registered map[*outline.Expr][]*outline.Expr
	walked     map[walkKey]bool
	// first holds the pattern that was met first for each whole path, and hidden those that an earlier one of their list takes.
	first  map[place]*outline.Expr
	hidden map[*outline.Expr]bool
}

type walkKey struct {
	expr *outline.Expr
	at   place
}

const (
	patternsName = "urlpatterns"
	// mostWalked ends lists that include each other.
	mostWalked, longestPrefix = 200_000, 500
)

func (r *routers) addDjango(s *Server) {
	d := &django{
		routers: r, server: s, modules: map[string][]*outline.Facts{}, registered: map[*outline.Expr][]*outline.Expr{},
		walked: map[walkKey]bool{}, hidden: map[*outline.Expr]bool{},
	}
	var files []*outline.Facts
	var roots []string
	for _, file := range r.Facts {
		if root := file.Globals["ROOT_URLCONF"]; root != nil && len(root.Values) > 0 {
			if named := r.Texts(root.Values[0], nil); !slices.Contains(roots, named[0]) {
				roots, s.applications = append(roots, named...), append(s.applications, file.At(1))
			}
		}
		if file.Language == syntax.Python && file.Globals[patternsName] != nil {
			files = append(files, file)
			d.index(file)
		}
	}
	if files == nil {
		return
	}
	for _, site := range r.Untyped["register"] {
		router := r.Value(site.Of.Of).Expr
		d.registered[router] = append(d.registered[router], site)
	}
	hasRoot := false
	for _, root := range roots {
		d.first = map[place]*outline.Expr{}
		hasRoot = d.walkModule(place{}, root) || hasRoot
	}
	if !hasRoot {
		for _, file := range files {
			d.first = map[place]*outline.Expr{}
			d.walkFile(place{floating: true}, file)
		}
	}
}

func (d *django) index(file *outline.Facts) {
	name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file.Path, ".py"), "/__init__"), "/", ".")
	for found := true; found; _, name, found = strings.Cut(name, ".") {
		d.modules[name] = append(d.modules[name], file)
	}
}

// walkModule takes the file nearest to the top, since shop.urls is also the end of plugins.shop.urls.
func (d *django) walkModule(at place, name string) (found bool) {
	depth := func(file *outline.Facts) int { return strings.Count(file.Path, "/") }
	files := slices.SortedStableFunc(slices.Values(d.modules[name]), func(a, b *outline.Facts) int { return depth(a) - depth(b) })
	for _, file := range files {
		if depth(file) == depth(files[0]) {
			d.walkFile(at, file)
		}
	}
	return len(files) > 0
}

func (d *django) walkFile(at place, file *outline.Facts) {
	patterns := file.Globals[patternsName]
	walkCalls := func(names ...string) {
		for _, site := range file.Calls {
			if site.Of.Kind == outline.Selector && text.OneOf(site.Of.Text, names...) && site.Of.Of.Name() == patternsName &&
				(site.Of.Of.Variable == nil || site.Func != nil || growsFrom(patterns, site.Of.Of.Variable)) {
				d.walk(at, site.Last(), nil, site)
			}
		}
	}
	walkCalls("insert")
	for _, value := range patterns.Values {
		d.walk(at, value, nil, &outline.Expr{File: file, Line: max(value.Line, 1)})
	}
	walkCalls("append", "extend")
}

// walk adds the routes of patterns. site is the nearest place in the source.
func (d *django) walk(at place, e *outline.Expr, env *evaluate.Frame, site *outline.Expr) {
	if e == nil || d.walked[walkKey{e, at}] || len(d.walked) > mostWalked || len(at.prefix) > longestPrefix {
		return
	}
	d.walked[walkKey{e, at}] = true
	if router := d.First(e.Of, env); e.Kind == outline.Selector && e.Text == "urls" && d.restRouter(router) != "" {
		d.addRouter(at, router, e)
		return
	}
	for _, v := range d.Eval(e, env) {
		switch {
		case v.Kind == outline.Sequence && len(v.Items) == 2 && v.Items[1].Kind == outline.Textual: // Patterns, and their app's name.
			d.walk(at, v.Items[0], v.Env, site)
		case v.Kind == outline.Sequence, v.Kind == outline.Joined && d.First(v.Items[0], v.Env).Kind != outline.Textual:
			d.noteHidden(v)
			for _, item := range v.Items {
				d.walk(at, item, v.Env, site)
			}
		case v.IsText():
			if name := d.TextsOf(v)[0]; !d.walkModule(at, name) {
				d.hide(at, site, !strings.Contains(name, evaluate.Gap))
			}
		case v.Kind == outline.Module && d.walkModule(at, strings.ReplaceAll(v.Text, "/", ".")):
		case v.Kind == outline.Selector && v.Text == "urls" && d.restRouter(*v.Origin) != "":
			d.addRouter(at, *v.Origin, v.Expr)
		default:
			d.walkCall(at, v, site)
		}
	}
}

func (d *django) walkCall(at place, v evaluate.Value, site *outline.Expr) {
	maker := v.Made()
	if !strings.HasPrefix(maker, "django.") && !strings.HasPrefix(maker, "rest_framework.") {
		// Only a library's module is surely not the project's API. An object's urls may be, as with Django Ninja.
		d.hide(at, site, v.Kind == outline.Library || strings.HasPrefix(maker, "debug_toolbar."))
		return
	}
	switch v.Origin.Name() {
	case "path", "re_path", "url":
		d.addPattern(at, v)
	case "include", "format_suffix_patterns":
		d.walk(at, v.Arg(0, "arg"), v.Env, v.Expr)
	case "i18n_patterns":
		for _, item := range v.Items {
			if item.Key == "" || item.Key == outline.Spread {
				d.walk(place{prefix: at.prefix, floating: true}, item, v.Env, v.Expr)
			}
		}
	}
}

// hide notes patterns that could not be read. A library's at the root would cast doubt on every path.
func (d *django) hide(at place, site *outline.Expr, isLibrary bool) {
	if !isLibrary || at.subtree().Literals() > 0 {
		d.server.hide(at, site.At())
	}
}

// addPattern reads path(route, view), whose view may be further patterns.
func (d *django) addPattern(at place, pattern evaluate.Value) {
	view := pattern.Arg(1, "view")
	for _, route := range d.Texts(pattern.Arg(0, "route", "regex"), pattern.Env) {
		if pattern.Origin.Name() != "path" {
			route = fromRegexp(route)
		}
		inner := below([]place{at}, []string{route})[0]
		if d.includes(pattern) {
			d.walk(inner, view, pattern.Env, pattern.Expr)
			continue
		}
		if d.hidden[pattern.Expr] {
			d.server.read[pattern.Expr] = true
			continue
		}
		doubt := d.claim(inner, pattern.Expr, pattern.Origin.Name() == "path")
		for _, reg := range d.viewRoutes(view) {
			reg.doubt = doubt
			d.add(inner, "", reg, pattern.Expr)
		}
	}
}

// includes tells a pattern whose view is further patterns.
func (d *django) includes(pattern evaluate.Value) bool {
	view := pattern.Arg(1, "view")
	v := d.First(view, pattern.Env)
	return v.Name() == "include" || v.Name() == "urls" || view.Name() == "urls" || v.Kind == outline.Sequence
}

func (d *django) add(at place, path string, reg registration, site *outline.Expr) {
	reg.paths, reg.site = []string{path}, site
	d.server.add(d.Program, []place{at}, reg, site.At())
}

var (
	restGroup  = lazy.Regexp(`\(\?P<\w+>\.[*+]\)|\.[*+]`)
	namedGroup = lazy.Regexp(`\(\?P<\w+>(?:[^()]|\([^()]*\))*\)`)
	otherSigns = lazy.Regexp(`\((?:[^()]|\([^()]*\))*\)\??|\[[^\]]*\][*+]?|\\[dw][*+]?`)
)

// fromRegexp writes a pattern's regular expression as a path. What is neither a word nor a named group is a gap.
func fromRegexp(expression string) string {
	path := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(expression, "^"), `\Z`), "$"), "/?")
	path = namedGroup().ReplaceAllLiteralString(restGroup().ReplaceAllLiteralString(path, "<path:rest>"), "<id>")
	return strings.ReplaceAll(otherSigns().ReplaceAllLiteralString(path, evaluate.Gap), `\`, "")
}
