package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

func (t *Thing) claimsOf(s *sentence) []claim {
	w := s.before("otherwise|any other transition|any other status|any other change|all other|anything else|no other")
	mentions := t.mentionsIn(w)
	switch {
	case s.then != nil:
		return t.claimsOfScenario(s)
	case w.isChain():
		return t.claimsOfChain(s, w)
	case w.namesStranger(),
		w.has("automatically|without a|without an|without giving") && s.refuses() && !w.has("without any change|without a change"),
		w.has(privileged) && w.has("including|even|override|force"):
		return nil
	case len(mentions) > 0 && s.rejects() && w.isAt(0, "from|in|for|once|when|if") &&
		!slices.ContainsFunc(mentions, func(m mention) bool { return m.deed != "" }):
		return t.claimsOfSequel(s, mentions)
	case w.has("twice|second time|more than once|only once") &&
		(s.refuses() || w.has("only")) && len(mentions) > 0 && t.Target(mentions[0].deed) != "":
		return []claim{{sentence: s, deed: mentions[0].deed, barred: []string{t.Target(mentions[0].deed)}}}
	}
	return t.claimsOfClauses(s, w)
}

// claimsOfSequel reads "…; from shipped it is refused", which is about the one deed of the sentence before.
func (t *Thing) claimsOfSequel(s *sentence, states []mention) []claim {
	if s.previous == nil || s.has(negations+"|unless|other") {
		return nil
	}
	earlier := t.claimsOf(s.previous)
	if len(earlier) != 1 || len(earlier[0].allowed) == 0 {
		return nil
	}
	return []claim{{sentence: s, deed: earlier[0].deed, barred: lists.Map(states, func(m mention) string { return m.state })}}
}

// claimsOfClauses pairs each run of states with the run of deeds beside it.
func (t *Thing) claimsOfClauses(s *sentence, w words) (claims []claim) {
	var runs [][]mention
	for _, m := range t.mentionsIn(w) {
		last := len(runs) - 1
		if last >= 0 && (runs[last][0].deed == "") == (m.deed == "") && (last%2 == 0 || !w[runs[last][len(runs[last])-1].to:m.from].turns()) {
			runs[last] = append(runs[last], m)
		} else {
			runs = append(runs, []mention{m})
		}
	}
	for start := 0; len(runs) >= 2; {
		states, deeds, end := runs[0], runs[1], len(w)
		if (states[0].deed == "") == (deeds[0].deed == "") {
			runs = runs[1:]
			continue
		}
		if last := deeds[len(deeds)-1].to; len(runs) > 3 {
			end = last + len(w[last:runs[2][0].from].before(",|and|but"))
		}
		const farthest = 12
		isRoll := func(run []mention) bool { // It only lists the states that there are.
			return len(run) == len(t.Status().Enum) && !w[run[0].from:run[len(run)-1].to].has("not|never|except")
		}
		isApart := deeds[0].from-states[len(states)-1].to > farthest || isRoll(states) || isRoll(deeds)
		if states[0].deed != "" {
			states, deeds = deeds, states
		}
		for _, m := range deeds {
			if t.Can(m.deed) && t.isObject(s, m) && !isApart {
				claims = append(claims, t.claimOf(s, w[:end], start, m, states))
			}
		}
		start, runs = end, runs[2:]
	}
	return claims
}

// turns reports whether the words between two mentions start a new clause.
func (w words) turns() bool {
	return w.has(",|and|but") && w.has("can|may|must|shall|a|an|only") && !w.has("not")
}

// isObject keeps "a product on a pending order cannot be deleted" from being about deleting the order.
func (t *Thing) isObject(s *sentence, m mention) bool {
	return m.deed[0] != ':' || len(s.objects()) == 1 && s.objects()[0] == t || len(s.objects()) == 0 && s.has("draft")
}

