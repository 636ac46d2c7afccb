package parity

import (
	"context"

	"github.com/specreferee/referee/internal/syntax"
)

// program links the outlines of all files, and evaluates expressions across them.
type program struct {
	facts    []*Facts
	modules  *modules
	packaged map[packagedName]*variable
	methods  map[memberKey]*function
	stored   map[memberKey][]*expr
	callers  map[*function][]*frame
	// untyped holds, by name, the calls of methods whose receiver is not known.
	untyped map[string][]*expr
	// registered are the calls that add a route, and so send nothing.
	registered map[*expr]bool
	// amended are the literals to which a field is assigned later.
	amended map[*expr]bool
	// defaultBases are the assignments to an axios client's defaults.baseURL.
	defaultBases []store
	wrapsReplies bool

	// assumed are the calls through which the site in hand is taken to be reached.
	assumed []*frame
	// settled are the functions that nothing calls, whose defaults therefore hold.
	settled map[*function]bool
	// wanted are the functions whose arguments would have changed a result.
	wanted []*function

	active []activation
	steps  int
	// spelling is the depth of the text being spelt, and spelled counts its parts.
	spelling, spelled int
}

type packagedName struct{ folder, name string }

func link(ctx context.Context, facts []*Facts) *program {
	p := &program{
		facts: facts, modules: newModules(facts), packaged: map[packagedName]*variable{}, methods: map[memberKey]*function{},
		stored: map[memberKey][]*expr{}, callers: map[*function][]*frame{}, untyped: map[string][]*expr{}, settled: map[*function]bool{},
		registered: map[*expr]bool{}, amended: map[*expr]bool{},
	}
	for _, file := range facts {
		for name, v := range file.globals {
			if file.language == syntax.Go && !v.isImport() {
				p.packaged[packagedName{moduleOf(file), name}] = v
			}
		}
	}
	for _, file := range facts {
		for _, method := range file.methods {
			p.methods[memberKey{p.first(method.receiver, nil).class, method.name}] = method
		}
	}
	for _, file := range facts {
		p.wrapsReplies = p.wrapsReplies || file.wrapsReplies
		for _, s := range file.stores {
			p.noteStore(s)
		}
	}
	p.eachCall(ctx, p.noteCaller)
	return p
}

func (p *program) noteStore(s store) {
	target := p.first(s.target.of, nil)
	if c := p.classOf(target); c != nil {
		p.stored[memberKey{c, s.target.text}] = append(p.stored[memberKey{c, s.target.text}], s.value)
	}
	if target.kind == record {
		p.amended[target.expr] = true
	}
	if s.target.text == "baseURL" && s.target.of.kind == selector && s.target.of.text == "defaults" {
		p.defaultBases = append(p.defaultBases, s)
	}
}

// eachCall visits every call until the context ends.
func (p *program) eachCall(ctx context.Context, visit func(site *expr)) {
	for _, file := range p.facts {
		if ctx.Err() != nil {
			return
		}
		for _, site := range file.calls {
			p.wanted = p.wanted[:0]
			visit(site)
		}
	}
}

func (p *program) noteCaller(site *expr) {
	seen := map[*function]bool{nil: true}
	for _, callee := range p.eval(site.of, nil) {
		f := &frame{site: site}
		switch callee = p.unwrap(callee); callee.kind {
		case lambda:
			f.fn, f.this, f.outer = callee.fn, callee.origin, callee.env
		case declared:
			f.fn = callee.class.constructor()
		case selector:
			p.untyped[callee.text] = append(p.untyped[callee.text], site)
		}
		if !seen[f.fn] {
			seen[f.fn] = true
			p.callers[f.fn] = append(p.callers[f.fn], f)
		}
	}
}

// libraryType gives the name of a value's declared type where a library defines it.
func (p *program) libraryType(v value) string {
	if v.as == nil {
		return ""
	}
	typ := p.first(v.as, nil)
	if typ.kind == generic {
		typ = p.first(typ.of, nil)
	}
	if typ.kind == library {
		return typ.text
	}
	return ""
}

// option reads the first of the keys that an options literal has.
func (p *program) option(options value, keys ...string) *value {
	if options.kind != record {
		return nil
	}
	for _, key := range keys {
		if values, _ := p.entry(options, key); values != nil && values[0].kind != absent {
			return &values[0]
		}
	}
	return nil
}
