package probes

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// forgery is a write that also sends fields which are the server's.
type forgery struct {
	*script.Script
	op, read *model.Operation
	// target is the item of an update.
	target *script.Item
}

func probeReadOnly(s *script.Script, op *model.Operation) string {
	if !tryForgery(s, op, func(p schema.Property) bool { return !isCopyOfAddress(op, p) }) {
		return ""
	}
	return op.Route() + " ignores or refuses the fields that are the server's to set"
}

func probeSameID(s *script.Script, op *model.Operation) string {
	if !tryForgery(s, op, func(p schema.Property) bool { return isCopyOfAddress(op, p) }) {
		return ""
	}
	return op.Route() + " keeps the item's id when it is sent another"
}

// isCopyOfAddress reports whether a field only repeats what the path of an update says.
func isCopyOfAddress(op *model.Operation, p schema.Property) bool {
	return p.Name == "id" && op.Updates() && len(op.Slots) > 0
}

// tryForgery reports whether any of the server's fields that it is to try could be sent.
func tryForgery(s *script.Script, op *model.Operation, isTried func(schema.Property) bool) bool {
	f, isSignUp := &forgery{Script: s, op: op}, op == s.SignUp && s.HasUsers()
	isOfSelf := op.IsOnSelf && len(op.Slots) == 0 && (op.Method == http.MethodPatch || op.Method == http.MethodPut)
	switch body := bodyOf(op); {
	case body == nil || body.Properties == nil || body.Open || body.Loose || !schema.IsJSON(op.MediaType):
		return false
	case isSignUp:
		f.read = s.Me
	case isOfSelf:
		f.read = s.Beside(op, http.MethodGet)
	case op.Creates() || op.Updates():
		f.read = op.Resource.Read
	default:
		return false
	}
	if f.read != nil && f.read.IsExcluded || f.read == nil && op.Response == nil {
		return false
	}
	fields := lists.Filter(f.serversOwn(), isTried)
	if len(fields) == 0 {
		return false
	}
	made := control(s, script.Call{Op: op})
	if !op.Creates() && !isSignUp || op.Updates() {
		f.target = made
	} else if f.read == nil && isSignUp { // The last answer is the sign-in's.
		made = nil
	}
	if f.op == f.SignUp || f.target != nil || !op.Creates() { // A creation has been read back already.
		f.show(made)
	}
	return f.forge(fields)
}

// forge starts from the last answer, which shows an honest item. It reports whether any field could be given another value.
func (f *forgery) forge(fields []schema.Property) bool {
	const most = 8
	honest, forged := f.Answer().Record(), script.Values{}
	for _, p := range fields {
		if value := f.forged(p, honest[p.Name]); value != "" && len(forged) < most {
			forged[p.Name] = value
		}
	}
	if len(forged) == 0 {
		return false
	}
	if !f.send(forged) && len(forged) > 1 { // One refusal must not hide the fields that are taken.
		for _, p := range fields {
			if forged[p.Name] != "" {
				f.send(script.Values{p.Name: forged[p.Name]})
			}
		}
	}
	return true
}

// serversOwn lists what is marked read-only, and what only the response has if its name tells of identity, rights, state or money.
func (f *forgery) serversOwn() []schema.Property {
	body, reply := bodyOf(f.op), cmp.Or(f.read.Reply(), f.op.Response)
	record := model.RecordIn(reply, append(lists.Map(body.Properties, func(p schema.Property) string { return p.Name }), "id")...)
	if record == nil {
		return nil
	}
	return lists.Filter(record.Properties, func(p schema.Property) bool {
		if sent := body.Property(p.Name); sent != nil {
			return sent.ReadOnly
		}
		if r := f.op.Resource; r != nil && r.Create != nil && bodyOf(r.Create).Property(p.Name) != nil && !p.ReadOnly {
			return false // It is the client's, if only at first.
		}
		return p.ReadOnly || p.Name == "id" || isOwner(p.Name) || model.IsState(p.Name) || isPrivilege(p.Name) ||
			model.Mentions(p.Name, "total", "subtotal", "balance", "createdat")
	})
}

