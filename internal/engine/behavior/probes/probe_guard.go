package probes

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

// probeCredential sends a guarded operation with a wrong credential and with none, and then as its own user.
func probeCredential(s *script.Script, op *model.Operation) string {
	if !s.HasCredential() || !op.IsGuarded() || op.IsSignIn() || op.IsSignUp() || op.EndsSession() {
		return ""
	}
	c := script.Call{Op: op, Variant: 1}
	// Without its guard, a write to "my" account would fall on somebody's. Only one that changes nothing is safe.
	if op.IsOnSelf && !op.IsSafe() && !op.Creates() && !op.ActsOnOwn() {
		if c.Body = "{}"; op.Method != http.MethodPatch || op.Body == nil || op.Body.Required != nil {
			return ""
		}
	} else {
		s.Draft(c) // It makes what the path names.
	}
	var target *script.Item
	if !op.IsSafe() && s.CanMake(op.Subject) && op.Subject.Read != nil && !op.Subject.Read.IsExcluded && (!op.Creates() || op.Updates()) {
		target = s.ItemOf(op.Subject)
	}
	isPlain := false
	untilTaken(s, op, func() bool {
		status := refuseStrangers(s, c, target)
		isPlain = status == http.StatusUnauthorized
		return !slices.Contains([]int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity}, status)
	})
	// A 401 speaks for itself, once the operation has worked in this run. Any other refusal may have another cause.
	if c.MayPrepare = true; !isPlain || op.Seen == nil {
		control(s, c)
	}
	if op.IsSafe() {
		return op.Route() + " refuses a request with no credential or a wrong one"
	}
	return op.Route() + " refuses a request with no credential or a wrong one, and changes nothing"
}

// refuseStrangers gives the status of the last refusal. The target, which may be nil, must stay as it is.
func refuseStrangers(s *script.Script, c script.Call, target *script.Item) (status int) {
	var before script.Fields
	if target != nil {
		before = saveStates(s, target)
		// What did not come back even before is for another probe to report.
		before = append(before, lists.Filter(target.Shown(target.Resource.Read), func(f script.Field) bool {
			return s.Holds("body holds " + script.Fields{f}.Object())
		})...)
	}
	var sent []script.Fields
	for i, stranger := range []*script.User{s.Impostor(), s.Nobody()} {
		s.As(stranger)
		sent = append(sent, s.Request(c))
		if answer := s.Answer(); answer != nil {
			status = answer.Status
		}
		if s.Answer().IsSuccess() && i > 0 && mayBePublic(s, c.Op) {
			s.NotShown("it checks a credential but needs none, and the document asks for one everywhere alike")
		}
		s.Say("require status != 429")
		if s.Answer().IsSuccess() && !s.Holds("status != 3xx") { // It was sent on to a sign-in page.
			s.Say("expect status 3xx")
		} else {
			s.Say("expect status 4xx")
		}
	}
	s.As(nil)
	switch r := c.Op.Resource; {
	case target != nil:
		s.Look(script.Call{Op: target.Resource.Read, Item: target})
		s.Say("require status != 401 or 429")
		if s.Say("expect status 2xx"); len(before) > 0 {
			s.Say("expect body holds %s", before.Object())
		}
	case c.Op.Creates() && r.List != nil && !r.List.IsExcluded:
		if mark := s.Listed(&script.Item{Resource: r, Fields: sent[1]}, false); mark != "" && s.Tries(script.Call{Op: r.List}) {
			s.Say("expect listing lacks %s", mark)
		}
	}
	return status
}

// mayBePublic tells a read whose only claim to a guard is a default from which the document excepts nothing.
func mayBePublic(s *script.Script, op *model.Operation) bool {
	return (op.IsSafe() || op.Subject == nil && !op.Creates()) && !op.Get("security").Exists() && !op.Documents("401") &&
		s.Find(func(other *model.Operation) bool { return !other.IsGuarded() }) == nil
}

// saveStates reads an item, and keeps its states and flags.
func saveStates(s *script.Script, it *script.Item) (saved script.Fields) {
	s.Read(it)
	record := s.Answer().Record()
	for _, name := range lists.Filter(sortedKeys(record), plainName().MatchString) {
		_, isFlag := record[name].(bool)
		if _, isText := record[name].(string); (isFlag || isText && model.IsState(name)) && it.Fields.Get(name) == "" && len(saved) < 8 {
			saved = append(saved, script.Field{Name: name, JSON: s.Save(name)})
		}
	}
	return saved
}

// control sends valid data, which must be taken. It gives the item that was made or changed, if it knows one.
func control(s *script.Script, c script.Call) *script.Item {
	switch op := c.Op; {
	case op == s.SignUp && s.HasUsers():
		return s.Create(script.Require, c)
	case op.Creates() && !op.Updates():
		made := s.Create(script.Require, c)
		if op.Resource.Read != nil { // A server that gives out others' ids gets no odd values.
			s.ReadBack(script.Require, made, op)
		}
		return made
	case op.Updates():
		s.Update(script.Require, c)
		return s.ItemOf(op.Resource)
	}
	s.Require(c)
	return nil
}

// untilTaken repeats a try at an action, after each other action that may have to go first, as paying goes before shipping.
func untilTaken(s *script.Script, op *model.Operation, try func() (isDone bool)) bool {
	const most = 4
	if try() {
		return true
	}
	if op.Subject == nil || op.IsSafe() || op.Resource != nil {
		return false
	}
	others := lists.Filter(op.Subject.Actions, func(other *model.Operation) bool {
		return other != op && other.Method != http.MethodDelete && !other.Mentions("transfer", "cancel", "reject", "refund")
	})
	return slices.ContainsFunc(others[:min(len(others), most)], func(other *model.Operation) bool {
		return s.Tries(script.Call{Op: other}) && try()
	})
}

// probeWrongPassword tries a user of its own, since wrong passwords may lock an account.
func probeWrongPassword(s *script.Script, op *model.Operation) string {
	if !op.IsSignIn() || op != s.SignIn || !s.HasUsers() || model.RecordIn(op.Body, "password") == nil {
		return ""
	}
	c := s.Credentials(op, s.NewUser())
	s.As(s.Nobody())
	for _, wrong := range []string{`"Aa1!{{random.wrong:12}}"`, `""`} {
		c.With["password"] = wrong
		s.Request(c)
		s.Say("require status != 429")
		if s.Answer().IsSuccess() && !s.Holds("token exists") { // It may have set a cookie, or said no with a 200.
			if s.Me == nil {
				s.NotShown("it gave no token, and no operation tells who is signed in")
				break
			}
			s.Request(script.Call{Op: s.Me})
		}
		s.Say("expect status 4xx")
	}
	return op.Route() + " signs a user in with the right password, and not with a wrong or empty one"
}
