package script

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Attempt is TryCreate with chosen values, for an item that a probe can do without.
func (s *Script) Attempt(c Call) *Item {
	if t := s.troubles[c.Op]; t != nil && t.isStuck {
		return nil
	}
	return s.Create(attempt, c)
}

// Sample gives the JSON of a fresh, valid value for a field, even one that a call would leave out.
func (s *Script) Sample(op *model.Operation, name string, own *schema.Schema) string {
	return s.sample(want{request: &request{Call: Call{Op: op}}, label: s.Label("sample")}, name, own).JSON
}

// ValueOf gives a text with its placeholders filled in. It is empty while the clause is only planned.
func (s *Script) ValueOf(template string) string {
	if s.stage == nil {
		return ""
	}
	return s.stage.Fill(template)
}

// levelOf names the field in which a listing shows how much each item has to give, if it does.
func levelOf(r *model.Resource) string {
	for _, name := range []string{"available", "stock", "stock_quantity", "stockQuantity", "inventory", "quantity", "capacity"} {
		if own := model.RecordIn(r.List.Reply(), name).Property(name); own != nil && own.Type == "integer" {
			return name
		}
	}
	return ""
}

// Listing chooses among the items that are there already, by their stock: rank 0 has most, and -1 least. It is nil if none can be named.
func (s *Script) Listing(r *model.Resource, rank int) *Item {
	key, label := s.IDField(r, r.List), s.Label(r.Singular)
	if key == "" {
		return nil
	}
	s.ListAll(Call{Op: r.List})
	place := max(rank, 0)
	if answer := s.Answer(); answer != nil && len(answer.Items()) > 0 {
		items, name := answer.Items(), levelOf(r)
		level := func(at int) float64 {
			fields, _ := items[at].(map[string]any)
			number, _ := strconv.ParseFloat(step.Text(fields[name]), 64)
			return number
		}
		places := make([]int, len(items))
		for i := range places {
			places[i] = i
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(level(b), level(a)) })
		place = places[(rank+len(places))%len(places)]
	}
	s.Say("require $[%d][%s] exists", place, Literal(key))
	s.Say("save %s = $[%d][%s]", label, place, Literal(key))
	return &Item{Resource: r, label: label, Keys: []string{"{{" + label + "}}"}, ID: "{{" + label + "}}"}
}
