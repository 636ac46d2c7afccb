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

// probeEffect is for a write to an item that no other probe looks for, such as PUT /notes/{id}/title.
// It reads it back where it can, and otherwise keeps the run from passing outright.
func probeEffect(s *script, op *operation) string {
	if op.isLeft || op.isSafe() || op.isProbed || !op.actsOnOwn() || op.creates() || op.onlyAnswers() {
		return ""
	}
	if !s.writeAndRead(op, op.subject) {
		s.startOver()
		if !s.actAndRead(op, op.subject) {
			s.say("withheld %s", literal(NotReadBack))
		}
	}
	return op.Route() + hasEffect
}

// onlyAnswers tells a POST that works something out from one that changes its item.
func (op *operation) onlyAnswers() bool {
	return op.method == http.MethodPost && !op.documents("201") &&
		op.lastWords.endIn("search", "query", "validate", "check", "preview", "calculate", "estimate", "render", "export")
}

// writeAndRead reports whether a GET of the same path, or of the item, shows any of the values that are sent.
func (s *script) writeAndRead(op *operation, subject *resource) bool {
	made := s.own(subject)
	body := s.body(op, want{label: s.label("new"), variant: 1, earlier: append(fields{}, made.fields...)})
	sent := body.record()
	if len(sent) == 0 || op.method == http.MethodDelete {
		return false
	}
	s.send("require", op, body.text())
	for _, read := range []*operation{s.reads[shapeOf(op.path)], subject.read} {
		record := recordShowing(read, op, sent.names())
		if shown := sent.kept(record); record != nil && len(shown) > 0 {
			s.send("require", read, "")
			s.say("expect body holds %s%s", shown.object(), within(op))
			return true
		}
	}
	return false
}

// recordShowing finds the part of a read's reply that a write's fields belong to, or gives nil.
func recordShowing(read, write *operation, names []string) *schema.Schema {
	record, part := recordIn(read.reply(), names...), path.Base(write.path)
	if read == nil || shapeOf(read.path) == shapeOf(write.path) {
		return record
	}
	if inner := recordIn(read.reply(), part).Property(part); inner != nil && inner.Properties != nil {
		return inner // PUT /users/{id}/address sets the address's name, and not the user's.
	}
	// A name that the item merely shares proves nothing, as the title of POST /notes/{id}/copy does not.
	if slices.ContainsFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(part) }) {
		return record
	}
	return nil
}

// actAndRead is for an action that answers with its item: the next read must show the state that the answer claims.
func (s *script) actAndRead(op *operation, subject *resource) bool {
	claimed, stored := stateFields(op.reply()), stateFields(subject.read.reply())
	claimed = slices.DeleteFunc(claimed, func(field string) bool { return !slices.Contains(stored, field) })
	id := subject.idField(op)
	if len(claimed) == 0 || id == "" || op.documents("202") {
		return false
	}
	made := s.own(subject)
	s.send("require", op, s.body(op, want{label: s.label("new")}).text())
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
