package probes

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// unprobed is an operation that gets no probe, and why.
type unprobed struct {
	check.Item
	cause string
	// forSafety says that it could be probed, but only at a risk to the target.
	forSafety bool
	source    *operation
}

const forReadOnly = "it may write, and the contract was written for a read-only run"

// Inventory lists all that a document says its API does. A drafted contract has a clause that starts with each name.
func Inventory(document *openapi.Document) (items []check.Item) {
	for _, op := range document.Operations {
		items = append(items, itemFor(op.Route(), op.Model.GetLocation()))
	}
	for _, other := range slices.Concat(outgoing(document), unreadable(document)) {
		items = append(items, other.Item)
	}
	return items
}

func itemFor(name string, at *pb.Location) check.Item {
	return check.Item{Kind: check.Operation, Name: strings.Join(strings.Fields(name), " "), Location: at}
}

// outgoing lists the requests that the API sends.
func outgoing(document *openapi.Document) (all []unprobed) {
	const cause = "the API sends it, and Referee does not listen for requests"
	for _, hook := range document.Webhooks {
		all = append(all, unprobed{Item: itemFor("WEBHOOK "+hook.Route(), hook.Model.GetLocation()), cause: cause})
	}
	for _, op := range document.Operations {
		for name := range op.Get("callbacks").Pairs() {
			all = append(all, unprobed{Item: itemFor("CALLBACK "+name.Text()+" of "+op.Route(), name.Location()), cause: cause})
		}
	}
	return all
}

func unreadable(document *openapi.Document) (all []unprobed) {
	for _, unread := range document.Unread {
		all = append(all, unprobed{Item: itemFor("UNREAD "+unread.Name, unread.Location), cause: unread.Cause})
	}
	return all
}

// addUnprobed gives each a clause that keeps a run from passing outright. Only the user puts anything out of scope.
func (d *drafter) addUnprobed(operations []unprobed) {
	for _, sent := range outgoing(d.Document) {
		if d.ReadOnly {
			sent.cause, sent.forSafety = "it follows a write, and the contract was written for a read-only run", true
		}
		operations = append(operations, sent)
	}
	for _, u := range append(operations, unreadable(d.Document)...) {
		s := d.newScript()
		if u.forSafety {
			s.say("withheld %s", literal(u.cause))
		} else {
			s.say("blocked %s", literal(u.cause+"; write these steps by hand, or exclude it"))
		}
		d.add(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, u.Name+doesAsDocumented, s, u.source)
	}
}

// sweeping names what acts on more than it is sent.
var sweeping = strings.Fields("reset resetall resetdb purge clear clearall clearcache cleardb delete deleteall " +
	"deletion remove removeall removal revoke revocation wipe flush flushall flushdb truncate drop destroy " +
	"password passwords bulk batch import imports restore verify verification update")

// reasonToLeave says why an operation is not probed, if it is not.
func (d *drafter) reasonToLeave(op *operation) (cause string, forSafety bool) {
	r, subject := op.resource, d.subject(op)
	isOwn := r != nil && op == r.create || subject != nil && subject.create != nil
	_, body := d.Media(op.Get("requestBody"))
	switch {
	case d.ReadOnly && !op.isSafe():
		return forReadOnly, true
	case !slices.Contains(api.Methods, op.method):
		return "there is no step for the method " + op.method, false
	case d.isEndless(op):
		return "its answer has no end", false
	case !isOwn && op.endsSession():
		return "it would end the session or stop the target", true
	case !isOwn && op.isCalled("callback"):
		return "it needs a sign-in that another service has begun", false
	case op.isSafe():
		return "", false
	case op.isSignIn() && d.find((*operation).isSignUp) == nil:
		return "it needs a known user's password", false
	case isOwn, op.isSession():
		return "", false
	case op.method == http.MethodPost && subject == nil && body.Exists() && !strings.Contains(op.path, "{") && !op.mentions(sweeping...):
		return "", false
	}
	return "it would change what the probes did not create", true
}

func (d *drafter) isEndless(op *operation) bool {
	mediaType, _ := d.Media(op.Get("responses", "200"))
	return mentions(mediaType, "stream") && !mentions(mediaType, "octet") || op.documents("101")
}
