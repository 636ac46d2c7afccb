package probes

import (
	"cmp"
	"slices"
)

// probeReadBack looks for two new items: by their ids, in the listing, or in their parent.
func probeReadBack(s *script, op *operation) string {
	if !op.creates() {
		return ""
	}
	r := op.resource
	a, b := s.pair(r, "expect", 1)
	if r.readsBack = s.readBack("expect", a, op) && s.readBack("expect", b, op); r.readsBack {
		s.judged = append(s.judged, cmp.Or(r.read, r.list))
		return "Two " + r.name + " created with different fresh values each read back, field by field"
	}
	if s.readInParent(op.subject, a, b) {
		s.judged = append(s.judged, op.subject.read)
		return "Two " + r.name + " created with different fresh values each show in their " + op.subject.singular
	}
	if op.isSignUp() && s.find((*operation).isSignIn) != nil {
		return "" // Signing in reads an account back.
	}
	s.startOver()
	s.lack("no operation reads back what %s stores, so a mock cannot be told from the real thing; it needs a step that does", op.Route())
	return op.Route() + " really stores what it is sent"
}

// readInParent reports whether a parent's read shows items, as GET /posts/{id} may show its comments.
func (s *script) readInParent(parent *resource, a, b *item) bool {
	r := a.resource
	if parent == nil || parent == r {
		return false
	}
	list := recordIn(parent.read.reply(), r.name).Property(r.name)
	if list == nil || list.Items == nil || list.Items.Properties == nil {
		return false
	}
	s.send("require", parent.read, "")
	for _, made := range []*item{a, b} {
		shown := made.fields.kept(list.Items)
		if len(shown) == 0 {
			return false
		}
		s.say("expect body holds %s%s", shown.object(), within(r.create))
	}
	return true
}

func probeListing(s *script, op *operation) string {
	r := op.resource
	if !op.creates() || !r.readsBack || r.read == nil {
		return ""
	}
	a, b := s.pair(r, "require", 1)
	if s.listed(a, true) == "" {
		return ""
	}
	s.judged = []*operation{r.list}
	s.request(r.list, "")
	s.say("expect listing holds %s%s", s.listed(a, true), within(op))
	s.say("expect listing holds %s%s", s.listed(b, true), within(op))
	return "Two new " + r.name + " both appear in the listing"
}

func probeUpdate(s *script, op *operation) string {
	r := op.resource
	if r == nil || !r.readsBack || !slices.Contains(r.updates, op) {
		return ""
	}
	a, b := s.pair(r, "require", 2)
	s.readBack("require", a, r.create)
	s.update(op, a)
	if !s.readBack("expect", a, op) || !s.readBack("expect", b, op) {
		return ""
	}
	op.isProbed = len(a.shown(r.read))+len(a.shown(r.list)) > 0
	return "An update by " + op.Route() + " is there on the next read, and changes no other item"
}

func probeDeletion(s *script, op *operation) string {
	r := op.resource
	if r == nil || !r.readsBack || op != r.remove {
		return ""
	}
	a, b := s.pair(r, "require", 1)
	s.readBack("require", a, r.create)
	// What is cancelled or archived may stay readable, but must change.
	keeps := op.keepsItem()
	if keeps {
		s.say("save before = body")
	}
	s.send("expect", op, s.body(op, want{label: "reason"}).text())
	switch {
	case keeps:
		s.request(cmp.Or(r.read, r.list), "")
		s.say("expect body != {{before}}%s", within(op))
	case r.read != nil:
		s.request(r.read, "")
		s.say("expect status 404 or 410%s", within(op))
	}
	if listed := s.listed(a, false); listed != "" && !keeps {
		s.request(r.list, "")
		s.say("expect listing lacks %s%s", listed, within(op))
	}
	s.readBack("expect", b, r.create)
	op.isProbed = true
	return "A deletion by " + op.Route() + " removes that item and no other"
}

// keepsItem reports whether a deletion says that it only marks an item. The resource's own name, as in /archives, says nothing.
func (op *operation) keepsItem() bool {
	own := wordsOf(op.path)
	said := slices.DeleteFunc(slices.Concat(op.idWords, wordsOf(op.Model.GetSummary())), func(word string) bool {
		return own.have(word, inflector().Plural(word))
	})
	return said.have("cancel", "cancels", "cancelled", "canceled", "cancellation", "archive", "archives", "archived",
		"deactivate", "deactivates", "deactivated", "soft", "softdelete", "revoke", "revokes", "revoked", "trash", "trashes", "trashed")
}

func probeRestart(s *script, op *operation) string {
	r := op.resource
	if !s.Persistent || !op.creates() || !r.readsBack {
		return ""
	}
	made := s.own(r)
	s.say("restart")
	s.steps = append(s.steps, s.signIn...)
	s.readBack("expect", made, op)
	s.judged = append(s.judged, cmp.Or(r.read, r.list))
	return "New " + r.name + " survive a restart"
}
