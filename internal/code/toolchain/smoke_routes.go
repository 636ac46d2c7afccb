package toolchain

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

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
	if lesser := func(path string) bool { return !strings.Contains(strings.ToLower(path), "health") }; slices.ContainsFunc(paths,
		func(path string) bool { return !lesser(path) }) {
		paths = slices.DeleteFunc(paths, lesser)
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
	return slices.Concat(usual, mounts, under("/api", mounts), under("/api/v1", mounts))
}

func shortestFirst(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}
