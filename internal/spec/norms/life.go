package norms

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// readInitial reads what a field is when nothing sets it.
func (r *reader) readInitial(s *sentence) {
	w := s.outcome()
	const starts = "default|initial|initially|start as|start in|start with|start out|start at|begin as|begin in|created with|created as|" +
		"created in|create it with|create it in"
	isNew := w.has(starts) || s.has("new|newly|create|place") &&
		w.has("with status|with the status|with a status|in status|in the state|has the status|have the status|has status|have status") ||
		s.isAt(0, "new|a new|a newly|newly|a fresh|every new") && s.part(2, 6).has("is|are|be") && len(s.words) <= 7
	if !isNew || w.refuses() || s.has("page|sort|filter|list") || len(s.objects()) == 0 {
		return
	}
	t := s.objects()[slices.IndexFunc(append(s.objects(), nil), func(t *Thing) bool { return t == nil || t.memberIn(w) })%len(s.objects())]
	for _, f := range t.Fields {
		from := max(w.index(starts+"|status"), 0)
		near := w.part(from-3, from+8).before("→|can|may|then")
		members := lists.Filter(f.Enum, func(member string) bool { return near.has(member) })
		value, isNumber := near.numberAt(near.index("default") + 2)
		switch {
		case !f.IsShown || f.In != nil:
		case len(members) == 1 && (f == t.Status() || f.placeIn(w) >= 0) && (s.then == nil || !f.IsInput):
			r.add(s, Rule{Kind: Initial, Thing: t, Field: f, Value: members[0]})
		case f.placeIn(w.part(from-3, from)) < 0 || !near.has("default to"):
		case f.Type == Number && isNumber:
			r.add(s, Rule{Kind: Initial, Thing: t, Field: f, Least: &value})
		case f.Type == Flag && near.has("default to true|default to false"):
			r.add(s, Rule{Kind: Initial, Thing: t, Field: f, Value: near[near.index("true|false")].text})
		}
	}
}

func (t *Thing) memberIn(w words) bool {
	return t.Find(func(f *Field) bool { return len(f.Enum) > 0 && w.has(strings.Join(f.Enum, "|")) }) != nil
}

// readDeletion reads what deleting a holder does to the things that belong to it.
func (r *reader) readDeletion(s *sentence) {
	if !s.has(deletions) || s.namesStranger() || s.has("cart|basket|=|parameter|force|optional") {
		return
	}
	for _, t := range s.objects() {
		for _, holder := range t.Holders() {
			at, own := holder.placeIn(s.words), t.placeIn(s.words)
			if at < 0 || own < at && s.then == nil && !s.has("when its|when their|with its|with their") || !holder.Can(Delete) || !t.Can(Create) ||
				s.then != nil && t.placeIn(s.when) >= 0 {
				continue
			}
			rule := Rule{Thing: t, Holder: holder}
			if t.Status() != nil {
				rule.States = lists.Filter(t.Status().Enum, func(state string) bool { return s.has(state) })
			}
			isKept := s.has("remain|keep|retain|preserve|intact|affect|history|unassign|move|not delete its|not remove its|not delete the|" +
				"not remove the")
			isBarred := s.outcome().rejects() || s.has("not be deleted|not be removed|not delete|not remove|not allow|not be able") ||
				s.has("only") && s.has("no")
			switch {
			case isKept && !s.outcome().rejects():
			case isBarred && !s.has(privileged+" can|only its|only the|403"):
				rule.Kind = Restrict
				r.add(s, rule)
			case !s.refuses() && own > at && s.part(own, own+5).has(deletions) && s.part(0, own).has(deletions) && s.then == nil,
				!s.refuses() && s.has("cascade|also|too|as well|along with|together with|all its|all of its|all their|all associated|delete its|"+
					"remove its|and its"):
				rule.Kind = Cascade
				r.add(s, rule)
			}
		}
	}
}

