package rust

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Rust.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Rust, Extensions: []string{".rs"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("tests", "benches") || p.Stem == "tests"
		},
	},
	Tests: &testcases.Dialect{
		InAnyFile: true, Separator: "::", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) { testReader{c}.readRust(c.File.Root, nil) },
	},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return text.OneOf(stem, "mod", "lib", "main") },
	},
	Toolchain: Toolchain{},
	Manifests: []string{"Cargo.toml"},
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	own := from.Module()
	root := "."
	if at := strings.LastIndex("/"+from.Path, "/src/"); at >= 0 {
		root = from.Path[:at+len("src")]
	}
	switch {
	case name == "self":
		return own, true
	case name == "super":
		return path.Dir(own), true
	case name == "crate":
		return root, true
	case m.Has(from, path.Join(own, name)):
		return path.Join(own, name), true
	}
	return m.Nearest(from, strings.ReplaceAll(name, "_", "-")+"/src")
}
