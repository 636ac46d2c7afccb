package probes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func (d *drafter) probe(s *script, operations []*operation, format string, args ...any) {
	d.add(pb.ClauseKind_CLAUSE_KIND_PROBE, fmt.Sprintf(format, args...), s, operations...)
}

func (d *drafter) addProbes() {
	var unread []*operation
	for _, r := range d.resources {
		switch {
		case r.create == nil:
			d.probeListed(r)
		case d.probeReadBack(r):
			d.probeListing(r)
			for _, update := range r.updates {
				d.probeUpdate(r, update)
			}
			d.probeDeletion(r)
			d.probeRestart(r)
		case d.probeInParent(r), r.create.isSignUp() && d.find((*operation).isSignIn) != nil: // Signing in reads an account back.
		default:
			unread, r.create.isProbed = append(unread, r.create), true
		}
		d.probeUnknownID(r)
		d.probeGuard(r)
	}
	for _, op := range d.operations {
		d.probeInvalid(op)
		d.probeOtherWrite(op)
	}
	for _, op := range unread {
		s := d.newScript()
		s.lack("no operation reads back what %s stores, so a mock cannot be told from the real thing; it needs a step that does", op.Route())
		d.probe(s, []*operation{op}, "%s really stores what it is sent", op.Route())
	}
}

// pair makes two items that differ in every field that can.
func (s *script) pair(r *resource, verb string, variant int) (a, b *item) {
	a = s.create(r, creation{verb: verb})
	// What the first refers to may allow only one such item, as a book allows one loan.
	for other, used := range s.inUse {
		if used != nil && other != r && other.create != nil && !s.isParent(other, r) {
			delete(s.inUse, other)
		}
	}
	return a, s.create(r, creation{verb: verb, variant: variant})
}

// isParent reports whether a resource's id is in the paths of another, or filters its listing.
func (d *drafter) isParent(parent, r *resource) bool {
	if r.list != nil {
		for _, parameter := range r.list.Parameters() {
			isRequired, _ := d.Lookup(parameter, "required").Bool()
			if referred, _ := d.referred(d.Lookup(parameter, "name").Text()); isRequired && referred == parent {
				return true
			}
		}
	}
	return slices.ContainsFunc([]*operation{r.create, r.list, r.read, r.remove}, func(op *operation) bool {
		return op != nil && strings.Contains(shapeOf(op.path), "/"+parent.name+"/{}/")
	})
}

func (d *drafter) probeReadBack(r *resource) bool {
	s := d.newScript()
	a, b := s.pair(r, "expect", 1)
	if !s.readBack("expect", a, r.create) || !s.readBack("expect", b, r.create) {
		return false
	}
	d.probe(s, []*operation{r.create, cmp.Or(r.read, r.list)},
		"Two %s created with different fresh values each read back, field by field", r.name)
	return true
}

func (d *drafter) probeListing(r *resource) {
	s := d.newScript()
	if a, b := s.pair(r, "require", 1); r.read != nil && s.listed(a, true) != "" {
		s.request(r.list, "")
		s.say("expect listing holds %s%s", s.listed(a, true), patience(r.create))
		s.say("expect listing holds %s%s", s.listed(b, true), patience(r.create))
		d.probe(s, []*operation{r.list}, "Two new %s both appear in the listing", r.name)
	}
}

func (d *drafter) probeUpdate(r *resource, update *operation) {
	s := d.newScript()
	a, b := s.pair(r, "require", 2)
	s.readBack("require", a, r.create)
	s.update(update, a)
	if s.readBack("expect", a, update) && s.readBack("expect", b, update) {
		update.isProbed = len(s.shown(a, r.read))+len(s.shown(a, r.list)) > 0
		d.probe(s, []*operation{update}, "An update by %s is there on the next read, and changes no other item", update.Route())
	}
}

