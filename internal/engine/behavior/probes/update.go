package probes

import (
	"net/http"
	"slices"
	"strings"
)

// pair makes two items that differ in every field that can.
func (s *script) pair(r *resource, verb string, variant int) (a, b *item) {
	a = s.create(r, verb, 0)
	// What the first refers to may allow only one such item, as a book allows one loan.
	for other, used := range s.inUse {
		if used != nil && other != r && other.create != nil && !s.isParent(other, r) {
			delete(s.inUse, other)
		}
	}
	return a, s.create(r, verb, variant)
}

// isParent reports whether a resource's id is in the paths of another, or filters its listing.
func (d *drafter) isParent(parent, r *resource) bool {
	filters := r.list != nil && slices.ContainsFunc(r.list.parameters, func(p parameter) bool {
		return p.required && d.referred(p.name) == parent
	})
	return filters || slices.ContainsFunc([]*operation{r.create, r.list, r.read, r.remove}, func(op *operation) bool {
		return op != nil && strings.Contains(shapeOf(op.path), "/"+parent.name+"/{}/")
	})
}

// update sends new values for an item, which then has them.
func (s *script) update(op *operation, it *item) {
	s.inUse[it.resource] = it
	body := s.body(op, want{label: s.label("new"), variant: 1, earlier: append(fields{}, it.fields...)})
	changed := slices.Clone(body.record())
	for i, f := range changed {
		if f.name == "id" {
			changed[i].json = it.id
		}
	}
	if op.method == http.MethodPatch {
		had := it.fields.names()
		// One field is left out, to see that it stays as it was.
		for i, f := range slices.Backward(changed) {
			if !f.required && !f.mayVanish && len(changed) > 2 && slices.Contains(had, f.name) {
				changed = slices.Delete(changed, i, i+1)
				break
			}
		}
	}
	text := body.text()
	if changed != nil {
		text = body.with(changed)
	}
	s.send("expect", op, text)
	if op.method == http.MethodPatch {
		sent := changed.names()
		for _, old := range it.fields {
			if !isState(old.name) && !slices.Contains(sent, old.name) {
				changed = append(changed, old)
			}
		}
	}
	it.fields = changed
	s.cleanUp(it)
}
