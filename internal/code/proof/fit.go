package proof

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/proof/demand"
)

// fit is how well a site looks like the code of an aim, before any experiment.
type fit struct {
	*site
	// keys are those that the site has, and meets the places of the needs that it shows by itself.
	keys  []demand.Term
	meets []int
	score int
	// isWeak says that it has too few of the aim's words to count with any test but a claimed one.
	isWeak bool
}

// fitOf gives nil if the site cannot be the aim's.
func (p *prover) fitOf(a *aim, s *site) *fit {
	if !a.allows(s) {
		return nil
	}
	f := &fit{site: s, keys: a.keysIn(s.own, s.effect, s.around)}
	hasSubject, meetsSubject, meetsValue := false, false, false
	for i, need := range a.Needs {
		isSubject := need.Concept != nil || need.Numbers != nil
		hasSubject = hasSubject || isSubject
		if s.meets(need) && (need.Item == nil || meetsSubject) {
			f.meets, meetsSubject = append(f.meets, i), meetsSubject || isSubject
			meetsValue = meetsValue || need.Numbers != nil && need.Numbers[0] > 1
		}
		meetsSubject = meetsSubject || need.Numbers != nil && s.takesValueFromElsewhere()
	}
	direct := a.keysIn(s.own, s.effect)
	switch {
	case hasSubject && !meetsSubject, a.keys == nil && a.Needs == nil:
		return nil
	case a.keys != nil && direct == nil && (f.keys == nil || !meetsValue && (s.refuses || !hasSubject)):
		return nil
	case !hasSubject && a.hasCommonKeys && len(f.keys) < len(a.keys), a.lacksOwnState(s):
		return nil
	case !hasSubject && slices.ContainsFunc(a.keys, func(key demand.Term) bool { return key.IsState && !slices.Contains(f.keys, key) }):
		return nil
	}
	// A word that no code has may be the writer's own way to say it, so it counts half.
	wanted := len(a.keys) + lists.Count(a.keys, func(key demand.Term) bool { return p.known.has(key.Stem) })
	f.isWeak = !meetsValue && (hasSubject && 6*len(f.keys) < wanted || !hasSubject && 4*len(f.keys) < wanted)
	f.score = 2*len(a.keysIn(s.own)) + 2*len(direct) + 2*len(f.keys) + 4*len(f.meets)
	if meetsValue {
		f.score += 4
	}
	return f
}

// lacksOwnState is for a state that is named after the operation, as in "cancels a cancelled order".
// Every message of that operation may have the word, so the condition itself must.
func (a *aim) lacksOwnState(s *site) bool {
	return slices.ContainsFunc(a.keys, func(key demand.Term) bool {
		isOwn := slices.ContainsFunc(a.operations, func(o *operation) bool { return slices.Contains(o.words, key.Stem) })
		return isOwn && key.IsState && (s.Kind == knockout.Status || !s.own.has(key.Stem))
	})
}

// allows keeps a refusal for the code that refuses, and keeps that code from what is no refusal.
func (a *aim) allows(s *site) bool {
	stated := lists.Filter(a.Needs, func(need demand.Need) bool { return need.Status != 0 })
	given := s.effect.errorStatuses()
	if stated != nil && given != nil && !slices.ContainsFunc(stated,
		func(need demand.Need) bool { return slices.Contains(given, need.Status) }) {
		return false
	}
	doesMore := slices.ContainsFunc(a.Needs, func(need demand.Need) bool { return need.Concept != nil && !need.Concept.IsCheck })
	if s.refuses {
		return a.Limits || slices.ContainsFunc(a.Needs, func(need demand.Need) bool { return need.Numbers != nil })
	}
	return !a.Refuses || doesMore || s.Kind == knockout.Predicate || s.Kind == knockout.Branch
}