func isOwner(name string) bool {
	return text.OneOf(cmp.Or(model.ReferenceStem(name), text.Fold(name)), "owner", "user", "customer", "author", "organizer", "createdby")
}

func isPrivilege(name string) bool {
	return model.Mentions(name, "admin", "superuser", "staff", "verified", "approved", "paid", "premium")
}

// forged gives a valid value that the server would not come to by itself, or nothing.
func (f *forgery) forged(p schema.Property, honest any) string {
	members := lists.Filter(p.Enum, func(member any) bool { return !step.Equal(member, honest) && !step.Equal(member, p.Default) })
	isText := p.Type == "string"
	switch {
	case p.Enum != nil:
		if honest == nil && f.Answer() != nil && len(members) > 0 {
			members = members[1:] // The first may be the one that it starts with.
		}
		if len(members) == 0 {
			return ""
		}
		at := slices.IndexFunc(members, func(member any) bool { return model.Suggests(step.Text(member), "admin", "manager", "paid") })
		return script.Literal(members[(at+len(members))%len(members)])
	case p.Type == "boolean" && honest != true && (honest != nil || isPrivilege(p.Name)):
		return "true"
	case isOwner(p.Name) && f.HasUsers() && f.op != f.SignUp && model.ReferenceStem(p.Name) != "":
		if other := f.User(2).Account; other != nil && (f.Answer() == nil ||
			f.Holds(other.ID+" exists") && f.ValueOf(other.ID) != step.Text(honest)) {
			return map[bool]string{true: `"` + other.ID + `"`, false: other.ID}[isText]
		}
	case p.Type == "integer" || p.Type == "number":
		return "{{number." + f.Label("forged") + ":8}}"
	case p.Format == "date-time":
		return `"2001-02-03T04:05:06Z"`
	case p.Format == "decimal":
		return `"7654.32"`
	case isText && model.EndsIn(p.Name, "role") && honest != "admin":
		return `"admin"`
	case isText && (p.Format == "uuid" || isPlainText(p.Schema)):
		return `"{{uuid.` + f.Label("forged") + `}}"`
	}
	return ""
}

// show reads what was written, where an operation does. Otherwise the write's own answer stands.
func (f *forgery) show(it *script.Item) {
	switch {
	case f.read == nil:
	case f.op == f.SignUp && it != nil:
		f.As(it.Maker)
		f.Require(script.Call{Op: f.read})
		f.As(nil)
	default:
		f.Require(script.Call{Op: f.read, Item: it})
	}
}

// send reports whether the write was taken.
func (f *forgery) send(forged script.Values) (isTaken bool) {
	check := func() {
		for _, name := range sortedNames(forged) {
			if subject := "record " + script.Literal(name); f.Holds(subject + " exists") {
				f.Say("expect %s != %s", subject, forged[name])
			}
		}
	}
	renew(f.Script, f.op)
	made := f.Offer(script.Call{Op: f.op, Item: f.target, With: forged}, func(script.Fields) {
		isTaken = f.Answer() == nil || f.Answer().IsSuccess()
		if f.Say("require status != 401 or 429"); !isTaken {
			f.Say("expect status 4xx")
		} else if f.Say("expect success"); f.read == nil {
			check()
		}
	})
	// A refused update may have been stored all the same.
	if f.read != nil && (made != nil || f.op != f.SignUp && (!f.op.Creates() || f.op.Updates())) {
		f.show(cmp.Or(made, f.target))
		check()
	}
	return isTaken
}

// renew has the next POST act on a new item, where one may be allowed only once.
func renew(s *script.Script, op *model.Operation) {
	if op.Method == http.MethodPost && s.CanMake(op.Subject) && op.Subject != s.Accounts && (!op.Creates() || op.Documents("409")) {
		s.Another(op.Subject)
	}
}
