package step

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
)

var (
	secretField  = lazy.Regexp(`["“]([\w-]+)["”]\s*:\s*["“]((?:[^"”\\\n]|\\.)+)["”]`)
	secretHeader = lazy.Regexp(`(?i)\b(authorization|cookie|api-key|auth-token): *([^\r\n"'\x60\\]+)`)
	// typedCredential is a header's value that is no prose: a scheme and a word, or a cookie.
	typedCredential = lazy.Regexp(`(?i)(?:^(?:bearer|basic|token) +|\w=)([\w.~+/:=-]{7,}[\w=])(?:[\s;.,)]|$)`)
)

// maskByName masks the fields and headers whose names say that they are secret.
func maskByName(text string) string {
	text = secretField().ReplaceAllStringFunc(text, func(field string) string {
		if name := secretField().FindStringSubmatch(field)[1]; redact.IsSecretName(name) {
			return `"` + name + `":"` + redact.Mask + `"`
		}
		return field
	})
	return secretHeader().ReplaceAllString(text, "${1}: "+redact.Mask)
}

// LearnTyped makes known the credentials that are typed into a contract, before any of it is quoted.
func (s *Setting) LearnTyped(contract string) {
	const shortest = 6
	for _, field := range secretField().FindAllStringSubmatch(contract, -1) {
		if redact.IsSecretName(field[1]) && Template(field[2]).IsFixed() && len(field[2]) >= shortest {
			s.Secrets.Add(field[2])
		}
	}
	for _, header := range secretHeader().FindAllStringSubmatch(contract, -1) {
		for _, typed := range typedCredential().FindAllStringSubmatch(strings.TrimSpace(header[2]), -1) {
			s.Secrets.Add(typed[1])
		}
	}
}

// learnValue makes known the texts in a secret value. Null, true and a short word would mask more than they hide.
func (s *Setting) learnValue(value any) {
	const shortest = 4
	switch value := value.(type) {
	case nil, bool:
	case matches:
		s.learnValue([]any(value))
	case []any:
		for _, item := range value {
			s.learnValue(item)
		}
	case map[string]any:
		for _, field := range value {
			s.learnValue(field)
		}
	default:
		if text := Text(value); len(text) >= shortest {
			s.Secrets.Add(text)
		}
	}
}
