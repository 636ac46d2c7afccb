package routing

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

func findRouters(ctx context.Context, p *evaluate.Program) *routers {
	r := &routers{Program: p, mounts: map[any][]mount{}, placed: map[any][]place{}, closed: map[syntax.Language]bool{}}
	r.confined = map[*outline.Expr]*outline.Expr{}
	for _, call := range slices.Backward(p.Untyped["Methods"]) {
		// Other calls, such as Name, may come between.
		for before := call.Of.Of; before != nil && before.Kind == outline.Invoke; before = before.Of.Of {
			r.confined[before] = call
		}
	}
	r.decorated = decoratedClasses(p)
	p.EachCall(ctx, func(site *outline.Expr) {
		if site.Of.Kind == outline.Selector && hasRouters(site.File) {
			r.noteMount(site)
		}
		if hasRouters(site.File) {
			r.noteApplication(site)
		}
	})
	for _, hidden := range r.hidden {
		if !hidden.foreign {
			r.closed[hidden.site.File.Family()] = false
		}
	}
	if r.honos.makers != nil {
		r.findHonoUses(ctx)
	}
	return r
}

func (r *routers) noteApplication(site *outline.Expr) {
	maker := r.maker(evaluate.Value{Expr: site, Origin: new(r.Value(site.Of))})
	if !isApplication(maker) {
		return
	}
	r.applications = append(r.applications, site.At())
	if makesHono(maker) {
		r.honos.makers = append(r.honos.makers, site.File)
	}
	if site.File.IsScript() || site.File.Language == syntax.Python {
		r.closed[site.File.Family()] = true
	}
}

func (r *routers) noteMount(site *outline.Expr) {
	m := mount{parent: site.Of.Of, prefixes: []string{""}}
	switch name := site.Of.Text; name {
	case "include_router", "register_blueprint":
		prefix := site.Arg(-1, "prefix", "url_prefix")
		m.prefixes, m.overrides = r.Texts(prefix, nil), prefix != nil && name == "register_blueprint"
		r.mountLast(m, site, site.Arg(0, "router", "blueprint", "blp"))
	case "add_namespace":
		path := site.Arg(1, "path")
		m.prefixes, m.overrides = r.Texts(path, nil), path != nil
		r.mountLast(m, site, site.Arg(0, "ns"))
	case "init_app":
		if makesFlaskAPI(r.maker(r.Value(site.Of.Of))) {
			r.mount(mount{parent: site.Arg(0, "app"), prefixes: m.prefixes}, site.Of.Of, 0)
		}
	case "route":
		if site.File.IsScript() && len(site.Items) == 2 {
			m.prefixes, m.site = lists.Map(r.Texts(site.Arg(0), nil), honoPath), site
			r.mountLast(m, site, r.looped(site.Arg(1), site.Arg(0)))
		}
	case "Mount", "mount", "nest", "nest_service":
		m.prefixes = r.Texts(site.Arg(0, "path"), nil)
		r.mountLast(m, site, site.Arg(1, "app"))
	case "merge":
		r.mount(m, site.Arg(0), 0)
	case "Handle":
		r.mount(m, site.Last(), 0)
	case "use":
		r.noteUse(m, site)
	case "Route", "Group", "register":
		r.noteCallback(m, site)
	}
}

// noteUse reads Express's use, which takes a path or none, and then middleware and routers.
func (r *routers) noteUse(m mount, site *outline.Expr) {
	args := site.Items
	if len(args) == 0 || !site.File.IsScript() || r.isHono(site.Of.Of) {
		return
	}
	if len(args) > 1 && r.isPath(args[0]) {
		m.prefixes, args = r.Texts(args[0], nil), args[1:]
	}
	for _, arg := range args[:len(args)-1] {
		r.mount(m, arg, 0)
	}
	r.mountLast(m, site, site.Last())
}

// isPath tells a path from middleware. Where its text is not known, its name or its origin must show it.
func (r *routers) isPath(arg *outline.Expr) bool {
	v := r.Value(arg)
	switch {
	case v.Kind == outline.Library && strings.HasPrefix(v.Text, "process.env."):
		return true
	case v.IsText(), v.Kind == outline.Sequence, v.Kind == outline.Invoke && v.Receiver() != nil && v.Origin.Name() == "get":
		return v.Kind != outline.Sequence || r.Text(arg) != evaluate.Gap
	case v.Kind == outline.Selector && text.ContainsAny(strings.ToLower(v.Name()), "path", "prefix", "url", "base"):
		return true
	}
	return v.IsOpaque() && pathName().MatchString(arg.Name())
}

var pathName = lazy.Regexp(`(?i)(path|prefix|url|root|(^|_)base)$`)

// noteCallback reads a call that hands a router for a path to a function.
func (r *routers) noteCallback(m mount, site *outline.Expr) {
	callback := site.Last()
	switch site.Of.Text {
	case "Route":
		m.prefixes = r.Texts(site.Arg(0), nil)
	case "register":
		callback = site.Arg(0)
		if prefix := r.Option(r.Value(site.Arg(1)), "prefix"); prefix != nil {
			m.prefixes = r.TextsOf(*prefix)
		}
	}
	if callback == nil {
		return
	}
	for _, v := range r.Eval(callback, nil) {
		if v = r.Unwrap(v); v.Kind == outline.Lambda && len(v.Func.Params) > 0 {
			r.mounts[v.Func.Params[0]] = append(r.mounts[v.Func.Params[0]], m)
		} else if site.Of.Text != "Group" && v.IsOpaque() && !v.IsForeign() {
			r.hidden = append(r.hidden, hiddenMount{mount: m, site: site})
		}
	}
}

// mountLast mounts what a call names last, and keeps note of it if it cannot be followed.
func (r *routers) mountLast(m mount, site, child *outline.Expr) {
	if child == nil || r.mount(m, child, 0) {
		return
	}
	if v := r.Unwrap(r.Value(child)); v.Kind != outline.Lambda || !site.File.IsScript() {
		r.hidden = append(r.hidden, hiddenMount{m, site, v.IsForeign()})
	}
}

// mount finds the routers in an expression, through whatever middleware is wrapped around them.
func (r *routers) mount(m mount, child *outline.Expr, depth int) (found bool) {
	if child == nil || depth > evaluate.MaxHops {
		return false
	}
	values := r.Eval(child, nil)
	for _, v := range values {
		v = r.Unwrap(v)
		if made, isMade := r.identity(v).(*outline.Expr); isMade {
			own := m
			if v.Made() == "http.NewServeMux" && depth == 0 { // It sees the whole path, wherever it is mounted.
				own.prefixes = []string{""}
			}
			r.mounts[made], found = append(r.mounts[made], own), true
			if inside := rootOf(v).Expr; inside != made && made == rootOf(v).Order() { // The function that makes it may add routes too.
				r.mounts[inside] = append(r.mounts[inside], own)
			}
		}
	}
	if child.Kind != outline.Invoke {
		child = values[0].Expr
	}
	if found || child.Kind != outline.Invoke && child.Kind != outline.Sequence {
		return found
	}
	if child.Name() == "StripPrefix" {
		m.prefixes = r.Texts(child.Arg(0), nil)
	}
	return slices.ContainsFunc(child.Items, func(item *outline.Expr) bool { return r.mount(m, item, depth+1) })
}
