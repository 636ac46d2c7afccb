package assist_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
	"github.com/specreferee/referee/internal/engine/generate"
)

func TestAFailedCallWarnsAndKeepsTheRulesResult(t *testing.T) {
	elsewhere := assisttest.Start(t, assisttest.Says(goodAnswer))
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, test := range map[string]struct {
		reply         http.HandlerFunc
		timeout, want string
		calls         int // 0 where it depends on the clock.
	}{
		"slow":          {assisttest.Silent, "50ms", "timed out after 50ms", 0},
		"rate limit":    {assisttest.Limited("0"), "", `rate limit was reached (HTTP 429): "Slow down."`, 3},
		"a day's wait":  {assisttest.Limited("86400"), "", "rate limit", 1},
		"hung up":       {hangUp, "", "connection to REFEREE_MODEL_URL failed", 3},
		"refusal":       {assisttest.Completion("refusal", "No.\n\x1b[2J"+assisttest.Key, "stop"), "", `refused: "No. [2J[REDACTED]"`, 1},
		"filtered":      {assisttest.Completion("content", "", "content_filter"), "", "content filter", 1},
		"cut off":       {assisttest.Completion("content", goodAnswer, "length"), "", "cut off", 3},
		"oversized":     {assisttest.Says(goodAnswer + strings.Repeat(" ", 3<<20)), "", "larger than the limit", 1},
		"prose":         {assisttest.Says("Sure! " + goodAnswer), "", "malformed", 1},
		"another shape": {assisttest.Says(`{"proposals": {"operations": "GET /x"}}`), "", "malformed", 1},
		"null":          {assisttest.Says(`{"proposals": null}`), "", "malformed", 1},
		"no choices":    {assisttest.Raw(200, `{"choices": []}`), "", "no completion", 1},
		"null body":     {assisttest.Raw(200, `null`), "", "no completion", 1},
		"a web page":    {assisttest.Raw(200, "<p>Hello", "Content-Type", "text/html"), "", "no chat completion", 1},
		"wrong key": {
			assisttest.Raw(401, `{"error": {"message": "Wrong key: opens***me"}}`), "", "did not accept REFEREE_MODEL_KEY (HTTP 401).", 1,
		},
		"echoed key": {
			assisttest.Raw(400, `{"error": {"message": "`+assisttest.Key+strings.Repeat(" x", 500)+`"}}`), "", `HTTP 400: "[REDACTED] x`, 2,
		},
		"broken gateway":   {assisttest.Raw(502, "<p>", "Retry-After", "0"), "", "HTTP 502", 3},
		"redirect":         {assisttest.Raw(307, "{}", "Location", elsewhere.URL+"/chat/completions"), "", "not followed", 1},
		"redirect to self": {assisttest.Raw(308, "", "Location", "/v1/chat/completions"), "", "not followed", 1},
	} {
		t.Run(name, func(t *testing.T) {
			endpoint := assisttest.Start(t, test.reply)
			endpoint.Timeout = test.timeout
			request := specRequest(personsPins)
			report := assisted(t, endpoint, request)
			wantNotices(t, report, test.want)
			if notice := report.GetNotices()[0]; notice.GetSeverity() != check.Warning ||
				len(notice.GetMessage()) > 400 || report.GetGeneration().GetPins() != nil {
				t.Errorf("notice %v, pins %v", notice, report.GetGeneration().GetPins())
			}
			wantSameFiles(t, report, request)
			if calls := len(endpoint.Calls()); test.calls > 0 && calls != test.calls || len(elsewhere.Calls()) > 0 {
				t.Errorf("%d calls, and %d elsewhere", calls, len(elsewhere.Calls()))
			}
		})
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	endpoint := assisttest.Start(t, assisttest.Limited("0"), assisttest.Says(goodAnswer))
	wantNotices(t, assisted(t, endpoint, specRequest("")), "proposed 3 pins")
}

func TestOnlyRefereesOwnVariablesCount(t *testing.T) {
	elsewhere := assisttest.Start(t, assisttest.Says(goodAnswer))
	t.Setenv("OPENAI_BASE_URL", elsewhere.URL)
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: foreign")
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "foreign")
	}
	for key, want := range map[string]string{"": "", assisttest.Key + "\n": "Bearer " + assisttest.Key} {
		endpoint := assisttest.Start(t, assisttest.Says(goodAnswer))
		t.Setenv("REFEREE_MODEL_URL", endpoint.URL+"/chat/completions/")
		t.Setenv("REFEREE_MODEL", assisttest.Name)
		t.Setenv("REFEREE_MODEL_KEY", key)
		t.Setenv("REFEREE_MODEL_TIMEOUT", "90")
		endpoint.Settings = assist.FromEnvironment("")
		assisted(t, endpoint, specRequest(""))
		var sent strings.Builder
		header := endpoint.Calls()[0].Header
		_ = header.Write(&sent)
		if header.Get("Authorization") != want || strings.Contains(sent.String(), "foreign") || len(elsewhere.Calls()) > 0 {
			t.Errorf("sent %s", &sent)
		}
	}
}

func TestBadSettingsAreRefusedUnquoted(t *testing.T) {
	const url = "http://127.0.0.1/v1"
	for settings, want := range map[assist.Settings]string{
		{}:                                          "needs a model",
		{URL: url}:                                  "needs a model",
		{URL: "127.0.0.1:80", Name: "m"}:            "base URL",
		{URL: url + "?k=hush", Name: "m"}:           "no credential",
		{URL: url, Name: "m\nhush"}:                 "one short line",
		{URL: url, Name: "m", Timeout: "0"}:         "duration",
		{Command: "hush", Context: "4k"}:            "number of tokens",
		{Command: "hush", Context: "100"}:           "number of tokens",
		{URL: "http://a:hush@127.0.0.1", Name: "m"}: "no credential",
	} {
		_, err := settings.Open()
		if _, is := errors.AsType[*refusal.Error](err); !is || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%v: %v", settings, err)
		}
	}
}

func TestACancelledCallGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endpoint := assisttest.Start(t, func(w http.ResponseWriter, r *http.Request) { cancel(); assisttest.Silent(w, r) })
	if report, err := assist.Generate(ctx, open(t, endpoint), specRequest(""), nil, generate.Run); report != nil ||
		!errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", report, err)
	}
}
