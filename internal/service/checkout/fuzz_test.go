package checkout

import (
	"net/url"
	"strings"
	"testing"
)

// FuzzReadURL reads text only. Nothing is looked up or fetched.
func FuzzReadURL(f *testing.F) {
	for _, seed := range []string{
		"https://git.example.org:8443/a%20b.git", "ssh://git@[::1]/a", "git@git.example.org:a/b.git", "fatal: repository not found",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const private = "/home/worker"
		if said := cause(text + private); said == "" || strings.Contains(said, private) {
			t.Errorf("git's complaint was put as %q", said)
		}
		s, isURL := readURL(text)
		if isURL && (strings.HasPrefix(text, "-") || s.host == "" || s.port == "") {
			t.Errorf("took %+v", s)
		}
		if parsed, err := url.Parse(text); isURL && err == nil && parsed.Host != "" && !strings.EqualFold(parsed.Hostname(), s.host) {
			t.Errorf("the host is %q here and %q for net/url", s.host, parsed.Hostname())
		}
	})
}
