package probes

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// NotReadBack is why the probe of a write is withheld, where only its answer can be checked.
const NotReadBack = "no operation reads back what it writes, so only its answer was checked"

const hasEffect = " has an effect that shows on the next read"

// IsProbeOfEffect tells the probe that may find a new item unfit for an action, which is no fault and blocks nothing.
func IsProbeOfEffect(text string) bool { return strings.Contains(text, hasEffect) }

// probeOtherWrite is for a write to an item that no other probe looks for, such as PUT /notes/{id}/title.
// It reads it back where it can, and otherwise keeps the run from passing outright.
func (d *drafter) probeOtherWrite(op *operation) {
	subject := d.subject(op)
	cause, _ := d.reasonToLeave(op)
	isCreation := op.resource != nil && op == op.resource.create
	if cause != "" || op.isSafe() || op.isProbed || subject == nil || subject.create == nil || isCreation || d.onlyAnswers(op) {
		return
	}
	s := d.newScript()
	if !s.writeAndRead(op, subject) {
		if s = d.newScript(); !s.actAndRead(op, subject) {
			s.say("withheld %s", literal(NotReadBack))
		}
	}
	d.probe(s, []*operation{op}, "%s%s", op.Route(), hasEffect)
}

// onlyAnswers tells a POST that works something out from one that changes its item.
func (d *drafter) onlyAnswers(op *operation) bool {
	return op.method == http.MethodPost && !op.documents("201") &&
		op.lastWords.endIn("search", "query", "validate", "check", "preview", "calculate", "estimate", "render", "export")
}

// writeAndRead reports whether a GET of the same path, or of the item, shows any of the values that are sent.
func (s *script) writeAndRead(op *operation, subject *resource) bool {
	made := s.own(subject)
	body := s.body(op, wish{label: s.label("new"), variant: 1, earlier: append(fields{}, made.fields...)})
	sent := body.record()
	if len(sent) == 0 || op.method == http.MethodDelete {
		return false
	}
	s.send("require", op, body.text())
	for _, read := range []*operation{s.reads[shapeOf(op.path)], subject.read} {
		record := s.recordShowing(read, op, sent)
		if shown := sent.kept(record); record != nil && len(shown) > 0 {
			s.send("require", read, "")
			s.say("expect body holds %s%s", shown.object(), patience(op))
			return true
		}
	}
	return false
}

// recordShowing finds the part of a read's reply that a write's fields belong to, or gives nil.
func (d *drafter) recordShowing(read, write *operation, sent fields) *schema.Schema {
	var names []string
	for _, f := range sent {
		names = append(names, f.name)
	}
	if read == nil {
		return nil
	}
	record := recordIn(d.reply(read), names)
	if shapeOf(read.path) == shapeOf(write.path) {
		return record
	}
	part := path.Base(write.path)
	if holder := recordIn(d.reply(read), []string{part}); holder != nil && holder.Property(part).Properties != nil {
		return holder.Property(part) // PUT /users/{id}/address sets the address's name, and not the user's.
	}
	// A name that the item merely shares proves nothing, as the title of POST /notes/{id}/copy does not.
	isItsField := slices.ContainsFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(part) })
	if isItsField {
		return record
	}
	return nil
}

// actAndRead is for an action that answers with its item: the next read must show the state that the answer claims.
func (s *script) actAndRead(op *operation, subject *resource) bool {
	claimed, stored := stateFields(s.reply(op)), stateFields(s.reply(subject.read))
	claimed = slices.DeleteFunc(claimed, func(field string) bool { return !slices.Contains(stored, field) })
	id := s.idField(subject, op)
	if len(claimed) == 0 || id == "" || op.documents("202") {
		return false
	}
	made := s.own(subject)
	s.send("require", op, s.body(op, wish{label: s.label("new")}).text())
	s.say("require body holds {%s: %s}", literal(id), made.id) // A copy has a state of its own.
	for i, field := range claimed {
		s.say("require %s exists", field)
		s.say("save state_%d = %s", i+1, field)
	}
	s.send("require", subject.read, "")
	for i, field := range claimed {
		s.say("expect %s == {{state_%d}}", field, i+1)
	}
	return true
}

// stateFields gives the JSONPaths of a reply's states and flags, in it or in its envelope. A flag may be left out unless it is required.
func stateFields(reply *schema.Schema) (paths []string) {
	start := "$."
	if inner := reply.Property("data"); inner != nil {
		reply, start = inner, "$.data."
	}
	if reply == nil {
		return nil
	}
	for _, p := range reply.Properties {
		isFlag := p.Type == "boolean" && slices.Contains(reply.Required, p.Name)
		if (isFlag || isState(p.Name) && p.Type == "string") && identifier(p.Name) == strings.ReplaceAll(p.Name, "_", "") {
			paths = append(paths, start+p.Name)
		}
	}
	return paths
}
