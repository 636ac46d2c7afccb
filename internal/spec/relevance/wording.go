package relevance

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// How well a verb fits an operation, and by how much the best operation must lead the next.
const (
	byName    = 3.0
	byKind    = 2.0
	looseKind = 1.0
	margin    = 0.6
)

// verbFit holds the verb's kind against the method and the path's shape. It is 0 if they do not fit.
func (a action) verbFit(p *profile) float64 {
	isRead, isNamed := p.kind == reads || p.kind == enumerates, p.verbs[stem(a.Base)]
	wantsMany := a.isMany || text.OneOf(a.Base, "list", "browse", "filter", "sort")
	switch {
	case strings.HasPrefix(a.Class, "sign-"):
		return when(p.session == a.Class, byName)
	case p.pathVerb != "" && p.pathVerb == stem(a.Base):
		return byName
	case p.pathVerb != "" && p.Method != http.MethodDelete:
		return when(isNamed || a.Class == "create" && p.session == "sign-up", byKind)
	case a.Class == "read", a.Class == "consult", a.Class == "search" && a.Base != "export":
		return when(isRead, looseKind) + when(isRead && wantsMany == (p.kind == enumerates), byKind-looseKind)
	case isNamed:
		return byKind + margin
	case a.Class == "create", a.Class == "make" && !a.isOwn:
		return when(p.kind == creates, byKind)
	case a.Class == "change", a.Class == "adapt":
		return when(p.kind == changes, byKind)
	case a.Class == "remove", a.Class == "end":
		return when(p.kind == removes, byKind)
	}
	return when(a.Class == "manage" && p.kind != acts, byKind)
}

func when(holds bool, worth float64) float64 {
	if holds {
		return worth
	}
	return 0
}

// byWording links each action that clearly fits. What sets a rule off comes before what the system then does.
func (r *reading) byWording() (places []int, isPlain bool) {
	hasTrigger := slices.ContainsFunc(r.actions, func(a action) bool { return a.isTrigger })
	explained := map[string]bool{}
	for _, a := range r.actions {
		for _, p := range r.choose(a) {
			if r.rulesOut(p) || a.isOwn && p.Method != http.MethodGet && (hasTrigger || p.pathVerb != stem(a.Base)) {
				continue
			}
			places = append(places, p.place)
			for _, word := range slices.Concat(stemsOf(a.Base), lists.Map(slices.Concat(p.thing, p.parents), stem)) {
				explained[word] = true
			}
			for field := range p.fields {
				explained[stem(field)] = explained[stem(field)] || p.kind == creates || p.kind == changes
			}
		}
	}
	saysMore := func(word english.Word) bool {
		return !isFrame(word.Text) && !explained[stem(english.Singular(word.Text))]
	}
	return places, len(places) > 0 && !slices.ContainsFunc(r.words, saysMore)
}

// isFrame tells the words with which any capability is stated.
func isFrame(word string) bool {
	return english.Actor.HasNoun(word) && word != "owner" || english.System.Has(word) || english.VerbOf(word).Class == "allow" ||
		text.OneOf(word, "must", "shall", "should", "can", "be", "able", "to", "a", "an", "the", "of", "with", "and", ",", ".",
			"new", "existing", "single", "all", "details")
}

// choose gives the operations that an action clearly means: one, or a PUT and a PATCH of one path, or all that manage a thing.
func (r *reading) choose(a action) []*profile {
	candidates := r.candidates(a)
	scores, best := map[*profile]float64{}, (*profile)(nil)
	for _, p := range candidates {
		if scores[p] = r.score(a, p); best == nil || scores[p] > scores[best] {
			best = p
		}
	}
	if best == nil || scores[best] < byKind-margin {
		return nil
	}
	if a.Class == "manage" {
		return lists.Filter(candidates, func(p *profile) bool { return slices.Equal(p.thing, best.thing) })
	}
	near := lists.Filter(candidates, func(p *profile) bool { return scores[p] > scores[best]-margin })
	if slices.ContainsFunc(near, func(p *profile) bool { return p.kind != best.kind || !slices.Equal(p.segments, best.segments) }) {
		return nil
	}
	return near
}

// candidates gives the operations that fit the verb, and act on the likeliest head of its object that any of them acts on.
func (r *reading) candidates(a action) []*profile {
	fitting := lists.Filter(r.profiles, func(p *profile) bool { return a.verbFit(p) > 0 })
	if strings.HasPrefix(a.Class, "sign-") {
		return fitting
	}
	for _, h := range a.heads {
		called := func(p *profile) bool {
			return p.isCalled(h.noun) && (h.isWhole || p.kind != creates && p.kind != removes)
		}
		if found := lists.Filter(fitting, called); len(found) > 0 {
			return found
		}
	}
	return lists.Filter(r.profiles, func(p *profile) bool {
		thing := stem(english.Name(p.thing).Head())
		if p.kind == creates && thing == stem(a.Base) { // "book a room" makes a booking.
			return !a.isOwn
		}
		isAbout := len(p.thing) == 0 && !a.isOwn && (len(p.aliases) == 0 || len(a.nouns) == 0 || a.Class == "search") ||
			len(a.nouns) == 0 && (r.said[thing] || r.around[thing])
		return isAbout && p.pathVerb != "" && p.pathVerb == stem(a.Base)
	})
}

// score takes off for each word of the path that the query does not have, since that path is about something narrower.
func (r *reading) score(a action, p *profile) float64 {
	const ownWord, parentWord, sharedWord = 0.7, 0.3, 0.7
	score := max(a.verbFit(p), when(stem(english.Name(p.thing).Head()) == stem(a.Base), byKind))
	for _, noun := range p.thing {
		score -= when(!r.said[stem(noun)] && p.session == "", ownWord)
	}
	for _, noun := range p.parents {
		switch word := stem(noun); {
		case r.said[word], r.around[word]:
			score += parentWord * r.rarity(word)
		case p.session == "":
			score -= parentWord * r.rarity(word)
		}
	}
	for _, noun := range a.nouns {
		score += when(!p.isCalled(noun) && p.weights[stem(noun)] >= 1, sharedWord*r.rarity(stem(noun)))
	}
	return score
}
