package script

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
)

// SetUp writes the setup: it presents the given credential, and signs up the users that the clauses ask for.
func (s *Script) SetUp() {
	s.users, s.Given, s.user = nil, nil, &User{Name: api.MainUser}
	verb := Expect
	if variable := s.API.Request.GetAuthEnv(); variable != "" {
		verb = attempt // The run can do without users of its own.
		s.presentGiven("{{env." + variable + "}}")
	}
	for i := 0; s.HasUsers() && i < max(s.wantedUsers, 1); i++ {
		name := api.MainUser
		if i > 0 {
			name = "user" + strconv.Itoa(i+1)
		}
		if user := s.signUp(verb, Call{Op: s.SignUp}, name, true); user != nil {
			s.users = append(s.users, user)
		} else if s.hasNoSignUp = i == 0; i > 0 {
			break
		}
	}
}

// presentGiven sends the caller's credential. One like user:password signs in, where the API takes no such thing itself.
func (s *Script) presentGiven(value string) {
	given := &User{Name: api.MainUser, credential: value, schemes: s.Schemes(nil, s.IsGivenPassword())}
	if s.Accounts != nil {
		given.Name = api.GivenUser
	}
	s.Given = given
	s.switchTo(given.Name)
	if s.IsGivenPassword() && s.SignIn != nil && !s.API.Request.GetReadOnly() &&
		(!given.schemes[0].IsBasic() || s.Alternatives(s.SignIn) == nil &&
			s.Find((*model.Operation).IsGuarded) == nil) {
		s.Say(`save given_login = "%s" matching /^([^:]*):/`, value)
		s.Say(`save given_password = "%s" matching /:(.*)/`, value)
		given.Login, given.Password = `"{{given_login}}"`, `"{{given_password}}"`
		if s.signIn(attempt, given) {
			return
		}
		given.Login, given.Password = "", ""
	}
	s.present(given.schemes, value)
}

// signUp makes an account and signs in with it. A lasting one is removed when the run ends.
func (s *Script) signUp(verb Verb, c Call, name string, isLasting bool) *User {
	user := &User{Name: name, isThrowaway: !isLasting, schemes: s.Schemes(nil, s.SignIn == nil)}
	chosen := s.chosen
	defer func(acting *User) { s.user, s.chosen = acting, chosen }(s.user)
	s.user, s.chosen = user, nil
	sent := s.send(verb, &request{Call: c, label: name, isNew: true})
	if sent == nil {
		return nil
	}
	account := &Item{Resource: s.Accounts, label: name, Fields: sent.record, Maker: user, IsOwn: true, isProven: true}
	s.keepFields(account)
	user.Account, user.Password = account, account.Fields.Get("password")
	user.Login = account.Fields.Get("username", "login", "email", "id", "name")
	s.nameAccount(account)
	signUp := s.Answer()
	if s.judgesSignUp {
		s.Say("expect response as documented")
	}
	isIn := s.signIn(verb, user)
	if isIn && s.Me != nil && !s.Me.IsExcluded && signUp != nil &&
		signUp.Record()["id"] == nil && s.send(attempt, &request{Call: Call{Op: s.Me}}) != nil {
		s.nameAccount(account)
	}
	s.removeAccount(user, isLasting)
	if !isIn {
		return nil
	}
	return user
}

func (s *Script) nameAccount(account *Item) {
	r := s.Accounts
	if record := s.Answer().Record(); r.KeyFields == nil && len(r.Keys) == 1 && record != nil {
		r.KeyFields = keyCandidates(r, r.Keys[0], record, account.Fields)[:1]
	}
	account.Keys, account.ID = []string{"{{" + account.label + "}}"}, "{{"+account.label+"_number}}"
	s.Say("maybe save %s = created %s", account.label, Literal(append(s.keyFields(r), "id")[0]))
	s.Say(`maybe save %s_number = created "id"`, account.label)
}

func (s *Script) removeAccount(user *User, isLasting bool) {
	when := cleanupWord(isLasting)
	if s.Leave == nil || s.Leave.IsExcluded || user.credential == "" && s.SignIn == nil {
		inUse := maps.Clone(s.inUse)
		s.cleanUp(user.Account, when)
		s.inUse = inUse
		return
	}
	leave := &request{Call: Call{Op: s.Leave}, user: user}
	address := s.locate(leave)
	s.enter(leave)
	s.Say("%s DELETE %s", when, address)
}

// Register judges the sign-up and its answer, and then signs in, so that the account can be removed.
func (s *Script) Register(c Call) {
	s.judgesSignUp = true
	s.signUp(Expect, c, s.Label("user"), false)
}

// SignInAnew judges a sign-in from an empty session, with a password that is known.
func (s *Script) SignInAnew(op *model.Operation) {
	user := s.main()
	if s.HasUsers() {
		user = s.NewUser() // A new session may end the last one.
	}
	if user.Password == "" {
		s.Lack("%s needs a known user's password", op.Route())
	}
	s.send(Expect, &request{Call: s.Credentials(op, user), user: s.Nobody()})
}

// SignInAgain gets the usual users new credentials, as after a restart.
func (s *Script) SignInAgain() {
	for _, user := range []*User{s.Given, s.main()} {
		if user != nil && user.Password != "" && s.SignIn != nil {
			s.signIn(Require, user)
		}
	}
}

// Resume signs the clause's own user in again after a sign-out, so that the account can be removed.
func (s *Script) Resume() {
	if s.user.isThrowaway && s.SignIn != nil {
		s.signIn(attempt, s.user)
	}
}

// signIn gets a user a credential, from the sign-in or else from the last answer, and presents it.
func (s *Script) signIn(verb Verb, user *User) bool {
	if s.SignIn != nil && s.send(verb, &request{Call: s.Credentials(s.SignIn, user), user: user}) == nil {
		return false
	}
	hasToken := user.schemes[0].In != "cookie" && !user.schemes[0].IsBasic()
	if s.Answer() != nil {
		_, hasToken = s.stage.Try("require token exists")
	}
	s.switchTo(user.Name)
	switch {
	case hasToken && !s.Schemes(nil, false)[0].IsBasic():
		user.credential, user.schemes = "{{"+user.Name+"_token}}", s.Schemes(nil, false)
		s.Say("save %s_token = token", user.Name)
	case s.Schemes(nil, true)[0].IsBasic() && (s.SignIn == nil || s.Schemes(nil, false)[0].IsBasic()):
		user.credential, user.schemes = unquoted(user.Login)+":"+unquoted(user.Password), s.Schemes(nil, true)
	default:
		user.credential = "" // A cookie keeps the session.
		return true
	}
	s.present(user.schemes, user.credential)
	return true
}

func unquoted(json string) string { return strings.Trim(json, `"`) }

// Credentials gives the call that signs a user in. A probe may change its With, as for a wrong password.
func (s *Script) Credentials(op *model.Operation, user *User) Call {
	c := Call{Op: op, With: Values{}}
	record := cmp.Or(op.Body.Property(op.Envelope), op.Body, &schema.Schema{})
	for _, p := range record.Properties {
		own := ""
		if user.Account != nil {
			own = user.Account.Fields.Get(p.Name)
		}
		switch {
		case p.Name == "password":
			own = user.Password
		case p.Name == "grant_type":
			own = `"password"`
		case own == "" && (record.Requires(p.Name) || user.Account == nil) && model.Suggests(p.Name, "user", "login", "identi", "email"):
			own = user.Login
		}
		if own != "" || !record.Requires(p.Name) {
			c.With[p.Name] = own
		}
	}
	return c
}
