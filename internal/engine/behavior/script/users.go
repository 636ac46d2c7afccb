package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
)

// User is someone in whose name requests are sent.
type User struct {
	// Name is the one in `as` steps.
	Name string
	// Account is the item that its sign-up made, or nil. Login and Password are JSON, and are empty where they are not known.
	Account         *Item
	Login, Password string

	// credential is what it presents, and schemes how, unless an operation asks for another way.
	credential              string
	schemes                 []model.Scheme
	isThrowaway, isStranger bool
}

// HasUsers reports whether the run can sign up users of its own.
func (w *Writer) HasUsers() bool { return w.Accounts != nil && !w.hasNoSignUp }

// HasCredential reports whether requests go with a credential.
func (w *Writer) HasCredential() bool { return w.Given != nil || w.HasUsers() }

func (w *Writer) main() *User {
	if len(w.users) > 0 {
		return w.users[0]
	}
	return cmp.Or(w.Given, &User{Name: api.MainUser})
}

// As has all later calls sent by a user, who is then never replaced by the given credential. With nil they are sent as usual again.
func (s *Script) As(user *User) {
	if s.chosen, s.user = user, s.main(); user != nil && !user.isStranger {
		s.user = user
	}
}

// User gives one of the users that the setup signs up, from 1. The first is the usual one. A probe must not change their accounts.
func (s *Script) User(number int) *User {
	if number > 1 && !s.HasUsers() {
		s.NotShown("no second user can sign up")
	}
	if number == 1 || !s.HasUsers() {
		return s.main()
	}
	if s.stage == nil && number > s.wantedUsers {
		s.wantedUsers = number
		s.New(nil).SetUp()
	}
	if number > len(s.users) {
		return s.NewUser()
	}
	return s.users[number-1]
}

// NewUser signs up a user for this clause alone, who may be changed, signed out or deleted.
func (s *Script) NewUser() *User {
	if !s.HasUsers() {
		s.NotShown("no new user can sign up")
		return s.Nobody()
	}
	return s.signUp(Require, Call{Op: s.SignUp}, s.Label("user"), false)
}

// Nobody gives a user with no credential.
func (*Script) Nobody() *User { return &User{Name: "nobody", isStranger: true} }

// Impostor gives a user whose credential has the usual form, and was never issued.
func (s *Script) Impostor() *User {
	usual := s.main()
	user := &User{Name: "impostor", isStranger: true, credential: "{{random.wrong:32}}", schemes: usual.schemes}
	if len(user.schemes) == 0 {
		user.schemes = s.Schemes(nil, false)
	}
	if user.schemes[0].IsBasic() {
		user.credential = cmp.Or(bare(usual.Login), "{{random.stranger}}") + ":" + user.credential
	}
	return user
}

// userFor chooses who sends a request: whom the probe chose, the given credential where it is needed, or the maker of its item.
func (s *Script) userFor(r *request) *User {
	op, it := r.Op, cmp.Or(r.Item, r.subject())
	switch {
	case s.chosen != nil:
		return s.chosen
	case op.Lesson.NeedsGiven && s.Given != nil:
		return s.Given
	case it != nil && it.Maker != nil && !r.isNew && op.Resource != nil && (op.Resource == it.Resource || op.Resource == it.Resource.Kind) &&
		!op.IsOnSelf:
		return it.Maker
	case len(r.items) > 0 && r.items[0].Maker != nil && r.items[0].Maker != s.Given && r.items[0].IsOwn && !op.IsOnSelf:
		return r.items[0].Maker
	}
	return s.user
}

// enter switches to a request's user, in the scheme that its operation takes, and sets its headers.
func (s *Script) enter(r *request) {
	user := r.user
	name, schemes, taken := user.Name, user.schemes, s.Alternatives(r.Op)
	if user.credential != "" && taken != nil && !slices.ContainsFunc(taken,
		func(way []model.Scheme) bool { return slices.Equal(way, schemes) }) {
		schemes = s.Schemes(r.Op, schemes[0].IsBasic())
		name += "_" + strings.ToLower(identifier(schemes[0].In+schemes[0].Name+schemes[0].Prefix))
	}
	s.switchTo(name)
	if (name != user.Name || user.isStranger) && user.credential != "" && !s.presented[name] {
		s.presented[name] = true
		s.present(schemes, user.credential)
	}
	for _, header := range r.headers {
		s.Say("%s", header)
	}
}

func (s *Script) switchTo(name string) {
	if name != s.session {
		s.session = name
		s.Say("as %s", name)
	}
}

// present writes the steps that send a credential.
func (s *Script) present(schemes []model.Scheme, value string) {
	for _, scheme := range schemes {
		switch scheme.In {
		case "query":
			if strings.Contains(scheme.Name, "=") || strings.TrimSpace(scheme.Name) == "" {
				s.giveUp("%q cannot be sent as a name", scheme.Name)
			}
			s.Say("query %s = %s", s.verbatim(scheme.Name), value)
		case "cookie":
			s.Say("header Cookie: %s=%s", s.parameterName(scheme.Name), value)
		default:
			s.Say("header %s: %s%s", s.parameterName(scheme.Name), scheme.Prefix, value)
		}
	}
}
