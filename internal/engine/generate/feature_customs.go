package generate

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// custom is a kind of operation whose bodies are much the same in every API.
type custom int

const (
	noCustom custom = iota
	signIn
	signUp
	refresh
	forgotPassword
	resetPassword
	changePassword
	health
)

func (op *operation) custom() custom {
	path := english.NameOf(op.Path)
	ends := func(words ...string) bool {
		return !strings.HasSuffix(op.Path, "}") && slices.Contains(words, path.Head())
	}
	switch {
	case op.Method == http.MethodGet && (ends("health", "healthz", "healthcheck", "livez", "readyz", "liveness", "readiness") ||
		path.Has("health") && ends("live", "ready", "check")):
		if len(op.Parameters()) == 0 {
			return health
		}
	case !op.takesBody():
	case op.Kind == infer.SignIn || ends("login", "signin"):
		return signIn
	case (op.Kind == infer.SignUp || ends("register")) && (len(path) == 1 || path.Has("auth", "users", "accounts")) || ends("signup"):
		return signUp
	case path.Has("refresh") && path.Has("auth", "token") && len(op.Parameters()) == 0:
		return refresh
	case !path.Has("password"):
	case path.Has("forgot") || path.Has("reset") && path.Has("request", "requests"):
		return forgotPassword
	case path.Has("reset") && len(op.Parameters()) == 0:
		return resetPassword
	case op.Kind == infer.Change || path.Has("change"):
		return changePassword
	}
	return noCustom
}

// requiredFields makes required fields out of their names.
func requiredFields(names ...string) []*fields.Field {
	return lists.Map(names, func(name string) *fields.Field {
		field := fields.Named(english.NameOf(name))
		field.Required = true
		return &field
	})
}

// customSchema refers to a schema that convention gives, not the spec.
func (job *featureJob) customSchema(name string, all []*fields.Field) *ordered.Map {
	return job.derive("customary "+name, name, func() *ordered.Map {
		return objectSchema("The fields that such an operation usually has.", all, job.refer).Set("x-confidence", "low")
	})
}

// addCustomaryRequest gives an operation its usual body, and its usual result where that is not its resource.
func (job *featureJob) addCustomaryRequest(op *operation) (result *ordered.Map) {
	switch op.custom() {
	case signIn:
		op.body = job.customSchema("LoginRequest", job.credentials(op))
		return job.tokens()
	case signUp:
		op.body = job.customSchema("RegisterRequest", job.registration(op))
		op.failOnce(http.StatusConflict, "", infer.Medium)
		if account := job.account(); account != nil {
			return job.refer(account)
		}
		return job.customSchema("Account", requiredFields("id", job.credentials(op)[0].Key))
	case refresh:
		op.body = job.customSchema("RefreshRequest", requiredFields("refreshToken"))
		return job.tokens()
	case forgotPassword:
		op.body = job.customSchema("ForgotPasswordRequest", requiredFields("email"))
	case resetPassword:
		op.body = job.customSchema("ResetPasswordRequest", requiredFields("token", "newPassword"))
	case changePassword:
		op.body = job.customSchema("ChangePasswordRequest", requiredFields("currentPassword", "newPassword"))
	case health:
		return job.customSchema("HealthStatus", requiredFields("status"))
	case noCustom:
	}
	return nil
}

// tokens is the one response that holds secrets, since handing them out is its purpose.
func (job *featureJob) tokens() *ordered.Map {
	return job.derive("customary tokens", "AuthTokens", func() *ordered.Map {
		properties := ordered.Of("accessToken", ordered.Of("type", "string")).
			Set("expiresIn", ordered.Of("type", "integer").Set("description", "Seconds until it expires.")).
			SetIf(slices.ContainsFunc(job.readings, func(r infer.Reading) bool { return r.Words.Has("refresh") }),
				"refreshToken", ordered.Of("type", "string"))
		return ordered.Of("type", "object").Set("x-confidence", "low").Set("required", []string{"accessToken"}).Set("properties", properties)
	})
}

func (job *featureJob) account() *pb.Entity {
	for _, name := range []string{"user", "user account", "account", "member", "customer"} {
		if entity := job.entities.Named(english.NameOf(name)); entity != nil {
			return entity
		}
	}
	return nil
}

// credentials gives what a person signs in with, within the limits that the account's entity sets.
func (job *featureJob) credentials(op *operation) []*fields.Field {
	own := job.fields[job.account()]
	says := func(word string) bool {
		return slices.ContainsFunc(op.requirements, func(e *endpoint) bool { return e.Words.Has(word) })
	}
	all := requiredFields("email", "password")
	if !says("email") && (says("username") || own.Find(english.Name{"email"}) == nil && own.Find(english.Name{"username"}) != nil) {
		all = requiredFields("username", "password")
	}
	for _, field := range all {
		if known := own.Find(field.Name); known != nil && known.Type == "string" && !known.List {
			field.Min, field.Max = known.Min, known.Max
		}
	}
	return all
}

// registration adds a person's names to the credentials. Roles and the like are not theirs to choose.
func (job *featureJob) registration(op *operation) []*fields.Field {
	var sent fields.Set
	for _, field := range job.credentials(op) {
		sent.Add(*field)
	}
	if account := job.account(); account != nil {
		for _, field := range job.writable(account, nil) {
			if field.Entity == nil && field.Name.Has("name", "username", "email", "phone") && field.Type == "string" && field.Format != "date-time" {
				sent.Add(*field)
			}
		}
	}
	return sent.All
}

const (
	bearerScheme = "bearerAuth"
	apiKeyScheme = "apiKeyAuth"
	basicScheme  = "basicAuth"
	cookieScheme = "cookieAuth"
)

// statedScheme names the security scheme that the words demand, if they demand one.
func statedScheme(words english.Words) string {
	demanded := english.List("sign.authentication").In(words)
	switch {
	case isOpen(words):
	case english.List("sign.api-key").In(words) && (demanded || words.Has("require", "requires", "valid", "authenticate", "authentication")):
		return apiKeyScheme
	case english.List("sign.basic").In(words) && words.Has("require", "requires", "all", "every"):
		return basicScheme
	case demanded && english.List("sign.cookie").In(words) && !words.Has("bearer"):
		return cookieScheme
	case demanded, words.Has("401"):
		return bearerScheme
	}
	return ""
}

func isOpen(words english.Words) bool { return english.List("sign.open").In(words) }

// precedesSignIn reports whether an operation is called by those who have no credentials yet.
func (op *operation) precedesSignIn() bool {
	custom := op.custom()
	return op.Kind == infer.SignIn || custom != noCustom && custom != changePassword
}

// isForAdministrators reports whether a requirement opens with those whom it gives a privilege.
func isForAdministrators(words english.Words) bool {
	const subjectWords = 7
	return words.First(subjectWords).Has("admin", "admins", "administrator", "administrators")
}

var securitySchemes = map[string]*ordered.Map{
	apiKeyScheme: ordered.Of("type", "apiKey").Set("in", "header").Set("name", "X-API-Key"),
	cookieScheme: ordered.Of("type", "apiKey").Set("in", "cookie").Set("name", "session"),
	basicScheme:  ordered.Of("type", "http").Set("scheme", "basic"),
	bearerScheme: ordered.Of("type", "http").Set("scheme", "bearer"),
}
