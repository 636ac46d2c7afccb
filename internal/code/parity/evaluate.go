package parity

import (
	"cmp"
	"path"
	"slices"

	"github.com/specreferee/referee/internal/syntax"
)

// Bounds on one evaluation, which keep the whole linear in the size of the code.
const (
	maxSteps        = 2000
	maxAlternatives = 64
)

type activation struct {
	expr *expr
	env  *frame
}

func opaque() []value { return []value{{expr: &expr{}}} }

// eval gives the values that an expression may have: at least one.
func (p *program) eval(e *expr, env *frame) []value {
	if len(p.active) == 0 {
		p.steps = 0
	}
	const deepest = 400 // A chain of calls that builds a router takes two for each route.
	at := activation{e, env}
	if p.steps++; e == nil || p.steps > maxSteps || len(p.active) > deepest || slices.Contains(p.active, at) {
		return opaque()
	}
	p.active = append(p.active, at)
	values := p.reduce(e, env)
	p.active = p.active[:len(p.active)-1]
	if len(values) == 0 || len(values) > maxAlternatives {
		return opaque()
	}
	return values
}

func (p *program) first(e *expr, env *frame) value { return p.eval(e, env)[0] }

func (p *program) reduce(e *expr, env *frame) (values []value) {
	switch e.kind {
	case named:
		return p.lookup(e, env)
	case imported:
		return []value{p.imported(e.file, e.text)}
	case cast:
		return typed(p.eval(e.of, env), e.typ)
	case selector:
		for _, of := range p.eval(e.of, env) {
			values = append(values, p.member(of, e.text)...)
		}
	case invoke:
		for _, callee := range p.eval(e.of, env) {
			values = append(values, p.apply(callee, e, env)...)
		}
	case choice, assigned:
		return p.either(e.items, env, e.kind == assigned)
	case fallback:
		return p.firstSet(e.items, env)
	case element:
		return p.elements(e.of, env)
	case self:
		for fn := e.fn; fn != nil; fn = fn.outer {
			if f := p.frameOf(fn, env); f != nil && f.this != nil {
				return []value{*f.this}
			}
		}
		return []value{{expr: e, as: e.typ}}
	default:
		return []value{{expr: e, env: env}}
	}
	return values
}

func typed(values []value, typ *expr) []value {
	for i := range values {
		// An interface says less than the type behind it, which only Go leaves unsaid.
		if values[i].as == nil || typ != nil && (typ.file == nil || typ.file.language != syntax.Go) && typ.kind != selector {
			values[i].as = cmp.Or(typ, values[i].as)
		}
	}
	return values
}

func (p *program) either(items []*expr, env *frame, unsure bool) (values []value) {
	for _, item := range items {
		for _, v := range p.eval(item, env) {
			if v.unsure = v.unsure || unsure && len(items) > 1; v.kind != absent {
				values = append(values, v)
			}
		}
	}
	if len(values) == 0 && len(items) > 0 {
		return []value{{expr: &expr{kind: absent}}}
	}
	return values
}

// firstSet evaluates a || b. A setting from outside gives way to its default.
func (p *program) firstSet(items []*expr, env *frame) []value {
	left := p.eval(items[0], env)
	if v := left[0]; v.kind != absent && !v.isOpaque() && (v.kind != textual || v.text != "") {
		return left
	}
	if unbound := left[0].unbound(); unbound != nil && !p.settled[unbound.owner] {
		p.wanted = append(p.wanted, unbound.owner)
	}
	return p.eval(items[1], env)
}

func (p *program) elements(of *expr, env *frame) (values []value) {
	for _, list := range p.eval(of, env) {
		if list.kind != sequence && list.kind != record {
			return opaque()
		}
		values = append(values, p.either(list.items, list.env, true)...)
	}
	return values
}

func (p *program) lookup(e *expr, env *frame) []value {
	if e.variable != nil {
		return p.read(e.variable, env)
	}
	if e.file == nil {
		return nil
	}
	if v := p.visible(e.file, e.text); v != nil {
		return p.read(v, nil)
	}
	if e.file.language == syntax.Rust {
		if found, ok := p.modules.find(e.file, e.text); ok {
			return []value{{expr: &expr{kind: module, text: found, file: e.file}}}
		}
	}
	return []value{{expr: &expr{kind: library, text: e.text}}}
}

func (p *program) imported(from *Facts, name string) value {
	if found, ok := p.modules.find(from, name); ok {
		return value{expr: &expr{kind: module, text: found, file: from}}
	}
	if from.language == syntax.Go {
		name = cmp.Or(goFramework(name), path.Base(name))
	}
	return value{expr: &expr{kind: library, text: name}}
}

func (p *program) read(v *variable, env *frame) []value {
	if v.owner == nil {
		if len(v.values) == 0 {
			return typed(opaque(), v.typ)
		}
		return typed(p.either(v.values, env, true), v.typ)
	}
	f := p.frameOf(v.owner, env)
	switch {
	case f == nil && (!p.settled[v.owner] || len(v.values) == 0):
		return []value{{expr: &expr{kind: parameter, variable: v}, as: v.typ}}
	case f != nil && f.site.arg(v.index, v.name) != nil:
		values := p.eval(f.site.arg(v.index, v.name), f.caller)
		for i := range values {
			values[i].as = cmp.Or(values[i].as, v.typ)
		}
		return values
	case f != nil && f.site.arg(-1, spread) != nil:
		return opaque()
	case len(v.values) > 0:
		return p.eval(v.values[0], env)
	}
	return []value{{expr: &expr{kind: absent}}}
}

func (p *program) frameOf(fn *function, env *frame) *frame {
	for i := -1; i < len(p.assumed); i++ {
		if i >= 0 {
			env = p.assumed[i]
		}
		for f := env; f != nil; f = f.outer {
			if f.fn == fn {
				return f
			}
		}
	}
	return nil
}

func (p *program) apply(callee value, site *expr, env *frame) []value {
	callee = p.unwrap(callee)
	result := value{expr: site, env: env, origin: &callee}
	switch callee.kind {
	case declared:
		result.as = callee.expr
	case lambda:
		if len(callee.fn.returns) > 0 {
			inner := &frame{fn: callee.fn, site: site, this: callee.origin, caller: env, outer: callee.env}
			return typed(p.either(callee.fn.returns, inner, true), callee.fn.result)
		}
		result.as = callee.fn.result
	}
	return []value{result}
}

// unwrap takes a required module for what it exports.
func (p *program) unwrap(v value) value {
	if v.kind == module && v.file.isScript() {
		if exported := p.exported(v, "default", 0); exported != nil {
			return p.read(exported, nil)[0]
		}
	}
	return v
}
