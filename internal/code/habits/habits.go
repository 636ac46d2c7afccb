// Package habits reads the routes and the credential of a code base, so that generation can write its own alike.
package habits

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// The bounds on what is parsed. They count files and bytes, and not time, so that the result is the same everywhere.
const (
	mostFiles   = 400
	mostBytes   = 2 << 20
	largestFile = 256 << 10
)

// Read gives the routes of the code in a folder. It finds none where the folder cannot be read.
func Read(ctx context.Context, dir string) *pb.CodeRoutes {
	found := &pb.CodeRoutes{}
	code, err := codebase.Open(ctx, dir, codebase.Options{All: true})
	if err != nil {
		return found
	}
	defer code.Close()
	sources := choose(code)
	code.Files = lists.Filter(code.Files, func(name string) bool { return sources[name] || !code.IsSource(name) })
	store := facts.NewStore(ctx, code, []check.Fact{facts.Routes})
	endpoints := parity.ReadServer(ctx, code, facts.Routes.All(store)).Endpoints
	endpoints = lists.Filter(endpoints, func(e *parity.Endpoint) bool { return e.Written != "" })
	if len(endpoints) == 0 {
		return found
	}
	found.Routes = slices.Compact(slices.Sorted(slices.Values(lists.Map(endpoints, func(e *parity.Endpoint) string { return e.Written }))))
	texts := map[string]string{}
	for name := range sources {
		texts[name], _ = code.Read(name) // What cannot be read shows no credential.
	}
	found.Security = schemeIn(texts)
	found.Guarded = found.GetSecurity() != pb.SecurityScheme_SECURITY_SCHEME_UNSPECIFIED && areGuarded(endpoints, texts)
	return found
}

// choose gives the source files to parse. Those whose paths speak of routes come first, and then those near the top.
func choose(code *codebase.Codebase) map[string]bool {
	sources := lists.Filter(code.Files, func(name string) bool {
		return syntax.IsSource(name) && !syntax.IsTestPath(name) && !outline.IsScaffolding(name) && !text.HasAnySuffix(name, ".tsx", ".jsx")
	})
	rank := func(name string) int {
		lower := strings.ToLower(name)
		switch base := filepath.Base(lower); {
		case text.HasAnyPrefix(base, "main.", "app.", "server.") || text.ContainsAny(lower, "rout", "controller", "urls.", "endpoint"):
			return 0
		case text.ContainsAny(lower, "api", "handler", "server", "views", "auth", "security", "config"):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Count(a, "/")-strings.Count(b, "/")) })
	chosen, size := map[string]bool{}, int64(0)
	for _, name := range sources[:min(len(sources), mostFiles)] {
		if info, err := os.Lstat(filepath.Join(code.Dir, name)); err == nil && info.Size() <= min(largestFile, mostBytes-size) {
			chosen[name], size = true, size+info.Size()
		}
	}
	return chosen
}

// signs are what a server, and no client, writes to read a credential.
var signs = map[pb.SecurityScheme][]string{
	pb.SecurityScheme_SECURITY_SCHEME_BEARER: {
		"HTTPBearer", "OAuth2PasswordBearer", "jwt.verify", "jwt.decode", "jwt.Parse", "jwt_required", "passport-jwt", "express-jwt",
		"JWTAuthentication", "oauth2ResourceServer", `ith("Bearer `, `ith('Bearer `, `, "Bearer ")`,
	},
	pb.SecurityScheme_SECURITY_SCHEME_API_KEY: {
		"APIKeyHeader", `.Get("X-API-Key")`, `etHeader("X-API-Key")`, `.get("X-API-Key")`, `headers['x-api-key']`, `headers["x-api-key"]`,
	},
	pb.SecurityScheme_SECURITY_SCHEME_BASIC:  {"HTTPBasic(", ".BasicAuth(", "express-basic-auth", "httpBasic("},
	pb.SecurityScheme_SECURITY_SCHEME_COOKIE: {"express-session", "cookie-session", "flask_login", "gorilla/sessions", "APIKeyCookie"},
}

// schemeIn gives the one scheme that the code shows. With several, which is meant cannot be told.
func schemeIn(texts map[string]string) (scheme pb.SecurityScheme) {
	for candidate, words := range signs {
		for _, content := range texts {
			if !text.ContainsAny(content, words...) {
				continue
			}
			if scheme != pb.SecurityScheme_SECURITY_SCHEME_UNSPECIFIED && scheme != candidate {
				return pb.SecurityScheme_SECURITY_SCHEME_UNSPECIFIED
			}
			scheme = candidate
		}
	}
	return scheme
}

const guardPattern = `(?i:authenticat|authoriz|require_?(?:auth|user|login|api_?key)|auth_?(?:middleware|guard|required)|current_?user|` +
	`(?:login|jwt)_required|verify_?(?:token|api_?key)|\bauth[,)(]|\bprotect\b|Security\()`

var (
	guard       = lazy.Regexp(guardPattern)
	routerGuard = lazy.Regexp(`(?:\.[uU]se\(|dependencies *=)[^\n]*` + guardPattern)
)

// areGuarded reports whether two in three routes name a guard where they are declared, or lie in a file that puts one on its router.
func areGuarded(endpoints []*parity.Endpoint, texts map[string]string) bool {
	const declarationLines = 3
	own := lists.Filter(endpoints, func(e *parity.Endpoint) bool {
		return !e.IsOperational && !text.ContainsAny(e.Route, "auth", "login", "register", "signup")
	})
	guarded := lists.Count(own, func(e *parity.Endpoint) bool {
		content := texts[e.At.GetPath()]
		lines := strings.Split(content, "\n")
		first := min(max(int(e.At.GetLine())-1, 0), len(lines))
		return routerGuard().MatchString(content) || guard().MatchString(strings.Join(lines[first:min(first+declarationLines, len(lines))], " "))
	})
	return guarded > 0 && 3*guarded >= 2*len(own)
}
