package redact_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/redact"
)

func TestCredentialsAndAddressesAreMasked(t *testing.T) {
	filler := strings.Repeat("A1", 8)
	for text, want := range map[string]string{
		"write to jo.lee+x@mail.example.org.":             "write to #.",
		"postgres://app:hunter2@db/main":                  "postgres://app:#db/main",
		"Authorization: Bearer abc123def456":              "Authorization: Bearer #",
		"?api_key=opensesame&page=2":                      "?api_key=#&page=2",
		`"password": "hunter22"`:                          `"password": "#"`,
		"the token is s3cr3tvalue, she said":              "the token is #, she said",
		"key AKIA" + filler:                               "key #",
		`$.token == "abcdef"`:                             "$.token == #",
		"ghp_" + filler + filler:                          "#",
		"eyJ" + filler + ".eyJ" + filler + "." + filler:   "#",
		"-----BEGIN RSA PRIVATE" + " KEY-----\n" + filler: "#",
	} {
		if got := redact.Text(text); got != strings.ReplaceAll(want, "#", redact.Mask) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Bearer authentication is required", "the password is incorrect", "Token: expires after 30 minutes",
		"task-runner-configuration-file", "@US1 @P1", "basic flow 12", "GET /tokens/{id}",
		"save token = $.access_token", `{"password": "{{random.1}}"}`, "?api_key={{env.KEY}}",
	} {
		if got := redact.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
