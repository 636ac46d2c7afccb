package script

import (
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

// Share makes an item that lasts the run, for later clauses to work under. It reports whether the item could be read back.
func (s *Script) Share(r *model.Resource) bool {
	s.isLasting = true
	made := s.Create(Require, Call{Op: r.Create})
	isRead := s.ReadBack(Expect, made, r.Create)
	if isRead && s.ending == "" && (s.stage == nil && !s.isPlanned || s.Answer() != nil) {
		made.removal, s.shared[r] = nil, made
	}
	return isRead
}

// EndPlanning forgets the shared items, none of which exists yet.
func (w *Writer) EndPlanning() {
	w.isPlanned = true
	clear(w.shared)
}

// useShared takes a shared item for the start of a path, if the operation only reads it or can be undone.
func (s *Script) useShared(op *model.Operation) {
	if len(op.Slots) == 0 || s.shared[op.Slots[0].Resource] == nil {
		return
	}
	r := op.Slots[0].Resource
	isBelow := op.Subject != r && op.ActsOnOwn() && op.Subject.Remove != nil && slices.ContainsFunc(op.Subject.Create.Slots,
		func(slot model.Slot) bool { return slot.Resource == r })
	isHarmless := op.IsSafe() || isBelow || op.Creates() && op.Resource.Remove != nil && op.Resource.Kind == nil
	if it, isAsked := s.inUse[r]; !isAsked && isHarmless && op.Resource != r && s.user.Name == s.main().Name {
		s.focus(s.shared[r])
	} else if it == s.shared[r] && op.Resource == r && !op.IsSafe() && s.stage != nil {
		delete(s.shared, r)
	}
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
