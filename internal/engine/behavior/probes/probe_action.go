package probes

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

func sortedKeys(record map[string]any) []string { return slices.Sorted(maps.Keys(record)) }

// actAndChange is for an action that is named for a state or a field of its item, as cancel is for cancelled. That must then change,
// whatever the answer says.
func actAndChange(s *script.Script, op *model.Operation) bool {
	verb, field := path.Base(op.Path), namedField(op)
	if field == "" {
		return false
	}
	made, before := s.Own(op.Subject), ""
	act := script.Call{Op: op, Item: made}
	isTaken := untilTaken(s, op, func() bool {
		s.Read(made)
		if value := s.Answer().Record()[field]; value != nil || s.Answer() == nil {
			before = s.Save(field)
			if isDone(verb, field, value) {
				s.NotShown("a new " + op.Subject.Singular + " is already as " + op.Route() + " would leave it")
			}
		}
		return s.Tries(act)
	})
	if !isTaken {
		s.NotShown("no new " + op.Subject.Singular + " could be brought into a state for " + op.Route())
	}
	answer, claimed := s.Answer().Record(), ""
	if model.Suggests(step.Text(answer["status"]), "fail", "declin") && !isNamedFor(verb, step.Text(answer["status"])) {
		s.NotShown(op.Route() + " answered that it did not work")
	}
	if id := s.IDField(op.Subject, op); answer[field] != nil && len(made.Keys) > 0 && !op.Documents("202") &&
		model.IsState(field) && step.Text(answer[id]) == s.ValueOf(made.Keys[0]) && op.Response == op.Subject.Read.Response {
		claimed = s.Save(field)
	}
	s.Look(script.Call{Op: op.Subject.Read, Item: made})
	switch name := script.Literal(field); {
	case !s.Holds("status != 404 or 410"): // What is cancelled or archived may be out of sight.
		s.Say("expect status 404 or 410")
	case before == "":
		s.Say("expect record %s != null%s", name, script.Within(op))
	default:
		s.Say("require success")
		if s.Say("expect record %s != %s%s", name, before, script.Within(op)); claimed != "" {
			s.Say("expect record %s == %s", name, claimed)
		}
	}
	return true
}

// namedField finds the field of its item that an action's name promises to change: a state first, then a flag, a count or a time.
func namedField(op *model.Operation) string {
	if op.Subject == nil || op.Subject.Read == nil || op.Method == http.MethodDelete || op.IsItem() {
		return ""
	}
	verb, record := path.Base(op.Path), op.Subject.Read.Reply()
	if record.Property("data") != nil && record.Property("id") == nil {
		record = record.Property("data")
	}
	if record == nil {
		return ""
	}
	state := lists.Find(record.Properties, func(p schema.Property) bool {
		isUsual := p.Enum == nil && p.Type == "string" && text.OneOf(p.Name, "status", "state") &&
			text.OneOf(verb, "cancel", "pay", "ship", "confirm", "approve", "reject", "complete", "close", "deliver")
		return model.IsState(p.Name) &&
			(isUsual || slices.ContainsFunc(p.Enum, func(member any) bool { return isNamedFor(verb, step.Text(member)) }))
	})
	if state.Name != "" || bodyOf(op) != nil && !strings.HasPrefix(verb, "re") {
		return state.Name // A body may say which way a flag goes.
	}
	return lists.Find(record.Properties, func(p schema.Property) bool {
		name := strings.TrimPrefix(text.Fold(p.Name), "is")
		return (p.Type == "boolean" || p.Format == "date-time") && isNamedFor(verb, strings.TrimSuffix(name, "at")) ||
			p.Type == "integer" && text.Fold(verb) == "re"+name
	}).Name
}

// isNamedFor reports whether a word is what a verb leaves behind: shipped for ship, paid for pay, checked_in for check-in.
func isNamedFor(verb, word string) bool {
	doing, done := model.WordsOf(verb), model.WordsOf(word)
	if len(doing) == 0 || len(done) == 0 || !slices.Equal(doing[1:], done[1:]) {
		return false
	}
	stem := strings.TrimRight(doing[0], "ey")
	return stem != "" &&
		slices.Contains([]string{doing[0], stem + "ed", stem + stem[len(stem)-1:] + "ed", stem + "ied", stem + "id"}, done[0]) ||
		doing[0] == "send" && done[0] == "sent"
}

func isDone(verb, field string, value any) bool {
	word, isText := value.(string)
	return value == true || isText && (isNamedFor(verb, word) || !model.IsState(field) && word != "")
}

// actAndSee is for any other action. It may leave its item as it is, so only a change shows anything.
func actAndSee(s *script.Script, op *model.Operation) bool {
	if op.Subject == nil || op.Subject.Read == nil || op.Method != http.MethodPost || len(stateFields(op.Subject.Read.Reply())) == 0 {
		return false
	}
	made := s.Own(op.Subject)
	before := saveStates(s, made)
	s.Require(script.Call{Op: op, Item: made})
	s.Read(made)
	for _, f := range before {
		if changed := "record " + script.Literal(f.Name) + " != " + f.JSON; s.Holds(changed) {
			s.Say("expect %s", changed)
			return true
		}
	}
	if s.Answer() == nil {
		s.Say("expect success") // Which field changes is known only in the run.
	}
	return s.Answer() == nil
}
