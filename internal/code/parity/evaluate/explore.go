package evaluate

import (
	"slices"

	"github.com/specreferee/referee/internal/code/parity/outline"
)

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
	p.wanted = p.wanted[:0]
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
		if p.assumed = append(p.assumed, caller); awaitsPath {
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
		if len(site.Items) == len(fn.Params) && site.File.Language == fn.File.Language {
			callers = append(callers, &Frame{fn: fn, Site: site})
		}
	}
	p.callers[fn] = callers
	return callers
}

// WantNothing withdraws what the attempt in hand has asked for.
func (p *Program) WantNothing() { p.wanted = p.wanted[:0] }

// Peek is First without asking for any callers.
func (p *Program) Peek(e *outline.Expr) Value {
	wanted := len(p.wanted)
	v := p.First(e, nil)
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
