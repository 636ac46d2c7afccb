package checkout

import (
	"context"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
)

const (
	maxComplaint = 64 << 10
	maxListing   = 32 << 20
)

// repository runs git in the folder of a checkout.
type repository struct {
	dir    string
	source Source
}

// remoteSettings override the operator's. They go on the command line, and so are not saved in the checkout.
func (r repository) remoteSettings(ctx context.Context) ([]string, error) {
	settings := []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "fetch.recurseSubmodules=false", "submodule.recurse=false",
		"gc.auto=0", "maintenance.auto=false", "transfer.bundleURI=false", "fetch.uriProtocols=", "credential.interactive=false",
		"http.followRedirects=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=120",
	}
	if r.source.isHTTP() {
		// A setting for a URL wins over a general one.
		settings = append(settings, "http."+r.source.url+".followRedirects=false")
	}
	if _, notIP := netip.ParseAddr(r.source.host); notIP == nil {
		return settings, nil
	}
	// A name that is unknown here may be known to the operator's proxy or ssh settings.
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", r.source.host)
	if len(addresses) == 0 {
		return settings, nil
	}
	pinned, err := r.source.pin(addresses)
	return append(settings, pinned), err
}

// remote runs a command that talks to the host, with the operator's credentials.
func (r repository) remote(ctx context.Context, settings []string, command string, args ...string) error {
	line := []string{"git"}
	for _, setting := range settings {
		line = append(line, "-c", setting)
	}
	result, err := proc.Run(ctx, proc.Command{
		Args: slices.Concat(line, []string{command, "--quiet"}, args), Dir: r.dir, Timeout: fetchTimeout, MaxOutput: maxComplaint, Isolated: true,
		Env: append(slices.DeleteFunc(os.Environ(), isWithheld),
			"LC_ALL=C", "GIT_ALLOW_PROTOCOL=https:http:ssh:git", "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
			// Whichever ssh command the operator has set, it puts its questions to a program that fails.
			"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force"),
	})
	if proc.IsMissing(err) {
		return refusal.Invalid("the worker cannot fetch a repository: git is not installed")
	}
	if err == nil && result.ExitCode != 0 {
		return refusal.Invalid("cannot fetch %s: %s", r.source.url, cause(result.Stderr))
	}
	return err
}

// isWithheld tells Referee's own variables, and those that would turn git to another repository.
func isWithheld(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return strings.HasPrefix(name, "REFEREE_") || slices.Contains([]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE",
	}, name)
}

// local runs a command with none of the operator's settings, so no filter, LFS or hook takes part.
func (r repository) local(ctx context.Context, input string, args ...string) (string, error) {
	result, err := proc.Run(ctx, proc.Command{
		Args: append([]string{"git"}, args...), Dir: r.dir, Stdin: input, Timeout: fetchTimeout, MaxOutput: maxListing, Isolated: true,
		Env: []string{"LC_ALL=C", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"},
	})
	switch {
	case err != nil:
		return "", err
	case result.Truncated:
		return "", refusal.At(refusal.LimitExceeded, nil, "%s has too many branches", r.source.url)
	// A checkout that could not write a file may say so and still exit 0.
	case result.ExitCode != 0 || strings.Contains(result.Stderr, "error: "):
		return "", refusal.Invalid("cannot check out %s: %s", r.source.commit, cause(result.Stderr))
	}
	return result.Stdout, nil
}

// cause puts git's complaint in fixed words. Its own may hold a local path, a
// credential from the operator's settings, or whatever the host chose to say.
func cause(complaint string) string {
	complaint = strings.ToLower(complaint)
	for _, known := range [][]string{
		{"the worker's disk is full", "no space left", "quota exceeded"},
		{"it has a path that cannot be written", "invalid path", "name too long"},
		{"the host redirects, which is not followed; give the final URL", "returned error: 30"},
		{"the worker does not know the host's ssh key", "host key verification failed"},
		{"the worker does not trust the host's certificate", "certificate"},
		{"the host's name is not known", "could not resolve", "unable to look up"},
		{
			"the host cannot be reached",
			"failed to connect", "couldn't connect", "unable to connect", "connection refused", "timed out", "unreachable", "no route", "too slow",
		},
		{
			"the worker has no credentials that the host takes", "authentication failed", "could not read username", "could not read password",
			"unable to get password", "permission denied", "returned error: 401", "returned error: 403",
		},
		{
			"there is no such repository, or the worker may not read it",
			"not found", "not exported", "not appear to be a git repository", "is this a git repository",
		},
		{"the host answers with an error", "returned error:"},
	} {
		if text.ContainsAny(complaint, known[1:]...) {
			return known[0]
		}
	}
	return "git failed; `git clone` on the worker will show why"
}
