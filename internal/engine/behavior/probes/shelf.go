package probes

import (
	"cmp"
	"net/http"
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

// shelf is a listing under trial, with the items that the clause has put on it.
type shelf struct {
	*script.Script
	op *model.Operation
	// resource and record, the schema of an item, may be nil. key names the field that tells items apart.
	resource *model.Resource
	record   *schema.Schema
	key      string
	made     []*script.Item
}

// entry is an item that a listing showed. mark is the placeholder of its key, for one of the clause's own.
type entry struct {
	at     int
	mark   string
	fields any
}

// shelfOf gives nil for an operation that lists nothing.
func shelfOf(s *script.Script, op *model.Operation) *shelf {
	l := &shelf{Script: s, op: op, resource: op.Resource, record: listedIn(op.Response, 2)}
	isList := op.Resource != nil && op == op.Resource.List
	if op.Method != http.MethodGet || !isList && (l.record == nil || op.Response.Property("id") != nil || op.IsItem()) {
		return nil
	}
	if !s.CanMake(l.resource) && l.record != nil {
		l.resource = cmp.Or(lists.Find(s.Resources, func(r *model.Resource) bool {
			return r.PublicList == op || !isList && len(op.Slots) == 0 && op.Mentions("search") && r.Read.Reply() == l.record
		}), l.resource)
	}
	names := []string{"id", "uuid", "_id", "sku", "slug"}
	if l.resource != nil {
		names = slices.Insert(names, 1, s.IDField(l.resource, op))
	}
	l.key = lists.Find(names, func(name string) bool { return l.record.Property(name) != nil })
	return l
}

// listedIn finds the schema of a reply's items, through some envelopes.
func listedIn(reply *schema.Schema, depth int) *schema.Schema {
	switch {
	case reply == nil || depth < 0:
		return nil
	case reply.Items != nil && reply.Items.Properties != nil:
		return reply.Items
	}
	var widest *schema.Schema
	for _, p := range reply.Properties {
		if found := listedIn(p.Schema, depth-1); found != nil && (widest == nil || len(found.Properties) > len(widest.Properties)) {
			widest = found
		}
	}
	return widest
}

// takes gives the schema with which a creation takes a field, or nil.
func (l *shelf) takes(field string) *schema.Schema {
	if !l.CanMake(l.resource) {
		return nil
	}
	if own := bodyOf(l.resource.Create).Property(field); own != nil && !own.ReadOnly {
		return own
	}
	return nil
}

func bodyOf(op *model.Operation) *schema.Schema {
	return cmp.Or(op.Body.Property(op.Envelope), op.Body)
}

// stock makes up to some items, with chosen values where they are taken. The listing may have enough without them.
func (l *shelf) stock(count int, values func(i int) script.Values) {
	r := l.resource
	for i := 0; i < count && l.CanMake(r) && !r.Create.IsExcluded; i++ {
		c := script.Call{Op: r.Create, Variant: i % 3, With: values(i)}
		if len(l.made) == 0 && len(r.Create.Slots) > 0 && !l.isUnderOwn() {
			return
		}
		made := l.Attempt(c)
		if made == nil && len(c.With) > 0 {
			made = l.Attempt(script.Call{Op: r.Create, Variant: c.Variant})
		}
		if made == nil && i > 0 && l.HasUsers() && len(r.Create.Slots) > 0 { // Each user may be allowed one, as with a review.
			l.As(l.NewUser())
			made = l.Attempt(c)
			l.As(nil)
		}
		if made == nil {
			return
		}
		l.made = append(l.made, made)
	}
}

// isUnderOwn reports whether items can be made without ending the clause for want of a parent.
func (l *shelf) isUnderOwn() bool {
	l.Draft(script.Call{Op: l.op}) // It chooses the parents.
	return !slices.ContainsFunc(l.op.Slots, func(slot model.Slot) bool {
		parent := l.ItemOf(slot.Resource)
		return parent != nil && !parent.IsOwn
	})
}

func (l *shelf) call(query script.Values) script.Call {
	c := script.Call{Op: l.op, Query: query}
	if len(l.made) > 0 {
		c.Item = l.made[0]
	}
	return c
}

// list reads all the pages under a query.
func (l *shelf) list(query script.Values) {
	l.Look(l.call(query))
	l.Say("require status != 404")
	l.Say("all pages")
}

// survey reads the whole listing, and gives its items, the clause's own first. While the clause is only planned, it gives none.
func (l *shelf) survey() (all []entry) {
	if l.ListAll(l.call(nil)); l.Answer() == nil {
		return nil
	}
	marks := map[string]string{}
	for _, it := range l.made {
		mark := it.ID
		if l.key != "id" && len(it.Keys) > 0 {
			mark = it.Keys[len(it.Keys)-1]
		}
		marks[l.ValueOf(mark)] = mark
	}
	for at, item := range l.Answer().Items() {
		if key := api.FieldOf(item, l.key); key != nil {
			all = append(all, entry{at, marks[step.Text(key)], item})
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return min(len(b.mark), 1) - min(len(a.mark), 1) })
	return all
}

// keep saves the key of an entry of the last answer and one of its fields, and gives their placeholders.
func (l *shelf) keep(e entry, field string) (mark, value string) {
	label := l.Label("listed")
	if mark = e.mark; mark == "" {
		mark = "{{" + label + "_key}}"
		l.Say("save %s_key = $[%d][%s]", label, e.at, script.Literal(l.key))
	}
	l.Say("save %s = listed %s of {%s: %s}", label, script.Literal(field), script.Literal(l.key), mark)
	return mark, "{{" + label + "}}"
}

// fieldFor finds the field that some words of a parameter mean. It is sure only of the very name, since price may be in other units
// than price_cents.
func (l *shelf) fieldFor(words model.Words) (path string, own *schema.Schema, isSure bool) {
	if l.record == nil || len(words) == 0 {
		return "", nil, false
	}
	name := strings.Join(words, "")
	var near []schema.Property
	for _, p := range l.record.Properties {
		leaf, folded, parts := cmp.Or(p.Items, p.Schema), text.Fold(p.Name), model.WordsOf(p.Name)
		isSame := folded == name || p.Items != nil && folded == model.Plural(name)
		switch inner := strings.TrimPrefix(name, folded); {
		case strings.Contains(p.Name, "."):
		case isSame && leaf.Type != "object":
			return p.Name, leaf, true
		case leaf.Type == "object" && inner != name && leaf.Property(inner) != nil:
			return p.Name + "." + inner, leaf.Property(inner), true
		case leaf.Type == "object" && isSame:
			if inner = lists.Find([]string{"slug", "id"}, func(name string) bool { return leaf.Property(name) != nil }); inner != "" {
				near = append(near, schema.Property{Name: p.Name + "." + inner, Schema: leaf.Property(inner)})
			}
		case leaf.Type != "object" && len(parts) > 1 && (strings.Join(parts[:len(parts)-1], "") == name &&
			parts.EndIn("cents", "at", "id", "amount", "minor", "date") || parts.EndIn(name) && model.Mentions(parts[0], "unit", "average", "avg")):
			near = append(near, schema.Property{Name: p.Name, Schema: leaf})
		}
	}
	if len(near) != 1 {
		return "", nil, false
	}
	return near[0].Name, near[0].Schema, false
}

func isNumeric(own *schema.Schema) bool {
	return own != nil && (own.Type == "integer" || own.Type == "number" || own.Format == "decimal")
}

func isPlainText(own *schema.Schema) bool {
	return own != nil && own.Type == "string" && own.Format == "" && own.Pattern == "" && own.Enum == nil
}

// uneven gives the i-th of three numbers that are out of order, and in yet another order as text. It is empty if they do not fit.
func uneven(own *schema.Schema, i int) string {
	const least, most = 9, 100
	if !isNumeric(own) || own.Minimum != nil && *own.Minimum >= least || own.Maximum != nil && *own.Maximum <= most || own.MultipleOf > 1 {
		return ""
	}
	number := []string{"25", "100", "9"}[i%3]
	if own.Type == "string" {
		return `"` + number + `.00"`
	}
	return number
}

// described gives what the document says of a query parameter.
func (l *shelf) described(name string) string {
	for _, written := range l.op.Operation.Parameters() {
		if l.Lookup(written, "name").Text() == name {
			return l.Lookup(written, "description").Text() + " " + l.Lookup(l.Lookup(written, "schema"), "description").Text()
		}
	}
	return ""
}

func queryOf(op *model.Operation) []model.Parameter {
	return lists.Filter(op.Parameters, func(p model.Parameter) bool { return p.In == "query" && !p.IsJSON })
}

func noValues(int) script.Values { return nil }
