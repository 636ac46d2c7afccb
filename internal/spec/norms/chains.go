package norms

import (
	"slices"
	"strings"
)

// withArrows writes "from pending to paid" as "from pending → paid", and "unpaid" as "not yet paid", so that one reader takes each pair.
func (api *API) withArrows(w words) words {
	for _, t := range api.Things {
		if t.Status() == nil {
			continue
		}
		states := strings.Join(t.Status().Enum, "|")
		for at := 0; at < len(w); at++ {
			if state, isNegated := strings.CutPrefix(w[at].text, "un"); isNegated && slices.Contains(t.Status().Enum, state) && !w.isAt(at, states) {
				w = slices.Concat(w[:at], wordsOf("not yet "+state), w[at+1:])
			}
			if w.isAt(at, "to either") && w.isAt(at+2, states) {
				w = slices.Delete(w, at+1, at+2)
			}
			if w.isAt(at, "to") && w[:at].without(",|then|and").endsIn(states) && w.isAt(at+1, states) && !w[:at].without(states).endsIn("be") {
				w[at] = word{"→", "→"}
			}
		}
	}
	return w
}

func (w words) isChain() bool {
	return w.has("→") || w.has("in that order|in this order|in sequence|in order :|then") && !w.has("if|when|can|may")
}

// claimsOfChain reads "pending → paid → shipped", where either side of an arrow may list several states.
func (t *Thing) claimsOfChain(s *sentence, w words) (claims []claim) {
	var from, to []string
	edge, arrows, isBarred := 0, 0, s.rejects() && !s.closesMachine()
	for _, m := range t.mentionsIn(w) {
		if m.state == "" {
			continue
		}
		between := w[edge:m.from]
		isListed := len(between.without("or|and|,|/|to|then")) == 0
		switch edge = m.to; {
		case between.has("→") && between.has(",") && len(between) > 2: // A row whose other side is no state, as in "delivered → none".
			from, to, arrows = nil, nil, 0
		case between.has("→") || !w.has("→") && isListed && !between.has("or"):
			from, to, arrows = to, nil, arrows+1
		// What is listed after a long chain, as in "… → delivered, or cancelled", may branch off anywhere.
		case !isListed || len(from) > 0 && (arrows > 1 || t.leadsToArrow(w[m.from:]) && (!between.has("or|/") || between.has(","))):
			from, to, arrows = nil, nil, 0
			isBarred = isBarred || between.refuses() && !s.closesMachine() || between.has("not|never") && t.leadsToArrow(w[m.from:])
		}
		to = append(to, m.state)
		if deed := t.MoveTo(m.state); deed != "" && len(from) > 0 && isBarred {
			claims = append(claims, claim{sentence: s, deed: deed, barred: from})
		} else if deed != "" && len(from) > 0 {
			claims = append(claims, claim{sentence: s, deed: deed, allowed: from, isLink: true})
		}
	}
	// The rest of the sentence may add a branch: "…, and a pending order can be cancelled".
	claims = append(claims, t.claimsOfBranch(s, w)...)
	return claims
}

func (t *Thing) claimsOfBranch(s *sentence, w words) (claims []claim) {
	for w.has("→") {
		w = w[w.index("→")+1:]
		if !w.has("→") {
			claims = append(claims, t.claimsOfClauses(s, w[len(w.before(",|(|and|with")):])...)
		}
	}
	return claims
}

// leadsToArrow reports whether the words start with the left side of an arrow.
func (t *Thing) leadsToArrow(w words) bool {
	return w.has("→") && len(w.before("→").without(strings.Join(slices.Concat(t.Status().Enum, []string{"or", "/", t.Name()}), "|"))) == 0
}
