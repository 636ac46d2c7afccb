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
	"github.com/specreferee/referee/internal/code/syntax"
)

const restxNamespace = "flask_restx.Namespace"

// makesFlaskAPI tells the Api of Flask-RESTful, Flask-RESTX and flask-smorest.
func makesFlaskAPI(maker string) bool {
	return text.HasAnyPrefix(maker, "flask_restful.", "flask_restx.", "flask_restplus.", "flask_smorest.") && strings.HasSuffix(maker, ".Api")
}

func makesNamespace(maker string) bool {
	return text.HasAnyPrefix(maker, "flask_restx.", "flask_restplus.") && strings.HasSuffix(maker, ".Namespace")
}

func decoratedClasses(p *evaluate.Program) map[*outline.Expr]*outline.Class {
	decorated := map[*outline.Expr]*outline.Class{}
	for _, file := range lists.Filter(p.Facts, func(file *outline.Facts) bool { return file.Language == syntax.Python }) {
		for _, c := range file.Classes {
			for _, mark := range c.Marks {
				decorated[mark] = c
			}
		}
	}
	return decorated
}

// ownPrefixes gives those that a router is made with. A namespace without a path has its name.
func (r *routers) ownPrefixes(v evaluate.Value) []string {
	if makesNamespace(r.maker(v)) {
		return r.Texts(cmp.Or(v.Arg(2, "path"), v.Arg(0, "name")), v.Env)
	}
	return r.Texts(v.Arg(-1, "prefix", "url_prefix"), v.Env)
}

// impliedMounts gives the one that a router gets as it is made: Api(app), or api.namespace(name).
func (r *routers) impliedMounts(v evaluate.Value) []mount {
	switch maker := r.maker(v); {
	case makesFlaskAPI(maker) && v.Arg(0, "app") != nil && r.Value(v.Arg(0, "app")).Kind != outline.Absent:
		return []mount{{parent: v.Arg(0, "app"), prefixes: []string{""}}}
	case makesNamespace(maker) && v.Origin.Name() == "namespace":
		return []mount{{parent: v.Of.Of, prefixes: []string{""}}}
	}
	return nil
}

// resourceRoutes reads add_resource(Books, paths…), and route(paths…) above a class.
func (r *routers) resourceRoutes(reg registration) []registration {
	class, paths := r.decorated[reg.site], reg.site.Items
	if class == nil {
		class, paths = r.Value(paths[0]).Class, paths[1:]
	}
	reg.paths = nil
	for _, item := range paths {
		if text.OneOf(item.Key, "", outline.Spread, "rule") {
			reg.paths = append(reg.paths, r.Texts(item, nil)...)
		}
	}
	reg.methods = r.viewMethods(class)
	if named := reg.site.Arg(-1, "methods"); named != nil {
		reg.methods = methodsIn(r.Program, named)
	}
	return r.byMethod(reg, class)
}

var wordStart = lazy.Regexp(`([a-z\d])([A-Z])`)

// separated writes TodoItems as todo-items or the like.
func separated(name, separator string) string {
	return strings.ToLower(wordStart().ReplaceAllString(name, "${1}"+separator+"${2}"))
}

// addClassful reads Flask-Classful's BooksView.register(app), which routes each public method by its name and parameters.
func (r *routers) addClassful(s *Server) {
	for _, site := range r.Untyped["register"] {
		for _, view := range r.Eval(site.Of.Of, nil) {
			if r.libraryBase(view.Class, func(name string) bool { return strings.HasSuffix(name, ".FlaskView") }) != "" {
				r.addClassfulView(s, site, view)
			}
		}
	}
}

func (r *routers) addClassfulView(s *Server, site *outline.Expr, view evaluate.Value) {
	setting := func(position int, name string) *outline.Expr {
		return cmp.Or(site.Arg(position, name), memberValue(r.Program, view.Class, name))
	}
	base := separated(strings.TrimSuffix(view.Class.Name, "View"), "-")
	if given := setting(1, "route_base"); given != nil {
		base = r.Text(given)
	}
	base = r.Text(setting(3, "route_prefix")) + "/" + strings.Trim(base, "/")
	places := r.placesOf(site.Arg(0, "app"))
	if places == nil {
		places = []place{{floating: true}}
	}
	places = below(places, []string{base})
	excluded, seen := r.Texts(setting(-1, "excluded_methods"), nil), map[string]bool{}
	for _, method := range lists.FlatMap(r.Lineage(view.Class), func(c *outline.Class) []*outline.Function { return c.Methods }) {
		isHelper := outline.Marked(method.Marks, "classmethod", "staticmethod", "property") != nil
		if !seen[method.Name] && !isHelper && !text.HasAnyPrefix(method.Name,
			"_", "before_", "after_") && !slices.Contains(excluded, method.Name) {
			for _, reg := range r.classfulRoutes(method, base, strings.EqualFold(r.Value(setting(-1, "method_dashified")).Text, "true")) {
				s.add(r.Program, places, reg, method.File.At(method.Line))
			}
		}
		seen[method.Name] = true
	}
}

func (r *routers) classfulRoutes(method *outline.Function, base string, isDashed bool) (regs []registration) {
	for _, mark := range method.Marks {
		if mark.Kind == outline.Invoke && mark.Name() == "route" {
			regs = append(regs, registration{
				methods: r.methodsOrGet(mark.Arg(-1, "methods")), paths: r.Texts(mark.Arg(0, "rule"), nil), handler: method, site: mark,
			})
		}
	}
	if regs != nil {
		return regs
	}
	verb, rule := outline.VerbOf(method.Name), ""
	if verb == "" && method.Name != "index" {
		rule = method.Name
	}
	if isDashed {
		rule = strings.ReplaceAll(rule, "_", "-")
	}
	for _, param := range method.Params {
		if len(param.Values) == 0 && !text.OneOf(param.Name, "args", "kwargs") && !strings.Contains(base, param.Name+">") {
			rule += "/<" + param.Name + ">"
		}
	}
	return []registration{{methods: []string{cmp.Or(verb, http.MethodGet)}, paths: []string{rule}, handler: method, site: &outline.Expr{}}}
}

// memberValue gives what a class, or the nearest of its bases, sets a member to, or nil.
func memberValue(p *evaluate.Program, c *outline.Class, name string) *outline.Expr {
	for _, owner := range p.Lineage(c) {
		if member := owner.Members[name]; member != nil && len(member.Values) > 0 && member.Values[0].Kind != outline.Absent {
			return member.Values[0]
		}
	}
	return nil
}

// methodOf gives a class's own or inherited method, or nil.
func methodOf(p *evaluate.Program, c *outline.Class, name string) *outline.Function {
	if value := memberValue(p, c, name); value != nil && value.Kind == outline.Lambda {
		return value.Func
	}
	return nil
}
