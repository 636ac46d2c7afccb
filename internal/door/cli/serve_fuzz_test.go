package cli

import (
	"net"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/door/server"
)

// FuzzServerAddress only reads addresses, and dials none.
func FuzzServerAddress(f *testing.F) {
	for _, seed := range []string{"127.0.0.1:7420", "https://example.org/", "http://[::1]:1", "example.org:1", "a://b", "me@localhost:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		hostPort, useTLS, err := parseServer(address)
		if err != nil {
			if code := classify(err).code; code != exitRefused {
				t.Errorf("%v exits with %d", err, code)
			}
			return
		}
		if _, _, err := net.SplitHostPort(hostPort); err != nil || !strings.Contains(address, strings.TrimSuffix(hostPort, ":443")) {
			t.Errorf("it is read as %q", hostPort)
		}
		if !useTLS && !server.IsLoopback(hostPort) && !strings.HasPrefix(address, "http://") {
			t.Error("the token would cross the network in the clear")
		}
	})
}
