package proof

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/proof/demand"
)

// aim is a demand of a goal, set against the code base.
type aim struct {
	*demand.Demand
	goal       *Goal
	operations []*operation
	isPlain    bool
	// keys are the terms that tell its code from other code: not those of its operations, nor those that the whole product is about.
	keys []demand.Term
	// hasCommonKeys says that it has no terms but those of the whole product.
	hasCommonKeys bool
}

func (p *prover) operationsOf(endpoints []*parity.Endpoint) []*operation {
	return lists.FlatMap(endpoints, func(endpoint *parity.Endpoint) []*operation {
		return lists.Filter(p.operations, func(o *operation) bool { return o.endpoint == endpoint })
	})
}

func (p *prover) readAims(goals []*Goal) {
	uses := map[string]int{}
	for _, goal := range goals {
		scenarios := lists.Map(goal.Requirement.Scenarios, func(scenario links.Scenario) *pb.Scenario { return scenario.Scenario })
		for _, d := range demand.Read(goal.Requirement.Wording(), scenarios) {
			a := &aim{Demand: d, goal: goal, operations: p.operationsOf(goal.Endpoints)}
			a.dropStates()
			a.isPlain = goal.IsPlain && a.operations != nil && d.Scenario == "" && !d.Has(demand.Filter, demand.Hidden, demand.Order)
			if p.aims = append(p.aims, a); d.Scenario == "" {
				for _, term := range d.Terms {
					uses[term.Stem]++
				}
			}
		}
	}
	resources := lists.Set(lists.FlatMap(p.operations, func(o *operation) []string { return lists.FlatMap(o.segments, p.of) }))
	for _, a := range p.aims {
		p.chooseKeys(a, func(stem string) bool {
			return resources[stem] || p.entities[stem] || uses[stem] > 3 && 2*uses[stem] > len(goals)
		})
	}
}

// dropStates leaves out an operation that is named only as a state: to cancel a shipped order is not to ship one.
func (a *aim) dropStates() {
	acting := lists.Filter(a.operations, func(o *operation) bool {
		return !slices.ContainsFunc(a.Terms, func(term demand.Term) bool { return !term.IsNamed && slices.Contains(o.words, term.Stem) })
	})
	if acting != nil && a.Refuses {
		a.operations = acting
	}
}

func (p *prover) chooseKeys(a *aim, isCommon func(stem string) bool) {
	own := lists.Set(lists.FlatMap(a.operations, func(o *operation) []string { return o.words }))
	terms := lists.Filter(a.Terms, func(term demand.Term) bool {
		// That a thing is missing or a caller unknown is told by the status, in whatever words.
		isIdle := term.IsPlace || term.IsActor || !term.IsState && !term.IsSought && a.Has(demand.Absent, demand.Access)
		return (!own[term.Stem] || term.IsState && a.Refuses) && (p.known.has(term.Stem) || !isIdle)
	})
	if a.keys = lists.Filter(terms, func(term demand.Term) bool { return !isCommon(term.Stem) || term.IsState }); a.keys == nil {
		a.keys, a.hasCommonKeys = terms, true
	}
	if a.Has(demand.Access) {
		a.keys = lists.Filter(a.keys, func(term demand.Term) bool { return term.IsState && !own[term.Stem] })
	}
	a.Needs = lists.Filter(a.Needs, func(need demand.Need) bool { return need.Item == nil || !own[need.Item[0]] })
}

func (a *aim) keysIn(all ...clues) []demand.Term {
	return lists.Filter(a.keys, func(term demand.Term) bool {
		return slices.ContainsFunc(all, func(c clues) bool { return c.has(term.Stem) })
	})
}

// score says how likely a test is to be about the aim. It only chooses which tests run, and which is named first.
func (a *aim) score(t *test) int {
	score := 4*len(a.keysIn(t.title)) + 2*len(a.keysIn(t.own))
	score += lists.Count(a.Terms, func(term demand.Term) bool { return t.title.has(term.Stem) }) + min(3, lists.Count(a.Hints, t.title.has))
	for _, need := range a.Needs {
		if slices.Contains(t.own.statuses, need.Status) || t.own.hasNumber(need.Numbers...) ||
			need.Concept != nil && need.Concept.IsIn(t.title.hasSign) {
			score += 4
		}
	}
	if t.isAmong(a.goal.Claimed) {
		score += 20
	}
	if slices.ContainsFunc(a.operations, func(o *operation) bool { return o.isCalledBy(t.allTokens) }) {
		score += 4
	}
	if t.expectsError == a.Refuses {
		score += 2
	}
	return score
}
