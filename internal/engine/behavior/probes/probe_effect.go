package probes

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// NotReadBack is why the probe of a write is withheld, where only its answer can be checked.
const NotReadBack = "no operation reads back what it writes, so only its answer was checked"

const hasEffect = " has an effect that shows on the next read"

// IsProbeOfEffect tells the probe that may find a new item unfit for an action, which is no fault and blocks nothing.
func IsProbeOfEffect(text string) bool { return strings.Contains(text, hasEffect) }

// probeEffect is for a write to an item that no other probe looks for, such as PUT /notes/{id}/title.
// It reads it back where it can, and otherwise keeps the run from passing outright.
func probeEffect(s *script.Script, op *model.Operation) string {
	isSetting := len(op.Slots) == 0 && (op.Method == http.MethodPut || op.Method == http.MethodPatch)
	if op.IsSafe() || op.IsProbed || !s.CanMake(op.Subject) && !isSetting || op.Creates() || onlyAnswers(op) {
		return ""
	}
	way := lists.Find([]func(*script.Script, *model.Operation) bool{
		writeAndRead, actAndChange, actAndRead, actAndSee,
	}, func(way func(*script.Script, *model.Operation) bool) bool {
		return s.Would(func(trial *script.Script) bool { return way(trial, op) })
	})
	if way == nil || !way(s, op) {
		s.Withhold(NotReadBack)
	}
	return op.Route() + hasEffect
}

// onlyAnswers tells a POST that works something out from one that changes its item.
func onlyAnswers(op *model.Operation) bool {
	return op.Method == http.MethodPost && !op.Documents("201") &&
		model.EndsIn(path.Base(op.Path), "search", "query", "validate", "check", "preview", "calculate", "estimate", "render", "export")
}

// writeAndRead reports whether a GET of the same path, or of the item, shows any of the values that are sent.
func writeAndRead(s *script.Script, op *model.Operation) bool {
	reads := []*model.Operation{s.Beside(op, http.MethodGet), s.Me}
	if op.Subject != nil {
		reads[1] = op.Subject.Read
	}
	sent := s.Require(script.Call{Op: op, Variant: 1, MayPrepare: true})
	for _, read := range reads {
		record := recordShowing(read, op, sent.Names(), read == reads[0])
		if shown := sent.Kept(record); record != nil && len(shown) > 0 && op.Method != http.MethodDelete {
			s.Require(script.Call{Op: read})
			s.Say("expect body holds %s%s", shown.Object(), script.Within(op))
			return true
		}
	}
	return false
}

// recordShowing finds the part of a read's reply that a write's fields belong to, or gives nil.
func recordShowing(read, write *model.Operation, names []string, isSamePath bool) *schema.Schema {
	record, part := model.RecordIn(read.Reply(), names...), path.Base(write.Path)
	if read != nil && isSamePath && read.Response == nil && !read.Documents("204") {
		return &schema.Schema{} // With no schema, all that was sent should show.
	}
	if read == nil || isSamePath {
		return record
	}
	if inner := model.RecordIn(read.Reply(), part).Property(part); inner != nil && inner.Properties != nil {
		return inner // PUT /users/{id}/address sets the address's name, and not the user's.
	}
	// A name that the item merely shares proves nothing, as the title of POST /notes/{id}/copy does not.
	if slices.ContainsFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(part) }) {
		return record
	}
	return nil
}

// actAndRead is for an action that answers with its item: the next read must show the state that the answer claims.
func actAndRead(s *script.Script, op *model.Operation) bool {
	subject := op.Subject
	if subject == nil {
		return false
	}
	claimed, stored := stateFields(op.Response), stateFields(subject.Read.Reply())
	claimed = slices.DeleteFunc(claimed, func(field string) bool { return !slices.Contains(stored, field) })
	if len(claimed) == 0 || s.IDField(subject, op) == "" || op.Documents("202") {
		return false
	}
	made := s.Own(subject)
	id := s.IDField(subject, op)
	if id == "" || len(made.Keys) == 0 {
		return false
	}
	s.Require(script.Call{Op: op, Item: made, MayPrepare: true})
	s.Say("require body holds {%s: %s}", script.Literal(id), made.Keys[0]) // A copy has a state of its own.
	for i, field := range claimed {
		s.Say("require %s exists", field)
		s.Say("save state_%d = %s", i+1, field)
	}
	s.Read(made)
	for i, field := range claimed {
		s.Say("expect %s == {{state_%d}}", field, i+1)
	}
	return true
}

var plainName = lazy.Regexp(`^[A-Za-z_]\w*$`)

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
		if (isFlag || model.IsState(p.Name) && p.Type == "string") && plainName().MatchString(p.Name) {
			paths = append(paths, start+p.Name)
		}
	}
	return paths
}
