package norms

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// mention is a place where a sentence names a state that a thing is in, or a deed that is done to it.
type mention struct {
	from, to int
	state    string
	deed     Deed
}

// claim is what a part of a sentence says of one deed.
type claim struct {
	*sentence
	deed            Deed
	allowed, barred []string
	// isWhole says that no other state allows it.
	isWhole bool
	// isLink says that it is one of a chain's.
	isLink bool
}

// readMachine gathers the claims of all sentences before it bars anything, since "any other change" depends on them all.
func (r *reader) readMachine(t *Thing) {
	if t.Status() == nil {
		return
	}
	own := lists.Filter(r.sentences, func(s *sentence) bool {
		return !s.isUndecided() && (slices.Contains(s.objects(), t) || len(s.objects()) == 0)
	})
	claims := lists.FlatMap(own, t.claimsOf)
	// A question's states are loose talk.
	claims = lists.Filter(claims, func(c claim) bool { return !c.has("?") || len(c.barred) > 0 || c.isWhole })
	allows := func(deed Deed, state string) bool {
		return slices.ContainsFunc(claims, func(c claim) bool { return c.deed == deed && slices.Contains(c.allowed, state) })
	}
	bar := func(s *sentence, deed Deed, states []string) {
		if states = lists.Filter(states, func(state string) bool { return !allows(deed, state) }); len(states) > 0 {
			r.add(s, Rule{Kind: Barred, Thing: t, Field: t.Status(), Deeds: []Deed{deed}, States: states})
		}
	}
	for _, c := range claims {
		if len(c.allowed) > 0 {
			r.add(c.sentence,
				Rule{Kind: Allowed, Thing: t, Field: t.Status(), Deeds: []Deed{c.deed}, States: c.allowed, Loose: t.hasConditions(own, c.deed)})
		}
		if c.isWhole {
			c.barred = t.Status().Enum
		}
		bar(c.sentence, c.deed, c.barred)
	}
	for _, s := range own {
		for _, deed := range t.moves() {
			isPlaced := slices.ContainsFunc(claims, func(c claim) bool { return c.deed == deed && len(c.allowed) > 0 })
			if !isPlaced && t.statesEffect(s, deed) {
				r.add(s, Rule{Kind: Allowed, Thing: t, Field: t.Status(), Deeds: []Deed{deed}, Loose: true})
			}
			for _, states := range t.closedBy(s, deed, own, claims) {
				bar(s, deed, states)
			}
		}
	}
}

// closedBy gives the sets of states in which a sentence bars a deed without naming it, as "any other change" and "final" do.
func (t *Thing) closedBy(s *sentence, deed Deed, own []*sentence, claims []claim) (all [][]string) {
	if s.closesMachine() || s.has("other state|other status|otherwise") && s.refuses() &&
		t.namesDeed(s, deed) && s.then == nil || isInChain(claims, s, deed) {
		isKnown := func(c claim) bool {
			return (c.deed == deed || t.Target(deed) == t.Status().Enum[0]) && c.then == nil && len(c.allowed) > 0
		}
		if slices.ContainsFunc(claims, isKnown) {
			all = append(all, lists.Filter(t.Status().Enum, func(state string) bool { return !t.mayAllow(own, deed, state) }))
		}
	}
	if s.has("is final|are final|terminal|final state|final status") {
		all = append(all, t.finalIn(s))
	}
	if states := t.mentionsIn(s.words); len(states) == 1 && states[0].deed == "" && s.then == nil &&
		s.has("nothing can be done|nothing more can|no further action|no further transition|no further change|accept no action") {
		all = append(all, []string{states[0].state})
	}
	return all
}

// isInChain reports whether a sentence lays a path out, and a deed is a step of it. Then the deed is for that step alone.
func isInChain(claims []claim, s *sentence, deed Deed) bool {
	links := lists.Filter(claims, func(c claim) bool { return c.sentence == s && c.isLink })
	return len(links) > 1 && !s.has("typically|normally|usually|such as|example") &&
		slices.ContainsFunc(links, func(c claim) bool { return c.deed == deed })
}

// moves gives the actions that lead to a state.
func (t *Thing) moves() []Deed {
	return lists.Filter(t.Actions(), func(deed Deed) bool { return t.Target(deed) != "" })
}

// MoveTo gives the deed that leads to a state, or "".
func (t *Thing) MoveTo(state string) Deed {
	if at := slices.IndexFunc(t.Deeds, func(deed Deed) bool { return t.Target(deed) == state }); at >= 0 {
		return t.Deeds[at]
	}
	return ""
}

func (s *sentence) closesMachine() bool {
	const changes = "transition|change|move|step|lifecycle|sequence|workflow|order of|this order|that order|path"
	// "Change other customers' orders" and "an invalid address change" are about no move.
	isOtherMove := s.isNear("other|invalid|illegal|outside|out of|skip|not listed|anything else", changes+"|status|state", 6) &&
		!s.namesStranger() && (s.has("transition|move|step|lifecycle|sequence|workflow|order of|path|status|state|→") ||
		s.has("other change|this order|that order"))
	return s.then == nil && s.has(changes) && (isOtherMove && s.refuses() ||
		s.has("only the|only these|only move|only go|only transition|only follow|only along|only be|only valid|only "+
			"allow|strictly|enforce|exactly|valid transition|allowed transition|permitted transition") && s.has("transition|→|lifecycle")) ||
		s.then == nil && s.has("anything else|everything else") && s.rejects()
}

