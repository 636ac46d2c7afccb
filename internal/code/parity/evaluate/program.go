// Package evaluate follows the values of outlines across functions and files.
package evaluate

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Program links the outlines of all files, and evaluates expressions across them.
type Program struct {
	Facts    []*outline.Facts
	modules  *modules
	packaged map[packagedName]*outline.Variable
	// declaring lists the files that declare each name, in the languages that share names.
	declaring map[moduleKey][]*outline.Facts
	Methods   map[MemberKey]*outline.Function
	stored    map[MemberKey][]*outline.Expr
	callers   map[*outline.Function][]*Frame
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
		Registered: map[*outline.Expr]bool{}, Amended: map[*outline.Expr]bool{}, declaring: map[moduleKey][]*outline.Facts{},
	}
	for _, file := range facts {
		for name, v := range file.Globals {
			if file.Language == syntax.Go && !v.IsImport() {
				p.packaged[packagedName{file.Module(), name}] = v
			} else if file.Dialect.SharesNames {
				p.declaring[keyOf(file, name)] = append(p.declaring[keyOf(file, name)], file)
			}
		}
	}
	for _, file := range facts {
		for _, method := range file.Methods {
			p.Methods[MemberKey{p.Value(method.Receiver).Class, method.Name}] = method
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
	target := p.Value(s.Target.Of)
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
			p.WantNothing()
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
	typ := p.Value(v.As)
	if typ.Kind == outline.Generic {
		typ = p.Value(typ.Of)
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

// Bounds on following one call back through the functions that wrap it.
const (
	maxWrappers = 4
	maxContexts = 5000
)

// Attempt evaluates a site under the calls that are assumed, and asks with
// want for those that would tell more. It says whether the path is still to be
// spelt out by a caller, and how to keep its result if no more can be learnt.
type Attempt func(speller *outline.Expr) (awaitsPath bool, keep func())

// Explore makes an attempt for each way in which a site is reached.
func (p *Program) Explore(site *outline.Expr, try Attempt) {
	budget := maxContexts
	p.descend(site, try, &budget)
}

func (p *Program) descend(speller *outline.Expr, try Attempt, budget *int) {
	*budget--
	p.WantNothing()
	awaitsPath, keep := try(speller)
	next := slices.IndexFunc(p.wanted, func(fn *outline.Function) bool { return !p.settled[fn] && p.frameOf(fn, nil) == nil })
	if next < 0 || len(p.assumed) == maxWrappers || *budget <= 0 {
		keep()
		return
	}
	fn := p.wanted[next]
	callers := p.CallersOf(fn)
	if len(callers) == 0 {
		p.settled[fn] = true
		p.descend(speller, try, budget)
	}
	for _, caller := range callers {
		p.assumed = append(p.assumed, caller)
		if awaitsPath {
			speller = caller.Site
		}
		p.descend(speller, try, budget)
		p.assumed = p.assumed[:len(p.assumed)-1]
	}
}

// Want asks for the callers that would bind the parameters from which values come.
func (p *Program) Want(values ...Value) {
	for _, v := range values {
		if param := v.unbound(); param != nil {
			p.wanted = append(p.wanted, param.Owner)
		}
	}
}

// CallersOf gives a function's calls. A method that has none is taken to be
// called through an interface, by any call of its name that fits.
func (p *Program) CallersOf(fn *outline.Function) []*Frame {
	if callers, known := p.callers[fn]; known || fn.Receiver == nil || outline.VerbOf(fn.Name) != "" {
		return callers
	}
	var callers []*Frame
	for _, site := range p.Untyped[fn.Name] {
		if fits(site, fn) && site.File.Language == fn.File.Language {
			callers = append(callers, &Frame{fn: fn, Site: site})
		}
	}
	p.callers[fn] = callers
	return callers
}

// fits reports whether a call has as many arguments as a function takes. Those of an extension may have defaults.
func fits(site *outline.Expr, fn *outline.Function) bool {
	given := len(site.Items)
	return given == len(fn.Params) || fn.Extends != nil && given < len(fn.Params) && len(fn.Params[given].Values) > 0
}

// WantNothing withdraws what the attempt in hand has asked for.
func (p *Program) WantNothing() { p.wanted = p.wanted[:0] }

// Peek is First without asking for any callers.
func (p *Program) Peek(e *outline.Expr) Value {
	wanted := len(p.wanted)
	v := p.Value(e)
	p.wanted = p.wanted[:wanted]
	return v
}

// Aside does work whose result must not depend on the attempt in hand.
func (p *Program) Aside(work func()) {
	assumed, wanted := p.assumed, p.wanted
	p.assumed, p.wanted = nil, nil
	work()
	p.assumed, p.wanted = assumed, wanted
}
