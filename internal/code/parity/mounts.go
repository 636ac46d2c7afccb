package parity

import (
	"context"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

func findRouters(ctx context.Context, p *program) *routers {
	r := &routers{program: p, mounts: map[any][]mount{}, placed: map[any][]place{}, closed: map[syntax.Language]bool{}}
	r.confined = map[*expr]*expr{}
	for _, call := range slices.Backward(p.untyped["Methods"]) {
		r.confined[call.of.of] = call
	}
	p.eachCall(ctx, func(site *expr) {
		if site.of.kind == selector {
			r.noteMount(site)
		}
		if site.file.isScript() || site.file.language == syntax.Python {
			if callee := p.first(site.of, nil); callee.kind == library && isApplication(callee.text) {
				r.closed[keyOf(site.file, "").language] = true
			}
		}
	})
	for _, hidden := range r.hidden {
		if !hidden.foreign {
			r.closed[keyOf(hidden.site.file, "").language] = false
		}
	}
	return r
}

func (r *routers) noteMount(site *expr) {
	m := mount{parent: site.of.of, prefixes: []string{""}}
	switch name := site.of.text; name {
	case "include_router", "register_blueprint":
		prefix := site.arg(-1, "prefix", "url_prefix")
		m.prefixes, m.overrides = r.texts(prefix, nil), prefix != nil && name == "register_blueprint"
		r.mountLast(m, site, site.arg(0, "router", "blueprint"))
	case "Mount", "mount", "nest", "nest_service":
		m.prefixes = r.texts(site.arg(0, "path"), nil)
		r.mountLast(m, site, site.arg(1, "app"))
	case "merge":
		r.mount(m, site.arg(0), 0)
	case "Handle":
		r.mount(m, site.last(), 0)
	case "use":
		r.noteUse(m, site)
	case "Route", "Group", "register":
		r.noteCallback(m, site)
	}
}

// noteUse reads Express's use, which takes a path or none, and then middleware and routers.
func (r *routers) noteUse(m mount, site *expr) {
	args := site.items
	if len(args) == 0 || !site.file.isScript() {
		return
	}
	if first := r.first(args[0], nil); len(args) > 1 && (first.isText() || first.kind == sequence || first.kind == selector) {
		if texts := r.texts(args[0], nil); first.kind != selector && texts[0] != gap || containsAny(strings.ToLower(first.name()), "path", "prefix", "url", "base") {
			m.prefixes, args = texts, args[1:]
		}
	}
	for _, arg := range args[:len(args)-1] {
		r.mount(m, arg, 0)
	}
	r.mountLast(m, site, site.last())
}

func (v value) isText() bool { return v.kind == textual || v.kind == joined }

// noteCallback reads a call that hands a router for a path to a function.
func (r *routers) noteCallback(m mount, site *expr) {
	callback := site.last()
	switch site.of.text {
	case "Route":
		m.prefixes = r.texts(site.arg(0), nil)
	case "register":
		if callback = site.arg(0); site.arg(1) != nil {
			if prefix := r.option(r.first(site.arg(1), nil), "prefix"); prefix != nil {
				m.prefixes = r.textsOf(*prefix)
			}
		}
	}
	if callback == nil {
		return
	}
	for _, v := range r.eval(callback, nil) {
		if v = r.unwrap(v); v.kind == lambda && len(v.fn.params) > 0 {
			r.mounts[v.fn.params[0]] = append(r.mounts[v.fn.params[0]], m)
		} else if site.of.text != "Group" && v.isOpaque() && !v.isForeign() {
			r.hidden = append(r.hidden, hiddenMount{mount: m, site: site})
		}
	}
}

// mountLast mounts what a call names last, and keeps note of it if it cannot be followed.
func (r *routers) mountLast(m mount, site, child *expr) {
	if child == nil || r.mount(m, child, 0) {
		return
	}
	if v := r.unwrap(r.first(child, nil)); v.kind != lambda || !site.file.isScript() {
		r.hidden = append(r.hidden, hiddenMount{m, site, v.isForeign()})
	}
}

// mount finds the routers in an expression, through whatever middleware is wrapped around them.
func (r *routers) mount(m mount, child *expr, depth int) (found bool) {
	if child == nil || depth > maxHops {
		return false
	}
	values := r.eval(child, nil)
	for _, v := range values {
		v = r.unwrap(v)
		if made, isMade := v.identity().(*expr); isMade {
			own := m
			if v.made() == "http.NewServeMux" && depth == 0 { // It sees the whole path, wherever it is mounted.
				own.prefixes = []string{""}
			}
			r.mounts[made], found = append(r.mounts[made], own), true
		}
	}
	if child.kind != invoke {
		child = values[0].expr
	}
	if found || child.kind != invoke && child.kind != sequence {
		return found
	}
	if child.name() == "StripPrefix" {
		m.prefixes = r.texts(child.arg(0), nil)
	}
	return slices.ContainsFunc(child.items, func(item *expr) bool { return r.mount(m, item, depth+1) })
}

// isForeign reports whether a value comes from a library.
func (v value) isForeign() bool {
	for v.kind != library && v.origin != nil {
		v = *v.origin
	}
	return v.kind == library && !containsAny(v.text, "import", "getattr")
}
