package generate

import (
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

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
	case demanded:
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

func securityScheme(name string) *ordered.Map {
	switch name {
	case apiKeyScheme:
		return ordered.Of("type", "apiKey").Set("in", "header").Set("name", "X-API-Key")
	case cookieScheme:
		return ordered.Of("type", "apiKey").Set("in", "cookie").Set("name", "session")
	case basicScheme:
		return ordered.Of("type", "http").Set("scheme", "basic")
	}
	return ordered.Of("type", "http").Set("scheme", "bearer")
}
