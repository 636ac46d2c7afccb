package probes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// The tests of an order. A bare name such as rating may mean either.
const (
	ascending  = "ascending"
	descending = "descending"
	eitherWay  = "sorted"
)

// ordering is a way to ask for a listing's order. One that is not sure is only a guess at what a free parameter takes.
type ordering struct {
	query      script.Values
	field, way string
	isSure     bool
}

func isDirection(p model.Parameter) bool {
	if p.Schema.Enum != nil {
		return !slices.ContainsFunc(p.Schema.Enum, func(member any) bool {
			return !text.OneOf(text.Fold(step.Text(member)), "asc", "desc", ascending, descending)
		})
	}
	return text.OneOf(text.Fold(step.Text(p.Schema.Default)), "asc", "desc") ||
		text.OneOf(text.Fold(p.Name), "direction", "dir", "sortdir", "sortdirection", "sortorder")
}

func isSort(p model.Parameter) bool {
	return text.OneOf(text.Fold(p.Name), "sort", "sortby", "ordering", "order", "orderby", "sortfield", "sortkey") && !isDirection(p)
}

func probeSort(s *script.Script, op *model.Operation) string {
	const most = 10
	p := lists.Find(queryOf(op), isSort)
	if p.Name == "" {
		return ""
	}
	l := shelfOf(s, op)
	if l == nil || l.key == "" || op.IsFiltered() {
		return ""
	}
	orderings := l.orderings(p)
	if orderings = orderings[:min(len(orderings), most)]; len(orderings) == 0 {
		return ""
	}
	l.stock(3, func(i int) script.Values { return l.outOfOrder(orderings, i) })
	all, isShown := l.survey(), false
	for _, o := range orderings {
		if subject := l.sortedPart(all, o.field); subject != "" {
			isShown = l.judgeOrder(o, subject+" is "+o.way) || isShown
		}
	}
	if !isShown {
		s.NotShown("no value of " + p.Name + " is known by which the items of " + op.Route() + " differ")
	}
	return op.Route() + " lists in the order that " + p.Name + " asks for"
}

func (l *shelf) judgeOrder(o ordering, claim string) bool {
	l.Look(l.call(o.query))
	if !o.isSure && !l.Holds("success") {
		return false
	}
	if l.Say("all pages"); !o.isSure && !l.Holds(claim) {
		return false
	}
	l.Say("expect %s", claim)
	return true
}

// outOfOrder gives the i-th of three items values that neither rise nor fall with i.
func (l *shelf) outOfOrder(orderings []ordering, i int) script.Values {
	const length = 10
	values := script.Values{}
	for _, o := range orderings {
		own := l.takes(o.field)
		if number := uneven(own, i); number != "" {
			values[o.field] = number
		} else if isPlainText(own) && model.EndsIn(o.field, "name", "title") &&
			own.MinLength <= length && cmp.Or(own.MaxLength, length) >= length {
			values[o.field] = fmt.Sprintf(`"%c{{random.%s:%d}}"`, "mxc"[i], l.Label("sorted"), length-1)
		}
	}
	return values
}

// sortedPart gives the JSONPath of the values to judge: those of the clause's own three items if they differ, and otherwise all.
// It is empty if no order would show.
func (l *shelf) sortedPart(all []entry, field string) string {
	differing := func(entries []entry) int {
		var values []any
		for _, e := range entries {
			value := api.FieldOf(e.fields, field)
			if value != nil && value != "" && len(values) < 3 &&
				!slices.ContainsFunc(values, func(other any) bool { return step.Order(value, other) == 0 }) {
				values = append(values, value)
			}
		}
		return len(values)
	}
	own, selector := lists.Filter(all, func(e entry) bool { return e.mark != "" }), "*"
	if differing(own) == 3 {
		selector = "?" + strings.Join(lists.Map(own, func(e entry) string { return "@[" + script.Literal(l.key) + "]==" + e.mark }), "||")
	} else if differing(all) < 2 && l.Answer() != nil {
		return ""
	}
	return "$[" + selector + "][" + script.Literal(field) + "]"
}

func (l *shelf) orderings(p model.Parameter) (all []ordering) {
	own, direction := cmp.Or(p.Schema.Items, p.Schema), lists.Find(queryOf(l.op), isDirection)
	members, said := lists.Map(own.Enum, step.Text), l.described(p.Name)+" "+step.Text(own.Default)+" "+step.Text(own.Example)
	if own.Enum == nil {
		members = l.freeMembers(said, direction.Name == "")
	}
	for _, member := range members {
		field, way := l.readMember(member)
		o := ordering{script.Values{p.Name: script.Literal(member)}, field, way, own.Enum != nil}
		if own.Enum == nil {
			o.isSure = model.Mentions(said, text.Fold(field)) && (way == eitherWay ||
				model.Mentions(said, "prefix", "minus") || strings.Contains(said, member))
		}
		switch {
		case field == "":
		case way == eitherWay && direction.Name != "":
			for _, word := range directionWords(direction.Schema) {
				o.way, o.isSure = wayOf(text.Fold(word)), o.isSure && (direction.Schema.Enum != nil || direction.Schema.Default != nil)
				o.query = script.Values{p.Name: script.Literal(member), direction.Name: script.Literal(word)}
				all = append(all, o)
			}
		default:
			if way == eitherWay && (own.Enum != nil || !o.isSure) && slices.Contains(members, "-"+member) {
				o.way = ascending
			}
			all = append(all, o)
		}
	}
	return all
}

func directionWords(own *schema.Schema) []string {
	if own.Enum == nil {
		return []string{"asc", "desc"}
	}
	return lists.Map(own.Enum, step.Text)
}

// freeMembers gives the fields that a description names, or else those by which most listings can be sorted.
func (l *shelf) freeMembers(said string, withMinus bool) (members []string) {
	names := lists.Map(l.record.Properties, func(p schema.Property) string { return p.Name })
	fields := lists.Filter(names, func(name string) bool { return model.Mentions(said, text.Fold(name)) })
	if len(fields) == 0 {
		fields = lists.Filter(names, func(name string) bool { return model.Mentions(name, "name", "title", "price") || name == "id" })
	}
	for _, field := range fields[:min(len(fields), 3)] {
		if members = append(members, field); withMinus {
			members = append(members, "-"+field)
		}
	}
	return members
}

func wayOf(word string) string {
	switch word {
	case "asc", ascending, "oldest":
		return ascending
	case "desc", descending, "newest", "latest":
		return descending
	}
	return eitherWay
}

// readMember reads -price, price_desc, price:asc or newest. The field is empty if it names none that has a plain order.
func (l *shelf) readMember(member string) (field, way string) {
	words := model.WordsOf(member)
	if way = eitherWay; strings.HasPrefix(member, "-") {
		way = descending
	}
	if at := slices.IndexFunc(words, func(word string) bool { return wayOf(word) != eitherWay }); at >= 0 {
		way = wayOf(words[at])
		if words = slices.Delete(words, at, at+1); len(words) == 0 {
			words = model.Words{"created"}
		}
	}
	field, own, _ := l.fieldFor(words)
	// A choice may be sorted by its rank, and a reference by what it refers to.
	if l.record.Property(field) != own || own == nil || own.Enum != nil || own.Type == "boolean" || model.IsState(field) ||
		model.ReferenceStem(field) != "" || field != l.key && l.Referred(field, own, false) != nil ||
		model.Mentions(field, "priority", "severity") && !isNumeric(own) {
		return "", way
	}
	return field, way
}
