package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

const caseless = "insensitive|insensitively|letter case|of case|ignore case|ignoring " +
	"letter|capitalization|capitalisation|casing|any case|different case|only in case|only by " +
	"case|upper|lowercase|regard to case|its case|the case|case aside|lower case|capital letter"

// repeatsValue tells a scenario whose When quotes what its Given does.
func (s *sentence) repeatsValue() bool {
	given, when := quoted(s.statement.Given), quoted(s.statement.When)
	return given != "" && slices.Equal(wordsOf(given), wordsOf(when)) && s.when.has(makings+"|register|sign up")
}

func (s *sentence) differsInCase() bool { return quoted(s.statement.Given) != quoted(s.statement.When) }

func quoted(text string) string {
	if match := quotation().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return mailbox().FindString(text)
}

func (r *reader) readUnique(s *sentence) {
	if s.has("not unique|not be unique") && !s.rejects() || s.has("combination|together|pair|concurrently|reveal|warn") ||
		wordsOf(s.statement.Text).has("idempotent|idempotency") || r.countsSeveral(s) {
		return
	}
	isShown := s.then.rejects() && s.repeatsValue()
	named := s.words
	if isShown && mailbox().MatchString(s.statement.When) {
		named = slices.Concat(named, nameOf("email"))
	}
	fields := r.fieldsOf(s, named, func(f *Field) bool {
		isName := f.IsInput && f.Type == Text && f.Enum == nil && f.Refers == nil && f.In == nil && !f.Is("password|description|id")
		isReference := slices.ContainsFunc(r.thingsIn(f.core()), func(t *Thing) bool { return t != f.Thing && !t.IsAccount })
		return isName && !isReference && (s.callsUnique(f) || s.forbidsRepeat(f) || s.namesOneBy(f) || isShown && (f.placeIn(s.when) >= 0 ||
			f.Is("email") && mailbox().MatchString(s.statement.When)))
	})
	if len(fields) > 1 && s.has("and the same|and same") || len(fields) > 0 && s.isScoped(fields[0]) {
		return
	}
	for _, f := range fields {
		perOwner := !f.Thing.IsAccount && s.has("per user|per owner|per customer|per member|per account|for each user")
		r.add(s, Rule{Kind: Unique, Thing: f.Thing, Field: f, Caseless: r.isCaseless(s, f) || isShown && s.differsInCase(), PerOwner: perOwner})
	}
	if len(fields) == 0 {
		r.readOnce(s)
	}
}

// countsSeveral tells "already has 3 loans", which is a quota, from "already has a loan".
func (r *reader) countsSeveral(s *sentence) bool {
	for at := range s.words {
		if count, isNumber := s.numberAt(at); isNumber && count > 1 && s.part(at-3, at).has("has|have|hold|own|keep|are") &&
			!s.isAt(at-1, "with|status|a") {
			return len(r.thingsIn(s.part(at+1, at+3))) > 0
		}
	}
	return false
}

// isCaseless also takes the word of a next sentence that names no other field.
func (r *reader) isCaseless(s *sentence, f *Field) bool {
	isOther := func(other *Field) bool { return other != f && other.Type == Text }
	return s.has(caseless) || s.next != nil && s.next.has(caseless) &&
		!s.next.has("search|filter|sort|sign in|log in") && len(f.Thing.fieldsIn(s.next.words, isOther)) == 0
}

// places gives where some words name a field by all of its name or by its last word, with the place after each.
func (f *Field) places(w words) (all [][2]int) {
	for at := range w {
		if length := f.startsAt(w, at); length > 0 && w[at+length-1].stem == f.core()[len(f.core())-1].stem {
			all = append(all, [2]int{at, at + length})
		}
	}
	return all
}

