package outline

import (
	"path"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Dialect is what a language adds to outlines.
type Dialect struct {
	// Lower outlines a node that is particular to the language, or gives nil.
	Lower func(*Builder, *syntax.Node) *Expr
	// LowerFile takes its place for a language with its own parser.
	LowerFile func(*Builder)
	// NamesFolder reports whether a file with this stem is the module of its folder.
	NamesFolder func(stem string) bool
	// Resolve gives the module that a file imports under a name. A library is not found.
	Resolve func(modules Modules, from *Facts, name string) (string, bool)
	// LibraryName gives the name by which rules know a library, if that is not the imported one. It may be nil.
	LibraryName func(imported string) string
}

// Modules holds the modules of a code base by their paths, which have no extension.
type Modules interface {
	Has(from *Facts, name string) bool
	// Nearest gives the module closest to a file, of those whose path has the ending.
	Nearest(from *Facts, ending string) (string, bool)
}

// ExportPrefix keeps an exported name apart from the file's own of the same spelling.
const ExportPrefix = "export "

var dialects = map[syntax.Language]*Dialect{}

// Register adds a language. Package lang calls it as the program starts.
func Register(language syntax.Language, dialect *Dialect) { dialects[language] = dialect }

// Module gives the path by which other files import this one.
func (f *Facts) Module() string {
	stem := strings.TrimSuffix(strings.TrimSuffix(f.Path, path.Ext(f.Path)), ".d")
	if f.Dialect.NamesFolder(path.Base(stem)) {
		return path.Dir(stem)
	}
	return stem
}
