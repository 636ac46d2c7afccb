package toolchain

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

const (
	noAnswer     = 0
	requestLimit = 5 * time.Second
	maxRedirects = 3
	// unroutedPath tells a server that answers 200 to anything.
	unroutedPath = "/referee-smoke-no-such-path"
)

var usualHealthPaths = []string{
	"/health", "/healthz", "/api/health", "/actuator/health", "/healthcheck", "/api/v1/health", "/readyz", "/livez", "/ping",
}

// answer is what a server said at one address.
type answer struct {
	good    bool
	status  int
	text    string
	address string
	// patience is how long a bad answer gets to turn good.
	patience time.Duration
}

// health knows where a server's health route may be.
type health struct {
	// paths are the declared routes, and prefixes what their routers may be mounted under.
	paths, prefixes []string
	anyProtocol     bool
}

func newHealth(project *Project, server Server) health {
	paths, prefixes := scanRoutes(project, project.Files())
	if server.HealthPaths != nil {
		paths = server.HealthPaths
	}
	return health{paths: paths, prefixes: prefixes, anyProtocol: server.AnyProtocol}
}

func (h health) check(ctx context.Context, base string) answer {
	if len(h.paths) == 0 {
		return h.checkUndeclared(ctx, base)
	}
	if found, ok := firstRouted(ctx, base, h.paths); ok {
		return found
	}
	if statusOf(ctx, base+unroutedPath) != http.StatusOK {
		for _, prefix := range h.prefixes {
			if found, ok := firstRouted(ctx, base, lists.Prefixed(prefix, h.paths)); ok && found.status/100 != 4 {
				return found
			}
		}
	}
	return wantOK(h.paths[0], http.StatusNotFound)
}

// checkUndeclared judges a server whose source shows no health route. A framework may still give it one.
func (h health) checkUndeclared(ctx context.Context, base string) answer {
	found, ok := firstRouted(ctx, base, usualHealthPaths)
	switch {
	case ok && found.status == noAnswer && h.anyProtocol:
		return answer{good: true, text: "it listens, speaks no HTTP/1 and has no health route"}
	case ok && found.status/100 != 3 && found.status/100 != 4 && statusOf(ctx, base+unroutedPath) != found.status:
		return found
	}
	root := wantOK("/", statusOf(ctx, base+"/"))
	if root.status != noAnswer {
		root.good = root.status < http.StatusInternalServerError
		root.text = fmt.Sprintf("it has no health route, and GET / answered %d", root.status)
	}
	return root
}

// firstRouted gives the answer of the first path that is not a 404.
func firstRouted(ctx context.Context, base string, paths []string) (answer, bool) {
	for _, path := range paths {
		if status := statusOf(ctx, base+path); status != http.StatusNotFound {
			return wantOK(path, status), true
		}
	}
	return answer{}, false
}

func wantOK(path string, status int) answer {
	a := answer{good: status == http.StatusOK, status: status, text: fmt.Sprintf("GET %s answered %d", path, status), patience: settleTime}
	switch status {
	case noAnswer:
		a.text, a.patience = "it listens, but GET "+path+" got no HTTP answer", warmUpTime
	case http.StatusServiceUnavailable:
		a.patience = warmUpTime
	}
	return a
}

// statusOf asks a loopback server, past any proxy, and follows redirects only within it.
func statusOf(ctx context.Context, address string) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return noAnswer
	}
	client := http.Client{
		Timeout: requestLimit,
		// A server under test has no certificate that could be trusted, and is sent nothing.
		Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Host != request.URL.Host || len(via) > maxRedirects || !strings.HasPrefix(next.URL.Path, request.URL.Path) {
				return http.ErrUseLastResponse // A sign-in page's 200 says nothing of health.
			}
			return nil
		},
	}
	response, err := client.Do(request)
	if err != nil {
		return noAnswer
	}
	response.Body.Close()
	return response.StatusCode
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func accepts(ctx context.Context, address string) bool {
	connection, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", address)
	if err == nil {
		connection.Close()
	}
	return err == nil
}

// maxPrefixes bounds the requests that look for a mounted health route.
const maxPrefixes = 40

var (
	healthLiteral = sync.OnceValue(func() *regexp.Regexp {
		const name = `_*(?:health(?:z|[-_]?check)?|livez|readyz|liveness|readiness|ping)`
		return regexp.MustCompile(`(?i)["'\x60](?:GET +)?((?:/[\w.-]+)*/` + name +
			`(?:/(?:live|ready|liveness|readiness|check))?/?)(?:\{\$\})?["'\x60]` +
			`|@(?:Get|Controller|GetMapping|RequestMapping|Path)\(["'](` + name + `)["']`)
	})
	// notARoute matches what comes before a path in a comment, or in a call to some other server.
	notARoute = lazy.Regexp(`^\s*(?://|/?\*|#[^\[])|\b(?:fetch|axios\.\w+|requests\.\w+|httpx\.\w+|` +
		`http\.(?:Get|NewRequest\w*)|\w*[cC]lient\.\w+)\(|(?i:url|addr|host|endpoint)\w*\s*\+\s*$`)
	prefixLiteral = lazy.Regexp(
		`(?i)(?:prefix|group|mount|use|nest|route|scope|mapping|api\w*|base\w*)\W[^\n"']{0,20}["']/?([\w-]+(?:/[\w-]+){0,3})/?["']`)
)

// HealthPaths finds the health routes in source files of the code base. It is empty, and not nil, if there are none.
func HealthPaths(project *Project, files []string) []string {
	paths, _ := scanRoutes(project, files)
	return paths
}

func scanRoutes(project *Project, files []string) (paths, prefixes []string) {
	found, mounts := map[string]bool{}, map[string]bool{}
	for _, name := range files {
		if syntax.LanguageOf(name) == syntax.LanguageOf("") || syntax.IsTestPath(name) {
			continue
		}
		text, _ := project.Code.Read(name) // The static checks name a file that cannot be read.
		for line := range strings.Lines(text) {
			if !strings.ContainsAny(line, "\"'`") || !strings.ContainsAny(line, "/@") && !strings.Contains(line, "Prefix") {
				continue
			}
			if path := healthRoute(line); path != "" {
				found[path] = true
			} else if match := prefixLiteral().FindStringSubmatch(line); match != nil {
				mounts["/"+match[1]] = true
			}
		}
	}
	paths = append([]string{}, slices.SortedFunc(maps.Keys(found), shortestFirst)...)
	// A working /ping does not make up for a broken /health.
	if named := lists.Filter(paths, func(path string) bool { return strings.Contains(strings.ToLower(path), "health") }); named != nil {
		paths = named
	}
	return paths, likelyPrefixes(slices.SortedFunc(maps.Keys(mounts), shortestFirst))
}

func healthRoute(line string) string {
	at := healthLiteral().FindStringIndex(line)
	if at == nil || notARoute().MatchString(line[:at[0]]) {
		return ""
	}
	match := healthLiteral().FindStringSubmatch(line)
	return "/" + strings.TrimPrefix(match[1]+match[2], "/")
}

func likelyPrefixes(mounts []string) []string {
	mounts = mounts[:min(len(mounts), maxPrefixes)]
	usual := []string{"/api", "/api/v1", "/v1"}
	return slices.Concat(usual, mounts, lists.Prefixed("/api", mounts), lists.Prefixed("/api/v1", mounts))
}

func shortestFirst(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
