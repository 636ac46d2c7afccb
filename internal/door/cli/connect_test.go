package cli

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func TestOtherMachinesGetTLSUnlessTheAddressSaysOtherwise(t *testing.T) {
	for address, want := range map[string]string{
		"localhost:7420":           "localhost:7420 false",
		"https://127.0.0.1:7420/":  "127.0.0.1:7420 true",
		"example.org:7420":         "example.org:7420 true",
		"https://example.org":      "example.org:443 true",
		"http://example.org:7420":  "example.org:7420 false",
		"example.org":              "refused",
		"ftp://example.org:7420":   "refused",
		"http://example.org:1/api": "refused",
	} {
		hostPort, useTLS, err := parseServer(address)
		got := fmt.Sprint(hostPort, " ", useTLS)
		if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestSavedTokenStaysOnThisMachine(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv(tokenVariable, "")
	saved, _, err := serverToken()
	local, _ := clientToken("127.0.0.1:7420")
	remote, _ := clientToken("example.org:7420")
	if err != nil || saved == "" || local != saved || remote != "" {
		t.Errorf("saved %q, local %q, remote %q, %v", saved, local, remote, err)
	}
}

func TestLiveProgressRedrawsOneLineAndClearsIt(t *testing.T) {
	var out strings.Builder
	shown := &progress{out: &out, live: true}
	shown.show(&pb.Event{Kind: &pb.Event_Started{Started: &pb.Started{Checks: []*pb.PlannedCheck{{Title: "Structure"}}}}})
	shown.show(&pb.Event{Kind: &pb.Event_Progress{Progress: &pb.Progress{Message: "two\nlines"}}})
	shown.clear()
	if got := out.String(); strings.Contains(got, "\n") || !strings.Contains(got, "[0/1] Structure") || !strings.HasSuffix(got, eraseLine) {
		t.Errorf("got %q", got)
	}
}
