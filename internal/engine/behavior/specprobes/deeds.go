package specprobes

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// addDeeds finds the requests for all that can be done to a thing.
func (w *world) addDeeds(t *norms.Thing) {
	r := w.resources[t]
	w.addWay(t, norms.Create, r.Create, nil)
	w.addWay(t, norms.View, r.Read, nil)
	w.addWay(t, norms.List, r.List, nil)
	for _, update := range r.Updates {
		w.addWay(t, norms.Edit, update, nil)
	}
	w.addWay(t, norms.Delete, r.Remove, nil)
	writes := lists.Filter(w.api.Operations, func(op *model.Operation) bool { return op.Subject == r && !op.IsSafe() && op != r.Create })
	for _, op := range writes {
		name := norms.Deed(path.Base(op.Path))
		// POST /orders/{id}/payments makes a payment, and pays.
		if isAction := op.Resource == nil && op.Method != http.MethodDelete; !op.IsItem() && choiceIn(t, op) == "" && (isAction ||
			op.Creates() && t.Target(name) != "" && !isPartial(t, op)) {
			w.addWay(t, name, op, nil)
			leadByDescription(t, name, op)
		}
	}
	for _, op := range writes {
		name := choiceIn(t, op)
		if name == "" {
			continue
		}
		for _, member := range textsIn(bodyOf(op).Property(name).Enum) {
			target := t.Target(norms.Deed(member))
			if target != "" && t.MoveTo(target) == "" {
				w.addWay(t, norms.Deed(member), op, script.Values{name: script.Literal(member)})
			}
		}
	}
}

// isPartial tells a payment that may settle only a part of what is owed, and then changes no state.
func isPartial(t *norms.Thing, op *model.Operation) bool {
	return bodyOf(op).Requires("amount") &&
		t.Find(func(f *norms.Field) bool {
			return f.Type == norms.Number && f.Is("balance|due|outstanding|remaining|paid")
		}) != nil
}

// choiceIn names the field by which a write says what state to go to, if it has one.
func choiceIn(t *norms.Thing, op *model.Operation) string {
	for _, p := range bodyOf(op).Properties {
		if t.Status() != nil && len(p.Enum) > 0 && !p.ReadOnly && (p.Name == t.Status().Name ||
			model.EndsIn(p.Name, "action", "event", "transition", "to", "newstatus")) {
			return p.Name
		}
	}
	return ""
}

// leadByDescription takes the one state that an action's summary names for where it leads.
func leadByDescription(t *norms.Thing, deed norms.Deed, op *model.Operation) {
	if t.Status() == nil || t.Target(deed) != "" {
		return
	}
	said := " " + strings.Join(model.WordsOf(op.Model.GetSummary()+" "+op.Get("description").Text()), " ") + " "
	named := lists.Filter(t.Status().Enum, func(state string) bool {
		words := strings.Join(model.WordsOf(state), " ") + " "
		return strings.Contains(said, " to "+words) || strings.Contains(said, " as "+words)
	})
	if len(named) == 1 {
		t.Leads[deed] = named[0]
	}
}

func (w *world) addWay(t *norms.Thing, deed norms.Deed, op *model.Operation, with script.Values) {
	if op == nil || op.IsExcluded {
		return
	}
	if w.ways[t][deed] = append(w.ways[t][deed], &way{op: op, with: with}); t.Can(deed) {
		return
	}
	t.Deeds = append(t.Deeds, deed)
	if op.Documents("403") || namesRole(op) {
		t.Guarded = append(t.Guarded, deed)
	}
}

func namesRole(op *model.Operation) bool {
	return model.Mentions(op.Path+" "+op.Model.GetSummary()+" "+op.Get("description").Text(),
		"admin", "admins", "administrator", "manager", "staff")
}

// doing says in a claim which deed an operation is sent for, where it does several.
func (v *way) doing() string {
	for _, value := range v.with {
		return "to " + strings.Trim(value, `"`) + " "
	}
	return ""
}

// call gives the request for an item. A change of state sends nothing else that it need not, and an edit no state.
func (w *world) call(v *way, it *script.Item) script.Call {
	c := script.Call{Op: v.op, Item: it, With: script.Values{}, Variant: 1}
	if t := w.things[it.Resource]; t != nil && v.op.Updates() && v.with == nil && t.Status() != nil &&
		!bodyOf(v.op).Requires(t.Status().Name) {
		c.With[t.Status().Name] = ""
	}
	if isFile(v.op) {
		c.Body = `raw "{{random.file}}"`
	}
	if v.with != nil {
		return change(v.op, it, v.with)
	}
	return c
}

func isFile(op *model.Operation) bool {
	return op != nil && op.Body != nil && op.Body.Format == "binary"
}

// change gives an update that leaves all but some fields as they are.
func change(op *model.Operation, it *script.Item, values script.Values) script.Call {
	c := script.Call{Op: op, Item: it, With: script.Values{}}
	for _, p := range bodyOf(op).Properties {
		if own := it.Fields.Get(p.Name); op.Updates() && (op.Method == http.MethodPut || bodyOf(op).Requires(p.Name)) {
			if own != "" {
				c.With[p.Name] = own
			}
		} else if !bodyOf(op).Requires(p.Name) && op.Updates() {
			c.With[p.Name] = ""
		}
	}
	maps.Copy(c.With, values)
	return c
}

// sources lists the states in which the spec allows a deed.
func (w *world) sources(t *norms.Thing, deed norms.Deed) (states []string) {
	if t.Status() == nil {
		return nil
	}
	return lists.Filter(t.Status().Enum, func(state string) bool { return w.says(norms.Allowed, t, deed, state) })
}

func (w *world) says(kind norms.Kind, t *norms.Thing, deed norms.Deed, state string) bool {
	return slices.ContainsFunc(w.rules, func(rule *norms.Rule) bool {
		return rule.Kind == kind && rule.Thing == t && slices.Contains(rule.Deeds, deed) && slices.Contains(rule.States, state)
	})
}

// source gives a state in which a deed should work: as the spec says, or else the one before its target. It is "" for a new item's.
func (w *world) source(t *norms.Thing, deed norms.Deed) string {
	if said := w.sources(t, deed); len(said) > 0 {
		return said[0]
	}
	target := t.Target(deed)
	isExit := func(state string) bool {
		return model.Suggests(state, "cancel", "reject", "declin", "fail", "expir", "void", "archiv", "withdraw", "abandon")
	}
	if target == "" || isExit(target) {
		return ""
	}
	for _, state := range slices.Backward(t.Status().Enum[:slices.Index(t.Status().Enum, target)]) {
		if !isExit(state) && t.MoveTo(state) != "" && !w.says(norms.Barred, t, deed, state) {
			return state
		}
	}
	return ""
}