// markedIn finds a state or a flag that stands before a thing's name, or after "that is": an archived project, an inactive product.
func (t *Thing) markedIn(w words) (field *Field, value string) {
	at := t.placeIn(w)
	if at < 0 {
		return nil, ""
	}
	near := slices.Concat(w.part(at-1, at), w.part(at+1, at+5).before("can|must|shall|may|,"))
	if !w.part(at+1, at+3).has("is|are|has") {
		near = w.part(at-1, at)
	}
	for _, f := range t.Fields {
		name := f.core()[0].text
		switch {
		case f.In != nil || !f.IsShown:
		case f.Type == Flag && near.has("in"+name+"|un"+name+"|not "+name) || f.Type == Flag && f.Is("active") && near.has("deactivated"):
			return f, "false"
		case f.Type == Flag && near.has(name):
			return f, "true"
		case f == t.Status() && !near.has("not"):
			if i := slices.IndexFunc(f.Enum, func(state string) bool { return near.has(state) }); i >= 0 {
				return f, f.Enum[i]
			}
		}
	}
	return nil, ""
}

func (r *reader) readUnusable(s *sentence) {
	isOnly := s.isAt(0, "only") && !s.refuses()
	if !isOnly && !s.refuses() || s.has(deletions+"|unless|except|exceed|already|more than") || !isOnly && s.has("only") ||
		s.then != nil && !s.then.rejects() {
		return
	}
	for _, t := range s.objects() {
		for _, holder := range t.Holders() {
			isMade := s.has(strings.Join(append([]string{makings, "buy|bought|purchase", "be " + t.Name(), "to " + t.Name(), "not " + t.Name()},
				t.Verbs...), "|")) ||
				s.isAt(0, t.Name())
			f, value := holder.markedIn(s.words)
			if isOnly { // "Only active products can be ordered."
				value = map[string]string{"true": "false", "false": "true"}[value]
			}
			if value != "" && isMade && t.Can(Create) && t.placeIn(s.words) >= 0 {
				r.add(s, Rule{Kind: Unusable, Thing: t, Other: f, Value: value})
			}
		}
	}
}

// readListing reads the order of a listing that nothing is asked of, and what it leaves out.
func (r *reader) readListing(s *sentence) {
	if len(s.objects()) == 0 || !s.objects()[0].Can(List) || s.then != nil {
		return
	}
	t := s.objects()[0]
	if f, value := t.markedIn(s.words); f != nil && s.has("hide|hidden|exclude|omit|not appear|not be listed|not be shown") &&
		s.has("list|catalog|catalogue") && !s.has(owners) {
		r.add(s, Rule{Kind: Hidden, Thing: t, Field: f, Value: value})
	}
	if s.has("sortable|or oldest|or newest|can sort|able to sort|option|requested") || len(s.objects()) > 1 && s.objects()[1].Parent == t {
		return
	}
	start, _ := t.Span()
	switch {
	case s.has("updated|modified|activity|due|priority|pinned"):
	case s.has("earliest first|soonest first|chronological order") && start != nil && !s.has("reverse"):
		r.add(s, Rule{Kind: Sorted, Thing: t, Field: start})
	case t.Find(func(f *Field) bool { return f.Type == Time && f.IsInput }) != nil: // It is open which time is meant.
	case s.has("newest first|most recent first|latest first|newest to oldest|reverse chronological"):
		r.add(s, Rule{Kind: Sorted, Thing: t, Descending: true})
	case s.has("oldest first|oldest to newest"):
		r.add(s, Rule{Kind: Sorted, Thing: t})
	}
}

// readCart reads what ordering does to a cart, and that an empty one cannot be ordered.
func (r *reader) readCart(s *sentence) {
	cart := lists.Find(r.Things, (*Thing).IsCart)
	order := lists.Find(r.Things, func(t *Thing) bool { return t.From != nil })
	if cart == nil || order == nil || !s.has("cart|basket") || !s.has("empty|clear") || !s.has("checkout|check out|"+order.Name()) {
		return
	}
	isEmpty := s.has("empty cart|empty basket|cart is empty|basket is empty")
	lines := order.Find(func(f *Field) bool { return f.Type == Many && f.IsInput })
	if isEmpty && s.outcome().rejects() && lines != nil {
		r.add(s, Rule{Kind: Bound, Thing: order, Field: lines, Least: new(1.0)})
	}
	if w := s.outcome(); w.has("empty the|empty their|clear the|clear their|is cleared|be cleared|be emptied|is emptied") &&
		!w.has(negations) && !w.rejects() ||
		s.then.has("empty") && !s.refuses() {
		r.add(s, Rule{Kind: Empties, Thing: order, Holder: cart})
	}
}