func (t *Thing) claimOf(s *sentence, w words, start int, deed mention, states []mention) claim {
	c, rest := claim{sentence: s, deed: deed.deed}, slices.Clone(w[start:])
	for _, m := range t.mentionsIn(w) { // To reject may be a deed, and failed a state.
		if m.from >= start {
			rest[m.from-start] = word{}
		}
	}
	plain, inverted, isTemporal := t.sortStates(w, rest, start, states)
	isOnly := t.demandsStates(w, rest, start, states)
	isRefused := rest.refuses()
	if len(plain) > 0 && len(inverted) > 0 && rest.has("can|may|able") && !rest.before("but|except|unless").refuses() {
		isRefused = false
	}
	switch {
	case len(inverted) == 0 && w[states[0].from:states[len(states)-1].to].has("but"): // It sets states against each other in some other way.
	case isOnly && len(plain) > 0:
		c.allowed, c.isWhole = plain, true
	case isRefused && len(plain) == 0:
		c.allowed, c.isWhole = inverted, true
	case isRefused && !w.part(0, states[0].from).endsIn("such as|(|including"):
		c.barred = plain
	case isRefused:
	case isOnly || rest.has("can|may|able|allow|permit|possible|let|set|move|transition|become|change|mark|work|succeed|make"):
		c.allowed, c.barred = plain, inverted
		if first := t.Status().Enum[0]; len(plain) == 0 && !slices.Contains(inverted, first) {
			c.allowed = []string{first}
		}
	}
	if c.isWhole && isTemporal { // "Only after it is paid" says nothing of the states that come later.
		c.isWhole, c.barred = false, t.Status().Enum[:slices.Index(t.Status().Enum, c.allowed[0])]
	}
	// "… while pending, and in no other state".
	if w[start:].has("any other|every other|other state|other status") && isRefused && len(plain) > 0 {
		c.allowed, c.barred, c.isWhole = plain, nil, true
	}
	if c.deed == Edit && len(t.fieldsIn(rest, func(f *Field) bool { return f.IsEditable })) > 0 {
		c.isWhole, c.barred = false, nil // Other fields may still change.
	}
	c.allowed = slices.Compact(lists.Filter(c.allowed, func(state string) bool { return state != t.Target(c.deed) }))
	return c
}

func (t *Thing) demandsStates(w, rest words, start int, states []mention) bool {
	return t.limitsStates(w, start, states[0]) ||
		w.isAt(states[len(states)-1].to, "before|first") && rest.has("must|shall|need|has to|have to") ||
		w[start:states[0].from].without("a|an|the|that|it|is|be|to|"+t.Name()).endsIn("require|need") && !rest.refuses() ||
		w[start:states[0].from].endsIn("must have been|must already be|must first be") && !rest.refuses()
}

// sortStates parts the states that are named from those that are negated, and blanks those negations in rest.
func (t *Thing) sortStates(w, rest words, start int, states []mention) (plain, inverted []string, isTemporal bool) {
	const fillers = "it|is|are|has|have|been|be|yet|already|in|the|a|an|its|status|state|of|was|they|still|currently|once|after|if|when"
	isInverted := false
	for i, m := range states {
		before := w[start:m.from].without(fillers + "|" + t.Name())
		if i == 0 || !before.endsIn("or|and|,|nor|/") {
			isInverted = before.endsIn("not|never|unless|until|before|except|other than|without|non|no longer|neither")
			if isInverted {
				rest[len(before)-1], rest[max(len(before)-2, 0)] = word{}, rest[max(len(before)-2, 0)].unless("no")
			}
		}
		isTemporal = isTemporal || w.part(m.from-5, m.from).has("until|before|after|once|been|yet") || w.part(m.to, m.to+2).has("before|first")
		if isInverted {
			inverted = append(inverted, m.state)
		} else {
			plain = append(plain, m.state)
		}
	}
	return plain, inverted, isTemporal
}

// unless gives the word, or none if it is one of some.
func (one word) unless(phrases string) word {
	if one.is(phrases) {
		return word{}
	}
	return one
}

// limitsStates tells an "only" that is about states from one that is about who acts.
func (t *Thing) limitsStates(w words, start int, first mention) bool {
	for at := first.from - 1; at >= start; at-- {
		if w.isAt(at, "only") {
			between := w[at+1 : first.from]
			if len(between) > 10 || w.isAt(at-1, "read") {
				return false
			}
			return !between.has(privileged+"|"+people+"|"+owners+"|by|their") || between.has("while|when|if") && w.part(at-1, at).has("can|may")
		}
	}
	return w.part(first.to, first.to+5).before(",").endsIn("only")
}

// claimsOfScenario takes the last state of the Given, the one deed of the When, and the Then's polarity.
func (t *Thing) claimsOfScenario(s *sentence) []claim {
	states := lists.Filter(t.mentionsIn(s.given), func(m mention) bool { return m.state != "" })
	deeds := lists.Filter(t.mentionsIn(s.when.before("without")), func(m mention) bool { return t.Can(m.deed) && t.isObject(s, m) })
	if len(states) != 1 || len(deeds) == 0 || s.namesStranger() || s.hasTwoPeople() || s.given.has(negations) {
		return nil
	}
	c := claim{sentence: s, deed: deeds[0].deed}
	// Something else in the scenario, such as a declined card or a role, may be what is refused.
	isPlain := len(s.given) <= 10 && len(s.when) <= 12 && !s.when.has("with|invalid|wrong") && !s.then.has("401|403|404|forbidden|deny")
	switch target := t.Target(c.deed); {
	case s.then.rejects() && isPlain:
		c.barred = []string{states[0].state}
	case !s.refuses() && (s.then.has(successes) || target != "" && s.then.has(target)):
		c.allowed = []string{states[0].state}
	}
	return []claim{c}
}
