package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

const (
	stocks   = "stock|inventory|available|availability|remaining|balance|left|on hand|quantity"
	lowering = "reduce|decrease|decrement|deduct|subtract|lower|go " +
		"down|drop|reserve|take|consume|debit|fall|shrink|come off|diminish|allocate|" +
		outOfStock
	outOfStock = "from stock|from the stock|from inventory|from the inventory"
	raising    = "restore|release|return|restock|replenish|back|increase|increment|credit|again|added to|go up|rise|reinstate|recover"
)

// supply is a number of a holder that a thing draws on.
type supply struct {
	amount, level *Field
}

// supplies pairs the amounts of things with the numbers of their holders that a sentence names. A level's own name need not be used:
// "stock" also means a field called inventory.
func (r *reader) supplies(s *sentence, levels string) (all []supply) {
	for _, t := range r.Things {
		for _, holder := range t.Holders() {
			named := s.levelsOf(t, holder, levels)
			if t.Amount() != nil && t.Can(Create) && len(named) > 0 {
				all = append(all, supply{t.Amount(), named[0]})
			}
		}
	}
	// A cart that is named beside its order only says where the lines come from.
	if slices.ContainsFunc(s.objects(), func(t *Thing) bool { return t.From != nil }) || !s.has("add|put|increase|update|change|set") {
		all = lists.Filter(all, func(one supply) bool { return !one.amount.Thing.IsCart() })
	}
	// The thing that the sentence names first is the one that draws. If it names none, any but a signed correction does.
	for _, t := range s.objects() {
		if own := lists.Filter(all, func(one supply) bool { return one.amount.Thing == t }); len(own) > 0 {
			return own
		}
	}
	all = lists.Filter(all, func(one supply) bool {
		isAboutOthers := slices.ContainsFunc(s.objects(), func(t *Thing) bool { return t != one.level.Thing && t.Can(Create) })
		return !isAboutOthers && !one.amount.IsSigned && !one.amount.Thing.IsCart()
	})
	if len(all) > 1 {
		return nil
	}
	return all
}

// levelsOf gives the numbers of a holder that a sentence may mean.
func (s *sentence) levelsOf(t, holder *Thing, levels string) []*Field {
	isLevel := func(f *Field) bool { return f.Type == Number && f.IsShown && f.In == nil && f.Is(levels) }
	named, candidates := holder.fieldsIn(s.words, isLevel),
		lists.Filter(holder.Fields, func(f *Field) bool { return isLevel(f) && f.Is(stocks) })
	if len(named) > 1 {
		named = lists.Filter(named, func(f *Field) bool { return !nameOf(f.Name).endsIn("quantity") || len(f.core()) > 1 })
	}
	if len(named) == 0 && (s.has("stock|inventory|restock|oversell|available|shelf") ||
		s.has("unit|quantity") && s.has("back|restore|release")) {
		if named = lists.Filter(candidates, func(f *Field) bool { return f.Is("available") }); len(named) == 0 && len(candidates) == 1 {
			named = candidates
		}
	}
	// "A room that seats 4" names no field, and the room has only one that could be meant.
	if all := lists.Filter(holder.Fields, isLevel); len(named) == 0 &&
		len(all) == 1 && holder.placeIn(s.given) >= 0 && s.given.firstNumber() >= 0 &&
		t.Amount() != nil && (t.Amount().placeIn(s.when) >= 0 || s.given.has("unit|left|available")) {
		named = all
	}
	return named
}

func (r *reader) readWithin(s *sentence) {
	const excess = "exceed|more|greater|larger|above|over|beyond|insufficient|" +
		"enough|sufficient|negative|below zero|oversell|out of stock|only|" +
		"short|shortage|cover|lack|run out|too many|sold out"
	isExcess := s.has(excess) && (s.refuses() || s.has("enough|sufficient")) ||
		s.has("within|limited to|limited by|at most|up to") && s.has("must|shall") ||
		s.has("only") && s.has("in stock") && s.has("accept|place|order") && !s.has("list|show|filter|return")
	if s.then != nil {
		isExcess = s.then.rejects() && (s.has(excess) || s.when.firstNumber() > s.given.firstNumber() && s.given.firstNumber() >= 0)
	}
	if !isExcess {
		return
	}
	for _, one := range r.supplies(s, stocks+"|capacity|seat|max|maximum|limit") {
		isOwnBound := one.level.IsInput && len(s.objects()) == 1 && s.objects()[0] == one.level.Thing && !s.has("oversell|never")
		if !isOwnBound || s.then != nil {
			r.add(s, Rule{Kind: Within, Thing: one.amount.Thing, Field: one.amount, Other: one.level})
		}
	}
	for _, t := range s.objects() {
		for _, holder := range t.Holders() {
			limits := holder.fieldsIn(s.words, func(f *Field) bool { return f.Type == Number && f.IsInput && f.Is("capacity|max|maximum|limit") })
			if t.Amount() == nil && len(limits) == 1 && t.Can(Create) {
				r.add(s, Rule{Kind: Quota, Thing: t, Other: limits[0]})
			}
		}
	}
}

