package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

// grant is how firmly a clause keeps something from ordinary users.
type grant int

const (
	open grant = iota
	// given only says that a higher role can do it, denied that an ordinary user cannot, and reserved that only a higher role can.
	given
	denied
	reserved
)

func (r *reader) grantOf(s *sentence, clause words) grant {
	at := clause.index(privileged)
	isQualified := clause.has("that|which|if|when|with|without|after|once|until|unless|more|twice|same|directly|already|before")
	switch {
	case clause.has(owners+"|their|else") || clause.namesStranger() || s.hasTwoPeople():
		return open
	case at < 0 && (!clause.has(people) || !r.HasRoles):
		return open
	case at < 0 && (slices.Contains(s.statuses(), 403) || clause.has("forbidden")):
		return denied
	case at < 0 && s.then == nil && clause.has("can not|must not|shall not|may not") && !isQualified && clause.index(people) < 3:
		return denied
	case at < 0:
		return open
	case clause.part(at-5, at).has("only|restrict|require|reserve|limit|non|it takes") || clause.part(at+1, at+3).has("only|alone"),
		clause.isAt(at+1, "action|task|job|privilege|operation") && clause.part(at-3, at).has("is|are"),
		s.refuses() && clause.part(at-4, at).has("not|without|other than|unless|except|lack"),
		s.next != nil && s.next.refuses() && (s.next.part(0, 4).has("everyone else|anyone else|non|regular|ordinary") ||
			s.next.part(0, 4).namesStranger() || s.next.words[0].text == "others" || s.next.part(0, 3).has(people) && s.next.has("403")):
		return reserved
	case r.HasRoles && at < 2 && s.then == nil && !clause.refuses() &&
		!clause.has("any|all|every|also|and user|and customer|or user|or customer"):
		return given
	}
	return open
}

// readRoles needs the API to document a denial, unless the sentence leaves no doubt.
func (r *reader) readRoles(s *sentence) {
	for _, clause := range s.clauses() {
		firmness := r.grantOf(s, clause)
		if firmness == open {
			continue
		}
		if s.then != nil {
			clause = s.when
		}
		// Each verb is about the next thing that is named, or else the last.
		start, things := 0, lists.Filter(r.thingsIn(clause), func(t *Thing) bool { return !t.IsAccount })
		if len(things) == 0 && firmness == reserved { // "Shipping is for staff" names only the action.
			things = lists.Filter(r.Things, func(t *Thing) bool {
				return slices.ContainsFunc(t.deedsIn(clause), func(deed Deed) bool { return deed[0] != ':' && slices.Contains(t.Guarded, deed) })
			})
		}
		for i, t := range things {
			end := max(t.placeIn(clause), start)
			if i == len(things)-1 {
				end = len(clause)
			}
			// One field or one state may be reserved while the rest is not.
			deeds, isOfState := r.reservedIn(s, t, clause, clause[start:end], firmness, len(things) == 1)
			if start = end; len(deeds) > 0 && (!isOfState || !r.isForAnyone(t, deeds[0])) {
				r.add(s, Rule{Kind: Role, Thing: t, Deeds: deeds, Doubt: r.doubtOfRole(t, deeds, firmness)})
			}
		}
	}
}

// doubtOfRole is for "admins can delete reviews", which does not keep authors from deleting their own.
func (r *reader) doubtOfRole(t *Thing, deeds []Deed, firmness grant) string {
	if firmness == given && !slices.ContainsFunc(deeds, func(deed Deed) bool { return deed != Edit && deed != Delete }) &&
		!slices.Contains(t.Guarded, Create) && r.isForAnyone(t, Create) {
		return "the sentence does not say that its maker may not"
	}
	return ""
}

// reservedIn gives the deeds that a part of a clause keeps from ordinary users, and whether the clause names a state.
func (r *reader) reservedIn(s *sentence, t *Thing, clause, part words, firmness grant, isAlone bool) ([]Deed, bool) {
	isPart := len(t.fieldsIn(clause.before("with|("), func(f *Field) bool { return f.Refers == nil })) > 0
	isOfState := slices.ContainsFunc(t.mentionsIn(clause), func(m mention) bool { return m.deed == "" })
	// "Paid orders cannot be cancelled, except by an admin" says nothing of who cancels in the other states.
	isPlaced := isOfState && slices.ContainsFunc(t.claimsOf(s), func(c claim) bool { return len(c.barred) == 0 || len(c.allowed) > 0 })
	deeds := lists.Filter(t.deedsIn(part), func(deed Deed) bool {
		isRead, isGuarded := deed == View || deed == List, slices.Contains(t.Guarded, deed)
		switch {
		case isPart && deed == Edit, isOfState && (firmness != reserved || !isPlaced || deed[0] == ':'):
			return false
		case isRead:
			return isGuarded && firmness != given && !clause.has("all|any|every|manage")
		case firmness == given:
			return isGuarded && !r.isForAnyone(t, deed)
		}
		return isGuarded || firmness == reserved && isAlone
	})
	return deeds, isOfState
}

// isForAnyone reports whether some sentence has an ordinary user do a deed.
func (r *reader) isForAnyone(t *Thing, deed Deed) bool {
	return r.says(func(s *sentence) bool {
		return slices.Contains(s.things, t) && !s.refuses() && s.has(people+"|seller|vendor|"+owners) && slices.Contains(t.deedsIn(s.words), deed)
	})
}
