package norms

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const (
	owners = "own|owner|author|creator|organizer|organiser|belong|who " +
		"created|who placed|who made|who wrote|they created|they placed|they made|theirs " +
		"alone|caller s|signed in user s|current user s|authenticated user s|its buyer|who bought"
	strangers = "someone else|somebody else|anyone else|anybody else|nobody else|no " +
		"one else|everyone else|each other|non owner|others s|by others|from others|foreign"
	// concealment is how a denial is put without a word of refusal.
	concealment = "not exist|nonexistent|non existent|not found|hide|hidden|invisible|inaccessible|off limits|no access|unknown|" +
		"indistinguishable|be neither|not among|not appear|not include|not contain|not list|not show|out of reach|secret from"
	privileged = "admin|administrator|manager|staff|moderator|operator|superuser|librarian|employee"
	people     = "user|customer|member|person|people|account|shopper|buyer|client|tenant|caller"
)

// namesStranger reports whether the words speak of a user other than the owner.
func (w words) namesStranger() bool {
	for at := range w {
		isPerson := func(one word) bool { return one.is(people) || english.Actor.HasNoun(one.text) }
		if w.isAt(at, "another|other|different|second") && slices.ContainsFunc(w.part(at+1, at+3), isPerson) ||
			w.isAt(at, people) && w.isAt(at+1, "b") {
			return true
		}
	}
	return w.has(strangers)
}

// readPrivacy reads each clause by itself, since "anyone can read a review, but only its author can edit it" is two rules.
func (r *reader) readPrivacy(s *sentence) {
	if s.then != nil {
		r.readPrivateScenario(s)
		return
	}
	for _, clause := range s.clauses() {
		isOwned := clause.has(owners) || clause.has("only their|only his|only her|only to that|only by "+
			"that|only to the user|only to the customer|only the caller|only the current|only the authenticated") ||
			clause.has("of the signed in|of the logged in|of the current|of the authenticated|of "+
				"the caller|of the requesting|for the current user|for the authenticated")
		isSealed := clause.has("private to|is private|are private|kept private|private cart|private basket|confidential|data isolation") ||
			clause.isNear("isolate|scoped", "per user|between users|from other users|to the user|to its "+
				"owner|to their owner|to the owner|to the authenticated|to the current|to the customer", 3) ||
			clause.has("enforce|verify|check|ensure") && clause.has("ownership|belong to the") &&
				len(r.thingsIn(clause)) == 1 && clause.has("endpoint|operation|request|route")
		isSealed = isSealed || clause.has("theirs alone|owner s alone|owner only") && !clause.has(edits+"|"+deletions)
		isLimited := isOwned &&
			(clause.has("only|alone|solely|exclusively|restrict|limit|and no other|and nothing else") && !clause.has("read only") ||
				clause.refuses() && clause.has("not own|not belong|not the|not their|other than|except|unless"))
		isHidden := clause.has(concealment) && !clause.has("until|unless") &&
			(clause.namesStranger() || clause.has("not own|not belong|not their"))
		if !isLimited && !isSealed && !isHidden && (!clause.namesStranger() || !clause.refuses()) ||
			clause.has("unique|duplicate|overlap|already") || clause.has("same") && !clause.has(concealment+"|404") {
			continue
		}
		r.addOwned(s, clause, isSealed, isHidden)
	}
}

func (r *reader) addOwned(s *sentence, clause words, isSealed, isHidden bool) {
	for _, t := range r.ownedIn(s, clause) {
		if rest := clause.part(t.placeIn(clause)+1, len(clause)); rest.isAt(0,
			"that has|which has|with") && len(r.thingsIn(rest.part(0, 4))) > 0 {
			continue // In "a product that has reviews from other users", the product is nobody's.
		}
		deeds := lists.Filter(t.deedsIn(clause), func(deed Deed) bool { return deed != Create })
		isWhole := isHidden || clause.has("reach|touch|learn|anything|act|operate|operation|interact|available|expose|disclose|reveal|404")
		if isSealed && (len(deeds) == 0 || slices.Contains(deeds, View) || slices.Contains(deeds, List)) ||
			len(deeds) == 0 && isWhole && !slices.Contains(t.deedsIn(clause.before(t.Name())), Create) {
			deeds = t.Deeds
		}
		r.addPrivate(s, t, deeds, clause)
	}
}

// clauses parts a sentence where it turns, and where a second subject gets a modal of its own.
func (s *sentence) clauses() (all []words) {
	w := slices.Clone(s.words)
	for at := range w { // "Nobody but its author" is no turn.
		if w.isAt(at, "but") && w[:at].endsIn("nobody|no one|anyone|anybody|everyone") {
			w[at] = nameOf("except")[0]
		}
	}
	for _, part := range w.split("but|whereas|although|however") {
		start := 0
		for at := range part {
			const modals = "can|may|must|shall|should"
			if part.isAt(at, "and|while") && part[start:at].has(modals) && part.part(at+2, at+6).before(",|and|or").has(modals) {
				all, start = append(all, part[start:at]), at+1
			}
		}
		all = append(all, part[start:])
	}
	return all
}

