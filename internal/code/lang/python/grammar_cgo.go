//go:build cgo

package python

import (
	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
)

func init() {
	grammar.Load = func(string) *sitter.Language { return python.GetLanguage() }
}
