package script

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// Containers lists the resources with so many operations under them, as a repository has, that a new one for each clause would take
// most of the run's time.
func (w *Writer) Containers() []*model.Resource {
	const fewest = 30
	below := map[*model.Resource]int{}
	for _, op := range w.Operations {
		if len(op.Slots) > 0 {
			below[op.Slots[0].Resource]++
		}
	}
	return lists.Filter(w.Resources, func(r *model.Resource) bool {
		return below[r] >= fewest && r != w.Accounts && w.CanMake(r) && r.Read != nil && !r.Create.IsExcluded && !r.Read.IsExcluded &&
			!slices.ContainsFunc(r.Create.Slots, func(slot model.Slot) bool { return slot.Resource != r })
	})
}

// Share makes two items that last the run, for later clauses to work under: one that stays clean, and one for what cannot be undone.
// It reports whether the first could be read back.
func (s *Script) Share(r *model.Resource) bool {
	s.isLasting = true
	keep := func(made *Item, in map[*model.Resource]*Item) bool {
		isRead := made != nil && s.ReadBack(Expect, made, r.Create)
		if isRead && s.ending == "" && (s.stage == nil && !s.isPlanned || s.Answer() != nil) {
			made.removal, in[r] = nil, made
		}
		return isRead
	}
	if !keep(s.Create(Require, Call{Op: r.Create}), s.shared) {
		return false
	}
	keep(s.Create(attempt, Call{Op: r.Create}), s.scratch)
	return true
}

// EndPlanning forgets the shared items, none of which exists yet.
func (w *Writer) EndPlanning() {
	w.isPlanned = true
	clear(w.shared)
	clear(w.scratch)
}

// useShared takes a shared item for the start of a path: the clean one if the operation only reads it or can be undone.
func (s *Script) useShared(op *model.Operation) {
	if len(op.Slots) == 0 {
		return
	}
	r := op.Slots[0].Resource
	isBelow := op.Subject != r && op.ActsOnOwn() && op.Subject.Remove != nil && slices.ContainsFunc(op.Subject.Create.Slots,
		func(slot model.Slot) bool { return slot.Resource == r })
	isHarmless := op.IsSafe() || isBelow || op.Creates() && op.Resource.Remove != nil && op.Resource.Kind == nil
	switch it, isAsked := s.inUse[r]; {
	case op.Resource == r && !op.IsSafe() && s.stage != nil:
		for _, items := range []map[*model.Resource]*Item{s.shared, s.scratch} {
			if it == items[r] {
				delete(items, r)
			}
		}
	case isAsked || op.Resource == r || s.user.Name != s.main().Name:
	case isHarmless:
		s.focus(s.shared[r])
	// A clause that asks for a second item wants one on which nothing has been done.
	case s.scratch[r] != nil && !s.isAlone && !s.usedScratch && suitsScratch(op, r):
		s.usedScratch = true
		s.focus(s.scratch[r])
	}
}

// suitsScratch tells a write that brings all that it needs. A bare POST or DELETE might pass only by what another clause has left, and
// then not when it is run alone. A transfer would give the item away.
func suitsScratch(op *model.Operation, r *model.Resource) bool {
	bringsData := op.Creates() || op.Method == http.MethodPut || op.Method == http.MethodPost && op.Body != nil
	return (bringsData || op.Subject != r && op.ActsOnOwn()) && !op.Mentions("transfer")
}

// Doubts reports whether the clause did not pass, and what other clauses left under a shared item may be to blame.
// A 5xx is a fault whatever was left, and an operation that has only ever been refused, even under a new item, will be again.
func (s *Script) Doubts() bool {
	if !s.stage.IsOver() || s.lastSent == nil || s.lastStatus >= http.StatusInternalServerError {
		return false
	}
	isRefused := s.lastStatus >= http.StatusBadRequest && s.lastSent.Seen == nil
	if !s.usedScratch {
		s.refusedAlone[s.lastSent] = s.refusedAlone[s.lastSent] || isRefused && s.isAlone
		return false
	}
	return !isRefused || !s.refusedAlone[s.lastSent]
}

// Alone starts the clause again, with other fresh values and with parents of its own for what cannot be undone.
func (s *Script) Alone(stage Stage) *Script {
	again := s.New(stage)
	again.isAlone, again.labels = true, s.labels
	return again
}

// keepFields saves an item's fresh values under names, since another clause has other fresh values.
func (s *Script) keepFields(it *Item) {
	it.Fields = slices.Clone(it.Fields)
	for i, f := range it.Fields {
		if strings.HasPrefix(f.JSON, `"`) && strings.Contains(f.JSON, "{{") || strings.HasPrefix(f.JSON, "{{") {
			saved := it.label + "_" + identifier(f.Name)
			s.Say("save %s = %s", saved, f.JSON)
			it.Fields[i].JSON, it.Fields[i].isKept = "{{"+saved+"}}", f.isFresh()
			if strings.HasPrefix(f.JSON, `"`) {
				it.Fields[i].JSON = `"{{` + saved + `}}"`
			}
		}
	}
}
