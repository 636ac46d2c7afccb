package specprobes

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/spec/norms"
)

// private has a second user try each deed. What cannot be seen cannot be touched either, nor can what lies under it.
func private(w *world, rule *norms.Rule) (all []experiment) {
	thing, r := rule.Thing, w.resources[rule.Thing]
	if r.Create == nil || thing.IsCart() && len(r.Create.Slots) == 0 {
		return privateCart(w, thing)
	}
	isUnseen := slices.Contains(rule.Deeds, norms.View) || !thing.Can(norms.View) && slices.Contains(rule.Deeds, norms.List)
	isSealed, tried := isUnseen && !rule.IsExample, map[*model.Operation]bool{r.Create: true}
	add := func(deed norms.Deed, v *way) {
		if tried[v.op] || w.isOpen(v.op, slices.Contains(rule.Deeds, deed)) {
			return
		}
		tried[v.op] = true
		if deed == norms.List {
			all = append(all, experiment{v.op, "does not list another user's " + thing.Name(), func(t *trial) { t.listOthers(v.op) }})
		} else {
			all = append(all, experiment{v.op, "is denied for another user's " + thing.Name(), func(t *trial) { t.touchOthers(deed, v) }})
		}
	}
	// Of several moves by one operation, the one that a new item allows is tried.
	deeds := slices.Clone(thing.Deeds)
	slices.SortStableFunc(deeds, func(a, b norms.Deed) int { return w.distance(thing, a) - w.distance(thing, b) })
	for _, deed := range deeds {
		for _, v := range w.ways[thing][deed] {
			if slices.Contains(rule.Deeds, deed) || isSealed && deed != norms.List {
				add(deed, v)
			}
		}
	}
	for _, op := range w.api.Operations {
		if isSealed && op != r.List && slices.ContainsFunc(op.Slots, func(slot model.Slot) bool { return slot.Resource == r }) {
			add(norms.View, &way{op: op})
		}
	}
	return all
}

// isOpen tells an operation that is meant for strangers too.
func (w *world) isOpen(op *model.Operation, isNamed bool) bool {
	isForOthers := op.Mentions("join", "accept", "like", "follow", "report", "vote", "rsvp") && !isNamed
	return isForOthers || !op.IsGuarded() && w.api.Find((*model.Operation).IsGuarded) != nil
}

// distance ranks a deed by how far its item must first be taken. A move back to the start ranks last.
func (w *world) distance(t *norms.Thing, deed norms.Deed) int {
	if t.Target(deed) == "" {
		return -1
	}
	if states := t.Status().Enum; t.Target(deed) != states[0] {
		return max(slices.Index(states, w.source(t, deed)), 0)
	}
	return len(t.Status().Enum)
}

// secret makes an item that nothing of its own makes public.
func (t *trial) secret() *script.Item {
	with := script.Values{}
	for _, f := range lists.Filter(t.Thing.Fields, func(f *norms.Field) bool { return f.IsInput }) {
		switch {
		case f == t.Field:
			with[f.Name] = script.Literal(t.Value)
		case f.Type == norms.Flag && f.Is("public|published|shared|private"):
			with[f.Name] = script.Literal(f.Is("private"))
		case slices.Contains(f.Enum, "private"):
			with[f.Name] = `"private"`
		}
	}
	it := t.make(t.Thing, with)
	if t.Field != nil && t.Field == t.Thing.Status() {
		t.reach(it, t.Value)
	}
	return it
}

func (t *trial) listOthers(op *model.Operation) {
	stranger, it := t.User(2), t.secret()
	mark := t.Listed(it, false)
	if mark == "" {
		t.NotShown("nothing tells one " + t.Thing.Name() + " from another in the listing")
		return
	}
	t.by(it.Maker, func() { t.Require(script.Call{Op: op, Item: it}) })
	t.control("listing holds %s", mark)
	if t.by(stranger, func() { t.Request(script.Call{Op: op, Item: it}) }); t.isRefused() {
		t.expectDenial()
	} else {
		t.Say("expect listing lacks %s", mark)
	}
}

func (t *trial) expectDenial() {
	t.Say("require status != 429")
	t.Say("expect status 4xx")
}

func (t *trial) touchOthers(deed norms.Deed, v *way) {
	stranger, it := t.User(2), t.secret()
	if v.op.IsSafe() {
		if upload := t.Beside(v.op, http.MethodPut, http.MethodPost); isFile(upload) {
			t.must(&way{op: upload}, it)
		}
		t.by(it.Maker, func() { t.Require(script.Call{Op: v.op, Item: it, MayPrepare: true}) })
		t.by(stranger, func() { t.Request(script.Call{Op: v.op, Item: it}) })
		if answer := t.Answer(); !v.op.IsItem() && answer.IsSuccess() && len(answer.Items()) == 0 && len(answer.Record()) == 0 {
			t.NotShown("the other user got an empty answer")
		}
		t.expectDenial()
		return
	}
	t.forbid(deed, v, it, stranger)
}