func (d *drafter) probeDeletion(r *resource) {
	if r.remove == nil {
		return
	}
	s := d.newScript()
	a, b := s.pair(r, "require", 1)
	s.readBack("require", a, r.create)
	// What is cancelled or archived may stay readable, but must change.
	keeps := r.remove.keepsItem()
	if keeps {
		s.say("save before = body")
	}
	s.send("expect", r.remove, s.body(r.remove, wish{label: "reason"}).text())
	switch {
	case keeps:
		s.request(cmp.Or(r.read, r.list), "")
		s.say("expect body != {{before}}%s", patience(r.remove))
	case r.read != nil:
		s.request(r.read, "")
		s.say("expect status 404 or 410%s", patience(r.remove))
	}
	if listed := s.listed(a, false); listed != "" && !keeps {
		s.request(r.list, "")
		s.say("expect listing lacks %s%s", listed, patience(r.remove))
	}
	s.readBack("expect", b, r.create)
	r.remove.isProbed = true
	d.probe(s, []*operation{r.remove}, "A deletion by %s removes that item and no other", r.remove.Route())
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

// probeInParent reads back what has no read of its own, where its parent shows it: the comments of GET /posts/{id}.
func (d *drafter) probeInParent(r *resource) bool {
	parent := d.subject(r.create)
	if parent == nil || parent == r || parent.read == nil {
		return false
	}
	record := recordIn(d.reply(parent.read), []string{r.name})
	if record == nil {
		return false
	}
	each := record.Property(r.name).Items
	if each == nil || each.Properties == nil {
		return false
	}
	s := d.newScript()
	a, b := s.pair(r, "expect", 1)
	s.send("require", parent.read, "")
	for _, made := range []*item{a, b} {
		shown := made.fields.kept(each)
		if len(shown) == 0 {
			return false
		}
		s.say("expect body holds %s%s", shown.object(), patience(r.create))
	}
	d.probe(s, []*operation{r.create, parent.read},
		"Two %s created with different fresh values each show in their %s", r.name, parent.singular)
	return true
}

func (d *drafter) probeRestart(r *resource) {
	if !d.Persistent {
		return
	}
	s := d.newScript()
	made := s.own(r)
	s.say("restart")
	s.steps = append(s.steps, d.signIn...)
	s.readBack("expect", made, r.create)
	d.probe(s, []*operation{r.create, cmp.Or(r.read, r.list)}, "New %s survive a restart", r.name)
}

// probeListed is for what the probes cannot create: the item that is listed must be the one that is read.
func (d *drafter) probeListed(r *resource) {
	if name := d.idField(r, r.read); r.list != nil && name != "" {
		s := d.newScript()
		s.send("expect", r.read, "")
		if listed := s.inUse[r]; listed != nil {
			s.say("expect body holds {%s: %s}", literal(name), listed.id)
			d.probe(s, []*operation{r.list, r.read}, "The first of the listed %s can be read by its id", r.name)
		}
	}
}

func (d *drafter) probeUnknownID(r *resource) {
	// A path that ends in a word, a date or a name may be worked out and not looked up.
	if r.read == nil || r.create == nil && r.list == nil && !r.read.documents("404") {
		return
	}
	s := d.newScript()
	if r.create != nil {
		s.create(r, creation{verb: "require"}) // With nothing stored, a cheat has nothing to give.
	}
	s.inUse[r] = &item{resource: r, id: inURL(s.unissued(r.read, "unknown"))}
	s.request(r.read, "")
	s.say("require status != 401 or 429")
	s.say("expect status 404 or 410 or 400 or 403 or 422")
	s.say("expect body as documented")
	d.probe(s, []*operation{r.read}, "%s does not find an id that was never issued", r.read.Route())
}

func (d *drafter) probeGuard(r *resource) {
	op := cmp.Or(r.list, r.read)
	if op == nil || !d.hasCredential || !d.isGuarded(op) {
		return
	}
	s := d.newScript()
	s.send("require", op, "")
	if slices.ContainsFunc(s.steps, func(line string) bool { return strings.HasPrefix(line, "cleanup") }) {
		return // Cleaning up would need the credential.
	}
	s.say("anonymous")
	s.request(op, "")
	s.say("expect status 4xx")
	d.probe(s, []*operation{op}, "%s refuses a request with no credential", op.Route())
}
