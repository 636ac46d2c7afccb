package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// rails follows the blocks of a Rails application's routes.
type rails struct {
	*evaluate.Program
	server *Server
	code   *codebase.Codebase
	// root is the application's folder, with its slash.
	root      string
	isAPIOnly bool
	concerns  map[string]evaluate.Value
	// classes holds the code base's classes by their folded names.
	classes map[string]*outline.Class
	gems    map[string]bool
	steps   int
}

// railsScope is what the blocks around a line have set.
type railsScope struct {
	path, shallowPath, module, controller string
	// newWord and editWord are the segments of the forms.
	newWord, editWord   string
	isShallow, floating bool
	// level is "resources", "resource", "member", "collection", "new", "nested" or empty.
	level    string
	resource *railsResource
	// only and except limit the actions of the resources inside.
	only, except []string
	env          *evaluate.Frame
	depth        int
}

func (s *Server) addRails(p *evaluate.Program, code *codebase.Codebase) {
	files, classes := filesIn(p, syntax.Ruby), map[string]*outline.Class{}
	for _, c := range lists.FlatMap(files, func(file *outline.Facts) []*outline.Class { return file.Classes }) {
		classes[foldedName(c.Name)] = c
	}
	for _, site := range lists.FlatMap(files, func(file *outline.Facts) []*outline.Expr { return file.Calls }) {
		if site.Of.Of.Name() != "routes" || site.Of.Of.Kind != outline.Invoke ||
			!text.OneOf(site.Name(), "draw", "append", "prepend") || site.Arg(-1, outline.Block) == nil {
			continue
		}
		root, _, _ := strings.Cut(site.File.Path, "config/")
		r := &rails{
			Program: p, server: s, code: code, root: root, concerns: map[string]evaluate.Value{}, classes: classes, gems: gemsOf(code, root),
		}
		r.isAPIOnly = slices.ContainsFunc(files, func(file *outline.Facts) bool {
			return file.Path == root+"config/application.rb" && isAPIOnly(file)
		})
		s.applications = append(s.applications, site.At())
		owner := p.Value(site.Of.Of.Of.Of)
		isEngine := strings.HasSuffix(owner.Text, "Engine") || owner.Class != nil && strings.HasSuffix(owner.Class.Name, "Engine")
		r.enter(railsScope{newWord: "new", editWord: "edit", floating: isEngine}, site)
	}
}

// foldedName is the same for Admin::UsersController and admin/users_controller.
func foldedName(name string) string {
	return strings.ToLower(strings.Trim(strings.NewReplacer("_", "", ".", "/").Replace(name), "/"))
}

func isAPIOnly(file *outline.Facts) bool {
	return slices.ContainsFunc(file.Stores, func(s outline.Store) bool { return s.Target.Text == "api_only" && s.Value.Text == "true" })
}

// enter walks the block that a call is given.
func (r *rails) enter(scope railsScope, site *outline.Expr) {
	if block := r.First(site.Arg(-1, outline.Block), scope.env); block.Kind == outline.Lambda {
		scope.env = block.Env
		r.walk(scope, block.Func.Calls)
	}
}

func (r *rails) walk(scope railsScope, calls []*outline.Expr) {
	const deepest, mostSteps = 40, 200_000
	scope.depth++
	for _, site := range statements(calls) {
		if r.steps++; scope.depth > deepest || r.steps > mostSteps {
			r.hide(scope, "", site)
			return
		}
		r.server.read[site] = true
		r.follow(scope, r.callOf(site, scope.env))
	}
}

// statements leaves out the calls whose values other calls use.
func statements(calls []*outline.Expr) []*outline.Expr {
	isUsed := map[*outline.Expr]bool{}
	var use func(e *outline.Expr)
	use = func(e *outline.Expr) {
		if e != nil && !isUsed[e] {
			isUsed[e] = true
			for _, part := range append([]*outline.Expr{e.Of}, e.Items...) {
				use(part)
			}
		}
	}
	for _, site := range calls {
		for _, part := range append([]*outline.Expr{site.Of}, site.Items...) {
			use(part)
		}
	}
	return lists.Filter(calls, func(site *outline.Expr) bool { return !isUsed[site] })
}