// meets reports whether the site itself shows a need.
func (s *site) meets(need demand.Need) bool {
	switch c := need.Concept; {
	case need.Status != 0:
		return slices.Contains(s.effect.statuses, need.Status)
	case c == demand.Tidy:
		return c.IsIn(s.own.hasSign) && s.Kind != knockout.Branch && s.Kind != knockout.Predicate || s.own.has("fold")
	case c != nil && !c.IsCheck:
		return !s.refuses && c.IsIn(s.own.hasSign)
	case c != nil:
		mayCheck := s.refuses || s.Kind == knockout.Predicate || s.Kind == knockout.Branch || c == demand.Bound
		return mayCheck && (c.IsIn(s.own.hasSign) || c.IsTold && c.IsIn(s.effect.hasSign))
	case need.Item != nil:
		return !slices.ContainsFunc(need.Item, func(stem string) bool { return !s.own.has(stem) })
	case need.Quote != nil:
		return !slices.ContainsFunc(need.Quote, func(stem string) bool { return !s.own.has(stem) && !s.effect.has(stem) })
	case need.Numbers[0] <= 1 && need.Numbers[0] == float64(int(need.Numbers[0])): // "At least 1" is written in many ways.
		return s.own.hasNumber(0, 1) || slices.ContainsFunc([]string{`""`, "positive", "negative", "nonnegative", "nonempty"}, s.own.hasSign) ||
			s.refuses && len(s.own.numbers) == 0 && (s.own.hasSign("!") || s.own.hasSign("not"))
	}
	return s.own.hasNumber(need.Numbers...) && (s.Kind != knockout.Statement || len(s.own.numbers) == 1)
}

// takesValueFromElsewhere reports whether a site compares with what may be a setting, so that only a test can show the value.
func (s *site) takesValueFromElsewhere() bool {
	return len(s.own.numbers) == 0 && s.Kind != knockout.Status && slices.ContainsFunc([]string{"<", ">", "<=", ">="}, s.own.hasSign)
}

// isAnothers reports whether a site fits another requirement better, and has nothing of this one's that the other does not account for.
func (p *prover) isAnothers(a *aim, f *fit) bool {
	return slices.ContainsFunc(p.aims, func(rival *aim) bool {
		if rival.goal == a.goal || rival.isPlain || !p.isInScope(rival, f.site) {
			return false
		}
		theirs := p.fitOf(rival, f.site)
		if theirs == nil || theirs.isWeak || theirs.score < f.score && !f.isWeak {
			return false
		}
		hasOwnKey := slices.ContainsFunc(f.keys, func(key demand.Term) bool {
			return !slices.ContainsFunc(rival.Terms, func(term demand.Term) bool { return term.Stem == key.Stem })
		})
		hasOwnValue := slices.ContainsFunc(f.meets, func(i int) bool { return a.Needs[i].Numbers != nil && a.Needs[i].Numbers[0] > 1 })
		return f.isWeak || len(f.keys) < len(a.keys) && !hasOwnKey && !hasOwnValue &&
			(theirs.score > f.score || len(theirs.keys) == len(rival.keys))
	})
}

// isInScope keeps an aim from the code that only other operations run.
func (p *prover) isInScope(a *aim, s *site) bool {
	reaches := func(o *operation) bool { return o.reaches(s) }
	running := lists.Filter(p.operations, reaches)
	switch {
	case s.Kind == knockout.Statement && slices.ContainsFunc(p.operations, func(o *operation) bool { return o.isRoutedAt(s) }):
		return false
	case running == nil:
		return true
	case a.operations != nil:
		return slices.ContainsFunc(a.operations, reaches)
	}
	return !a.Deletes && !a.Updates || slices.ContainsFunc(running, func(o *operation) bool {
		return a.Deletes && o.method == "delete" || a.Updates && (o.method == "put" || o.method == "patch") ||
			a.Creates && o.method == "post" || o.method == "" ||
			slices.ContainsFunc(a.Verbs, func(verb string) bool { return slices.Contains(o.words, verb) })
	})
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
				!p.isUnrun(s), s.refuses == a.Refuses, p.Change != nil && p.Change.Files[path].HasAnyLine(s.Line, s.Line),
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
