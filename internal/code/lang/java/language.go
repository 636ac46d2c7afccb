package java

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Java.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Java, Extensions: []string{".java"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("src/test", "src/it") || !p.Under("src/main") && text.HasAnySuffix(p.Stem, "Test", "Tests")
		},
	},
	Tests: &testcases.Dialect{
		Separator: ".", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) { testReader{c}.readJava(c.File.Root, nil) },
	},
	Outline: &outline.Dialect{
		Lower:       lowerOutline,
		NamesFolder: func(string) bool { return false },
		Resolve: func(m outline.Modules, from *outline.Facts, name string) (string, bool) {
			return m.Nearest(from, strings.ReplaceAll(name, ".", "/"))
		},
	},
	Toolchain: Toolchain{},
	Manifests: []string{"pom.xml"},
}
