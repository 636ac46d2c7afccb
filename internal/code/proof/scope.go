package proof

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/proof/demand"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// isInScope keeps an aim from the code that only other operations run.
func (p *prover) isInScope(a *aim, s *site) bool {
	reaches := func(o *operation) bool { return o.reaches(s) }
	running := lists.Filter(p.operations, reaches)
	switch {
	case s.Kind == knockout.Statement && slices.ContainsFunc(p.operations, func(o *operation) bool { return o.isRoutedAt(s) }):
		return false
	case running == nil:
		return s.unit == nil || s.unit.isFunction || s.unit.outer != nil || p.uses[s.unit.name] > 0
	case a.operations != nil:
		return slices.ContainsFunc(a.operations, reaches)
	}
	named := lists.Filter(p.operations, a.namesDeed)
	return !a.Refuses || named == nil || slices.ContainsFunc(named, reaches)
}

// namesDeed reports whether an aim that no link ties to an operation has this one's verb.
func (a *aim) namesDeed(o *operation) bool {
	verbs := map[string]string{"delete": "delete remove", "put": "update edit", "patch": "update edit", "post": "create add submit"}[o.method]
	if o.method == "get" && !strings.HasSuffix(o.name, "}") {
		verbs = "list"
	}
	if len(o.segments) > 1 && strings.Contains(o.name, "}/") {
		verbs += " " + o.segments[len(o.segments)-1]
	}
	return slices.ContainsFunc(relevance.Stems(verbs), func(verb string) bool { return slices.Contains(a.Deeds, verb) })
}

// fits ranks the sites for an aim. Among equals, what a test runs comes first, then the change's code and that of the goal's tasks.
func (p *prover) fits(a *aim) (fits []*fit) {
	ranks := map[*fit]int{}
	for _, path := range p.filesFor(a) {
		for _, s := range p.sitesOf(path) {
			f := p.fitOf(a, s)
			if f == nil || !p.isInScope(a, s) || f.isWeak && a.goal.Claimed == nil || p.isAnothers(a, f) {
				continue
			}
			fits, ranks[f] = append(fits, f), f.score
			for _, sign := range []bool{
				!p.isUnrun(s), s.refuses == a.Limits, p.Change != nil && p.Change.Files[path].HasAnyLine(s.Line, s.Line),
				slices.Contains(a.goal.Files, path), slices.ContainsFunc(a.operations, func(o *operation) bool { return o.reaches(s) }),
			} {
				if sign {
					ranks[f] += 3
				}
			}
		}
	}
	slices.SortStableFunc(fits, func(x, y *fit) int { return ranks[y] - ranks[x] })
	return fits
}

func (p *prover) isUnrun(s *site) bool {
	for _, file := range p.bench.Coverage {
		if hasRun, hasCode := file.Lines[s.Line]; file.Path == s.path && hasCode {
			return !hasRun
		}
	}
	return false
}

// filesFor gives the files that are likeliest to hold an aim's code, so that a large code base is not read again whole.
func (p *prover) filesFor(a *aim) []string {
	const most = 40
	if len(p.product) <= most {
		return p.product
	}
	scores := map[string]int{}
	for _, path := range p.product {
		units := p.units[path]
		scores[path] = len(a.keysIn(p.wordsOf(path)))
		if slices.Contains(a.goal.Files, path) || p.Change != nil && p.InScope(path) {
			scores[path] += 2
		}
		if slices.ContainsFunc(a.operations,
			func(o *operation) bool { return slices.ContainsFunc(units, func(u *unit) bool { return o.reach[u] }) }) {
			scores[path] += 4
		}
		if slices.ContainsFunc(a.Needs, func(need demand.Need) bool { return slices.Contains(p.wordsOf(path).statuses, need.Status) }) {
			scores[path]++
		}
	}
	return slices.SortedStableFunc(slices.Values(p.product), func(x, y string) int { return scores[y] - scores[x] })[:most]
}
