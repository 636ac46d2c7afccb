package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// railsCall is a line of the routes, with its arguments sorted out.
type railsCall struct {
	*evaluate.Program
	site *outline.Expr
	env  *evaluate.Frame
	args []evaluate.Value
	// target is the value in `get "books" => "books#index"`, whose key is among args.
	target  *outline.Expr
	options map[string]evaluate.Value
	// isOpen says that it has options which could not be read.
	isOpen bool
}

func (r *rails) callOf(site *outline.Expr, env *evaluate.Frame) railsCall {
	c := railsCall{Program: r.Program, site: site, env: env, options: map[string]evaluate.Value{}}
	c.take(site.Items, env, 0)
	return c
}

func (c *railsCall) take(items []*outline.Expr, env *evaluate.Frame, hops int) {
	for _, item := range items {
		switch v := c.First(item, env); {
		case item.Key == outline.Pair && len(item.Items) == 2:
			c.args, c.target = append(c.args, c.Eval(item.Items[0], env)...), item.Items[1]
		case item.Key != "" && item.Key != outline.Spread:
			c.options[item.Key] = c.Only(item, env)
		case (v.Kind == outline.Record || v.Kind == outline.Sequence) && hops < evaluate.MaxHops:
			c.take(v.Items, v.Env, hops+1)
		case item.Key == outline.Spread:
			c.isOpen = true
		default:
			c.args = append(c.args, c.Eval(item, env)...)
		}
	}
}

func (c railsCall) has(key string) bool { return c.options[key].Expr != nil }

func (c railsCall) option(key string) evaluate.Value {
	return cmp.Or(c.options[key], evaluate.Absent())
}

// texts gives nil for an option that is not given, and an empty list for one that is empty.
func (c railsCall) texts(key string) []string {
	switch v := c.option(key); {
	case v.Kind == outline.Absent:
		return nil
	case v.Kind == outline.Sequence && len(v.Items) == 0:
		return []string{}
	default:
		return c.TextsOf(v)
	}
}

func (c railsCall) text(key string) string { return append(c.texts(key), "")[0] }

func (c railsCall) names() []string {
	return lists.FlatMap(c.args, func(v evaluate.Value) []string { return c.TextsOf(v) })
}

// scoped applies a call's options, and puts a path below the scope's.
func (r *rails) scoped(scope railsScope, c railsCall, path string) railsScope {
	scope.path += "/" + path
	if c.has("shallow_path") {
		scope.shallowPath += "/" + c.text("shallow_path")
	} else if scope.level != "nested" {
		scope.shallowPath += "/" + path
	}
	if module := c.text("module"); module != "" {
		scope.module += "/" + module
	}
	if c.has("shallow") {
		scope.isShallow = c.option("shallow").Text == "true"
	}
	if c.has("only") || c.has("except") {
		scope.only, scope.except = c.texts("only"), c.texts("except")
	}
	for key, word := range map[string]*string{"new": &scope.newWord, "edit": &scope.editWord} {
		if renamed := r.Option(c.option("path_names"), key); renamed != nil {
			*word = r.TextsOf(*renamed)[0]
		}
	}
	scope.controller = cmp.Or(c.text("controller"), scope.controller)
	return scope
}

func (r *rails) namespace(scope railsScope, c railsCall) railsScope {
	name := evaluate.Gap
	if names := c.names(); len(names) == 1 {
		name = names[0]
	}
	path := name
	if c.has("path") {
		path = c.text("path")
	}
	if scope = r.scoped(scope.forChildren(), c, path); scope.level == "nested" && !c.has("shallow_path") {
		scope.shallowPath += "/" + path
	}
	if !c.has("module") {
		scope.module += "/" + name
	}
	return scope
}

// match reads get, post and their like, match and root.
func (r *rails) match(scope railsScope, c railsCall) {
	methods, paths, to := outline.VerbsOf(c.site.Name()), c.args, cmp.Or(c.options["to"], r.Only(c.target, c.env))
	switch c.site.Name() {
	case "match":
		methods = methodsNamed(c.texts("via")...)
	case "root":
		methods, paths = []string{http.MethodGet}, []evaluate.Value{{Expr: &outline.Expr{Kind: outline.Textual}}}
		if len(c.args) > 0 {
			to = c.args[0]
		}
		if scope.level == "resources" {
			scope = scope.at("collection")
		}
	}
	scope = r.scoped(scope, c, "").at(cmp.Or(c.text("on"), map[string]string{"resources": "nested", "resource": "member"}[scope.level]))
	for _, given := range paths {
		for _, path := range r.TextsOf(given) {
			reg := registration{methods: methods, site: c.site, handler: to.Func}
			if to.Kind != outline.Lambda {
				reg.handler = nil
			}
			if to.IsText() || !c.has("to") && c.target == nil {
				reg.handler, reg.doubt = r.target(scope, to, cmp.Or(c.text("action"), strings.ReplaceAll(strings.Trim(path, "/"), "-", "_")))
			}
			r.add(scope, scope.segmentFor(path, given.IsSymbol, c), reg)
		}
	}
}

// segmentFor gives the path of a line. A symbol that names a standard action adds nothing to its resource's.
func (s railsScope) segmentFor(name string, isSymbol bool, c railsCall) string {
	switch {
	case isSymbol && c.has("path"):
		return c.text("path")
	case isSymbol && text.OneOf(s.level, "member", "collection", "new") &&
		text.OneOf(name, "index", "create", "new", "show", "update", "destroy"):
		return ""
	}
	return name
}

func (r *rails) add(scope railsScope, path string, reg registration) {
	whole := scope.path + "/" + path
	if strings.HasSuffix(strings.TrimRight(whole, "/"), "/"+evaluate.Gap) {
		r.hide(scope, path, reg.site)
		return
	}
	reg.paths, reg.takesFormat = railsPaths(whole), true
	r.server.add(r.Program, []place{{floating: scope.floating}}, reg, reg.site.At())
}

var (
	railsOptional = lazy.Regexp(`\([^()]*\)`)
	slashes       = lazy.Regexp(`/+`)
)

// railsPaths gives a path with and without each part in parentheses.
func railsPaths(path string) (paths []string) {
	const mostOptional = 6
	path = strings.NewReplacer("(.:format)", "", ".:format", "").Replace(path)
	at := railsOptional().FindStringIndex(path)
	if at == nil || strings.Count(path, "(") > mostOptional {
		return []string{"/" + strings.Trim(slashes().ReplaceAllString(path, "/"), "/")}
	}
	paths = slices.Concat(railsPaths(path[:at[0]]+path[at[0]+1:at[1]-1]+path[at[1]:]), railsPaths(path[:at[0]]+path[at[1]:]))
	return lists.DistinctBy(paths, func(path string) string { return path })
}
