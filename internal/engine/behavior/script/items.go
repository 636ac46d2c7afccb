package script

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// Item is one thing of a resource.
type Item struct {
	Resource *model.Resource
	// Keys are the placeholders that name it in a path, and ID the one by which a body refers to it. It may have none.
	Keys []string
	ID   string
	// Fields are what it should hold.
	Fields Fields
	// Maker is the user who made it. That of an account is its own user.
	Maker *User
	// IsOwn says that the run made it, and did not find it in a listing.
	IsOwn bool

	label    string
	related  map[*model.Resource]*Item
	isProven bool
	// removal is the request that cleans it up, and guards holds the cleanups that have been said.
	removal *request
	guards  map[string]bool
}

// Related gives the parent or referenced item of a resource that it was made with, or nil.
func (it *Item) Related(r *model.Resource) *Item { return it.related[r] }

// focus makes an item, and what it was made with, the ones that paths and references mean.
func (s *Script) focus(it *Item) {
	if it == nil {
		return
	}
	for r, related := range it.related {
		if related != nil {
			s.inUse[r] = related
		}
	}
	s.inUse[it.Resource] = it
}

// prerequisite lets what a request needs be made by whoever may, whomever the probe has chosen.
func (s *Script) prerequisite() (done func()) {
	chosen := s.chosen
	s.chosen = nil
	return func() { s.chosen = chosen }
}

// ItemOf gives an item of a resource: the one in use, a new one, or else the first that is listed. It is nil if there is none.
func (s *Script) ItemOf(r *model.Resource) *Item {
	if known, asked := s.inUse[r]; asked || r == nil {
		return known
	}
	if r == s.Accounts && s.user.Account != nil {
		return s.user.Account
	}
	defer s.prerequisite()()
	listing := cmp.Or(r.PublicList, r.List)
	if listing == nil && s.CanMake(r) {
		return s.Create(Require, Call{Op: r.Create})
	}
	if made := s.TryCreate(r); made != nil || listing == nil {
		return made
	}
	s.inUse[r] = nil
	if listing == r.List && len(listing.Slots) == 0 && levelOf(r) != "" { // The first may be sold out.
		if s.inUse[r] = s.Listing(r, s.labels[identifier(r.Singular)]%2); s.inUse[r] != nil {
			return s.inUse[r]
		}
	}
	sent := s.send(Require, &request{Call: Call{Op: listing}})
	first := &Item{Resource: r, label: s.Label(r.Singular), Maker: sent.user, related: maps.Clone(s.inUse)}
	s.saveKeys(first, "first")
	s.inUse[r] = first
	return first
}

// Another has the next request that needs an item of a resource get a new one.
func (s *Script) Another(r *model.Resource) {
	if delete(s.inUse, r); r == s.Accounts {
		s.Create(Require, Call{Op: r.Create})
	}
}

// TryCreate makes an item if the run may and the target lets it. Otherwise it gives nil, and the clause goes on.
func (s *Script) TryCreate(r *model.Resource) *Item {
	if t := s.troubles[r.Create]; !s.CanMake(r) || t != nil && t.isStuck {
		return nil
	}
	s.useShared(r.Create)
	for _, slot := range r.Create.Slots {
		if slot.Resource == r || slot.IsGuess || s.API.Request.GetDisposable() {
			continue
		}
		if parent := s.ItemOf(slot.Resource); parent != nil && !parent.IsOwn {
			return nil
		}
	}
	return s.Create(attempt, Call{Op: r.Create})
}

// itemFor gives the item that a path parameter names. For a write it is the run's own, and has been read back.
func (s *Script) itemFor(r *request, slot model.Slot) *Item {
	op, resource := r.Op, slot.Resource
	if it := r.Item; it != nil && it.Resource.Kind == resource && resource != nil && op.Resource == resource {
		return it
	}
	if op.IsSafe() || r.isCleanup {
		if slot.Resource != nil && !slot.IsGuess && !s.CanMake(resource) && !s.isListedOnly(op, resource) && s.inUse[resource] == nil {
			return nil
		}
		return s.ItemOf(resource)
	}
	it, isOpen := s.inUse[resource], slot.IsGuess && len(r.items) > 0 || s.API.Request.GetDisposable() && op.Method != http.MethodDelete
	defer s.prerequisite()()
	switch {
	case it != nil && it.IsOwn:
	case resource == s.Accounts && resource != nil && op.Creates() && s.user.Account != nil && len(r.items) == 0:
		it = s.user.Account
	case isOpen && resource != s.Accounts && (s.CanMake(resource) || slot.IsGuess || s.isListedOnly(op, resource)):
		it = s.ItemOf(resource)
	case it != nil && it == r.Item:
		s.Withhold(notOwn)
	case s.CanMake(resource):
		it = s.Create(Require, Call{Op: resource.Create})
	case s.API.Request.GetDisposable() && s.isListedOnly(op, resource):
		it = s.ItemOf(resource)
	default:
		return nil
	}
	if it != nil && it.IsOwn && !it.isProven && !s.ReadBack(Require, it, resource.Create) && len(r.items) == 0 && !isOpen {
		s.Withhold("nothing reads a new " + resource.Singular + " back, so its id could be another's")
	}
	return it
}

