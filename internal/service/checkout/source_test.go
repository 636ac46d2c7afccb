package checkout

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/refusal"
)

const someHash = "0123456789abcdef0123456789abcdef01234567"

func reasonOf(err error) pb.RefusalReason {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused.Reason
	}
	return pb.RefusalReason_REFUSAL_REASON_UNSPECIFIED
}

func TestAllowedURLsAndTheirNames(t *testing.T) {
	rules := egress.Rules{"git.example.com", "*.example.org:22", "10.0.0.0/8", "::1"}
	for url, want := range map[string]string{
		"https://Git.Example.com/a/b.git/":  "https://git.example.com:443/a/b#.",
		"http://git.example.com:8/My%20App": "http://git.example.com:8/My%20App#.",
		"git@a.example.org:a/b.git":         "ssh://a.example.org:22/a/b#.",
		"ssh://git@a.example.org/a/b":       "ssh://a.example.org:22/a/b#.",
		"git://10.1.2.3/b":                  "git://10.1.2.3:9418/b#.",
		"git@[::1]:b":                       "ssh://[::1]:22/b#.",
	} {
		if got, err := Permit(rules, &pb.GitSource{Url: url, Commit: someHash}); err != nil || got.Name() != want {
			t.Errorf("%s: got %s, %v", url, got.Name(), err)
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	for reason, urls := range map[pb.RefusalReason][]string{
		refusal.RequestInvalid: {
			"", "/srv/b", "./b", "b", "file:///srv/b", "file:/srv/b", "C:/b", "ext::sh", "ftp://example.com/b", "--upload-pack=x",
			"ssh://-oX/b", "-oX@example.com:b", "example.com:-b", "ssh://example.com/@[other]/b", "ssh://example.com/%40%5Bother%5D/b",
			"https://hunter2@example.com/b", "https://a:hunter2@example.com/b", "ssh://a:hunter2@example.com/b", "a:hunter2@example.com/b",
			"https://example.com/b?token=hunter2", "https://example.com/b\n", "https://example.com/b%0a", `https://example.com\@other/b`,
			"https://example.com:99999/b", "http://2130706433/b", "http://0x7f.1/b", "http://0177.0.0.1/b", "http://[abc]/b",
		},
		refusal.GitForbidden: {"http://169.254.0.1/b", "git@[fe80::1]:b", "git://[::ffff:169.254.0.1]/b"},
	} {
		for _, url := range urls {
			_, err := Permit(egress.Rules{egress.Anywhere}, &pb.GitSource{Url: url, Commit: someHash})
			if reasonOf(err) != reason || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q: got %v", url, err)
			}
		}
	}
}

func TestRefusedSources(t *testing.T) {
	const url = "https://example.com/b"
	for _, c := range []struct {
		rule, commit, folder string
		want                 pb.RefusalReason
	}{
		{"", someHash, "", refusal.GitForbidden},
		{"example.com:22", someHash, "", refusal.GitForbidden},
		{"*.example.com", someHash, "", refusal.GitForbidden},
		{"example.com", "main", "", refusal.RequestInvalid},
		{"example.com", someHash[:12], "", refusal.RequestInvalid},
		{"example.com", someHash, "a/../..", refusal.WorkspaceForbidden},
		{"example.com", someHash, "/a", refusal.WorkspaceForbidden},
	} {
		if _, err := Permit(strings.Fields(c.rule), &pb.GitSource{Url: url, Commit: c.commit, Folder: c.folder}); reasonOf(err) != c.want {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestANameIsHeldToTheAddressesThatWereChecked(t *testing.T) {
	source := Source{host: "example.com", port: "443"}
	addresses := []netip.Addr{netip.MustParseAddr("::ffff:10.0.0.1"), netip.IPv6Loopback()}
	if got, err := source.pin(addresses); err != nil || got != "http.curloptResolve=example.com:443:10.0.0.1,[::1]" {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := source.pin(append(addresses, netip.MustParseAddr("169.254.0.1"))); reasonOf(err) != refusal.GitForbidden {
		t.Errorf("got %v", err)
	}
}
