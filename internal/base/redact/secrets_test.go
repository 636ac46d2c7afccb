package redact_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/redact"
)

func TestKnownSecretsAreMaskedInEachEncoding(t *testing.T) {
	var secrets redact.Secrets
	secrets.AddFromEnvironment([]string{`NOTES_TOKEN=open "sesame"`, "DB_PASSWORD=open \"sesame\" 2", "HOME=kitchen", "USE_TOKEN=true"})
	got := secrets.Text(`open "sesame" 2, open+%22sesame%22, open \"sesame\", b3BlbiAic2VzYW1lIg==, kitchen, true`)
	if want := strings.ReplaceAll("#, #, #, #==, kitchen, true", "#", redact.Mask); got != want {
		t.Errorf("got %q", got)
	}
}

func TestKnownSecretsAreMaskedAsEachJSONWriterEscapesThem(t *testing.T) {
	var secrets redact.Secrets
	secrets.Add(`a/"b"<c`)
	if got := secrets.Known(`a/\"b\"<c a\/\"b\"<c a/\"b\"\u003cc`); got != strings.ReplaceAll("# # #", "#", redact.Mask) {
		t.Errorf("got %q", got)
	}
}

func TestKnownSecretsAreMaskedInJSONWithinJSON(t *testing.T) {
	for secret, echoes := range map[string][]string{
		`ab"cd`: {`ab\\\"cd`, `ab\\\\\\\"cd`, `ab%5C%22cd`},
		`ab\cd`: {`ab\\\\cd`},
		"abé😀":  {`ab\u00e9\ud83d\ude00`, `ab\\u00E9\\uD83D\\uDE00`},
	} {
		var secrets redact.Secrets
		secrets.Add(secret)
		for _, echo := range echoes {
			if got := secrets.Known(echo); got != redact.Mask {
				t.Errorf("%s: got %s", echo, got)
			}
		}
	}
}
