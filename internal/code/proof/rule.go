package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/lang"
	"github.com/specreferee/referee/internal/code/proof/demand"
	"github.com/specreferee/referee/internal/code/syntax"
)

// An aim gets this many knock-outs, and some more for each of its needs.
const leastTries, triesPerNeed = 4, 3

// showRule knocks out the sites that fit an aim, until tests have shown all that it needs.
func (p *prover) showRule(ctx context.Context, a *aim, r *Result) finding {
	fits := p.fits(a)
	if fits != nil {
		p.confirmBy(a, fits[0], r)
	}
	if gap := p.whatIsMissing(a, fits); gap != "" {
		return finding{gap: gap}
	}
	if p.bench.Obstacle != "" {
		return finding{"No test was tried: " + p.bench.Obstacle + ".", place(fits[0].path, fits[0].Line)}
	}
	met, proofs := map[int]bool{}, map[*fit]*test{}
	tries := leastTries + triesPerNeed*len(a.Needs)
	for _, f := range fits {
		if tries == 0 || len(proofs) > 0 && !a.mayAdd(f, met) {
			continue
		}
		tries--
		t, err := p.knockOut(ctx, a, f, met)
		if err != nil {
			return finding{"It was not tried to the end: " + err.Error() + ".", place(f.path, f.Line)}
		}
		if t == nil {
			continue
		}
		proofs[f] = t
		for _, i := range a.metBy(f, t) {
			met[i] = true
		}
	}
	if len(proofs) == 0 || len(met) < len(a.Needs) {
		return a.untested(fits, met, proofs)
	}
	for _, f := range lists.Filter(fits, func(f *fit) bool { return proofs[f] != nil }) {
		r.cite(proofs[f], a.describe(f, proofs[f]), pb.LinkState_LINK_STATE_HOLDS)
		p.confirmBy(a, f, r)
	}
	return finding{}
}

// confirmBy links a likely operation if it alone runs a site that fits, since the spec's words and the code then agree on it.
func (p *prover) confirmBy(a *aim, f *fit, r *Result) {
	if running := lists.Filter(p.operations, func(o *operation) bool { return o.reaches(f.site) }); len(running) == 1 {
		r.confirm(a.goal, running[0].endpoint)
	}
}

// mayAdd reports whether a site could show a need that is still open.
func (a *aim) mayAdd(f *fit, met map[int]bool) bool {
	for i, need := range a.Needs {
		if !met[i] && (slices.Contains(f.meets, i) || testMayShow(need, f.site)) {
			return true
		}
	}
	return false
}

// testMayShow reports whether a site leaves it to a test to show a need.
func testMayShow(need demand.Need, s *site) bool {
	mayRefuse := s.refuses || s.Kind == knockout.Predicate || s.Kind == knockout.Branch
	return need.Status != 0 && mayRefuse && s.effect.errorStatuses() == nil || need.Quote != nil ||
		need.Numbers != nil && s.takesValueFromElsewhere()
}

// metBy gives the places of the needs that a site shows together with the test that notices it.
func (a *aim) metBy(f *fit, t *test) []int {
	met := slices.Clone(f.meets)
	for i, need := range a.Needs {
		statuses := t.own.errorStatuses()
		if statuses == nil {
			statuses = t.all.errorStatuses()
		}
		switch {
		case !testMayShow(need, f.site):
		case slices.Contains(statuses, need.Status),
			need.Quote != nil && !slices.ContainsFunc(need.Quote, func(stem string) bool { return !t.all.has(stem) }),
			need.Numbers != nil && t.all.hasNumber(append([]float64{need.Numbers[0] - 1, need.Numbers[0] + 1}, need.Numbers...)...):
			met = append(met, i)
		}
	}
	return met
}

// knockOut gives the test that shows most by failing without a site, or nil.
func (p *prover) knockOut(ctx context.Context, a *aim, f *fit, met map[int]bool) (best *test, err error) {
	file, edit := p.file(f.path), f.Edits[0]
	failures, err := p.try(ctx, fmt.Sprintf("%s:%d: %s", f.path, f.Line, edit.Says), f.path,
		lang.Named(file.Language).Sites.Apply(file.Text, edit), p.choose(f.path, a.score))
	most := -1
	if len(met) > 0 {
		most = 0
	}
	for _, failed := range failures {
		news := lists.Count(a.metBy(f, failed.test), func(i int) bool { return !met[i] })
		if news <= most {
			continue
		}
		counts, err := p.counts(ctx, a, f, failed, failures)
		if err != nil {
			return nil, err
		}
		if counts {
			best, most = failed.test, news
		}
	}
	return best, err
}

