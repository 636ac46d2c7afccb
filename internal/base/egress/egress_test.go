package egress_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"

	"github.com/specreferee/referee/internal/base/egress"
)

// Permit and PermitIP look nothing up and dial nothing.
func TestRulesPermitOnlyWhatTheyName(t *testing.T) {
	for _, c := range []struct{ rule, allowed, forbidden string }{
		{"App.test", "app.test:80", "app.test.evil.test:80"},
		{"app.test:8080", "APP.test:8080", "app.test:80"},
		{"app.test:*", "app.test:1", "other.test:1"},
		{"https://app.test/v1", "app.test:443", "app.test:80"},
		{"*.app.test", "a.app.test:80", "myapp.test:80"},
		{"192.0.2.0/24", "[::ffff:192.0.2.9]:80", "192.0.3.1:80"},
		{"[::1]", "[::1]:80", "[::2]:80"},
		{egress.Anywhere, "app.test:80", "169.254.0.1:80"},
	} {
		rules := egress.Rules{c.rule}
		if err := errors.Join(rules.Validate(), rules.Permit(c.allowed)); err != nil {
			t.Errorf("%s: %v", c.rule, err)
		}
		if !errors.Is(rules.Permit(c.forbidden), egress.ErrForbidden) || egress.Rules(nil).Permit(c.allowed) == nil {
			t.Errorf("%s allows too much", c.rule)
		}
	}
	for _, rule := range []string{"", "a b", "192.0.2.0/99", "app.test:http", "http://"} {
		if (egress.Rules{rule}).Validate() == nil {
			t.Errorf("%q was taken", rule)
		}
	}
}

func TestTheAddressGuard(t *testing.T) {
	for address, allowed := range map[string]bool{
		"127.0.0.1": true, "10.0.0.1": true, "::1": true,
		"169.254.0.1": false, "::ffff:169.254.0.1": false, "fe80::1%eth0": false,
		"224.0.0.1": false, "fd00:ec2::254": false, "100.100.100.200": false,
	} {
		if err := egress.PermitIP(netip.MustParseAddr(address)); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestADialerReachesItsTargetAlone(t *testing.T) {
	var addresses []*url.URL
	for range 2 {
		server := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(server.Close)
		address, _ := url.Parse(server.URL)
		addresses = append(addresses, address)
	}
	if _, err := egress.Rules(nil).To(addresses[0]); err == nil || egress.SameOrigin(addresses[0], addresses[1]) {
		t.Error("no rule allows the target, and the two servers are not one origin")
	}
	dial, err := egress.Rules{"127.0.0.1"}.To(addresses[0])
	if err != nil {
		t.Fatal(err)
	}
	if _, err := dial(t.Context(), "tcp", addresses[1].Host); !errors.Is(err, egress.ErrForbidden) {
		t.Errorf("got %v", err)
	}
	conn, err := dial(t.Context(), "tcp", addresses[0].Host)
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()
}
