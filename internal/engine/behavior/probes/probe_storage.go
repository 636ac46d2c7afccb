package probes

import (
	"cmp"
	"slices"

	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// probeReadBack looks for two new items: by their ids, in the listing, or in their parent.
func probeReadBack(s *script.Script, op *model.Operation) string {
	r := op.Resource
	switch {
	case !op.Creates(), op == s.SignUp && s.HasUsers() && (!s.ReadsBack(r) || s.Given == nil && s.SignIn != nil):
		return "" // Signing in reads an account back.
	case s.ReadsBack(r):
		a, b := s.Pair(script.Expect, r, 1)
		if !s.ReadBack(script.Expect, a, op) || !s.ReadBack(script.Expect, b, op) {
			return ""
		}
		s.Judges(cmp.Or(r.Read, r.List))
		return "Two " + r.Name + " created with different fresh values each read back, field by field"
	case s.Would(func(trial *script.Script) bool { return readInParent(trial, op) }) && readInParent(s, op):
		s.Judges(op.Subject.Read)
		return "Two " + r.Name + " created with different fresh values each show in their " + op.Subject.Singular
	}
	s.Lack("no operation reads back what %s stores, so a mock cannot be told from the real thing; it needs a step that does", op.Route())
	return op.Route() + " really stores what it is sent"
}

// readInParent reports whether a parent's read shows two new items, as GET /posts/{id} may show its comments.
func readInParent(s *script.Script, op *model.Operation) bool {
	r, parent := op.Resource, op.Subject
	if parent == nil || parent == r {
		return false
	}
	list := model.RecordIn(parent.Read.Reply(), r.Name).Property(r.Name)
	if list == nil || list.Items == nil || list.Items.Properties == nil {
		return false
	}
	a, b := s.Pair(script.Expect, r, 1)
	s.Require(script.Call{Op: parent.Read})
	for _, made := range []*script.Item{a, b} {
		shown := made.Fields.Kept(list.Items)
		if len(shown) == 0 {
			return false
		}
		s.Say("expect body holds %s%s", shown.Object(), script.Within(op))
	}
	return true
}

func probeListing(s *script.Script, op *model.Operation) string {
	r := op.Resource
	if !op.Creates() || r.Read == nil || r.List == nil || r == s.Accounts && s.Given == nil || !s.ReadsBack(r) {
		return ""
	}
	a, b := s.Pair(script.Require, r, 1)
	for _, made := range []*script.Item{a, b} {
		listed := s.Listed(made, true)
		if listed == "" {
			return ""
		}
		s.Look(script.Call{Op: r.List, Item: made})
		s.Say("expect listing holds %s%s", listed, script.Within(op))
	}
	s.JudgesOnly(r.List)
	return "Two new " + r.Name + " both appear in the listing"
}

func probeUpdate(s *script.Script, op *model.Operation) string {
	r := op.Resource
	if !op.Updates() || !s.ReadsBack(r) {
		return ""
	}
	a, b := s.Pair(script.Require, r, 2)
	changed := &script.Item{Fields: s.Update(script.Expect, script.Call{Op: op, Item: a})}
	if len(changed.Shown(cmp.Or(r.Read, r.List))) == 0 || !s.ReadBack(script.Expect, a, op) || !s.ReadBack(script.Expect, b, op) {
		return ""
	}
	op.IsProbed = true
	return "An update by " + op.Route() + " is there on the next read, and changes no other item"
}

func probeDeletion(s *script.Script, op *model.Operation) string {
	r := op.Resource
	if r == nil || op != r.Remove || !s.ReadsBack(r) {
		return ""
	}
	a, b := s.Pair(script.Require, r, 1)
	s.ReadBack(script.Require, a, r.Create)
	before := s.Answer().Record()
	s.Say("save before = body")
	s.Expect(script.Call{Op: op, Item: a})
	s.Request(script.Call{Op: cmp.Or(r.Read, r.List), Item: a})
	// What is cancelled or archived may stay readable, but must change.
	keeps := s.Answer().IsSuccess() && r.Read != nil && isMarkedGone(before, s.Answer().Record()) || keepsItem(op)
	switch {
	case keeps:
		s.Say("expect body != {{before}}%s", script.Within(op))
	case r.Read != nil && r == s.Accounts:
		s.Say("expect status 404 or 410 or 403 or 401%s", script.Within(op))
	case r.Read != nil:
		s.Say("expect status 404 or 410 or 403%s", script.Within(op)) // Some will not say whether it ever was there.
	}
	if listed := s.Listed(a, false); listed != "" && !keeps && (r != s.Accounts || r.Read == nil) {
		s.Look(script.Call{Op: r.List, Item: a})
		s.Say("expect listing lacks %s%s", listed, script.Within(op))
	}
	s.ReadBack(script.Expect, b, r.Create)
	op.IsProbed = true
	return "A deletion by " + op.Route() + " removes that item and no other"
}

// isMarkedGone reports whether a deletion has set a flag or a state, and not merely a time of change.
func isMarkedGone(before, after map[string]any) bool {
	for name, value := range after {
		isMark := model.IsState(name) || model.Mentions(name, "deleted", "archived", "active", "cancelled", "canceled", "removed")
		if isMark && !step.Equal(value, before[name]) {
			return true
		}
	}
	return false
}

// keepsItem reports whether a deletion says that it only marks an item. The resource's own name, as in /archives, says nothing.
func keepsItem(op *model.Operation) bool {
	own := model.WordsOf(op.Path)
	said := slices.DeleteFunc(slices.Concat(model.WordsOf(op.Model.GetOperationId()),
		model.WordsOf(op.Model.GetSummary())), func(word string) bool {
		return own.Have(word, model.Plural(word))
	})
	return said.Have("cancel", "cancels", "cancelled", "canceled", "cancellation", "archive", "archives", "archived",
		"deactivate", "deactivates", "deactivated", "soft", "softdelete", "revoke", "revokes", "revoked", "trash", "trashes", "trashed")
}

func probeRestart(s *script.Script, op *model.Operation) string {
	r := op.Resource
	if !s.API.Request.GetPersistent() || !op.Creates() || r == s.Accounts || !s.ReadsBack(r) {
		return ""
	}
	made := s.Own(r)
	s.Say("restart")
	s.SignInAgain()
	s.ReadBack(script.Expect, made, op)
	s.Judges(cmp.Or(r.Read, r.List))
	return "New " + r.Name + " survive a restart"
}
