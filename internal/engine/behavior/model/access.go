package model

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
)

// IsSignIn tells what gives a credential for a password.
func (op *Operation) IsSignIn() bool {
	names := []string{"login", "signin", "authenticate"}
	if op.Method != http.MethodPost || op.Mentions("test", "refresh") {
		return false
	}
	if !op.takesPassword {
		return op.IsCalled(names...)
	}
	return !op.isStored && op.Mentions(names...) ||
		slices.Contains(append(names, "token", "tokens", "session", "sessions", "auth", "accesstoken"), strings.Join(op.lastWords, ""))
}

// IsSignUp tells what makes an account.
func (op *Operation) IsSignUp() bool {
	return op.Method == http.MethodPost && op.takesPassword && !op.IsSignIn() &&
		op.Mentions("register", "signup", "signups", "users", "accounts")
}

// EndsSession tells what would take away the probes' credential, or their target.
func (op *Operation) EndsSession() bool {
	names := []string{"logout", "signout", "logoff", "refresh", "refreshtoken", "shutdown", "restart"}
	return op.deletesSession() || op.IsCalled(names...) ||
		!op.IsSafe() && !op.isStored && (!op.Documents("201") || !op.isPlural()) && op.Mentions(names...)
}

// isSession tells the operations that give or end a credential, which are no resource's.
func (op *Operation) isSession() bool {
	return op.IsSignIn() || op.EndsSession() || op.IsSignUp() && op.Mentions("register", "signup") && !op.isPlural()
}

// IsGuarded reports whether the document says that it needs a credential.
func (op *Operation) IsGuarded() bool {
	for _, alternative := range op.security.Items() {
		if alternative.Len() == 0 {
			return false
		}
	}
	return op.security.Len() > 0
}

// IsSignOut tells what ends the caller's session, and nothing else.
func (op *Operation) IsSignOut() bool {
	return op.deletesSession() || op.EndsSession() && op.Mentions("logout", "signout", "logoff")
}

// deletesSession tells DELETE /session and DELETE /sessions/current, which can only mean the caller's.
func (op *Operation) deletesSession() bool {
	return op.Method == http.MethodDelete && len(op.Slots) == 0 && (Mentions(op.Model.GetSummary(), "logout", "signout", "logoff") ||
		EndsIn(op.Path, "session", "sessionscurrent", "sessioncurrent", "sessionsme", "tokenscurrent", "login"))
}

// IsGivenPassword reports whether the given credential has the form user:password.
func (a *API) IsGivenPassword() bool {
	return strings.Contains(a.Request.GetEnv()[a.Request.GetAuthEnv()], ":")
}

func (a *API) findAccess() {
	isGiven := a.Request.GetAuthEnv() != ""
	a.SignIn = a.Find(func(op *Operation) bool { return op.IsSignIn() && !op.IsExcluded })
	signsUp := func(op *Operation) bool { return op.IsSignUp() && len(op.Slots) == 0 && !op.IsExcluded }
	a.SignUp = cmp.Or(a.Find(func(op *Operation) bool { return signsUp(op) && !op.IsGuarded() }), a.Find(signsUp))
	hasUsers := isGiven || a.SignIn != nil || a.Find((*Operation).IsGuarded) != nil
	for _, op := range a.Operations {
		op.IsOnSelf = hasUsers && op.soundsLikeSelf() && (op.IsGuarded() || !a.Root.Get("components", "securitySchemes").Exists() || isGiven)
		if op.IsOnSelf && len(op.Slots) == 0 && text.OneOf(path.Base(op.Path), "me", "self", "user", "account", "profile", "current") {
			if op.Method == http.MethodGet {
				a.Me = cmp.Or(a.Me, op)
			} else if op.Method == http.MethodDelete && path.Base(op.Path) != "profile" {
				a.Leave = cmp.Or(a.Leave, op)
			}
		}
	}
	if a.SignUp == nil || a.Request.GetReadOnly() || a.SignUp.IsGuarded() && !isGiven {
		return
	}
	if a.SignIn != nil || a.Schemes(nil, true)[0].IsBasic() && hasUsers || !a.SignUp.IsGuarded() && a.Find((*Operation).IsGuarded) != nil {
		a.findAccounts()
	}
}