// counts reports whether a test's failure is about the aim.
func (p *prover) counts(ctx context.Context, a *aim, f *fit, failed failure, all []failure) (bool, error) {
	isClaimed := failed.isAmong(a.goal.Claimed)
	if f.isWeak && !isClaimed || !p.isWired(a, f.site, failed.test) {
		return false, nil
	}
	if f.refuses || a.Refuses && !a.Has(demand.Trimmed, demand.Cased, demand.Filter, demand.Order) {
		if !f.refuses && !p.showsRefusal(a, failed, all) {
			return false, nil
		}
		return p.goesThrough(ctx, a, f, failed.test)
	}
	if failed.crashed {
		return false, nil
	}
	isBlind := func(other failure) bool { return !a.isAssertedBy(f, other.test) }
	if !isBlind(failed) && (!a.Has(demand.Filter) || !slices.ContainsFunc(all, isBlind)) {
		return true, nil
	}
	// What the plain test of an operation notices may be any part of that operation.
	for _, o := range lists.Filter(p.operations, func(o *operation) bool { return o.reaches(f.site) }) {
		noticers, err := p.noticers(ctx, o)
		if err != nil || noticers != nil && slices.ContainsFunc(all, func(other failure) bool { return other.test == noticers[0].test }) {
			return false, err
		}
	}
	isLinked := isClaimed || a.keysIn(failed.title, failed.own) != nil ||
		slices.ContainsFunc(f.meets, func(i int) bool { return a.Needs[i].Concept != nil || a.Needs[i].Numbers != nil })
	return isLinked && (!a.Has(demand.Filter) || f.keys == nil || a.keysIn(failed.all) != nil), nil
}

// showsRefusal is for a site that refuses nothing by itself, and may be ordinary work. Without a check, only tests of bad input fail.
func (p *prover) showsRefusal(a *aim, failed failure, all []failure) bool {
	if !failed.expectsError && (p.operations != nil || failed.crashed) {
		return false
	}
	isOfAim := func(f failure) bool {
		return a.keysIn(f.title) != nil ||
			slices.ContainsFunc(a.Needs, func(need demand.Need) bool { return need.Concept != nil && need.Concept.IsIn(f.title.hasSign) })
	}
	return !slices.ContainsFunc(all, func(other failure) bool { return !other.expectsError && !isOfAim(other) })
}

// isAssertedBy reports whether a test looks at the very thing that a site makes.
func (a *aim) isAssertedBy(f *fit, t *test) bool {
	meets := func(concepts ...*demand.Concept) bool {
		return slices.ContainsFunc(f.meets, func(i int) bool { return slices.Contains(concepts, a.Needs[i].Concept) })
	}
	switch {
	case meets(demand.Filter):
		return slices.ContainsFunc(t.tokens, func(token syntax.Token) bool {
			_, query, _ := strings.Cut(strings.ToLower(token.Text), "?")
			return slices.ContainsFunc(f.keys, func(key demand.Term) bool { return strings.Contains(query, key.Stem) })
		})
	case meets(demand.Order, demand.Trimmed, demand.Cased, demand.Rounded, demand.Page) && (f.Kind == knockout.Step || meets(demand.Order)):
		return true // Without such a step all else still works, so only a test of the step can fail.
	}
	return slices.ContainsFunc(f.keys, func(key demand.Term) bool { return t.asserted.has(key.Stem) }) ||
		slices.ContainsFunc(f.meets, func(i int) bool { return t.asserted.hasNumber(a.Needs[i].Numbers...) })
}

// isWired tells code that the product runs from code that only its unit test does. A filter must be reached through its route.
func (p *prover) isWired(a *aim, s *site, t *test) bool {
	if p.operations == nil {
		return true
	}
	running := lists.Filter(p.operations, func(o *operation) bool { return o.reaches(s) })
	calls := func(o *operation) bool { return o.isCalledBy(t.allTokens) }
	switch {
	case running != nil:
		return !a.Has(demand.Filter) || slices.ContainsFunc(running, calls)
	case a.operations != nil:
		return slices.ContainsFunc(a.operations, calls)
	}
	return slices.ContainsFunc(p.operations, calls) || s.unit == nil || s.unit.name == "" || p.uses[s.unit.name] > 0
}

// goesThrough makes sure that a check which several operations share, and which no word ties to the aim, was met on the aim's own.
func (p *prover) goesThrough(ctx context.Context, a *aim, f *fit, t *test) (bool, error) {
	others := lists.Filter(p.operations, func(o *operation) bool { return !slices.Contains(a.operations, o) })
	isShared := slices.ContainsFunc(others, func(o *operation) bool { return o.reaches(f.site) }) || f.Kind == knockout.Status
	if a.operations == nil || others == nil || !isShared || f.keys != nil {
		return true, nil
	}
	for _, o := range a.operations {
		if a.Has(demand.Access) && o.isCalledBy(t.allTokens) && t.all.has(o.method) { // It is turned away before the handler.
			return true, nil
		}
		isOther := func(method string) bool {
			return method != o.method && slices.ContainsFunc(t.allTokens, func(token syntax.Token) bool {
				return strings.EqualFold(strings.TrimPrefix(token.Text, "Method"), method)
			})
		}
		if o.isCalledBy(t.tokens) && t.own.has(o.method) && !slices.ContainsFunc([]string{"get", "put", "patch", "delete"}, isOther) {
			return true, nil
		}
		noticers, err := p.noticers(ctx, o)
		if err != nil || slices.ContainsFunc(noticers, func(other failure) bool { return other.test == t }) {
			return err == nil, err
		}
	}
	return false, nil
}