// Create makes an item by a resource's Create, and sees to its removal. It is then the one in use.
func (s *Script) Create(verb Verb, c Call) *Item {
	r := c.Op.Resource
	if c.Op == s.SignUp && s.HasUsers() {
		user := s.signUp(verb, c, s.Label("user"), s.isLasting)
		if user == nil {
			return nil
		}
		s.inUse[s.Accounts] = user.Account
		return user.Account
	}
	s.focus(c.Item)
	s.inUse[r] = nil
	made := &Item{Resource: r, label: s.Label(r.Singular), IsOwn: true}
	if c.Op.IsItem() {
		s.claimKey(made, c.Op)
	}
	c.Item = nil
	sent := s.send(verb, &request{Call: c, label: made.label, isNew: true})
	if sent == nil {
		delete(s.inUse, r)
		return nil
	}
	for _, needed := range c.Op.Lesson.Needs {
		delete(s.inUse, needed) // An order empties its cart.
	}
	made.Fields, made.Maker, made.related, made.isProven = sent.record, sent.user, maps.Clone(s.inUse), false
	if !c.Op.IsItem() {
		s.saveKeys(made, "created")
	}
	if s.cleanUp(made, cleanupWord(s.isLasting)); s.isLasting {
		s.keepFields(made)
	}
	s.inUse[r] = made
	return made
}

// claimKey chooses the id of an item that is made at its own path, and shows that nothing is there.
func (s *Script) claimKey(made *Item, op *model.Operation) {
	for i, slot := range op.KeySlots() {
		name := made.label + strings.Repeat("_key", i)
		s.Say("save %s = %s", name, savable(s.unissued(slot.Schema, name, true)))
		made.Keys, made.ID = append(made.Keys, "{{"+name+"}}"), "{{"+name+"}}"
	}
	made.isProven, s.inUse[made.Resource] = true, made
	if read := made.Resource.Read; read != nil {
		s.Draft(Call{Op: op, Body: "{}"}) // Its parents must be the run's own, and not the first that are listed.
		s.Request(Call{Op: read})
		s.Say("require status 404 or 410 or 403")
	}
}

// Own makes an item and makes sure that its id leads to it.
func (s *Script) Own(r *model.Resource) *Item {
	made := s.Create(Require, Call{Op: r.Create})
	s.ReadBack(Require, made, r.Create)
	return made
}

// Pair makes two items under the same parents, which differ in every field that can.
func (s *Script) Pair(verb Verb, r *model.Resource, variant int) (a, b *Item) {
	a = s.Create(verb, Call{Op: r.Create})
	// What the first refers to may allow only one such item, as a book allows one loan.
	for other, used := range s.inUse {
		if used != nil && other != r && (used.IsOwn || levelOf(other) != "") && !s.isParent(other, r) {
			delete(s.inUse, other)
		}
	}
	second := Call{Op: r.Create, Variant: variant}
	// A user may be allowed only one under a parent, as with a review.
	if s.stage != nil && s.HasUsers() && s.chosen == nil && len(r.Create.Slots) > 0 && !r.Create.IsItem() && !r.Create.Lesson.NeedsGiven {
		if b = s.Create(attempt, second); b != nil {
			return a, b
		}
		s.As(s.NewUser())
		defer s.As(nil)
	}
	return a, s.Create(verb, second)
}

// isParent reports whether a resource's id is in the paths of another, or filters its listing.
func (s *Script) isParent(parent, r *model.Resource) bool {
	filters := r.List != nil && slices.ContainsFunc(r.List.Parameters, func(p model.Parameter) bool {
		return p.Required && s.Referred(p.Name, p.Schema, false) == parent
	})
	return filters || slices.ContainsFunc(r.Create.Slots, func(slot model.Slot) bool { return slot.Resource == parent })
}

// Update sends new values for the call's item, which then has them. It gives those that differ from before.
func (s *Script) Update(verb Verb, c Call) (changed Fields) {
	c.Variant = cmp.Or(c.Variant, 1)
	r := s.send(verb, &request{Call: c})
	it := r.subject()
	if it == nil {
		return r.record
	}
	changed = lists.Filter(r.record, func(f Field) bool { return f.JSON != it.Fields.Get(f.Name) })
	it.Fields = append(slices.Clone(r.record), lists.Filter(it.Fields, func(old Field) bool {
		return c.Op.Method == http.MethodPatch && !model.IsState(old.Name) && r.record.Get(old.Name) == ""
	})...)
	return changed
}
