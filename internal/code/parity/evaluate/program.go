// Package evaluate follows the values of outlines across functions and files.
package evaluate

import (
	"context"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Program links the outlines of all files, and evaluates expressions across them.
type Program struct {
	Facts    []*outline.Facts
	modules  *modules
	packaged map[packagedName]*outline.Variable
	Methods  map[MemberKey]*outline.Function
	stored   map[MemberKey][]*outline.Expr
	callers  map[*outline.Function][]*Frame
	// Untyped holds, by name, the calls of methods whose receiver is not known.
	Untyped map[string][]*outline.Expr
	// Registered are the calls that add a route, and so send nothing.
	Registered map[*outline.Expr]bool
	// Amended are the literals to which a field is assigned later.
	Amended map[*outline.Expr]bool
	// DefaultBases are the assignments to an axios client's defaults.baseURL.
	DefaultBases []outline.Store
	WrapsReplies bool

	// assumed are the calls through which the site in hand is taken to be reached.
	assumed []*Frame
	// settled are the functions that nothing calls, whose defaults therefore hold.
	settled map[*outline.Function]bool
	// wanted are the functions whose arguments would have changed a result.
	wanted []*outline.Function

	active []activation
	steps  int
	// spelling is the depth of the text being spelt, and spelled counts its parts.
	spelling, spelled int
}

type packagedName struct{ folder, name string }

// Link joins outlines into a program.
func Link(ctx context.Context, facts []*outline.Facts) *Program {
	p := &Program{
		Facts: facts, modules: newModules(facts), packaged: map[packagedName]*outline.Variable{}, Methods: map[MemberKey]*outline.Function{},
		stored: map[MemberKey][]*outline.Expr{}, callers: map[*outline.Function][]*Frame{},
		Untyped: map[string][]*outline.Expr{}, settled: map[*outline.Function]bool{},
		Registered: map[*outline.Expr]bool{}, Amended: map[*outline.Expr]bool{},
	}
	for _, file := range facts {
		for name, v := range file.Globals {
			if file.Language == syntax.Go && !v.IsImport() {
				p.packaged[packagedName{file.Module(), name}] = v
			}
		}
	}
	for _, file := range facts {
		for _, method := range file.Methods {
			p.Methods[MemberKey{p.First(method.Receiver, nil).Class, method.Name}] = method
		}
	}
	for _, file := range facts {
		p.WrapsReplies = p.WrapsReplies || file.WrapsReplies
		for _, s := range file.Stores {
			p.noteStore(s)
		}
	}
	p.EachCall(ctx, p.noteCaller)
	return p
}

func (p *Program) noteStore(s outline.Store) {
	target := p.First(s.Target.Of, nil)
	if c := p.ClassOf(target); c != nil {
		p.stored[MemberKey{c, s.Target.Text}] = append(p.stored[MemberKey{c, s.Target.Text}], s.Value)
	}
	if target.Kind == outline.Record {
		p.Amended[target.Expr] = true
	}
	if s.Target.Text == "baseURL" && s.Target.Of.Kind == outline.Selector && s.Target.Of.Text == "defaults" {
		p.DefaultBases = append(p.DefaultBases, s)
	}
}

// EachCall visits every call until the context ends.
func (p *Program) EachCall(ctx context.Context, visit func(site *outline.Expr)) {
	for _, file := range p.Facts {
		if ctx.Err() != nil {
			return
		}
		for _, site := range file.Calls {
			p.wanted = p.wanted[:0]
			visit(site)
		}
	}
}

func (p *Program) noteCaller(site *outline.Expr) {
	seen := map[*outline.Function]bool{nil: true}
	for _, callee := range p.Eval(site.Of, nil) {
		f := &Frame{Site: site}
		switch callee = p.Unwrap(callee); callee.Kind {
		case outline.Lambda:
			f.fn, f.this, f.outer = callee.Func, callee.Origin, callee.Env
		case outline.Declared:
			f.fn = callee.Class.Constructor()
		case outline.Selector:
			p.Untyped[callee.Text] = append(p.Untyped[callee.Text], site)
		}
		if !seen[f.fn] {
			seen[f.fn] = true
			p.callers[f.fn] = append(p.callers[f.fn], f)
		}
	}
}

// LibraryType gives the name of a value's declared type where a library defines it.
func (p *Program) LibraryType(v Value) string {
	if v.As == nil {
		return ""
	}
	typ := p.First(v.As, nil)
	if typ.Kind == outline.Generic {
		typ = p.First(typ.Of, nil)
	}
	if typ.Kind == outline.Library {
		return typ.Text
	}
	return ""
}

// Option reads the first of the keys that an options literal has.
func (p *Program) Option(options Value, keys ...string) *Value {
	if options.Kind != outline.Record {
		return nil
	}
	for _, key := range keys {
		if values, _ := p.Entry(options, key); values != nil && values[0].Kind != outline.Absent {
			return &values[0]
		}
	}
	return nil
}
