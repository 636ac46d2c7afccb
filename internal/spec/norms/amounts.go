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
					rule.Deeds = append(rule.Deeds, deed)
				}
			}
			undoings := lists.Filter(rule.Deeds, func(deed Deed) bool {
				return deed == Delete || nameOf(string(deed)).has("cancel|refund|return|reject|void")
			})
			at := clause.index(lowering + "|" + raising)
			switch isNegated := clause.part(at-3, at).has(negations); {
			case isNegated:
			case one.amount.IsSigned:
				if rule.Kind = Adds; clause.has("change|adjust|apply|add|"+lowering) && !clause.refuses() && clause.has("by") {
					r.add(s, rule)
				}
			case len(undoings) > 0 && (clause.has(raising) || s.showsRise(one.level)):
				if first := clause.before(raising); first.has(lowering) &&
					first.has("place|create") && len(rule.Deeds) == len(undoings) && s.then == nil {
					r.add(s, Rule{Kind: Takes, Thing: t, Field: one.amount, Other: one.level})
				}
				rule.Kind, rule.Deeds = Restores, undoings
				r.add(s, rule)
			case len(undoings) == 0 && len(rule.Deeds) <= 1 && (clause.has(lowering) && !clause.refuses() || s.showsDrop(one.level)):
				rule.Kind = Takes
				r.add(s, rule)
			}
		}
	}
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

func (r *reader) readTotal(s *sentence) {
	const extras = "tax|vat|shipping cost|shipping fee|shipping charge|plus|delivery " +
		"fee|discount|coupon|surcharge|service fee|free shipping|promotion"
	for _, t := range r.Things {
		start, _ := t.Span()
		for _, holder := range t.Holders() {
			price := holder.Find(func(f *Field) bool { return f.Type == Number && f.IsShown && f.Is(prices) })
			isResult := func(f *Field) bool {
				return f.Type == Number && f.IsShown && !f.IsInput && f.In == nil &&
					f.Is("total|subtotal|cost|price|amount|fee|charge") && !f.Is("unit|tax|shipping|discount|item|count|quantity")
			}
			results := t.fieldsIn(s.outcome(), isResult)
			if all := lists.Filter(t.Fields, isResult); len(results) == 0 && len(all) == 1 && s.outcome().has("total|cost") {
				results = all
			}
			isOthers := len(s.objects()) > 0 && !slices.Contains(s.objects(), t) && !slices.Contains(s.objects(), holder)
			if price == nil || !t.Can(Create) || t.Amount() == nil && start == nil || isOthers {
				continue
			}
			isLoose := r.says(func(other *sentence) bool { return other.has(extras) && !other.has("no tax|out of scope") }) ||
				t.Find(func(f *Field) bool { return f.Type == Number && f.Is("tax|shipping|discount") }) != nil
			for _, result := range results {
				isComputed := s.has(
					"sum|times|multiply|×|x|calculate|compute|derive|reflect|based on|twice|product of|equal|add up|added up|work out") ||
					s.has("match|come from|follow|made up|server") && s.has("line|item|price|quantity") && !s.has("filter|sort|payment") ||
					s.then.firstNumber() > 0 && !s.refuses()
				if isComputed && !s.then.has(lasting) {
					rule := Rule{Kind: Total, Thing: t, Field: result, Other: price, Loose: isLoose && !result.Is("subtotal")}
					if s.has("recalculate|recompute|whenever") {
						rule.Deeds = []Deed{Edit}
					}
					r.add(s, rule)
				}
			}
			isKept := s.has("at the time|at time of|at the moment|snapshot|captured|locked in|frozen") ||
				s.has("later|subsequent|afterwards|change") &&
					s.has("not affect|not change|not alter|not touch|no effect|unchanged|unaffected|as they were|as it was|remember|"+lasting) ||
				s.has("keep|retain|store|record|remember") && s.has("when they were placed|when it was placed|when ordered|at purchase|at checkout")
			if all := lists.Filter(t.Fields, isResult); isKept && s.has(prices) &&
				len(all) > 0 && !t.IsCart() && price.IsEditable && slices.Contains(s.objects(), t) {
				r.add(s, Rule{Kind: Frozen, Thing: t, Field: all[0], Other: price})
			}
		}
	}
}

// readTally reads a count or an average that a holder shows of the things that belong to it.
func (r *reader) readTally(s *sentence) {
	if s.rejects() || s.has("approved|published|active|open|completed|unread|periodically|nightly|eventually|weighted") {
		return
	}
	for _, t := range r.Things {
		for _, holder := range t.Holders() {
			for _, f := range holder.Fields {
				if f.Type != Number || f.IsInput || !f.IsShown || f.In != nil || !t.Can(Create) {
					continue
				}
				averaged := t.Find(func(own *Field) bool {
					return own.Type == Number && own.IsInput && own.Refers == nil && (f.Is(own.Name) || f.Is("rating") && own.Is("star|score"))
				})
				switch {
				case f.Is("count|num|number|total") && t.placeIn(nameOf(f.Name)) >= 0 && t.placeIn(s.words) >= 0 && s.has("count|number of|how many"):
					r.add(s, Rule{Kind: Tally, Thing: t, Other: f})
				case averaged != nil && !f.Is("count|num|number|total") && s.has("average|mean") &&
					(f.placeIn(s.words) >= 0 || averaged.placeIn(s.words) >= 0):
					r.add(s, Rule{Kind: Tally, Thing: t, Field: averaged, Other: f})
				}
			}
		}
	}
}
