package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// cleanUp sees to an item's removal, or says that it stays.
func (s *Script) cleanUp(it *Item, when string) {
	r := it.Resource
	undo := r.Remove
	if undo == nil || undo.IsExcluded || len(it.Keys) == 0 {
		undo = lists.Find(r.Actions, func(op *model.Operation) bool {
			return op.IsCalled("cancel") && !op.IsExcluded && len(it.Keys) > 0 && (op.Body == nil || op.Body.Required == nil)
		})
		s.leaves(it, "the run has no way to delete it")
	}
	if undo == nil {
		return
	}
	it.removal, it.guards = &request{Call: Call{Op: undo, Item: it}, isCleanup: true}, map[string]bool{}
	defer s.prerequisite()()
	it.removal.address = s.locate(it.removal)
	it.removal.user = s.userFor(it.removal)
	s.sayCleanup(it, it.Fields, when)
}

// goesWith reports whether an item lies under a parent that will be deleted.
func (it *Item) goesWith(slot model.Slot) bool {
	parent := it.related[slot.Resource]
	return parent != nil && parent != it && parent.IsOwn && (parent.Resource.Remove != nil || parent.Resource.Create != nil &&
		slices.ContainsFunc(parent.Resource.Create.Slots, parent.goesWith))
}

func (s *Script) leaves(it *Item, reason string) {
	if slices.ContainsFunc(it.Resource.Create.Slots, it.goesWith) {
		return
	}
	what := Literal(it.Resource.Singular + " ")
	if len(it.Keys) > 0 && it.Resource != s.Accounts {
		what = strings.TrimSuffix(what, `"`) + strings.Join(it.Keys, "/") + ` "`
	} else if name := it.Fields.Get("username", "id", "name", "title"); strings.HasPrefix(name, `"`) {
		what = strings.TrimSuffix(what, `"`) + strings.Trim(name, `"`) + ` "`
	}
	s.Say("leaves %s%s", strings.TrimSuffix(what, `"`), Literal("of " + it.Resource.Create.Route() + ": " + reason)[1:])
}

// sayCleanup has the item removed if a read shows one of some fields.
func (s *Script) sayCleanup(it *Item, fields Fields, when string) {
	r, removal, shown := it.Resource, it.removal, *it
	shown.Fields = fields
	guard, reader, mark := "", r.Read, shown.mark(r.Read)
	if mark == "" || reader.IsExcluded {
		reader, mark = r.List, s.Listed(&shown, false)
	}
	if mark != "" && !reader.IsExcluded {
		address := s.locate(&request{Call: Call{Op: reader, Item: it}})
		if address == removal.address {
			address = "it"
		}
		guard = " if " + address + " holds " + mark
	}
	if line := when + " " + s.method(removal.Op) + " " + removal.address + guard; !it.guards[line] {
		it.guards[line] = true
		s.enter(removal)
		s.Say("%s", line)
	}
}

// guardAgain lets the cleanup know an item by the values that a write may have given it.
func (s *Script) guardAgain(r *request) {
	it := r.subject()
	if it == nil || it.removal == nil || r.Op.IsSafe() || r.isNew || r.Op.Creates() && !r.Op.Updates() {
		return
	}
	sent := lists.Filter(r.record, func(f Field) bool { return r.isUpdate() || it.Fields.Get(f.Name) != "" })
	if len(Fields(sent).fresh()) > 0 {
		s.sayCleanup(it, sent, "cleanup")
		s.enter(r)
	}
}

// removeIfMade cleans up after a creation that may have been refused.
func (s *Script) removeIfMade(r *request) {
	resource := r.Op.Resource
	junk := &Item{Resource: resource, Fields: r.record, Maker: r.user, IsOwn: true, related: maps.Clone(s.inUse)}
	if resource.Remove == nil || resource.Remove.IsExcluded {
		if s.Answer().IsSuccess() {
			s.leaves(junk, "the run has no way to delete it")
		}
		return
	}
	for i, field := range s.keyFields(resource) {
		s.Say("maybe save junk_%d = created %s", i+1, Literal(field))
		junk.Keys = append(junk.Keys, fmt.Sprintf("{{junk_%d}}", i+1))
	}
	inUse := maps.Clone(s.inUse)
	junk.Fields = r.record.fresh()
	s.cleanUp(junk, "cleanup")
	s.inUse = inUse
	s.enter(r)
}

func cleanupWord(isLasting bool) string {
	if isLasting {
		return "finally"
	}
	return "cleanup"
}
