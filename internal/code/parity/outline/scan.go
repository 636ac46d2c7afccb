package outline

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Scan outlines a file. It gives nil for tests, bundles and files with nothing to keep.
func Scan(file *syntax.File) *Facts {
	if file.IsTest || !file.IsParsed() || isBundle(file) || IsScaffolding(file.Path) {
		return nil
	}
	facts := &Facts{
		Path: file.Path, Language: file.Language, Dialect: dialects[file.Language], Generated: file.IsGenerated, Globals: map[string]*Variable{},
	}
	l := &Builder{Facts: facts, scope: &scope{names: facts.Globals}, Source: file}
	if facts.Dialect.LowerFile != nil {
		facts.Dialect.LowerFile(l)
	} else {
		l.Shallow = !text.ContainsAny(file.Text, `"/`, `'/`, "`/", "}/", "api", "Api", "API", "fetch", "axios", "http", "oute", "equest", "lient",
			"lueprint", "register", ".use(", "json", "Json")
		l.Lower(file.Root)
		facts.Proxied = proxiedPrefixes(file)
		facts.WrapsReplies = text.ContainsAny(file.Text, "useGlobalInterceptors", "APP_INTERCEPTOR", "ResponseBodyAdvice")
	}
	l.finish()
	if len(facts.Globals)+len(facts.Calls)+len(facts.Wildcards)+len(facts.Methods) == 0 {
		return nil
	}
	return facts
}

// Concerns reports whether a file that could not be parsed may hold routes or calls. A generated one must spell out a path.
func Concerns(file *syntax.File) bool {
	if file.Language == "" || file.IsTest || file.IsMinified || IsScaffolding(file.Path) {
		return false
	}
	return !file.IsGenerated || text.ContainsAny(file.Text, `"/`, `'/`, "`/")
}

// isBundle tells minified output, which repeats its sources or is a library.
func isBundle(file *syntax.File) bool {
	const longLine = 200
	return file.IsGenerated && file.Language == syntax.JavaScript &&
		(strings.Contains(file.Path, ".min.") || len(file.Text) > longLine*(strings.Count(file.Text, "\n")+1))
}

// IsScaffolding tells files that serve tests, in any language.
func IsScaffolding(name string) bool {
	return text.ContainsAny("/"+name, "/tests/", "/e2e/", "/fixtures/", "/__fixtures__/", "/mocks/", "/testutil/", ".stories.")
}

var rewritePattern = lazy.Regexp(`\^((?:\\?/[\w-]+)+)|source:\s*['"\x60]((?:/[\w-]+)+)`)

func proxiedPrefixes(file *syntax.File) (prefixes []string) {
	if !text.ContainsAny(file.Text, "rewrite", "pathRewrite") ||
		!text.ContainsAny(path.Base(file.Path), "config", "roxy") && !strings.Contains(file.Text, "roxy") {
		return nil
	}
	for _, match := range rewritePattern().FindAllStringSubmatch(file.Text, -1) {
		prefixes = append(prefixes, strings.Clone(strings.ReplaceAll(match[1]+match[2], `\`, "")))
	}
	return prefixes
}
