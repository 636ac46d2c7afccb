package generate

import (
	"github.com/specreferee/referee/internal/generate/ordered"
	"github.com/specreferee/referee/internal/infer"
	"github.com/specreferee/referee/internal/infer/english"
)

const (
	bearerScheme = "bearerAuth"
	apiKeyScheme = "apiKeyAuth"
)

// statedScheme names the security scheme that the words demand, if they demand one.
func statedScheme(words english.Words) string {
	demanded := english.List("sign.authentication").In(words)
	switch {
	case isOpen(words):
	case english.List("sign.api-key").In(words) && (demanded || words.Has("require", "requires", "valid", "authenticate", "authentication")):
		return apiKeyScheme
	case demanded:
		return bearerScheme
	}
	return ""
}

func isOpen(words english.Words) bool { return english.List("sign.open").In(words) }

// precedesSignIn reports whether an operation is called by those who have no credentials yet.
func (op *operation) precedesSignIn() bool {
	return op.Kind == infer.SignIn || op.Kind == infer.SignUp || op.Resource.Has("health", "healthz")
}

func securityScheme(name string) *ordered.Map {
	if name == apiKeyScheme {
		return ordered.Of("type", "apiKey").Set("in", "header").Set("name", "X-API-Key")
	}
	return ordered.Of("type", "http").Set("scheme", "bearer")
}
