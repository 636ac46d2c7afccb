package probes

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// body makes valid fields for an operation's request. They are nil if it has no body.
func (s *script) body(op *operation, w want) *field {
	if op.mediaType == "" {
		return nil
	}
	if strings.Contains(op.mediaType, "json-patch") {
		s.lack("%s takes a JSON Patch, which cannot be made from a schema", op.Route())
	}
	own := cmp.Or(op.body, &schema.Schema{Type: "object"})
	var names []string
	for _, property := range own.Properties {
		names = append(names, property.Name)
	}
	w.resource = op.resource
	w.shared = recordIn(op.reply(), names...) == own || op.resource != nil && recordIn(op.resource.read.reply(), names...) == own
	return new(s.sample(w, "", own))
}

// create makes an item, which is then the one in use, and sees to its removal.
func (s *script) create(r *resource, verb string, variant int) *item {
	s.inUse[r] = nil
	made := s.newItem(r)
	body := s.body(r.create, want{label: made.label, variant: variant})
	made.fields = body.record()
	if r.create.method == http.MethodPut {
		s.say("save %s = %s", made.label, s.unissued(r.create, made.label))
		s.inUse[r] = made
	}
	s.send(verb, r.create, body.text())
	if r.create.method != http.MethodPut && s.hasID(r) {
		s.say("save %s = created %s", made.label, literal(r.parameter))
	}
	s.inUse[r] = made
	s.cleanUp(made)
	return made
}

// hasID reports whether any path takes an item's id.
func (d *drafter) hasID(r *resource) bool {
	hasItemPath := r.read != nil || r.remove != nil || r.updates != nil
	return hasItemPath || d.itemShapes[shapeOf(r.create.path)+"/"] || r.idField(r.create) != ""
}

// idField names the field in which an operation's reply has the id, if it documents one.
func (r *resource) idField(op *operation) string {
	for _, name := range []string{r.parameter, "id", "_id", "uuid"} {
		if recordIn(op.reply(), name) != nil {
			return name
		}
	}
	return ""
}

func (s *script) cleanUp(it *item) {
	r := it.resource
	if r.remove == nil {
		return
	}
	steps := len(s.steps)
	address := s.address(r.remove)
	s.steps = s.steps[:steps]
	if mark := it.mark(r.read); mark != "" && shapeOf(r.read.path) == shapeOf(r.remove.path) {
		address += " if it holds " + mark
	}
	s.say("cleanup DELETE %s", address)
}

// shown gives those of an item's fields that an operation should give back.
func (it *item) shown(op *operation) fields {
	record := recordIn(op.reply(), it.fields.names()...)
	if op == nil || record == nil && op.reply() != nil && isDetailed(op.reply()) {
		return nil
	}
	return it.fields.kept(record)
}

// isDetailed reports whether a schema says what its records have, so that it can be believed about what they lack.
func isDetailed(s *schema.Schema) bool {
	if s.Items != nil {
		return s.Items.Properties != nil || s.Items.Type != "" && s.Items.Type != "object"
	}
	return s.Properties != nil && !slices.ContainsFunc(s.Properties, func(p schema.Property) bool {
		return p.Type == "object" && p.Properties == nil || p.Type == "array" && (p.Items == nil || p.Items.Properties == nil)
	})
}

// mark gives a fresh field by which an item is known, or else all that it has.
func (it *item) mark(op *operation) string {
	shown := it.shown(op)
	if at := slices.IndexFunc(shown, func(f field) bool { return strings.Contains(f.json, "{{random") }); at >= 0 {
		shown = shown[at : at+1]
	}
	if len(shown) == 0 {
		return ""
	}
	return shown.object()
}

// listed gives what a listing should show of an item, or nothing if it cannot be told there.
func (s *script) listed(it *item, whole bool) string {
	r := it.resource
	if r.list == nil || r.list.isFiltered() {
		return ""
	}
	shown := it.shown(r.list)
	if whole && len(shown) > 0 && recordIn(r.list.reply(), shown[0].name) != nil {
		return shown.object()
	}
	if mark := it.mark(r.list); strings.Contains(mark, "{{random") {
		return mark
	}
	if name := r.idField(r.list); name != "" && s.hasID(r) {
		return "{" + literal(name) + ": " + it.id + "}"
	}
	return ""
}

// within lets work that was only accepted take a moment to show.
func within(op *operation) string {
	if op.documents("202") {
		return " within 5s"
	}
	return ""
}

// readBack reads an item by its id, or else in the listing, and reports whether it could.
func (s *script) readBack(verb string, it *item, after *operation) bool {
	r := it.resource
	s.inUse[r] = it
	held, listed := it.shown(r.read).object(), s.listed(it, verb == "expect")
	if verb != "expect" {
		held = cmp.Or(it.mark(r.read), held)
	}
	switch {
	case r.read != nil && held != "{}":
		s.request(r.read, "")
		s.say("require status != 401 or 403 or 429")
		s.say("%s body holds %s%s", verb, held, within(after))
	case listed != "":
		if r.listIsNamesake {
			verb = "require"
		}
		s.request(r.list, "")
		s.say("%s listing holds %s%s", verb, listed, within(after))
	case r.read != nil && r.idField(r.read) != "":
		s.request(r.read, "")
		s.say("%s body holds {%s: %s}%s", verb, literal(r.idField(r.read)), it.id, within(after))
	default:
		return false
	}
	return true
}

// own makes an item and makes sure that its id leads to it, before anything changes or deletes it.
func (s *script) own(r *resource) *item {
	made := s.create(r, "require", 0)
	s.readBack("require", made, r.create)
	return made
}

// unissued gives an id of the right form, for the last parameter of a path, that nothing has.
func (s *script) unissued(op *operation, label string) string {
	own := &schema.Schema{}
	for _, p := range op.parameters {
		if p.name == parameterAtEnd(op.path) {
			own = p.schema
		}
	}
	switch isNumber := own.Type == "integer" || own.Type == "number"; {
	case isNumber && own.Maximum != nil && *own.Maximum < 1e9:
		return literal(int(*own.Maximum) - 1)
	case isNumber:
		return "{{number." + label + ":9}}"
	case own.Pattern != "" || own.Format != "" || own.MaxLength > 0 || op.method == http.MethodPut:
		fresh := *own
		fresh.Example = nil
		return s.text(want{label: label}, "", &fresh)
	}
	return `"{{uuid.` + label + `}}"`
}