// mayAllow keeps a move from being barred by "any other" if a sentence that was not understood may well allow it.
func (t *Thing) mayAllow(sentences []*sentence, deed Deed, state string) bool {
	return slices.ContainsFunc(sentences, func(s *sentence) bool {
		if !t.namesDeed(s, deed) || state == t.Target(deed) {
			return false
		}
		isRead := slices.ContainsFunc(t.claimsOf(s), func(c claim) bool { return c.deed == deed })
		isOpen := s.has("any time|any state|any status|any point|any stage|any non|before|until|not yet")
		return isOpen && !s.rejects() || !isRead && s.has(state) && !s.refuses()
	})
}

// statesEffect tells "paying sets the status to paid", which names no state to start from.
func (t *Thing) statesEffect(s *sentence, deed Deed) bool {
	target := t.Target(deed)
	return s.then == nil && !s.refuses() && target != t.Status().Enum[0] &&
		s.has("to "+target+"|as "+target+"|become "+target) && s.has("set|mark|change|become|move")
}

// hasConditions reports whether the spec ties a deed to more than the state.
func (t *Thing) hasConditions(sentences []*sentence, deed Deed) bool {
	return slices.ContainsFunc(sentences, func(s *sentence) bool {
		return t.namesDeed(s, deed) &&
			s.has("minute|hour|day|window|deadline|at least|only if|provided|require|sufficient|enough|all of|every|has start|has end")
	})
}

func (t *Thing) namesDeed(s *sentence, deed Deed) bool {
	return slices.ContainsFunc(t.mentionsIn(s.words), func(m mention) bool { return m.deed == deed })
}

// finalIn gives the states that are listed next to the word that calls them final.
func (t *Thing) finalIn(s *sentence) (states []string) {
	at := s.index("final|terminal")
	mentions := t.mentionsIn(s.words)
	const joints = "and|or|,|are|is|both|the|a|(|:|state|status"
	for i, edge := len(mentions)-1, at; i >= 0; i-- {
		between := s.part(mentions[i].to, edge).without(joints + "|" + t.Name())
		if mentions[i].to <= at && len(between) == 0 && mentions[i].state != "" && !s.part(0, mentions[i].from).endsIn("→|to") {
			states, edge = append(states, mentions[i].state), mentions[i].from
		}
	}
	return states
}

// mentionsIn finds states and deeds. A state's own word is a deed after "can be" or "to", unless a noun follows it.
func (t *Thing) mentionsIn(w words) (all []mention) {
	for at := 0; at < len(w) && t.Status() != nil; at++ {
		m := t.mentionAt(w, at)
		// "Leaves the order pending" and "a failed payment" are no state to act in, and no deed.
		if m.to == 0 || m.state != "" && w.part(at-3, at).has("leave|stay|remain") || w[:at].endsIn("failed|declined") && m.state == "" {
			continue
		}
		followsState := len(all) == 1 && all[0].deed == "" && w.isAt(all[0].to, "before") // "It must be paid before it ships."
		if m.state == "" && t.Target(m.deed) != "" && !followsState && w[:at].without("it|they|the|"+t.Name()).endsIn("before|until|once|after") {
			m.state, m.deed = t.Target(m.deed), "" // "Before it ships."
		}
		before := w[:at].without("only|also|then|still|later|again|not|never|longer|no|either|the|status|state")
		isListed := len(all) > 0 && all[len(all)-1].deed != "" && len(w[all[len(all)-1].to:at].without("or|and|nor|,|/")) == 0
		isPassive := before.endsIn("be") && (!before.endsIn("must be|to be|shall be") || !w[at:].has("before|to be|in order|first")) ||
			before.endsIn("is|are") && w.isAt(m.to, "only") && !before.part(at-5, at).has("when|if|once|that")
		isTarget := isPassive || isListed ||
			before.endsIn("to|as|become|being|into|mark|mark it") && !before.endsIn("start as|begin as|created as|default to")
		if m.state != "" && isTarget && t.placeIn(w.part(m.to, m.to+2)) != 0 {
			m.deed = t.MoveTo(m.state)
			if m.deed == "" {
				m.deed = ":none"
			}
		}
		all, at = append(all, m), m.to-1
	}
	return all
}

func (t *Thing) mentionAt(w words, at int) mention {
	for _, state := range t.Status().Enum {
		name := nameOf(state)
		if w.startsWith(at, name) && (w[at].text == name[0].text || w[at].text == "drafts" || strings.HasSuffix(w[at].text, "ed")) {
			return mention{from: at, to: at + len(name), state: state}
		}
	}
	if w.isAt(at+1, "address|cost|fee|method|date|detail|information|reason") {
		return mention{}
	}
	for _, deed := range t.Actions() {
		for _, name := range []words{nameOf(string(deed)), nameOf(t.Target(deed))} {
			if w.startsWith(at, name) {
				return mention{from: at, to: at + len(name), deed: deed}
			}
		}
	}
	isOfState := w.part(at-2, at+4).has("status|state|transition") || w.isAt(at+1, "to|from") || w[:at].endsIn("the|an|a|any|other")
	switch {
	case w.isAt(at, edits+"|editable") && !isOfState && t.Can(Edit):
		return mention{from: at, to: at + 1, deed: Edit}
	case w.isAt(at, deletions) && !isOfState && t.Can(Delete):
		return mention{from: at, to: at + 1, deed: Delete}
	}
	return mention{}
}
