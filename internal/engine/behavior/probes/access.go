package probes

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/openapi"
)

func (op *operation) isSignIn() bool {
	names := []string{"login", "signin", "authenticate"}
	if op.method != http.MethodPost || op.mentions("test", "refresh") {
		return false
	}
	if !op.takesPassword {
		return op.isCalled(names...)
	}
	return !op.isStored && op.mentions(names...) ||
		slices.Contains(append(names, "token", "tokens", "session", "sessions", "auth", "accesstoken"), strings.Join(op.lastWords, ""))
}

func (op *operation) isSignUp() bool {
	return op.method == http.MethodPost && op.takesPassword && !op.isSignIn() &&
		op.mentions("register", "signup", "signups", "users", "accounts")
}

// endsSession tells what would take away the probes' credential, or their target.
func (op *operation) endsSession() bool {
	names := []string{"logout", "signout", "logoff", "refresh", "refreshtoken", "shutdown", "restart"}
	return op.isCalled(names...) || !op.isSafe() && !op.isStored && (!op.documents("201") || !op.isPlural()) && op.mentions(names...)
}

// isSession tells the operations that give or end a credential, which are no resource's.
func (op *operation) isSession() bool {
	return op.isSignIn() || op.endsSession() || op.isSignUp() && op.mentions("register", "signup") && !op.isPlural()
}

func (op *operation) isGuarded() bool {
	for _, alternative := range op.security.Items() {
		if alternative.Len() == 0 {
			return false
		}
	}
	return op.security.Len() > 0
}

// scheme gives the security scheme that operations name first, or else the first that is declared.
func (d *drafter) scheme() (scheme openapi.Value) {
	schemes := d.Root.Get("components", "securitySchemes")
	for _, op := range d.operations {
		for _, alternative := range op.security.Items() {
			for name := range alternative.Pairs() {
				if !op.isSession() {
					return d.Resolve(schemes.Get(name.Text()))
				}
			}
		}
	}
	for _, declared := range schemes.Pairs() {
		return d.Resolve(declared)
	}
	return scheme
}

// present writes the step that sends a credential as the security scheme asks.
func (s *script) present(value string) {
	scheme := s.scheme()
	switch name, place := scheme.Get("name").Text(), scheme.Get("in").Text(); {
	case place == "query":
		if strings.Contains(name, "=") || strings.TrimSpace(name) == "" {
			s.giveUp("%q cannot be sent as a name", name)
		}
		s.say("query %s = %s", s.verbatim(name), value)
	case place == "cookie":
		s.say("header Cookie: %s=%s", s.parameterName(name), value)
	case place == "header" && (!strings.EqualFold(name, "Authorization") || !strings.Contains(scheme.Get("description").Text(), "Bearer")):
		s.say("header %s: %s", s.parameterName(name), value)
	case strings.EqualFold(scheme.Get("scheme").Text(), "basic"):
		s.say("header Authorization: Basic %s", value)
	default:
		s.say("header Authorization: Bearer %s", value)
	}
}

func (d *drafter) find(is func(*operation) bool) *operation {
	if at := slices.IndexFunc(d.operations, is); at >= 0 {
		return d.operations[at]
	}
	return nil
}

// addSetup gets a credential: the caller's, or that of a new account where anyone may sign up.
func (d *drafter) addSetup() error {
	s := d.newScript()
	signUp, signIn := d.find(func(op *operation) bool { return op.isSignUp() && !op.isGuarded() }), d.find((*operation).isSignIn)
	switch {
	case d.AuthEnv != "":
		if isName, _ := regexp.MatchString(`^[A-Za-z_]\w*$`, d.AuthEnv); !isName {
			return refusal.Invalid("--auth-env takes the name of an environment variable, not its value")
		}
		d.contract.Variables = []string{d.AuthEnv}
		s.present("{{env." + d.AuthEnv + "}}")
		s.addClause(pb.ClauseKind_CLAUSE_KIND_SETUP, "Send the credential with every request")
	case signUp != nil && !d.ReadOnly && (signIn != nil || d.find((*operation).isGuarded) != nil):
		account := s.body(signUp, want{label: "account"})
		s.keep(account)
		s.send("expect", signUp, account.text())
		start := len(s.steps)
		if signIn != nil {
			s.send("expect", signIn, s.credentials(signIn, account))
		}
		s.presentToken(account)
		if signIn != nil {
			d.signIn = s.steps[start:]
		}
		s.judged = []*operation{signUp, signIn}
		s.addClause(pb.ClauseKind_CLAUSE_KIND_SETUP, "Sign up as a new user, and sign in")
	default:
		return nil
	}
	d.hasCredential = true
	return nil
}

// keep saves an account's fresh values, so that another clause can sign in with them.
func (s *script) keep(account *field) {
	for i, f := range account.record() {
		if strings.Contains(f.json, "{{") && f.fields == nil && f.items == nil {
			name := "account_" + identifier(f.name)
			s.say("save %s = %s", name, f.json)
			account.record()[i].json = `"{{` + name + `}}"`
		}
	}
}

func (s *script) presentToken(account *field) {
	switch scheme := s.scheme(); {
	case scheme.Get("in").Text() == "cookie":
	case strings.EqualFold(scheme.Get("scheme").Text(), "basic"):
		s.present(bare(account.valueOf("username", "email")) + ":" + bare(account.valueOf("password")))
	case scheme.Exists() || recordIn(s.find((*operation).isSignIn).reply(), "token", "accessToken", "access_token") != nil:
		s.say("save token = token")
		s.present("{{token}}")
	}
}

func (f *field) valueOf(names ...string) string {
	for _, name := range names {
		for _, own := range f.record() {
			if text.Fold(own.name) == text.Fold(name) {
				return own.json
			}
		}
	}
	return ""
}

// credentials fills a sign-in's body with what an account was made with.
func (s *script) credentials(signIn *operation, account *field) string {
	body := s.body(signIn, want{label: s.label("login")})
	if body == nil {
		return ""
	}
	var filled fields
	for _, f := range body.record() {
		own := account.valueOf(f.name)
		if own == "" && f.required && suggests(f.name, "user", "login", "identi", "email") {
			own = account.valueOf("username", "email")
		}
		switch {
		case own != "":
			f.json = own
		case f.name == "grant_type":
			f.json = `"password"`
		case !f.required:
			continue
		}
		filled = append(filled, f)
	}
	return body.with(filled)
}
