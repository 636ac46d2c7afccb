package norms

import (
	"math"
	"slices"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
)

// bound is a limit in a sentence, with the places of its words.
type bound struct {
	from, to    int
	least, most *float64
	isOpen      bool
}

func (w words) boundAt(at int, refuses bool) (b bound, found bool) {
	number, isNumber := w.numberAt(at)
	b, before := bound{from: at, to: at + 1}, w[:at].without("of|is|be|a|an|length|to")
	other, isRange := w.numberAt(at + 2)
	isMore := before.endsIn("more than|greater than|longer than|larger than|higher than|exceed|over|above|>")
	isLess := before.endsIn("less than|fewer than|shorter than|smaller than|lower than|below|under|<")
	switch {
	case w.isAt(at, "positive") && !w.forbidsAt(at, refuses) || w.isAt(at, "positive") && before.endsIn("non"):
		b.least, b.isOpen = new(0.0), true
	case w.isAt(at, "negative") && (refuses || before.endsIn("non")):
		b.least, b.isOpen = new(0.0), w.part(at-2, at+3).has("zero or|or zero") || w.part(at-3, at).has("zero or")
	case !isNumber || w.isAt(at+1, "%|:") || w.isAt(at-1, ":") && w.isAt(at+1, "to") && len(w[at].text) == 2 && w[at].text[0] == '0':
		return b, false
	case isRange && other > number && (w.isAt(at+1, "to|through") || w.isAt(at+1, "and") && before.endsIn("between")):
		b.least, b.most, b.to = &number, &other, at+3
	case before.endsIn("at least|minimum|min|≥|greater than or equal") || w.isAt(at+1, "or more|or greater|or higher") && !refuses:
		b.least = &number
	case before.endsIn("at most|up|maximum|max|limit|capped at|≤|less than or equal") || w.isAt(at+1, "or fewer|or less") && !refuses:
		b.most = &number
	case w.isAt(at+1, "or less|or fewer|or below"):
		b.least, b.isOpen = &number, true
	case isMore || isLess:
		forbids := w.forbidsAt(len(before), refuses)
		if b.isOpen = !forbids; isMore == forbids {
			b.most = &number
		} else {
			b.least = &number
		}
	default:
		return b, false
	}
	return b, true
}

// forbidsAt tells a comparison that is forbidden ("reject more than 5", "no more than 5") from one that is demanded ("must be more than 0,
// or it is rejected").
func (w words) forbidsAt(at int, refuses bool) bool {
	isNegated := w.part(at-5, at).has("no|not|never|nor")
	for modal := at - 1; modal >= 0; modal-- {
		if w.isAt(modal, "must|shall|should|can|may") {
			return w[modal:at].has(refusals+"|not allow|not accept|not permit") != isNegated || w.isAt(modal+1, "not|never")
		}
	}
	return (w.rejects() || refuses && !isNegated) != isNegated
}

func (r *reader) readBounds(s *sentence) {
	if s.then != nil ||
		s.has("support at least|page|paginate|filter|search|per second|per minute|per "+
			"hour|discount|free|warn|alert|flag|low|truncate|clamp|recommend") ||
		s.has("if|when|while|where") && !s.refuses() {
		return
	}
	for at := 0; at < len(s.words); at++ {
		b, found := s.boundAt(at, s.refuses())
		if !found {
			continue
		}
		at = b.to - 1
		if !r.readSpanBound(s, b) && !r.readQuota(s, b) {
			r.readFieldBound(s, b)
		}
	}
}

// readEmpty reads "an order with no items is refused".
func (r *reader) readEmpty(s *sentence) {
	for _, t := range s.objects() {
		isEmpty := s.has("empty " + t.Name() + "|no item|no line|without item|without line|without any item|empty list|empty item")
		if amount := t.Amount(); isEmpty && s.outcome().rejects() && t.From == nil &&
			amount != nil && amount.In != nil && amount.In.Type == Many {
			r.add(s, Rule{Kind: Bound, Thing: t, Field: amount.In, Least: new(1.0)})
		}
	}
}

