package probes

import (
	"net/http"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/openapi"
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

// addOperations gives each operation a clause. One that cannot be run keeps the run from passing outright, and comes last.
// Only the user puts anything out of scope.
func (d *drafter) addOperations() {
	var left []unprobed
	for _, op := range d.operations {
		cause, forSafety := d.reasonToLeave(op)
		if op.isLeft = cause != ""; op.isLeft {
			left = append(left, unprobed{itemFor(op.Route(), op.Model.GetLocation()), cause, forSafety, op})
		} else {
			d.addOperation(op)
		}
	}
	for _, u := range append(left, unsendable(d.Document, d.ReadOnly)...) {
		s := d.newScript(u.source)
		if u.forSafety {
			s.say("withheld %s", literal(u.cause))
		} else {
			s.say("blocked %s", literal(u.cause+"; write these steps by hand, or exclude it"))
		}
		s.addClause(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, behaviordoc.Named("behavior", u.Name, u.Name+doesAsDocumented))
	}
}

// addOperation adds the clause that an operation answers valid data as documented.
func (d *drafter) addOperation(op *operation) {
	s := d.newScript(op)
	switch r := op.resource; {
	case op.creates():
		s.create(r, "expect", 0)
	case r != nil && slices.Contains(r.updates, op):
		s.update(op, s.own(r))
	case op.isSignIn():
		signUp := d.find((*operation).isSignUp)
		account := s.body(signUp, want{label: "account"})
		s.send("require", signUp, account.text())
		s.say("anonymous")
		s.send("expect", op, s.credentials(op, account))
	default:
		s.call(op)
	}
	s.say("expect response as documented")
	s.addClause(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, behaviordoc.Named("behavior", op.Route(), op.Route()+answersAsDocumented))
}

// call sends any other operation, after making what it acts on.
func (s *script) call(op *operation) {
	r := op.resource
	if r != nil && op == r.list && r.create != nil {
		s.create(r, "require", 0) // An empty listing fits any schema.
	}
	if !op.isSafe() && op.actsOnOwn() {
		s.own(op.subject)
	}
	body := s.body(op, want{label: s.label(path.Base(op.path))}).text()
	// An action may be refused for the state that a new item is in, which no schema tells.
	if !op.isSafe() && r == nil && op.subject != nil && op.documents("409") {
		s.request(op, body)
		s.say("require status != 400 or 401 or 403 or 422 or 429")
		s.say("expect status 2xx or 409")
	} else {
		s.send("expect", op, body)
	}
}

// unprobed is an operation that gets no probe, and why.
type unprobed struct {
	check.Item
	cause string
	// forSafety says that it could be probed, but only at a risk to the target.
	forSafety bool
	source    *operation
}

// Inventory lists all that a document says its API does. A drafted contract has a clause that starts with each name.
func Inventory(document *openapi.Document) (items []check.Item) {
	for _, op := range document.Operations {
		items = append(items, itemFor(op.Route(), op.Model.GetLocation()))
	}
	for _, other := range unsendable(document, false) {
		items = append(items, other.Item)
	}
	return items
}

func itemFor(name string, at *pb.Location) check.Item {
	return check.Item{Kind: check.Operation, Name: strings.Join(strings.Fields(name), " "), Location: at}
}

// unsendable lists what is no request to the API: those that it sends itself, and what cannot be read.
func unsendable(document *openapi.Document, readOnly bool) (all []unprobed) {
	cause := "the API sends it, and Referee does not listen for requests"
	if readOnly {
		cause = "it follows a write, and the contract was written for a read-only run"
	}
	for _, hook := range document.Webhooks {
		all = append(all, unprobed{itemFor("WEBHOOK "+hook.Route(), hook.Model.GetLocation()), cause, readOnly, nil})
	}
	for _, op := range document.Operations {
		for name := range op.Get("callbacks").Pairs() {
			all = append(all, unprobed{itemFor("CALLBACK "+name.Text()+" of "+op.Route(), name.Location()), cause, readOnly, nil})
		}
	}
	for _, unread := range document.Unread {
		all = append(all, unprobed{Item: itemFor("UNREAD "+unread.Name, unread.Location), cause: unread.Cause})
	}
	return all
}

// bulkActions names what acts on more than it is sent.
var bulkActions = strings.Fields("reset resetall resetdb purge clear clearall clearcache cleardb delete deleteall " +
	"deletion remove removeall removal revoke revocation wipe flush flushall flushdb truncate drop destroy " +
	"password passwords bulk batch import imports restore verify verification update")

// reasonToLeave says why an operation is not probed, if it is not.
func (d *drafter) reasonToLeave(op *operation) (cause string, forSafety bool) {
	isOwn := op.creates() || op.actsOnOwn()
	switch {
	case d.ReadOnly && !op.isSafe():
		return "it may write, and the contract was written for a read-only run", true
	case !slices.Contains(api.Methods, op.method):
		return "there is no step for the method " + op.method, false
	case d.isEndless(op):
		return "its answer has no end", false
	case !isOwn && op.endsSession():
		return "it would end the session or stop the target", true
	case !isOwn && op.isCalled("callback"):
		return "it needs a sign-in that another service has begun", false
	case op.isSignIn() && d.find((*operation).isSignUp) == nil:
		return "it needs a known user's password", false
	case op.isSafe(), isOwn, op.isSession():
		return "", false
	case op.method == http.MethodPost && op.body != nil && !strings.Contains(op.path, "{") && !op.mentions(bulkActions...):
		return "", false
	}
	return "it would change what the probes did not create", true
}

func (d *drafter) isEndless(op *operation) bool {
	mediaType, _ := d.Media(op.Get("responses", "200"))
	return mentions(mediaType, "stream") && !mentions(mediaType, "octet") || op.documents("101")
}
