package model

import (
	"net/http"
	"path"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// joinCart ties up what no path shows: GET /cart lists the lines of /cart/items, and a checkout makes an order of them.
func (a *API) joinCart() {
	lines := lists.Find(a.Resources, func(r *Resource) bool {
		return r.Create != nil && len(r.Create.Slots) == 0 && text.OneOf(path.Base(path.Dir(r.Create.Path)), "cart", "basket")
	})
	if lines == nil {
		return
	}
	if lines.List == nil {
		lines.List = a.Find(func(op *Operation) bool { return op.Method == http.MethodGet && op.Path == path.Dir(lines.Create.Path) })
	}
	orders := lists.Find(a.Resources, func(r *Resource) bool { return r.Singular == "order" })
	checkout := a.Find(func(op *Operation) bool {
		return op.Method == http.MethodPost && len(op.Slots) == 0 && op.lastWords.EndIn("checkout")
	})
	if orders == nil {
		return
	}
	if orders.Create == nil && checkout != nil && areAlike(checkout.Response, orders.Read.Reply()) {
		a.Resources = slices.DeleteFunc(a.Resources, func(r *Resource) bool { return r == checkout.Resource })
		orders.Create, checkout.Resource = checkout, orders
	}
	if op := orders.Create; op != nil && (op.Body == nil ||
		!slices.ContainsFunc(op.Body.Properties, func(p schema.Property) bool { return p.Items != nil })) {
		op.Lesson.Needs = []*Resource{lines}
	}
}