func (r *reader) readFieldBound(s *sentence, b bound) {
	isLength := s.part(b.to, b.to+3).has("character|char|letter") || s.part(b.from-4, b.from).has("length")
	fits := func(f *Field) bool {
		return (f.IsInput || f.IsEditable) && f.Refers == nil &&
			(isLength && f.Type == Text && f.Enum == nil || !isLength && f.Type == Number && !f.IsSigned)
	}
	fields := r.fieldsOf(s, s.part(b.to, b.to+1), func(f *Field) bool { return fits(f) || f.Type == Many && f.IsInput })
	if objects := s.objects(); len(fields) == 0 && len(objects) > 0 &&
		s.isAt(b.to, "line|item|product") && s.has("have|contain|include|consist|need|require") {
		if amount := objects[0].Amount(); amount != nil && amount.In != nil && amount.In.Type == Many {
			fields = []*Field{amount.In}
		}
	}
	if objects := s.objects(); len(fields) == 0 && len(objects) > 0 && s.isAt(b.to, "unit") && s.has("line") && objects[0].Amount() != nil {
		fields = []*Field{objects[0].Amount()}
	}
	isBare := isLength || b.to >= len(s.words) ||
		s.isAt(b.to, ",|)|(|and|or|inclusive|integer|whole|number|star|unit|with|must|shall|is|are|per|for|on|in|at")
	for from := b.from - 1; len(fields) == 0 && isBare && from >= max(b.from-9, 0); from-- {
		if len(r.fieldsOf(s, s.part(from, from+1), func(f *Field) bool { return !fits(f) && f.Type != Many && f.Refers == nil })) > 0 &&
			len(r.fieldsOf(s, s.part(from, from+1), fits)) == 0 {
			return // The nearest field is one that is not sent.
		}
		fields = r.fieldsOf(s, s.part(from, b.from), fits)
		if fields = fields[:min(1, len(fields))]; len(fields) > 0 && from == 2 && s.isAt(1, "and") { // "Price and stock must be…"
			fields = append(fields, r.fieldsOf(s, s.part(0, 1), fits)...)
		}
	}
	r.addBounds(s, b, fields)
}

func (r *reader) addBounds(s *sentence, b bound, fields []*Field) {
	for _, f := range fields {
		rule, step := Rule{Kind: Bound, Thing: f.Thing, Field: f, Least: b.least, Most: b.most}, 0.01
		if f.IsWhole || f.Type != Number {
			step = 1
		}
		if b.isOpen && b.least != nil {
			rule.Least = new(*b.least + step)
		} else if b.isOpen {
			rule.Most = new(*b.most - step)
		}
		if rule.Least != nil && step == 1 {
			rule.Least = new(math.Ceil(*rule.Least))
		}
		if f.IsWhole && f.Is(prices+"|amount|cent") && !s.part(b.to, b.to+1).has("cent") {
			rule.Most = nil // The spec may count in dollars, and the API in cents.
		}
		if rule.Least != nil || rule.Most != nil && *rule.Most > 0 {
			r.add(s, rule)
		}
	}
}

// readQuota reads "at most 5 active loans". A limit within a period of time is another rule, which is not read.
func (r *reader) readQuota(s *sentence, b bound) bool {
	counted := r.thingsIn(s.part(b.to, b.to+2))
	isList := func(f *Field) bool { return f.Type == Many && f.IsInput }
	if len(counted) == 0 || b.most == nil || len(r.fieldsOf(s, s.part(b.to, b.to+2), isList)) > 0 {
		return false
	}
	t := counted[0]
	// "Borrow at most 5 books" counts loans.
	isReferred := slices.ContainsFunc(r.Things, func(other *Thing) bool { return other.Parent != t && slices.Contains(other.Holders(), t) })
	isCounted := s.has("create|save|store|own") || !isReferred && s.has("per|have|hold|keep|add|limit")
	// A quota for each value of a plain field would not be reached, since a probe varies that field.
	isPerValue := len(t.fieldsIn(s.part(0, b.from), func(f *Field) bool {
		return f.IsInput && f.Refers == nil && f.Type == Text && f.Enum == nil
	})) > 0
	if b.most != nil && !b.isOpen && *b.most > 1 && t.Can(Create) && !t.IsAccount && !isPerValue &&
		isCounted && !s.has("day|week|month|request|return|show|list") {
		holder := lists.Find(t.Holders(), func(holder *Thing) bool { return holder.placeIn(s.words) >= 0 })
		r.add(s, Rule{Kind: Quota, Thing: t, Holder: holder, Most: b.most})
	}
	return true
}

func (r *reader) readSpanBound(s *sentence, b bound) bool {
	units := map[string]time.Duration{
		"minut": time.Minute, "hour": time.Hour, "day": 24 * time.Hour, "night": 24 * time.Hour, "week": 168 * time.Hour,
	}
	if b.to >= len(s.words) || units[s.words[b.to].stem] == 0 {
		return false
	}
	for _, t := range s.objects() {
		if start, _ := t.Span(); start != nil && b.most != nil && s.has("last|duration|long|longer|length|span|exceed") &&
			!s.part(b.to, b.to+4).has("advance|ahead|before|after|future|from|per") {
			r.add(s, Rule{Kind: Lasts, Thing: t, Longest: time.Duration(*b.most * float64(units[s.words[b.to].stem]))})
		}
	}
	return true
}
