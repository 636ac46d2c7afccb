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
	hasSubject, meetsSubject, meetsValue := f.meet(a)
	direct := a.keysIn(s.own, s.effect)
	switch {
	case hasSubject && !meetsSubject, a.keys == nil && a.Needs == nil:
		return nil
	case a.keys != nil && direct == nil && (f.keys == nil || !meetsValue && (s.refuses || !hasSubject)):
		return nil
	case !hasSubject && a.hasCommonKeys && (len(f.keys) < len(a.keys) || !s.refuses), a.lacksOwnState(s):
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

// meet notes the needs that the site shows. A subject is a sort of rule or a value, which says what the site must do.
func (f *fit) meet(a *aim) (hasSubject, meetsSubject, meetsValue bool) {
	for i, need := range a.Needs {
		isSubject := need.Concept != nil || need.Numbers != nil
		hasSubject = hasSubject || isSubject
		if f.site.meets(need) && (need.Item == nil || meetsSubject) {
			f.meets, meetsSubject = append(f.meets, i), meetsSubject || isSubject
			meetsValue = meetsValue || need.Numbers != nil && need.Numbers[0] > 1
		}
		meetsSubject = meetsSubject || need.Numbers != nil && f.takesValueFromElsewhere()
	}
	return hasSubject, meetsSubject, meetsValue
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
	case (c == demand.Filter || c == demand.Hidden) && s.narrows():
		return false
	case c == demand.Trimmed, c == demand.Cased:
		return c.IsIn(s.own.hasSign) && s.Kind != knockout.Branch && s.Kind != knockout.Predicate || c == demand.Cased && s.own.has("fold")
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

// narrows tells a knock-out after which a list has too little. Any test of the list notices that, and only too much shows a filter.
func (s *site) narrows() bool {
	if s.Edits[0].Says == knockout.MadeTrue {
		return !slices.ContainsFunc([]string{"==", "===", "(", "in", "<", ">", "<=", ">=", "!", "not", "."}, s.own.hasSign) ||
			s.effect.has("continu") || s.own.hasSign("None") && s.Kind == knockout.Branch && !s.effect.has("append")
	}
	return s.Kind == knockout.Branch && (s.effect.has("append") || s.effect.has("push")) && !s.effect.has("where")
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
