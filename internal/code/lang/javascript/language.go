package javascript

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes JavaScript.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.JavaScript, Extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, Programs: []string{"node", "nodejs"}, Reader: grammar,
		IsTestPath: isTestPath,
	},
	Tests: &testcases.Dialect{Read: readTests, Separator: " > ", HasTitles: true},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return stem == "index" },
	},
	Toolchain: Toolchain{},
	Manifests: []string{"package.json"},
}

// TypeScript describes TypeScript, whose projects JavaScript's toolchain serves.
var TypeScript = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.TypeScript, Extensions: []string{".ts", ".tsx", ".mts", ".cts"}, Programs: []string{"deno", "bun", "tsx", "ts-node"},
		Reader: typedGrammar, IsTestPath: isTestPath,
	},
	Tests:   Language.Tests,
	Outline: Language.Outline,
}

func isTestPath(p syntax.Path) bool {
	if syntax.IsServed(p.Folder + p.Stem + ".js") {
		return false
	}
	return p.Under("test", "tests", "__tests__", "__mocks__", "e2e", "cypress") || p.Stem == "test" ||
		text.HasAnySuffix(p.Stem, ".test", ".spec", "-test", "_test", ".e2e-spec", ".cy")
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	if syntax.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(name, "/index")
	if strings.HasPrefix(name, ".") {
		return path.Join(path.Dir(from.Path), name), true
	}
	alias, rest, nested := strings.Cut(name, "/")
	if !nested && !strings.HasPrefix(name, "$") {
		return "", false
	}
	candidates := []string{strings.TrimLeft(name, "@~$#/")}
	if strings.HasPrefix(alias, "@") && alias != "@" {
		candidates = append(candidates, "packages/"+rest+"/src", "packages/"+rest)
	}
	for _, candidate := range candidates {
		if found, ok := m.Nearest(from, candidate); ok {
			return found, true
		}
	}
	return "", false
}
