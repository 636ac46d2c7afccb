package probes

import (
	"cmp"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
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
func (p *Plan) addOperations() {
	var left []unprobed
	for _, op := range p.writer.Operations {
		if harm, obstacle := p.writer.Harm(op), p.obstacle(op); harm+obstacle != "" {
			left = append(left, unprobed{itemFor(op.Route(), op.Model.GetLocation()), cmp.Or(harm, obstacle), harm != "", op})
			continue
		}
		p.add(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, func(s *script.Script) string {
			s.Judges(op)
			sendValid(s, op)
			return behaviordoc.Named("behavior", op.Route(), op.Route()+answersAsDocumented)
		})
	}
	for _, u := range append(left, unsendable(p.writer.Document, p.writer.Request.GetReadOnly())...) {
		p.add(pb.ClauseKind_CLAUSE_KIND_BEHAVIOR, func(s *script.Script) string {
			if s.Judges(u.source); u.forSafety {
				s.Withhold(u.cause)
			} else {
				s.Say("blocked %s", script.Literal(u.cause+"; write these steps by hand, or exclude it"))
			}
			return behaviordoc.Named("behavior", u.Name, u.Name+doesAsDocumented)
		})
	}
}

// sendValid sends an operation, after making what it acts on, and checks its answer.
func sendValid(s *script.Script, op *model.Operation) {
	c := script.Call{Op: op, MayPrepare: true}
	switch r := op.Resource; {
	case op == s.SignUp && s.HasUsers():
		s.Register(c)
		return
	case op.Creates():
		s.Create(script.Expect, c)
	case op.Updates():
		s.Update(script.Expect, c)
	case op.IsSignIn():
		s.SignInAnew(op)
	case r != nil && op == r.List:
		c.Item = s.TryCreate(r) // An empty listing fits any schema.
		s.Expect(c)
	default:
		s.Expect(c)
	}
	if s.Say("expect response as documented"); op.IsSignOut() {
		s.Resume()
	}
}

// unprobed is an operation that gets no probe, and why.
type unprobed struct {
	check.Item
	cause string
	// forSafety says that it could be probed, but only at a risk to the target.
	forSafety bool
	source    *model.Operation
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

// obstacle says why an operation that would do no harm cannot be probed, if it cannot.
func (p *Plan) obstacle(op *model.Operation) string {
	w := p.writer
	mediaType, _ := w.Media(op.Get("responses", "200"))
	switch {
	case model.Mentions(mediaType, "stream") && !model.Mentions(mediaType, "octet") || op.Documents("101"):
		return "its answer has no end"
	case !op.Creates() && !op.ActsOnOwn() && op.IsCalled("callback"):
		return "it needs a sign-in that another service has begun"
	case op.IsSignIn() && !w.HasUsers() && (w.Given == nil || w.Given.Password == ""):
		return "it needs a known user's password, which --auth-env can give as user:password"
	}
	return ""
}
