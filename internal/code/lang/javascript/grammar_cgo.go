//go:build cgo

package javascript

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

func init() {
	grammar.Load = func(string) *sitter.Language { return javascript.GetLanguage() }
	typedGrammar.Load = func(path string) *sitter.Language {
		if strings.HasSuffix(path, "x") {
			return tsx.GetLanguage()
		}
		return typescript.GetLanguage()
	}
}