// firstNumber gives -1 if there is none.
func (w words) firstNumber() float64 {
	for at := range w {
		if number, isNumber := w.numberAt(at); isNumber {
			return number
		}
	}
	return -1
}

func (r *reader) readStock(s *sentence) {
	if s.outcome().rejects() && !s.has("otherwise") && s.isAt(0, "if") || s.then.rejects() {
		return
	}
	for _, clause := range s.clauses() {
		for _, one := range r.supplies(s, stocks) {
			t := one.amount.Thing
			rule := Rule{Thing: t, Field: one.amount, Other: one.level}
			rule.Deeds = s.movesDone(t, clause)
			r.addStock(s, clause, rule)
		}
	}
}

func (r *reader) addStock(s *sentence, clause words, rule Rule) {
	undoings := lists.Filter(rule.Deeds, func(deed Deed) bool {
		return deed == Delete || nameOf(string(deed)).has("cancel|refund|return|reject|void")
	})
	at := clause.index(lowering + "|" + raising)
	switch isNegated := clause.part(at-3, at).has(negations); {
	case isNegated:
	case rule.Field.IsSigned:
		if rule.Kind = Adds; clause.has("change|adjust|apply|add|"+lowering) && !clause.refuses() && clause.has("by") {
			r.add(s, rule)
		}
	case len(undoings) > 0 && (clause.has(raising) || s.showsRise(rule.Other)):
		if first := clause.before(raising); first.has(lowering) &&
			first.has("place|create") && len(rule.Deeds) == len(undoings) && s.then == nil {
			r.add(s, Rule{Kind: Takes, Thing: rule.Thing, Field: rule.Field, Other: rule.Other})
		}
		rule.Kind, rule.Deeds = Restores, undoings
		r.add(s, rule)
	case len(undoings) == 0 && len(rule.Deeds) <= 1 && (clause.has(lowering) && !clause.refuses() || s.showsDrop(rule.Other)):
		rule.Kind = Takes
		r.add(s, rule)
	}
}

// movesDone gives the moves and the deletion that a clause, or a When, does to a thing.
func (s *sentence) movesDone(t *Thing, clause words) (deeds []Deed) {
	named := clause
	if s.then != nil {
		named = s.when
	}
	for _, deed := range append(t.moves(), Delete) {
		at := named.index(string(deed) + "|" + t.Target(deed))
		isDone := at >= 0 && (t.placeIn(named.part(at+1, at+2)) != 0 || named.isAt(at+2, "s") ||
			!named.part(0, at).endsIn("a|or|an|the")) && !named.part(0, at).endsIn("status")
		if t.Can(deed) && (deed == Delete || t.Target(deed) != t.Status().Enum[0]) &&
			(deed == Delete && named.hasVerb(deletions) && t.placeIn(named) >= 0 && !named.has(outOfStock) || deed != Delete && isDone) {
			deeds = append(deeds, deed)
		}
	}
	return deeds
}

// showsDrop tells a scenario whose Then has what is left of its Given after its When.
func (s *sentence) showsDrop(level *Field) bool {
	had, taken := s.given.firstNumber(), s.when.firstNumber()
	return taken > 0 && had >= taken && slices.ContainsFunc(s.then.split("and|,"), func(part words) bool {
		return (level.placeIn(part) >= 0 || part.has(stocks)) && part.firstNumber() == had-taken
	})
}

// showsRise tells a scenario whose Then has the two numbers of its Given, added up.
func (s *sentence) showsRise(level *Field) bool {
	var sum, count float64
	for at := range s.given {
		if number, isNumber := s.given.numberAt(at); isNumber {
			sum, count = sum+number, count+1
		}
	}
	return count == 2 && s.then.firstNumber() == sum && (level.placeIn(s.then) >= 0 || s.then.has(stocks))
}
