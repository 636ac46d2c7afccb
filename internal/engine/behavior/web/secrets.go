package web

import (
	"context"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Masking shorter values would take common words out of the evidence.
const shortestSecret, shortestCookie = 4, 8

// learnSecrets makes known the browser's cookies, and the credentials in the page's storage and password fields.
func (d *Driver) learnSecrets(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, d.timeout())
	defer stop()
	// What cannot be read here cannot be read for a message or a screenshot either.
	jar, _ := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{})
	for _, cookie := range jar.Cookies {
		if d.learn(cookie.Name, cookie.Value); len(cookie.Value) >= shortestCookie {
			d.setting.Secrets.Add(cookie.Value)
		}
	}
	entries, _ := call[[][2]string](ctx, d, "stored", nil)
	for _, entry := range entries {
		d.learn(entry[0], entry[1])
	}
}

// learn makes a value known if its name or its look says that it is secret. It looks inside JSON.
func (d *Driver) learn(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			d.learn(name, field)
		}
	case []any:
		for _, item := range value {
			d.learn(name, item)
		}
	case string:
		if inner, isJSON := step.Decode(value); isJSON && strings.ContainsAny(value, `{["`) {
			d.learn(name, inner)
		} else if isSecretName(name) && len(value) >= shortestSecret {
			d.setting.Secrets.Add(value)
		} else {
			d.learnTokens(value)
		}
	}
}

func isSecretName(name string) bool {
	return redact.IsSecretName(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, name))
}

var longWord = lazy.Regexp(`[A-Za-z0-9]{20,}`)

// learnTokens makes known the long words in which letters and digits keep changing places, as they do in a random key.
func (d *Driver) learnTokens(text string) {
	const fewestChanges = 4
	for _, word := range longWord().FindAllString(text, -1) {
		changes := 0
		for i := 1; i < len(word); i++ {
			if (word[i] <= '9') != (word[i-1] <= '9') {
				changes++
			}
		}
		if changes >= fewestChanges {
			d.setting.Secrets.Add(word)
		}
	}
}

// excerpt makes a page's text fit for evidence.
func (d *Driver) excerpt(text string) string { return d.excerptOf(text, 600) }

func (d *Driver) excerptOf(text string, limit int) string {
	d.learnTokens(text)
	return d.setting.Excerpt(text, limit)
}
