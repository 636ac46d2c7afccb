package probes

import (
	"net/http"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// The clause of an operation has its name, and then one of these.
const (
	answersAsDocumented = " answers valid data as documented"
	doesAsDocumented    = " does what is documented"
)

// IsOperationClause reports whether a text is worded as the clause that Draft gives each operation.
func IsOperationClause(text string) bool {
	return strings.Contains(text, answersAsDocumented) || strings.Contains(text, doesAsDocumented)
}

// addOperations gives each operation a clause. Those that cannot be run come last.
func (d *drafter) addOperations() {
	var left []unprobed
	for _, op := range d.operations {
		if cause, forSafety := d.reasonToLeave(op); cause != "" {
			left = append(left, unprobed{itemFor(op.Route(), op.Model.GetLocation()), cause, forSafety, op})
		} else {
			d.addOperation(op)
		}
	}
	d.addUnprobed(left)
}

// addOperation adds the clause that an operation answers valid data as documented.
func (d *drafter) addOperation(op *operation) {
	s, r := d.newScript(), op.resource
	switch {
	case r != nil && op == r.create:
		s.create(r, creation{verb: "expect", judged: true})
	case r != nil && slices.Contains(r.updates, op):
		s.update(op, s.own(r))
		s.say("expect response as documented")
	case op.isSignIn():
		signUp := d.find((*operation).isSignUp)
		account := s.body(signUp, wish{label: "account"})
		s.send("require", signUp, account.text())
		s.say("anonymous")
		s.send("expect", op, s.credentials(op, account))
		s.say("expect response as documented")
	default:
		s.call(op)
	}
	d.add(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, op.Route()+answersAsDocumented, s, op)
}

// subject gives the resource of the last id in an operation's path.
func (d *drafter) subject(op *operation) *resource {
	shape := shapeOf(op.path)
	return d.owners[shape[:strings.LastIndex(shape, "{}")+1]+"}"]
}

// call sends any other operation, after making what it acts on.
func (s *script) call(op *operation) {
	r, subject := op.resource, s.subject(op)
	if r != nil && op == r.list && r.create != nil {
		s.create(r, creation{verb: "require"}) // An empty listing fits any schema.
	}
	if !op.isSafe() && subject != nil && subject.create != nil {
		s.own(subject)
	}
	body := s.body(op, wish{label: s.label(path.Base(op.path))}).text()
	// An action may be refused for the state that a new item is in, which no schema tells.
	if !op.isSafe() && r == nil && subject != nil && op.documents("409") {
		s.request(op, body)
		s.say("require status != 400 or 401 or 403 or 422 or 429")
		s.say("expect status 2xx or 409")
	} else {
		s.send("expect", op, body)
	}
	s.say("expect response as documented")
}

// update sends new values for an item, which then has them.
func (s *script) update(op *operation, it *item) {
	s.inUse[it.resource] = it
	body := s.body(op, wish{label: s.label("new"), variant: 1, earlier: append(fields{}, it.fields...)})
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
			if !f.required && !f.fleeting && had[f.name] && len(changed) > 2 {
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
			if !isState(old.name) && !sent[old.name] {
				changed = append(changed, old)
			}
		}
	}
	it.fields = changed
	s.cleanUp(it)
}
