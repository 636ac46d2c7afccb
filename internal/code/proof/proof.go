package proof

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/parity"
)

// Facts are those that Run reads.
var Facts = []check.Fact{facts.Tests, facts.Stubs, unitFacts}

// prover is what the goals of one run share.
type prover struct {
	*code
	*experimenter
	operations []*operation
	// aims holds those of all goals, which compete for sites.
	aims []*aim
}

// Run gives a result for every goal. It fails only if it is cancelled.
func Run(ctx context.Context, pass *check.Pass, in Input) (map[*Goal]*Result, error) {
	p := &prover{code: readCode(in)}
	p.experimenter = &experimenter{
		bench: in.Bench, pass: pass, tests: p.readTests(in), untouched: map[string]lab.Result{}, done: map[string][]failure{},
		recollection: recollection{reconfirmed: map[string][]failure{}, leads: map[string]func(){}},
	}
	p.operations = p.readOperations(in.Server)
	p.readAims(in.Goals)
	results := map[*Goal]*Result{}
	for _, goal := range slices.SortedStableFunc(slices.Values(in.Goals), func(a, b *Goal) int { return a.cost() - b.cost() }) {
		if ctx.Err() != nil {
			break
		}
		results[goal] = p.proveAgain(ctx, goal)
	}
	return results, ctx.Err()
}

// cost orders the goals, so that a short budget goes to those that the fewest experiments may show.
func (g *Goal) cost() int {
	if g.Endpoints == nil && g.Claimed == nil {
		return len(g.Requirement.Wording()) + unlinkedCost
	}
	return len(g.Requirement.Wording())
}

const unlinkedCost = 1000

func (p *prover) prove(ctx context.Context, goal *Goal) *Result {
	r := &Result{}
	for _, t := range p.tests {
		if t.failed != nil && t.isAmong(goal.Claimed) {
			r.Against, r.Gap = true, "Its test "+t.label()+" fails. Make it pass."
			r.cite(t, t.label()+" fails", pb.LinkState_LINK_STATE_BROKEN)
		}
	}
	if r.Against || goal.IsSettled {
		return r
	}
	var gaps []string
	r.LooksBuilt = true
	for _, a := range lists.Filter(p.aims, func(a *aim) bool { return a.goal == goal }) {
		found := p.show(ctx, a, r)
		if found.gap != "" && found.builtAt == nil && !a.isPlain {
			found = p.alike(a, found)
		}
		if found.gap != "" && a.Scenario != "" {
			found.gap = "Scenario " + check.Excerpt(a.Scenario, 80) + ": " + found.gap
		}
		if found.gap != "" {
			r.LooksBuilt = r.LooksBuilt && found.builtAt != nil
			if gaps = append(gaps, found.gap); r.BuiltAt == nil {
				r.BuiltAt = found.builtAt
			}
			r.suggest(p.testsLike(a))
		}
	}
	if r.Shown, r.Gap = gaps == nil, redact.Text(strings.Join(slices.Compact(gaps), " ")); r.Shown {
		r.BuiltAt = r.Evidence[0].GetLocation()
	} else if !r.LooksBuilt {
		r.BuiltAt = nil
	}
	return r
}

// finding is how far an aim got. With no gap, it is shown.
type finding struct {
	gap     string
	builtAt *pb.Location
}

func (p *prover) show(ctx context.Context, a *aim, r *Result) finding {
	if a.isPlain {
		return p.showOperations(ctx, a, a.operations, r)
	}
	if a.IsRule() {
		return p.showRule(ctx, a, r)
	}
	// It states no rule that can be told. It may only describe an operation, or else one thing that the operation does.
	var described finding
	if operations := p.describedBy(a); operations != nil {
		if described = p.showOperations(ctx, a, operations, r); described.gap == "" {
			return described
		}
	}
	if found := p.showRule(ctx, a, r); found.gap == "" || described.gap == "" {
		return found
	}
	return described
}

func (r *Result) cite(t *test, says string, state pb.LinkState) {
	says = redact.Text(says)
	r.Evidence = slices.DeleteFunc(r.Evidence, func(known *pb.LinkEvidence) bool { return strings.HasPrefix(says, known.GetText()+",") })
	if !slices.ContainsFunc(r.Evidence, func(known *pb.LinkEvidence) bool { return strings.HasPrefix(known.GetText()+",", says+",") }) {
		r.Evidence = append(r.Evidence, &pb.LinkEvidence{Text: says, Location: place(t.File.Path, t.Line), State: state})
	}
	if !slices.Contains(r.Reproduce, t.command()) {
		r.Reproduce = append(r.Reproduce, t.command())
	}
}

func (r *Result) confirm(goal *Goal, endpoint *parity.Endpoint) {
	if slices.Contains(goal.Likely, endpoint) && !slices.Contains(goal.Endpoints, endpoint) && !slices.Contains(r.Confirmed, endpoint) {
		r.Confirmed = append(r.Confirmed, endpoint)
	}
}

func (r *Result) suggest(tests []*test) {
	const most = 3
	for _, t := range tests {
		if len(r.SuggestedTests) < most && !slices.Contains(r.SuggestedTests, t.label()) {
			r.SuggestedTests = append(r.SuggestedTests, t.label())
		}
	}
}

// testsLike gives the tests that are claimed for an aim, or whose titles have most of its words.
func (p *prover) testsLike(a *aim) []*test {
	return lists.Filter(p.tests, func(t *test) bool {
		return t.isAmong(a.goal.Claimed) || 2*len(a.keysIn(t.title)) > len(a.keys)
	})
}

func place(path string, line int) *pb.Location { return &pb.Location{Path: path, Line: int32(line)} }
