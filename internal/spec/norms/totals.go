package norms

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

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
			r.addTotals(s, results, price, isLoose)

			if all := lists.Filter(t.Fields, isResult); s.keepsPrice() && s.has(prices) &&
				len(all) > 0 && !t.IsCart() && price.IsEditable && slices.Contains(s.objects(), t) {
				r.add(s, Rule{Kind: Frozen, Thing: t, Field: all[0], Other: price})
			}
		}
	}
}

func (s *sentence) keepsPrice() bool {
	return s.has("at the time|at time of|at the moment|snapshot|captured|locked in|frozen") ||
		s.has("later|subsequent|afterwards|change") &&
			s.has("not affect|not change|not alter|not touch|no effect|unchanged|unaffected|as they were|as it was|remember|"+lasting) ||
		s.has("keep|retain|store|record|remember") && s.has("when they were placed|when it was placed|when ordered|at purchase|at checkout")
}

func (r *reader) addTotals(s *sentence, results []*Field, price *Field, isLoose bool) {
	for _, result := range results {
		isComputed := s.has(
			"sum|times|multiply|×|x|calculate|compute|derive|reflect|based on|twice|product of|equal|add up|added up|work out") ||
			s.has("match|come from|follow|made up|server") && s.has("line|item|price|quantity") && !s.has("filter|sort|payment") ||
			s.then.firstNumber() > 0 && !s.refuses()
		if isComputed && !s.then.has(lasting) {
			rule := Rule{Kind: Total, Thing: result.Thing, Field: result, Other: price, Loose: isLoose && !result.Is("subtotal")}
			if s.has("recalculate|recompute|whenever") {
				rule.Deeds = []Deed{Edit}
			}
			r.add(s, rule)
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
