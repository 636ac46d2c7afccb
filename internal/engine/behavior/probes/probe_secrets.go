package probes

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/script"
)

func sortedNames(values script.Values) []string { return slices.Sorted(maps.Keys(values)) }

// probeSecrets looks for a password or its hash in each answer about a user, and for a write-only field in those about its item.
func probeSecrets(s *script.Script, op *model.Operation) string {
	hides := func(password string) { s.Say("expect body hides password %s", cmp.Or(password, `""`)) }
	switch {
	case op == s.SignUp && s.HasUsers():
		s.Offer(script.Call{Op: op}, func(sent script.Fields) {
			s.Say("require success")
			hides(sent.Get("password"))
		})
	case op == s.SignIn && s.HasUsers():
		user := s.NewUser()
		s.As(s.Nobody())
		s.Require(s.Credentials(op, user))
		hides(user.Password)
	case !isAboutUser(s, op):
		return probeWriteOnly(s, op)
	case op.IsSafe():
		if r := op.Resource; r != nil && op == r.List && r != s.Accounts {
			s.TryCreate(r)
		}
		s.Require(script.Call{Op: op})
		hides(s.User(1).Password)
	default:
		hides(s.Require(script.Call{Op: op}).Get("password"))
	}
	return op.Route() + " shows no password and no hash of one"
}

func isAboutUser(s *script.Script, op *model.Operation) bool {
	isOfAccount := op.Resource != nil && op.Resource == s.Accounts || s.Me != nil && op.Path == s.Me.Path
	if op.Method != http.MethodGet {
		return isOfAccount && (op.Method == http.MethodPatch || op.Method == http.MethodPut)
	}
	return isOfAccount || s.HasUsers() && op.Resource != nil && op == cmp.Or(op.Resource.Read, op.Resource.List) &&
		model.RecordIn(op.Response, "email", "username") != nil
}

func probeWriteOnly(s *script.Script, op *model.Operation) string {
	body, r := bodyOf(op), op.Resource
	if !op.Creates() || body == nil {
		return ""
	}
	secrets := script.Values{}
	for _, p := range lists.Filter(body.Properties,
		func(p schema.Property) bool { return p.WriteOnly && p.Type == "string" && p.Enum == nil }) {
		if body.Requires(p.Name) || isPlainText(p.Schema) && model.ReferenceStem(p.Name) == "" {
			secrets[p.Name] = ""
		}
	}
	if len(secrets) == 0 {
		return ""
	}
	isShown := false
	hidden := func(sent script.Fields) {
		for _, name := range sortedNames(secrets) {
			if value := sent.Get(name); strings.HasPrefix(value, `"`) {
				isShown = true
				s.Say("expect $..[%s] not contains %s", script.Literal(name), value)
			}
		}
	}
	made := s.Offer(script.Call{Op: op}, func(sent script.Fields) {
		if s.Say("require success"); op.Response != nil {
			hidden(sent)
		}
	})
	for _, read := range []*model.Operation{r.Read, r.List} {
		if made != nil && read != nil && s.Tries(script.Call{Op: read, Item: made}) {
			hidden(made.Fields)
		}
	}
	if !isShown {
		return ""
	}
	return "No answer shows a write-only field that " + op.Route() + " was sent"
}
