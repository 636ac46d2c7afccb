package script

import (
	"cmp"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// Shown gives those of an item's fields that an operation, which may be nil, should give back.
func (it *Item) Shown(op *model.Operation) Fields {
	if op == nil {
		return nil
	}
	record := model.RecordIn(op.Response, it.Fields.Names()...)
	if record == nil && op.Response != nil && isDetailed(op.Response) {
		return lists.Filter(it.Fields, func(f Field) bool { return f.isFree && !f.MayVanish })
	}
	return it.Fields.Kept(record)
}

// isDetailed reports whether a schema says what its records have, so that it can be believed about what they lack.
func isDetailed(s *schema.Schema) bool {
	if s.Items != nil {
		return s.Items.Properties != nil || s.Items.Type != "" && s.Items.Type != "object"
	}
	return s.Properties != nil && !slices.ContainsFunc(s.Properties, func(p schema.Property) bool {
		return p.Type == "object" && p.Properties == nil || p.Type == "array" && (p.Items == nil || !isDetailed(p.Schema))
	})
}

// mark gives a fresh field by which an item is known, or else all that it has.
func (it *Item) mark(op *model.Operation) string {
	shown := it.Shown(op)
	if fresh := shown.fresh(); len(fresh) > 0 {
		shown = fresh
	}
	if len(shown) == 0 {
		return ""
	}
	return shown.Object()
}

// Listed gives what a listing should show of an item, all of it or enough to know it by. It is empty if it cannot be told there.
func (s *Script) Listed(it *Item, whole bool) string {
	r := it.Resource
	if r.List == nil || r.List.IsFiltered() {
		return ""
	}
	shown := it.Shown(r.List)
	if whole && len(shown) > 0 && model.RecordIn(r.List.Response, shown[0].Name) != nil {
		return shown.Object()
	}
	mark := slices.Clone(shown.fresh())
	if name := s.IDField(r, r.List); name != "" && len(it.Keys) == 1 && mark.Get(name) == "" && (len(mark) == 0 || !whole) {
		mark = append(mark, Field{Name: name, JSON: it.Keys[0]})
	}
	if len(mark) == 0 {
		return ""
	}
	return mark.Object()
}

// Within ends an expectation so that work which was only accepted may take a moment to show.
func Within(op *model.Operation) string {
	if op.Documents("202") {
		return " within 5s"
	}
	return ""
}

// Look sends a read as whoever may, and leaves the answer to the probe.
func (s *Script) Look(c Call) { s.send(look, &request{Call: c}) }

// ReadBack checks that an item holds its fields after an operation, by its id or else in the listing. It reports whether it could.
func (s *Script) ReadBack(verb Verb, it *Item, after *model.Operation) bool {
	r := it.Resource
	held, listed := it.Shown(r.Read).Object(), s.Listed(it, verb == Expect)
	if verb != Expect {
		held = cmp.Or(it.mark(r.Read), held)
	}
	if id := s.IDField(r, r.Read); held == "{}" && listed == "" && id != "" && len(it.Keys) > 0 {
		held = Fields{{Name: id, JSON: it.Keys[0]}}.Object()
	}
	switch {
	case r.Read != nil && held != "{}":
		s.Look(Call{Op: r.Read, Item: it})
		s.Say("require status != 401 or 403 or 429")
		s.Say("%s body holds %s%s", verb, held, Within(after))
	case listed != "":
		if r.ListIsNamesake {
			verb = Require
		}
		s.Look(Call{Op: r.List, Item: it})
		s.Say("%s listing holds %s%s", verb, listed, Within(after))
	default:
		return false
	}
	it.isProven = true
	return true
}

// ReadsBack reports whether a new item of a resource, which may be nil, can be made and read again.
func (s *Script) ReadsBack(r *model.Resource) bool {
	return s.CanMake(r) && s.Would(func(trial *Script) bool {
		return trial.ReadBack(Expect, trial.Create(Require, Call{Op: r.Create}), r.Create) && !trial.IsWithheld()
	})
}

// Read reads an item by its id. A resource with no such operation shows nothing.
func (s *Script) Read(it *Item) {
	if it.Resource.Read == nil {
		s.NotShown("no operation reads one " + it.Resource.Singular)
		return
	}
	s.Require(Call{Op: it.Resource.Read, Item: it})
}

// ListAll sends a listing, after which the answer is one list of the items of all its pages.
func (s *Script) ListAll(c Call) {
	s.Require(c)
	s.Say("all pages")
}

// Save keeps a field of the record in the last answer, such as total or owner.id, and gives its placeholder.
func (s *Script) Save(field string) string {
	name := s.Label(field)
	s.Say("require record %s exists", Literal(field))
	s.Say("save %s = record %s", name, Literal(field))
	return "{{" + name + "}}"
}

// Current reads an item as whoever made it, and gives a placeholder for what one of its fields now is.
func (s *Script) Current(it *Item, field string) string {
	defer s.prerequisite()()
	s.Read(it)
	return s.Save(field)
}
