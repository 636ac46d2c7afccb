package python

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Python.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Python, Extensions: []string{".py", ".pyw"}, Programs: []string{"python", "pypy", "uv"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("test", "tests") || strings.HasPrefix(p.Stem, "test_") || strings.HasSuffix(p.Stem, "_test") ||
				p.Stem == "conftest" || p.Stem == "tests"
		},
	},
	Tests: &testcases.Dialect{
		Separator: ".", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) { testReader{c}.readPython(c.File.Root, nil) },
	},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return stem == "__init__" },
	},
	Toolchain: Toolchain{},
	Manifests: []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"},
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	rest := strings.TrimLeft(name, ".")
	if rest != name {
		return path.Join(from.Path, strings.Repeat("../", len(name)-len(rest)), strings.ReplaceAll(rest, ".", "/")), true
	}
	return m.Nearest(from, strings.ReplaceAll(name, ".", "/"))
}
