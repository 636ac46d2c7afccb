//go:build cgo

package java

import (
	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
)

func init() {
	grammar.Load = func(string) *sitter.Language { return java.GetLanguage() }
}
