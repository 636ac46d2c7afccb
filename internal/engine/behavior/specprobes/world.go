package specprobes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// world ties the words of rules to the API's model.
type world struct {
	api        *model.API
	vocabulary *norms.API
	rules      []*norms.Rule
	resources  map[*norms.Thing]*model.Resource
	things     map[*model.Resource]*norms.Thing
	schemas    map[*norms.Field]*schema.Schema
	ways       map[*norms.Thing]map[norms.Deed][]*way
}

// way is a request that does a deed.
type way struct {
	op   *model.Operation
	with script.Values
	// hasWorked says that the run has seen it succeed, and needsGiven that it took the given credential.
	hasWorked, needsGiven bool
}

func newWorld(api *model.API) *world {
	w := &world{
		api: api, vocabulary: &norms.API{HasSignOut: api.Find((*model.Operation).IsSignOut) != nil},
		resources: map[*norms.Thing]*model.Resource{}, things: map[*model.Resource]*norms.Thing{},
		schemas: map[*norms.Field]*schema.Schema{}, ways: map[*norms.Thing]map[norms.Deed][]*way{},
	}
	w.vocabulary.HasRoles = model.RecordIn(cmp.Or(api.Me.Reply(), api.SignUp.Reply()),
		"role", "roles", "is_admin", "isAdmin", "is_staff") != nil ||
		api.Find(namesRole) != nil
	for _, r := range append(slices.Clone(api.Resources), api.Accounts) {
		if r != nil && w.things[r] == nil && r.Kind == nil && cmp.Or(r.Create, r.Read, r.List) != nil {
			t := &norms.Thing{Names: namesOf(r), IsAccount: r == api.Accounts, Leads: map[norms.Deed]string{}}
			w.things[r], w.resources[t], w.ways[t] = t, r, map[norms.Deed][]*way{}
			w.vocabulary.Things = append(w.vocabulary.Things, t)
		}
	}
	for _, t := range w.vocabulary.Things {
		w.addFields(t)
		w.addDeeds(t)
	}
	for _, t := range w.vocabulary.Things {
		w.joinCart(t)
	}
	return w
}

func namesOf(r *model.Resource) []string {
	op := cmp.Or(r.Create, r.List, r.Read)
	if folder := path.Base(path.Dir(op.Path)); text.OneOf(folder, "cart", "basket") {
		return []string{folder + " " + r.Singular, folder}
	}
	names := []string{strings.Join(model.WordsOf(r.Singular), " ")}
	if words := model.WordsOf(r.Singular); len(words) > 1 {
		names = append(names, words[len(words)-1])
	}
	if r.Singular == "product" {
		names = append(names, "catalog", "catalogue")
	}
	return names
}

// recordOf takes a schema out of its list or its envelope.
func recordOf(s *schema.Schema) *schema.Schema {
	if s == nil {
		return &schema.Schema{}
	}
	if s.Items != nil {
		return s.Items
	}
	if inner := s.Property("data"); inner != nil && s.Property("id") == nil || len(s.Properties) == 1 && s.Properties[0].Type == "object" {
		return recordOf(cmp.Or(inner, s.Properties[0].Schema))
	}
	return s
}

func bodyOf(op *model.Operation) *schema.Schema {
	if op == nil {
		return &schema.Schema{}
	}
	return cmp.Or(op.Body.Property(op.Envelope), op.Body, &schema.Schema{})
}

// reader gives the operation that shows one of a thing. For a cart's line, that is the cart.
func (w *world) reader(t *norms.Thing) *model.Operation {
	if t.IsCart() {
		return cmp.Or(w.resources[t].List, w.resources[t].Read)
	}
	return w.resources[t].Read
}

