package script

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// Call says what to send. Only Op is needed: the rest is made up, or made first.
type Call struct {
	Op *model.Operation
	// Item is what the path is about. Its parents fill the rest of the path.
	Item *Item
	// With chooses fields of the body at any depth, and Query parameters. Neither is changed if the request is refused.
	With, Query Values
	// Variant makes flags, choices and numbers differ from those of another call: 0, 1 or 2.
	Variant int
	// Record is all the fields to send, and Body the very text of the step, in place of valid data.
	Record Fields
	Body   string
	// MayPrepare lets other actions on the item go first if this one is refused, as paying goes before shipping.
	MayPrepare bool

	// judge writes what the answer to an offer must be.
	judge func(sent Fields)
	// NeedsNothing says that the probe has seen to what must exist first, such as a cart's lines.
	NeedsNothing bool
}

// request is one try at a call.
type request struct {
	Call
	label, address, body string
	record, parameters   Fields
	// items are those in its path, and headers the steps that go before it.
	items   []*Item
	headers []string
	user    *User
	// isGuess says that it has an id that was made up, so a 404 may be right.
	isGuess, isCleanup, isNew bool
}

func (r *request) subject() *Item {
	if len(r.items) == 0 {
		return r.Item
	}
	return r.items[len(r.items)-1]
}

func (r *request) isUpdate() bool {
	isSetting := r.Op.IsOnSelf && len(r.Op.Slots) == 0 && (r.Op.Method == http.MethodPut || r.Op.Method == http.MethodPatch)
	return r.subject() != nil && !r.isNew && (r.Op.Updates() || isSetting)
}

// Verb says what it means if a request that should succeed does not.
type Verb string

const (
	// Expect fails the clause, and Require, for what only prepares, blocks it.
	Expect Verb = "expect"
	// Require is described with Expect.
	Require Verb = "require"
	// attempt takes the request back, and look leaves the answer to the caller and mends no data.
	attempt Verb = "attempt"
	look    Verb = "look"
)

// Expect sends a call whose success is being judged, and gives the fields that it sent.
func (s *Script) Expect(c Call) Fields { return s.send(Expect, &request{Call: c}).record }

// Require sends a call that only prepares, and gives the fields that it sent.
func (s *Script) Require(c Call) Fields { return s.send(Require, &request{Call: c}).record }

// Request sends a call once, and leaves the answer to the probe. What a creation makes against expectation is cleaned up.
func (s *Script) Request(c Call) Fields {
	r := s.compose(request{Call: c, label: s.Label("try")})
	s.write(r)()
	s.guardAgain(r)
	if c.Op.Creates() && !c.Op.IsItem() {
		s.removeIfMade(r)
	}
	return r.record
}

// Draft gives valid fields for a call without sending it, after making what they refer to.
func (s *Script) Draft(c Call) Fields {
	return s.compose(request{Call: c, label: s.Label("draft")}).record
}

func (s *Script) compose(r request) *request {
	op := r.Op
	if harm := s.Harm(op); harm != "" {
		s.Withhold(harm)
	}
	if (changesCaller(op) && !op.Creates() || op.IsSignOut()) && s.chosen == nil && !s.user.isThrowaway && s.HasUsers() {
		s.user = s.NewUser()
	}
	if changesCaller(op) && r.Item == nil && len(op.Slots) == 0 {
		r.Item = cmp.Or(s.chosen, s.user).Account
	}
	for _, needed := range op.Lesson.Needs {
		if !r.NeedsNothing {
			s.ItemOf(needed)
		}
	}
	s.focus(r.Item)
	s.useShared(op)
	r.address = s.locate(&r)
	if r.user = cmp.Or(r.user, s.userFor(&r)); r.user == s.Given && (changesCaller(op) || op.IsSignOut()) {
		s.Withhold("it would change the account behind the credential")
	}
	s.body(&r)
	return &r
}

