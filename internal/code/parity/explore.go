package parity

import "slices"

// Bounds on following one call back through the functions that wrap it.
const (
	maxWrappers = 4
	maxContexts = 5000
)

// attempt evaluates a site under the calls that are assumed, and asks with
// want for those that would tell more. It says whether the path is still to be
// spelt out by a caller, and how to keep its result if no more can be learnt.
type attempt func(speller *expr) (awaitsPath bool, keep func())

// explore makes an attempt for each way in which a site is reached.
func (p *program) explore(site *expr, try attempt) {
	budget := maxContexts
	p.descend(site, try, &budget)
}

func (p *program) descend(speller *expr, try attempt, budget *int) {
	*budget--
	p.wanted = p.wanted[:0]
	awaitsPath, keep := try(speller)
	next := slices.IndexFunc(p.wanted, func(fn *function) bool { return !p.settled[fn] && p.frameOf(fn, nil) == nil })
	if next < 0 || len(p.assumed) == maxWrappers || *budget <= 0 {
		keep()
		return
	}
	fn := p.wanted[next]
	callers := p.callersOf(fn)
	if len(callers) == 0 {
		p.settled[fn] = true
		p.descend(speller, try, budget)
	}
	for _, caller := range callers {
		if p.assumed = append(p.assumed, caller); awaitsPath {
			speller = caller.site
		}
		p.descend(speller, try, budget)
		p.assumed = p.assumed[:len(p.assumed)-1]
	}
}

// want asks for the callers that would bind the parameters from which values come.
func (p *program) want(values ...value) {
	for _, v := range values {
		if param := v.unbound(); param != nil {
			p.wanted = append(p.wanted, param.owner)
		}
	}
}

// callersOf gives a function's calls. A method that has none is taken to be
// called through an interface, by any call of its name that fits.
func (p *program) callersOf(fn *function) []*frame {
	if callers, known := p.callers[fn]; known || fn.receiver == nil || verbOf(fn.name) != "" {
		return callers
	}
	var callers []*frame
	for _, site := range p.untyped[fn.name] {
		if len(site.items) == len(fn.params) && site.file.language == fn.file.language {
			callers = append(callers, &frame{fn: fn, site: site})
		}
	}
	p.callers[fn] = callers
	return callers
}