func (w *world) addFields(t *norms.Thing) {
	r := w.resources[t]
	w.add(t, nil, bodyOf(r.Create), func(f *norms.Field, own *schema.Schema) { f.IsInput = !own.ReadOnly })
	for _, update := range r.Updates {
		w.add(t, nil, bodyOf(update), func(f *norms.Field, own *schema.Schema) { f.IsEditable = !own.ReadOnly })
	}
	shown := cmp.Or(w.reader(t).Reply(), r.Create.Reply())
	if shown == nil && r.List.Reply() != nil {
		shown = cmp.Or(lists.Find(r.List.Reply().Properties, func(p schema.Property) bool { return p.Items != nil }).Schema, r.List.Reply())
	}
	w.add(t, nil, recordOf(shown), func(f *norms.Field, own *schema.Schema) { f.IsShown = !own.WriteOnly })
	if r.Create == nil {
		return
	}
	for _, slot := range r.Create.Slots {
		if parent := w.things[slot.Resource]; parent != nil && parent != t && !parent.IsAccount {
			t.Parent = parent
		}
	}
	if said := model.WordsOf(r.Create.Model.GetSummary()); len(said) > 0 {
		t.Verbs = said[:1]
	}
	t.Verbs = append(t.Verbs, "place")
}

// add notes the fields of an object, and those of the objects and lists in it.
func (w *world) add(t *norms.Thing, in *norms.Field, object *schema.Schema, mark func(*norms.Field, *schema.Schema)) {
	for _, p := range object.Properties {
		if len(model.WordsOf(p.Name)) == 0 || strings.Contains(p.Name, "|") {
			continue
		}
		f := t.Find(func(known *norms.Field) bool { return known.Name == p.Name && known.In == in })
		if f == nil {
			f = &norms.Field{
				Name: p.Name, Thing: t, In: in, Type: typeOf(p), Refers: w.referred(t, p),
				IsWhole: p.Type == "integer", IsSigned: p.Minimum != nil && *p.Minimum < 0 || model.EndsIn(p.Name, "delta", "change"),
			}
			t.Fields, w.schemas[f] = append(t.Fields, f), p.Schema
		}
		if members := textsIn(p.Enum); len(members) > len(f.Enum) {
			f.Enum = members
		}
		if mark(f, p.Schema); in == nil {
			w.add(t, f, cmp.Or(p.Items, p.Schema), mark)
		}
	}
}

func textsIn(members []any) (texts []string) {
	for _, member := range members {
		if own, _ := member.(string); len(model.WordsOf(own)) > 0 && !strings.Contains(own, "|") {
			texts = append(texts, own)
		}
	}
	return texts
}

func typeOf(p schema.Property) norms.Type {
	switch {
	case p.Type == "integer", p.Type == "number", p.Format == "decimal",
		p.Type == "string" && p.Enum == nil && model.EndsIn(p.Name, "price", "total", "subtotal", "amount", "cost", "fee"):
		return norms.Number
	case p.Type == "boolean":
		return norms.Flag
	case p.Type == "array":
		return norms.Many
	case p.Type == "object":
		return norms.Object
	case text.OneOf(p.Format, "date", "date-time"):
		return norms.Time
	}
	return norms.Text
}

func (w *world) referred(t *norms.Thing, p schema.Property) *norms.Thing {
	if r := w.api.Referred(p.Name, p.Schema, false); r != w.resources[t] && p.Type != "array" {
		return w.things[r]
	}
	return nil
}

// joinCart takes a thing that shows lines, and is sent none, to be made of the cart.
func (w *world) joinCart(t *norms.Thing) {
	cart := lists.Find(w.vocabulary.Things, func(t *norms.Thing) bool { return t.IsCart() && t.Can(norms.Create) && t.Amount() != nil })
	if cart == nil || t == cart || len(cart.Holders()) == 0 || slices.Contains(t.Holders(), cart.Holders()[0]) || !t.Can(norms.Create) {
		return
	}
	if line := t.Find(func(f *norms.Field) bool { return f.In != nil && f.Name == cart.Amount().Name }); line != nil {
		t.Names = append(t.Names, "checkout", "check out")
		t.From, line.IsInput, line.In.IsInput = cart, true, true
		t.Fields = append(t.Fields,
			&norms.Field{Name: cart.Holders()[0].Name() + " id", Thing: t, In: line.In, IsInput: true, Refers: cart.Holders()[0]})
	}
}