func (r *rails) follow(scope railsScope, c railsCall) {
	name := c.site.Name()
	switch {
	case c.site.Of.Kind == outline.Selector && c.site.Of.Of.Kind != outline.Self:
		r.followMethod(scope, c)
	case c.isOpen:
		r.hide(scope, "", c.site)
	case outline.VerbOf(name) != "" || name == "match" || name == "root":
		r.match(scope, c)
	case name == "resources" || name == "resource":
		r.resources(scope, c)
	case text.OneOf(name, "member", "collection", "new", "nested"):
		r.enter(scope.at(name), c.site)
	case name == "namespace":
		r.enter(r.namespace(scope, c), c.site)
	case name == "scope":
		r.enter(r.scoped(scope, c, cmp.Or(strings.Join(c.names(), "/"), c.text("path"))), c.site)
	case text.OneOf(name, "controller", "shallow"):
		scope.isShallow, scope.controller = scope.isShallow || name == "shallow", cmp.Or(strings.Join(c.names(), ""), scope.controller)
		r.enter(scope, c.site)
	case text.OneOf(name, "constraints", "defaults", "authenticate", "authenticated", "unauthenticated", "devise_scope", "as"):
		r.enter(scope, c.site)
	case name == "with_options":
		r.enter(r.scoped(scope, c, ""), c.site)
	default:
		r.followOther(scope, c)
	}
}

func (r *rails) followOther(scope railsScope, c railsCall) {
	switch name, own := c.site.Name(), r.First(c.site.Of, scope.env); {
	case name == "concern":
		r.concerns[strings.Join(c.names(), "")] = r.First(c.site.Arg(-1, outline.Block), scope.env)
	case name == "concerns":
		r.addConcerns(scope, c.names(), c.site)
	case name == "draw" && r.draw(scope, c):
	case own.Kind == outline.Lambda && name != "draw":
		scope.env = evaluate.Entering(own, c.site, scope.env)
		r.walk(scope, own.Func.Calls)
	case name == "mount":
		r.hide(scope, cmp.Or(c.text("at"), r.Texts(c.target, scope.env)[0]), c.site)
	case name == "devise_for":
		r.hideDevise(scope, c)
	case strings.HasPrefix(name, "use_doorkeeper"):
		r.hide(scope, cmp.Or(c.text("scope"), "oauth"), c.site)
	case !strings.HasSuffix(name, "?") && !text.OneOf(name, "require", "require_relative", "puts", "raise", "direct", "resolve",
		"default_url_options", "redirect", "extend"):
		r.hide(scope, "", c.site)
	}
}

// followMethod reads a call on an object. It can add routes only if it is handed the router or a block.
func (r *rails) followMethod(scope railsScope, c railsCall) {
	switch {
	case c.site.Of.Of.Name() == "ActiveAdmin":
		r.hide(scope, "admin", c.site)
	case c.site.Arg(0).Name() == "self" || c.site.Of.Of.Kind == outline.Named && c.site.Of.Of.Variable != nil && len(c.args) > 0 &&
		c.site.Of.Of.Variable.Owner != nil:
		r.hide(scope, "", c.site)
	default:
		r.enter(scope, c.site)
	}
}

func (r *rails) draw(scope railsScope, c railsCall) (isFound bool) {
	for _, name := range c.names() {
		file := lists.Find(r.Facts, func(file *outline.Facts) bool { return file.Path == r.root+"config/routes/"+name+".rb" })
		if isFound = file != nil; !isFound {
			break
		}
		r.walk(scope, lists.Filter(topLevel(file), func(site *outline.Expr) bool { return site.Of.Of.Name() != "routes" }))
	}
	return isFound
}

func topLevel(file *outline.Facts) []*outline.Expr {
	return lists.Filter(file.Calls, func(site *outline.Expr) bool { return site.Func == nil })
}

func (r *rails) addConcerns(scope railsScope, names []string, site *outline.Expr) {
	for _, name := range names {
		if block := r.concerns[name]; block.Expr != nil && block.Kind == outline.Lambda {
			r.walk(scope, block.Func.Calls)
		} else {
			r.hide(scope.forChildren(), "", site)
		}
	}
}

func (r *rails) hide(scope railsScope, below string, site *outline.Expr) {
	known, _, _ := strings.Cut(scope.path+"/"+below, evaluate.Gap)
	for _, path := range railsPaths(known) {
		r.server.hide(place{prefix: path, floating: scope.floating}, site.At())
	}
}

// hideDevise keeps the doubt to Devise's own paths, so that a missing route beside them still fails.
func (r *rails) hideDevise(scope railsScope, c railsCall) {
	const words = "sign_in sign_out sign_up password confirmation unlock cancel edit auth invitation"
	for _, name := range c.names() {
		if c.has("path") {
			name = c.text("path")
		}
		renamed := lists.FlatMap(c.option("path_names").Items, func(item *outline.Expr) []string { return r.Texts(item, scope.env) })
		for _, word := range append(strings.Fields(words), renamed...) {
			r.hide(scope, name+"/"+word, c.site)
		}
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if own := railsPaths(scope.path + "/" + name)[0]; own != "/" {
				r.server.addStray(method, own, c.site.At())
			}
		}
	}
}