// findAccounts takes /users/{id} for the path of what /register makes.
func (a *API) findAccounts() {
	a.Accounts = cmp.Or(a.SignUp.Resource, lists.Find(a.Resources, func(r *Resource) bool {
		isSame := a.SignUp.Response != nil && r.Read.Reply() == a.SignUp.Response
		return r.Create == nil && r.Read != nil && len(r.Read.Slots) == 1 && (r.Name == "users" || isSame)
	}))
	if a.Accounts == nil {
		a.Accounts = &Resource{Name: "accounts", Singular: "account"}
	} else {
		a.SignUp.Resource = a.Accounts
	}
	a.Accounts.Create = a.SignUp
}

// soundsLikeSelf tells /me/settings, and a write whose summary says that it is to the caller's own.
func (op *Operation) soundsLikeSelf() bool {
	if op.isSession() || op.IsSignUp() {
		return false
	}
	before, _, _ := strings.Cut(op.shape, "/{}")
	segments := strings.Split(before, "/")
	if before != op.shape || op.Creates() {
		segments = segments[:len(segments)-1] // /user/{name} and POST /user are about any user.
	}
	isSelf := slices.ContainsFunc(segments, func(segment string) bool {
		return text.OneOf(segment, "me", "my", "self", "user", "account", "profile", "preferences", "cart", "basket")
	})
	isSetting := len(op.Slots) == 0 && (op.Method == http.MethodPut || op.Method == http.MethodPatch)
	said := op.Model.GetSummary() + " " + op.Model.GetOperationId() + " " + op.Get("description").Text()
	return isSelf || isSetting && Mentions(said, "my", "your", "own", "caller",
		"currentuser", "signedinuser", "loggedinuser", "authenticateduser") ||
		len(op.Slots) == 0 && RecordIn(op.Body, "currentPassword", "current_password", "oldPassword", "old_password") != nil
}

// Scheme is a way to present a credential: in a header, the query or a cookie, under a name and after a prefix.
type Scheme struct{ In, Name, Prefix string }

// IsBasic reports whether it takes user:password.
func (s Scheme) IsBasic() bool { return s.Prefix == "Basic " }

var schemePrefix = lazy.Regexp(`(?i)["'\x60](token|bearer|jwt|api-?key)\b|(?-i:(Bearer))`)

func (a *API) scheme(name string) Scheme {
	written := a.Resolve(a.Root.Get("components", "securitySchemes", name))
	s := Scheme{In: written.Get("in").Text(), Name: written.Get("name").Text()}
	switch kind := written.Get("scheme").Text(); {
	case strings.EqualFold(kind, "basic"):
		return Scheme{"header", "Authorization", "Basic "}
	case s.In == "":
		return Scheme{"header", "Authorization", "Bearer "}
	case strings.EqualFold(s.Name, "Authorization"):
		if match := schemePrefix().FindStringSubmatch(written.Get("description").Text()); match != nil {
			s.Prefix = match[1] + match[2] + " "
		}
	}
	return s
}

// Alternatives lists the ways in which an operation takes a credential. Each has the schemes that go together.
func (a *API) Alternatives(op *Operation) (all [][]Scheme) {
	for _, alternative := range op.security.Items() {
		var schemes []Scheme
		for name := range alternative.Pairs() {
			schemes = append(schemes, a.scheme(name.Text()))
		}
		if schemes != nil {
			all = append(all, schemes)
		}
	}
	return all
}

// Schemes gives the best way to present a password or a token to an operation, or with nil to the API as a whole.
func (a *API) Schemes(op *Operation, isPassword bool) []Scheme {
	var all [][]Scheme
	if op != nil {
		all = a.Alternatives(op)
	}
	if all == nil {
		all = lists.FlatMap(a.Operations, a.Alternatives)
	}
	if all == nil {
		for name := range a.Root.Get("components", "securitySchemes").Pairs() {
			all = append(all, []Scheme{a.scheme(name.Text())})
		}
	}
	if all == nil {
		all = [][]Scheme{{{"header", "Authorization", "Bearer "}}, {{"header", "Authorization", "Basic "}}}
	}
	rank := func(schemes []Scheme) int {
		s := schemes[0]
		return slices.Index([]bool{
			s.IsBasic() && isPassword, !s.IsBasic() && s.Name == "Authorization",
			!s.IsBasic() && s.In == "header", s.In == "query", s.In == "cookie", true,
		}, true)
	}
	return slices.MinFunc(all, func(a, b []Scheme) int { return rank(a) - rank(b) })
}
