package egress_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/specreferee/referee/internal/base/egress"
)

func TestProxyReachesOnlyTheTarget(t *testing.T) {
	for name, serve := range map[string]func(http.Handler) *httptest.Server{
		"forwarded": httptest.NewServer, "tunnelled": httptest.NewTLSServer,
	} {
		t.Run(name, func(t *testing.T) {
			var contacts atomic.Int32
			other := serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { contacts.Add(1) }))
			defer other.Close()
			target := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/away" {
					http.Redirect(w, r, other.URL, http.StatusFound)
				}
				fmt.Fprint(w, r.URL.RawQuery, r.Header.Get("X-Forwarded-For"))
			}))
			defer target.Close()
			address, _ := url.Parse(target.URL)
			dial, err := egress.Rules{"127.0.0.1"}.To(address)
			if err != nil {
				t.Fatal(err)
			}
			proxy, err := egress.StartProxy(t.Context(), dial, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer proxy.Close()
			client := target.Client()
			signIn(t, client, proxy, target.URL)
			for address, want := range map[string]string{
				target.URL + "/?a=1;b": "a=1;b", other.URL: "no answer", target.URL + "/away": "no answer",
			} {
				if got := get(t, client, address); got != want {
					t.Errorf("%s gave %q, want %q", address, got, want)
				}
			}
			if contacts.Load() != 0 {
				t.Error("the other server was contacted")
			}
			get(t, client, target.URL) // This leaves a connection open.
			proxy.Close()
			client.CloseIdleConnections()
			if got := get(t, client, target.URL+"/?open"); got != "no answer" {
				t.Errorf("a closed proxy gave %q", got)
			}
		})
	}
}

func get(t *testing.T, client *http.Client, address string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	response, err := client.Do(request)
	if err != nil {
		return "no answer"
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// signIn sends a client through a proxy, after seeing that it is refused without the password.
func signIn(t *testing.T, client *http.Client, proxy *egress.Proxy, target string) {
	t.Helper()
	through := &url.URL{Scheme: "http", Host: proxy.Address}
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(through)
	for _, through.User = range []*url.Userinfo{nil, url.UserPassword(egress.ProxyUser, "guess")} {
		if get(t, client, target+"/?open") == "open" {
			t.Errorf("the proxy served %q", through.User)
		}
	}
	through.User = url.UserPassword(egress.ProxyUser, proxy.Password)
}