// write says a request, and gives what must follow it.
func (s *Script) write(r *request) (after func()) {
	op, body := r.Op, r.body
	switch {
	case body == "" || text.HasAnyPrefix(body, "raw ", "file ") || op.MediaType == "":
	case strings.Contains(op.MediaType, "urlencoded"):
		body = "form " + body
	case strings.HasPrefix(op.MediaType, "multipart/"):
		body = "multipart " + body
	case op.MediaType == "text/plain" && strings.HasPrefix(body, `"`):
		body = "raw " + body
	case !schema.IsJSON(op.MediaType) && op.MediaType != "*/*":
		s.Lack("%s takes %s, which needs a fixture", op.Route(), op.MediaType)
	}
	var passing []string
	needsVersion := slices.ContainsFunc(op.Parameters, func(p model.Parameter) bool {
		return text.Fold(p.Name) == "ifmatch" && (p.Required || op.Documents("428"))
	})
	if needsVersion && !op.IsSafe() && op.Resource != nil && op.Resource.Read != nil && r.subject() != nil && !r.isNew {
		s.send(look, &request{Call: Call{Op: op.Resource.Read, Item: r.subject()}})
		s.Say("save version = header ETag")
		passing = append(passing, "If-Match: {{version}}")
	}
	isOdd := schema.IsJSON(op.MediaType) && op.MediaType != "application/json" || op.MediaType == "text/plain" || takesAnyBytes(op)
	if body != "" && isOdd && !strings.Contains(op.MediaType, "*") {
		passing = append(passing, "Content-Type: "+s.verbatim(op.MediaType))
	}
	s.enter(r)
	for _, header := range passing {
		s.Say("header %s", header)
	}
	s.Say("%s", strings.TrimSpace(s.method(op)+" "+r.address+" "+body))
	if answer := s.Answer(); answer != nil {
		s.lastSent, s.lastStatus = op, answer.Status
	}
	s.passSoleFlags(r)
	return func() {
		for _, header := range passing {
			s.Say("header %s", header[:strings.IndexByte(header, ':')+1])
		}
	}
}

func (s *Script) method(op *model.Operation) string {
	if slices.Contains(api.Methods, op.Method) {
		return op.Method
	}
	return "method " + s.parameterName(op.Method)
}

// conclude says what the answer to a request that should succeed must be.
func (s *Script) conclude(verb Verb, r *request) {
	op, status := r.Op, 0
	if answer := s.Answer(); answer != nil {
		status = answer.Status
	}
	switch {
	case r.MayPrepare && op.Resource == nil && op.Subject != nil &&
		(status == http.StatusConflict || slices.Contains(dataRefusals, status) && r.record == nil && namesState(op, readRefusal(s.Answer()))):
		s.NotShown("a new " + op.Subject.Singular + " is in no state for " + op.Route() + ", which answered " + strconv.Itoa(status))
	case r.isGuess || op.IsElsewhere || status == http.StatusNotFound && s.mayFindNothing(r):
		s.Say("require status != 404")
	}
	isReasoned := status == http.StatusMethodNotAllowed && readRefusal(s.Answer()).isOwnReason()
	if status > http.StatusNotFound && status < http.StatusInternalServerError && (op.Documents(strconv.Itoa(status)) || isReasoned) &&
		!slices.Contains(dataRefusals, status) && status != http.StatusTooManyRequests {
		s.Say("require status != %d", status)
	}
	s.Say("%s success", verb)
}

var varying = lazy.Regexp(`\d+|\b(?:GET|POST|PUT|PATCH|DELETE)\b`)

// mayFindNothing tells a route that has nothing to give from one that is missing, by asking for a path that surely is.
func (s *Script) mayFindNothing(r *request) bool {
	op, got := r.Op, s.Answer()
	if it := r.subject(); op.IsItem() && op.Resource != nil && it != nil && !r.isNew {
		return false
	}
	if op.IsSafe() && op.Documents("404") && op.Resource == nil {
		return true
	}
	unknown, _ := s.stage.Try("GET " + op.Base + "/{{random.nowhere}}")
	plain := func(a *api.Answer) string {
		return varying().ReplaceAllString(strings.ReplaceAll(a.Text, a.Path, ""), "")
	}
	return unknown != nil && unknown.Status == http.StatusNotFound && plain(unknown) != plain(got)
}
