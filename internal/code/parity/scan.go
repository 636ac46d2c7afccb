package parity

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/syntax"
)

// Scan outlines a file. It gives nil for tests, bundles and files with nothing to keep.
func Scan(file *syntax.File) *Facts {
	if file.IsTest || file.Go == nil && file.Root == nil || isBundle(file) || isScaffolding(file.Path) {
		return nil
	}
	facts := &Facts{path: file.Path, language: file.Language, generated: file.IsGenerated, globals: map[string]*variable{}}
	l := &lowering{facts: facts, scope: &scope{names: facts.globals}, source: file}
	if file.Go != nil {
		l.goFile(file.Go)
	} else {
		l.shallow = !containsAny(file.Text, `"/`, `'/`, "`/", "}/", "api", "Api", "API", "fetch", "axios", "http", "oute", "equest", "lient",
			"lueprint", "register", ".use(", "json", "Json")
		l.lower(file.Root)
		facts.proxied = proxiedPrefixes(file)
		facts.wrapsReplies = containsAny(file.Text, "useGlobalInterceptors", "APP_INTERCEPTOR", "ResponseBodyAdvice")
	}
	l.finish()
	if len(facts.globals)+len(facts.calls)+len(facts.wildcards)+len(facts.methods) == 0 {
		return nil
	}
	return facts
}

// Concerns reports whether a file that could not be parsed may hold routes or calls. A generated one must spell out a path.
func Concerns(file *syntax.File) bool {
	if file.Language == "" || file.IsTest || file.IsMinified || isScaffolding(file.Path) {
		return false
	}
	return !file.IsGenerated || containsAny(file.Text, `"/`, `'/`, "`/")
}

// isBundle tells minified output, which repeats its sources or is a library.
func isBundle(file *syntax.File) bool {
	const longLine = 200
	return file.IsGenerated && file.Language == syntax.JavaScript &&
		(strings.Contains(file.Path, ".min.") || len(file.Text) > longLine*(strings.Count(file.Text, "\n")+1))
}

// isScaffolding tells files that serve tests, in any language.
func isScaffolding(name string) bool {
	return containsAny("/"+name, "/tests/", "/e2e/", "/fixtures/", "/__fixtures__/", "/mocks/", "/testutil/", ".stories.")
}

var rewritePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\^((?:\\?/[\w-]+)+)|source:\s*['"\x60]((?:/[\w-]+)+)`)
})

func proxiedPrefixes(file *syntax.File) (prefixes []string) {
	if !containsAny(file.Text, "rewrite", "pathRewrite") || !containsAny(path.Base(file.Path), "config", "roxy") && !strings.Contains(file.Text, "roxy") {
		return nil
	}
	for _, match := range rewritePattern().FindAllStringSubmatch(file.Text, -1) {
		prefixes = append(prefixes, strings.Clone(strings.ReplaceAll(match[1]+match[2], `\`, "")))
	}
	return prefixes
}

var verbPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:Method|["'])((?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS))\b`)
})

// acceptedVerbs reads the methods to which a handler's body confines itself.
// One that only branches on the method, or first hands the request on, accepts all.
func acceptedVerbs(body string) (verbs []string) {
	first := max(strings.Index(body, ".Method"), strings.Index(body, ".method"))
	if first < 0 || containsAny(body[:first], "(w, r", "(w, req", "(req, res") || !containsAny(body, "405", "MethodNotAllowed") {
		return nil
	}
	for line := range strings.Lines(body) {
		if containsAny(line, ".Method", "method", "case ") {
			for _, match := range verbPattern().FindAllStringSubmatch(line, -1) {
				verbs = append(verbs, strings.Clone(verbOf(match[1])))
			}
		}
	}
	slices.Sort(verbs)
	if verbs = slices.Compact(verbs); slices.Equal(verbs, []string{"OPTIONS"}) {
		return nil
	}
	return verbs
}

var scriptPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<script\b[^>]*>(.*?)</script>`) })

// scanPage outlines the scripts of a Vue, Svelte or HTML file, each on its own lines.
func scanPage(name, text string) (facts *Facts, unread string) {
	const largest = 256 << 10 // A larger page has a library built into it.
	if len(text) > largest {
		return nil, ""
	}
	var script strings.Builder
	end := 0
	for _, at := range scriptPattern().FindAllStringSubmatchIndex(text, -1) {
		script.WriteString(strings.Repeat("\n", strings.Count(text[end:at[2]], "\n")) + text[at[2]:at[3]] + ";")
		end = at[3]
	}
	if strings.Trim(script.String(), "; \t\n") == "" {
		return nil, ""
	}
	file := syntax.Parse(name+".ts", script.String())
	file.Path = name
	if !Concerns(file) {
		return Scan(file), ""
	}
	return Scan(file), file.Unavailable
}
