package probes

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// search looks for an item by its name, and for a word that nothing has.
func (f *filter) search() bool {
	f.field = lists.Find([]string{"name", "title", "subject", "username", "login", "text", "body", "content"}, func(name string) bool {
		return f.record.Property(name) != nil && f.record.Property(name).Type == "string"
	})
	if f.field == "" || f.op.IsFiltered() && f.shelf.takes(f.field) == nil {
		return false
	}
	f.isSure = model.Mentions(f.described(f.name)+" "+f.op.Model.GetSummary(), f.field, model.Plural(f.field))
	f.stock(1, noValues)
	value := ""
	if f.key = f.field; len(f.made) > 0 {
		value = f.made[0].Fields.Get(f.field)
	}
	if value == "" {
		_, value = f.keep(f.find(f.survey(), "with a "+f.field, anyValue), f.field)
	}
	f.list(script.Values{f.name: `"{{random.unheard}}"`})
	lacks := "$[*][" + script.Literal(f.key) + "] not contains " + value
	if !f.isSure && f.isStock() && !f.Holds(lacks) {
		f.NotShown(f.name + " does nothing here, but the document offers it in a framework's words and ties it to no field")
	}
	f.Say("expect %s", lacks)
	f.lists(f.verb(), value, value)
	return true
}

// isStock tells a parameter that a framework documents for each listing, whether or not it has been given fields to search.
// Django REST Framework is known by its wording, and any other by one description on all of several listings.
func (f *filter) isStock() bool {
	const several = 3
	said := strings.TrimSpace(f.described(f.name))
	listed := lists.Filter(f.Resources, func(r *model.Resource) bool { return r.List != nil && len(queryOf(r.List)) > 0 })
	return said == "A search term." || said != "" && len(listed) >= several && !slices.ContainsFunc(listed, func(r *model.Resource) bool {
		return strings.TrimSpace((&shelf{Script: f.Script, op: r.List}).described(f.name)) != said
	})
}
