package probes

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// creation says how an item is to be made.
type creation struct {
	verb    string
	variant int
	// judged also compares the response with the document.
	judged bool
}

// body makes valid fields for an operation's request. They are nil if it has no body.
func (s *script) body(op *operation, w wish) *field {
	mediaType, written := s.Media(op.Get("requestBody"))
	if mediaType == "" {
		return nil
	}
	own := cmp.Or(s.Read(written), &schema.Schema{Type: "object"})
	if strings.Contains(mediaType, "json-patch") {
		s.lack("%s takes a JSON Patch, which cannot be made from a schema", op.Route())
	}
	w.operation = op
	w.shared = recordIn(s.reply(op), namesOf(own)) == own || op.resource != nil && recordIn(s.reply(op.resource.read), namesOf(own)) == own
	return new(s.sample(w, "", own))
}

func namesOf(s *schema.Schema) (names []string) {
	for _, property := range s.Properties {
		names = append(names, property.Name)
	}
	return names
}

// create makes an item, which is then the one in use, and sees to its removal.
func (s *script) create(r *resource, how creation) *item {
	s.inUse[r] = nil
	made := &item{resource: r, label: s.label(r.singular)}
	made.id = "{{" + made.label + "}}"
	body := s.body(r.create, wish{label: made.label, variant: how.variant})
	made.fields = body.record()
	if r.create.method == http.MethodPut {
		s.say("save %s = %s", made.label, s.unissued(r.create, made.label))
		s.inUse[r] = made
	}
	s.send(how.verb, r.create, body.text())
	if r.create.method != http.MethodPut && s.hasID(r) {
		s.say("save %s = created %s", made.label, literal(r.parameter))
	}
	s.inUse[r] = made
	if s.cleanUp(made); how.judged {
		s.say("expect response as documented")
	}
	return made
}

// hasID reports whether any path takes an item's id.
func (d *drafter) hasID(r *resource) bool {
	return r.hasItemPath || d.itemShapes[shapeOf(r.create.path)+"/"] || d.idField(r, r.create) != ""
}

// idField names the field in which an operation's reply has the id, if it documents one.
func (d *drafter) idField(r *resource, op *operation) string {
	for _, name := range []string{r.parameter, "id", "_id", "uuid"} {
		if recordIn(d.reply(op), []string{name}) != nil {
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
	if mark := s.mark(it, r.read); mark != "" && shapeOf(r.read.path) == shapeOf(r.remove.path) {
		s.say("cleanup DELETE %s if it holds %s", address, mark)
	} else {
		s.say("cleanup DELETE %s", address)
	}
}

// shown gives those of an item's fields that an operation should give back.
func (s *script) shown(it *item, op *operation) fields {
	record := recordIn(s.reply(op), slices.Collect(maps.Keys(it.fields.names())))
	if reply := s.reply(op); op == nil || record == nil && reply != nil && isDetailed(reply) {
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
func (s *script) mark(it *item, op *operation) string {
	shown := s.shown(it, op)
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
	if r.list == nil || s.isFiltered(r.list) {
		return ""
	}
	shown := s.shown(it, r.list)
	if whole && len(shown) > 0 && recordIn(s.reply(r.list), []string{shown[0].name}) != nil {
		return shown.object()
	}
	if mark := s.mark(it, r.list); strings.Contains(mark, "{{random") {
		return mark
	}
	if name := s.idField(r, r.list); name != "" && s.hasID(r) {
		return "{" + literal(name) + ": " + it.id + "}"
	}
	return ""
}

func (d *drafter) isFiltered(list *operation) bool {
	for _, parameter := range list.Parameters() {
		name := d.Lookup(parameter, "name").Text()
		isRequired, _ := d.Lookup(parameter, "required").Bool()
		if _, isReference := referenceStem(name); isRequired && d.Lookup(parameter, "in").Text() == "query" && !isReference &&
			!isPageSize(name) && !slices.Contains([]string{"page", "offset", "skip"}, name) {
			return true
		}
	}
	return false
}

// patience lets work that was only accepted take a moment to show.
func patience(op *operation) string {
	if op.documents("202") {
		return " within 5s"
	}
	return ""
}

// readBack reads an item by its id, or else in the listing, and reports whether it could.
func (s *script) readBack(verb string, it *item, after *operation) bool {
	r := it.resource
	s.inUse[r] = it
	held, listed := s.shown(it, r.read).object(), s.listed(it, verb == "expect")
	if verb != "expect" {
		held = cmp.Or(s.mark(it, r.read), held)
	}
	switch {
	case r.read != nil && held != "{}":
		s.request(r.read, "")
		s.say("require status != 401 or 403 or 429")
		s.say("%s body holds %s%s", verb, held, patience(after))
	case listed != "":
		if r.listIsNamesake {
			verb = "require"
		}
		s.request(r.list, "")
		s.say("%s listing holds %s%s", verb, listed, patience(after))
	case r.read != nil && s.idField(r, r.read) != "":
		s.request(r.read, "")
		s.say("%s body holds {%s: %s}%s", verb, literal(s.idField(r, r.read)), it.id, patience(after))
	default:
		return false
	}
	return true
}

// own makes an item and makes sure that its id leads to it, before anything changes or deletes it.
func (s *script) own(r *resource) *item {
	made := s.create(r, creation{verb: "require"})
	s.readBack("require", made, r.create)
	return made
}

// unissued gives an id of the right form, for the last parameter of a path, that nothing has.
func (s *script) unissued(op *operation, label string) string {
	own := &schema.Schema{}
	for _, parameter := range op.Parameters() {
		if s.Lookup(parameter, "name").Text() == parameterAtEnd(op.path) {
			own = cmp.Or(s.Read(s.Lookup(parameter, "schema")), own)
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
		return s.text(wish{label: label}, "", &fresh)
	}
	return `"{{uuid.` + label + `}}"`
}
