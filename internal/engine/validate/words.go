package validate

import (
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// lettersOf keeps what is left of a name when case and punctuation do not matter.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isMisspelling reports whether key was meant to be the annotation, as
// X-Prototype, x_prototype and prototype are.
func isMisspelling(key, annotation string) bool {
	return key != annotation && strings.TrimPrefix(lettersOf(key), "x") == strings.TrimPrefix(lettersOf(annotation), "x")
}

// spellingHint is a sentence to add to a remedy where the annotation is there
// under a wrong spelling.
func spellingHint(owner openapi.Value, annotation string) string {
	for key := range owner.Pairs() {
		if isMisspelling(key.Value, annotation) {
			return " The key " + key.Value + " does not count: it must be spelled exactly " + annotation + "."
		}
	}
	return ""
}

const excerptLength = 160

// quote gives the start of a text from the inputs. It masks before it cuts,
// since half a secret is no longer recognised as one.
func quote(text string) string {
	runes := []rune(redact.Text(strings.Join(strings.Fields(text), " ")))
	if len(runes) > excerptLength {
		runes = append(runes[:excerptLength], '…')
	}
	return `"` + string(runes) + `"`
}