// forbid has a user try a write, which must change nothing, and then has it done by one who may.
func (t *trial) forbid(deed norms.Deed, v *way, it *script.Item, user *script.User) {
	if deed[0] != ':' {
		t.reach(it, t.source(t.Thing, deed))
	}
	checkState := t.keepsState(it)
	t.by(user, func() { t.Request(t.call(v, it)) })
	// A deletion that is limited to the caller's items may answer as if there was nothing to delete.
	if !t.isAccepted() || deed != norms.Delete || len(t.statuses) > 0 || t.Kind == norms.Role || it.Resource.Read == nil {
		t.expectDenial()
	}
	t.expectUnchanged(it)
	checkState()
	t.must(v, it)
}

// privateCart is for the cart that each user has.
func privateCart(w *world, cart *norms.Thing) []experiment {
	if !cart.IsCart() || drawsOn(cart) == nil || w.creation(cart) == nil {
		return nil
	}
	return one(w.reader(cart), "does not show another user's cart", func(t *trial) {
		holder := t.holder(drawsOn(cart), ample, 0, nil)
		mark := t.markOf(cart, holder)
		t.look(t.place(cart, nil, line{holder, "1"}))
		t.control("listing holds %s", mark)
		t.by(t.NewUser(), func() { t.Require(script.Call{Op: t.reader(cart)}) })
		t.Say("expect listing lacks %s", mark)
	})
}

// markOf gives what a cart shows of an item that is in it.
func (t *trial) markOf(cart *norms.Thing, holder *script.Item) string {
	ref := cart.Find(func(f *norms.Field) bool { return f.IsInput && f.Refers == t.things[holder.Resource] })
	if ref == nil {
		return "{}"
	}
	return script.Fields{{Name: ref.Name, JSON: holder.ID}}.Object()
}

// role has an ordinary user try each deed, and the given credential do it.
func role(w *world, rule *norms.Rule) (all []experiment) {
	for _, deed := range rule.Deeds {
		for _, v := range w.ways[rule.Thing][deed] {
			all = append(all, experiment{v.op, v.doing() + "is denied to an ordinary user", func(t *trial) { t.overstep(deed, v) }})
		}
	}
	return all
}

func (t *trial) overstep(deed norms.Deed, v *way) {
	ordinary := t.User(2) // Some products make their first user an administrator.
	if deed != norms.Create && deed != norms.List {
		it := t.make(t.Thing, nil)
		if it.Maker != t.Given && it.Maker != nil && !slices.ContainsFunc(t.rules, t.reservesMaking) {
			ordinary = it.Maker // Anyone else might be denied as a stranger.
		}
		if !v.op.IsSafe() {
			t.forbid(deed, v, it, ordinary)
			return
		}
	}
	c, _ := t.order(t.Thing, nil)
	if deed == norms.Create {
		c, _ = t.order(t.Thing, nil, t.usual(t.Thing)...)
	}
	c.Op = v.op
	t.by(ordinary, func() { t.Request(c) })
	t.expectDenial()
	switch {
	case t.Given == nil && t.Answer() != nil:
		t.NotShown("nobody was seen to be allowed; give such a credential with --auth-env")
	case deed == norms.Create:
		t.by(t.Given, func() { t.Create(script.Require, c) })
	default:
		t.by(t.Given, func() { t.Require(c) })
	}
}

func (t *trial) reservesMaking(rule *norms.Rule) bool {
	return rule.Kind == norms.Role && rule.Thing == t.Thing && slices.Contains(rule.Deeds, norms.Create)
}

func signOut(w *world, _ *norms.Rule) []experiment {
	op, guarded := w.api.Find((*model.Operation).IsSignOut), w.api.Me
	if guarded == nil {
		guarded = w.api.Find(func(op *model.Operation) bool {
			return op.Method == http.MethodGet && op.IsGuarded() && len(op.Slots) == 0 && !op.Mentions("admin") && !op.IsExcluded
		})
	}
	// One that is sent a refresh token may leave the access token to run out.
	if guarded == nil || len(bodyOf(op).Required) > 0 {
		return nil
	}
	return one(op, "ends the session", func(t *trial) {
		user := t.NewUser()
		t.As(user)
		// A browser would drop the cookie, and a thief would not.
		isCookie := t.Schemes(guarded, false)[0].In == "cookie" && t.SignIn != nil
		if isCookie {
			t.Require(t.Credentials(t.SignIn, user))
			t.Say("require header Set-Cookie exists")
			t.Say("save session_cookie = header Set-Cookie matching /^([^;]*)/")
		}
		t.Require(script.Call{Op: guarded})
		t.Require(script.Call{Op: op})
		if isCookie {
			t.Say("header Cookie: {{session_cookie}}")
		}
		t.Request(script.Call{Op: guarded})
		t.Say("expect status 401 or 403")
	})
}
