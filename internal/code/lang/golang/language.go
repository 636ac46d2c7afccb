package golang

import (
	"cmp"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Go.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Go, Extensions: []string{".go"}, Reader: reader{},
		IsTestPath: func(p syntax.Path) bool { return strings.HasSuffix(p.Stem, "_test") },
	},
	Tests: &testcases.Dialect{Read: readTests, Assertions: assertionsIn, Separator: "/"},
	Outline: &outline.Dialect{
		LowerFile: outlineFile, Resolve: resolveImport,
		NamesFolder: func(string) bool { return true },
		LibraryName: func(imported string) string { return cmp.Or(routerOf(imported), path.Base(imported)) },
	},
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: Toolchain{},
	Manifests: []string{"go.mod", "go.work"},
	Settings:  []string{".golangci.*"},
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	top, rest, _ := strings.Cut(name, "/")
	if rest == "" || routerOf(name) != "" ||
		text.OneOf(top, "net", "encoding", "database", "io", "os", "log", "path", "crypto", "golang.org", "google.golang.org") {
		return "", false
	}
	for ending, more := rest, true; more; _, ending, more = strings.Cut(ending, "/") {
		if found, ok := m.Nearest(from, ending); ok {
			return found, true
		}
	}
	return "", false
}

// routerOf gives the short name of a router's package, or "".
func routerOf(importPath string) string {
	for _, known := range []string{"go-chi/chi", "gin-gonic/gin", "labstack/echo", "gorilla/mux"} {
		if rest, ok := strings.CutPrefix(importPath, "github.com/"+known); ok && (rest == "" || len(rest) == len("/v5")) {
			return path.Base(known)
		}
	}
	return ""
}