// callsUnique tells "a unique SKU", "SKU (unique)" and "the SKU and the barcode must be unique" from "a unique id, a name and…".
func (s *sentence) callsUnique(f *Field) bool {
	return s.then == nil && !s.has("generate|assign") && slices.ContainsFunc(f.places(s.words), func(place [2]int) bool {
		before, after := s.part(0, place[0]).without(f.Thing.Name()+"|of|the|a|each|on"), s.part(place[1], place[1]+9)
		between := after.before("unique|uniquely|uniqueness|distinct")
		isPredicate := between.without("globally|also|always|case|insensitively|required|and|,").endsIn("be|is|are|stay|remain") &&
			!between.without("globally|also|always|case|insensitively|required|and|,|be|is|are|must|shall|should|stay|remain").has(",|:|must|shall")
		return before.endsIn("unique|uniqueness|distinct") ||
			len(between) < len(after) && (isPredicate || len(between.without("(|:|,|string|required|address")) == 0 && !between.endsIn(","))
	})
}

// namesOneBy tells "one account per email", "a SKU identifies one product" and "a SKU may be used once".
func (s *sentence) namesOneBy(f *Field) bool {
	return s.then == nil && slices.ContainsFunc(f.places(s.words), func(place [2]int) bool {
		before, after := s.part(0, place[0]), s.part(place[1], place[1]+8).before("and|,")
		counted := before.part(len(before)-5, len(before))
		return before.endsIn("per|for each|for every|for any") && counted.has("one|single") && f.Thing.placeIn(counted) >= 0 ||
			after.has("identify|belong to|name") && after.has("one|single") && f.Thing.placeIn(after) >= 0 && len(before) <= 2 ||
			after.has("used once|registered once|appear once|not be reused|not repeat") ||
			len(before) <= 1 && s.refuses() && s.has("registered twice|used twice|taken twice")
	})
}

// isScoped tells a value that is unique only for a while, or among those that agree in another field that a probe would vary.
func (s *sentence) isScoped(f *Field) bool {
	at := s.index("within|per|in the same|in each")
	scope := s.part(at+1, at+4)
	isVaried := func(other *Field) bool { return other != f && other.IsInput && other.Refers == nil }
	return at >= 0 && (scope.has("minute|hour|day|week|month|year") || len(f.Thing.fieldsIn(scope, isVaried)) > 0)
}

// forbidsRepeat looks for a word of repetition next to the field.
func (s *sentence) forbidsRepeat(f *Field) bool {
	isLimited := s.has("only once|at most one|only one|no other|no two") && !s.has("user can|customer can")
	if !s.refuses() && !isLimited || s.has("sign in|log in|login|send|notification") && !s.has("register|sign up") {
		return false
	}
	return slices.ContainsFunc(f.places(s.words), func(place [2]int) bool {
		before, after := s.part(0, place[0]).without(f.Thing.Name()+"|a|an|the|one"), s.part(place[1], place[1]+12)
		return before.endsIn("same|duplicate|share|taken|existing|already registered|already used|reuse|registered") ||
			after.before("and|then").has("already|in use|is taken|exist|only once|at most one|only one|no other|another|twice|more than once")
	})
}

// readOnce reads "one review per product", of a thing that has no name of its own.
func (r *reader) readOnce(s *sentence) {
	isOnce := s.endsIn("once") || s.has("only one|at most one|only once|at most once|one per|limited to one|exactly one") ||
		s.has("more than one|more than once|twice|second|already|duplicate") && s.refuses()
	for _, t := range s.objects() {
		start, _ := t.Span()
		isHeld := slices.ContainsFunc(t.Holders(), func(holder *Thing) bool { return holder.placeIn(s.words) >= 0 })
		isSimple := start == nil && t.Amount() == nil && !r.namesState(t, s.words) &&
			len(lists.Filter(t.deedsIn(s.words), func(deed Deed) bool { return deed != Create })) == 0
		if isOnce && isHeld && isSimple && t.Can(Create) && t.placeIn(s.words) >= 0 &&
			!s.has("belong|each "+t.Name()) && (s.has(people) || s.has("per")) {
			r.add(s, Rule{Kind: Unique, Thing: t})
		}
	}
}