// ownedIn gives the things that a clause is about: the first that it names, and those that are listed with it.
func (r *reader) ownedIn(s *sentence, clause words) []*Thing {
	named := lists.Filter(r.thingsIn(clause), func(t *Thing) bool { return !t.IsAccount })
	if len(named) == 0 {
		if clause.has("profile|account|password") {
			return nil
		}
		return s.objects()[:min(1, len(s.objects()))]
	}
	for i := 1; i < len(named); i++ {
		if !clause.part(0, named[i].placeIn(clause)).without("their|own|the|its").endsIn("and|or|,") {
			return named[:i]
		}
	}
	return named
}

func (r *reader) readPrivateScenario(s *sentence) {
	isDenied := s.then.has("deny|forbidden|403|404|not found|only their|only her|only his|only my") ||
		(s.then.refuses() || s.then.has(concealment)) && (s.namesStranger() || s.hasTwoPeople())
	isOthers := s.namesStranger() || s.then.has("only") || s.hasTwoPeople()
	if !isDenied || !isOthers || s.has(privileged+"|same|overlap|already|delete it , when") ||
		s.given.has("not exist") || len(s.objects()) == 0 {
		return
	}
	t := s.objects()[0]
	if named := lists.Filter(r.thingsIn(s.when), func(t *Thing) bool { return !t.IsAccount }); len(named) > 0 {
		t = named[0]
	}
	deeds := t.deedsIn(s.when)
	if (s.then.has("only") || s.when.has("list") && !s.then.rejects()) && t.Can(List) {
		deeds = []Deed{List}
	}
	r.addPrivate(s, t, deeds, nil)
}

// hasTwoPeople tells a scenario whose Given and When are about different first names.
func (s *sentence) hasTwoPeople() bool {
	isName := func(text string) bool {
		first, _, _ := strings.Cut(text, " ")
		return len(first) > 1 && first != strings.ToLower(first) && english.IsContent(strings.ToLower(first))
	}
	_, maker, _ := strings.Cut(s.statement.Given, " by ")
	hasOwner := isName(s.statement.Given) && s.given.isAt(1, "has|own|create|place") || isName(maker)
	return hasOwner && isName(s.statement.When) && len(s.when) > 0 && !s.given.has(s.when[0].text)
}

func (r *reader) addPrivate(s *sentence, t *Thing, deeds []Deed, clause words) {
	rule := Rule{Kind: Private, Thing: t}
	for _, f := range t.Fields {
		for _, member := range f.Enum {
			if at := clause.index(member); at >= 0 &&
				(t.placeIn(clause[at:]) == 1 && (f != t.Status() || slices.Contains(deeds, View)) || member == "draft") {
				rule.Field, rule.Value = f, member
			}
		}
	}
	isPublic := rule.Field == nil && r.says(func(other *sentence) bool {
		return slices.ContainsFunc(other.clauses(), func(c words) bool {
			return slices.Contains(r.ownedIn(other, c), t) && c.has("anyone|everyone|public|publicly|all users|any user|any visitor") &&
				c.has("view|read|see|list|browse|visible|is public|are public") && !c.refuses() && !c.has("only|share")
		})
	})
	if clause.has("list") && !clause.has("view|read|get|fetch|retrieve|access") {
		deeds = lists.Filter(deeds, func(deed Deed) bool { return deed != View })
	}
	rule.Deeds = lists.Filter(deeds, func(deed Deed) bool { return deed != Create && (!isPublic || deed != View && deed != List) })
	if len(rule.Deeds) > 0 {
		r.add(s, rule)
	}
}

func (r *reader) namesState(t *Thing, w words) bool {
	return t.Status() != nil && w.has(strings.Join(t.Status().Enum, "|"))
}

func (r *reader) readSignOut(s *sentence) {
	ends := s.has("invalid|invalidate|revoke|revocation|terminate|end|expire|destroy|until|no longer|stop|unusable|401") ||
		s.refuses() && !s.has("prevent") || s.has("token|credential") && s.has("after|once|make|render|was|has been|kill")
	ends = ends && !s.has("remain valid|stay valid|still valid|still work|keep work|not invalidate|not revoke") ||
		ends && s.has("other session|other token")
	if r.HasSignOut && s.has("sign out|log out|logout|signout|log off") && ends &&
		!s.has("client side|the client|browser|stateless|discard|device|all sessions|refresh|component|audit|redirect") {
		r.add(s, Rule{Kind: SignOut})
	}
}
