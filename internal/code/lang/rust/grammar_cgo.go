//go:build cgo

package rust

import (
	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/rust"
)

func init() {
	grammar.Load = func(string) *sitter.Language { return rust.GetLanguage() }
}
