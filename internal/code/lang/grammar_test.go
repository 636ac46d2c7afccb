package lang

import (
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/specreferee/referee/internal/code/syntax"
)

// A misspelt symbol, or one that a newer grammar drops, would silently count as work.
func TestTablesNameTheGrammarsSymbolsOnce(t *testing.T) {
	known := map[string]bool{} // By a table's line for routines and a symbol, since languages may share a table.
	var grammars []*syntax.Grammar
	for _, l := range All {
		if g, ok := l.Syntax.Reader.(*syntax.Grammar); ok {
			grammars = append(grammars, g)
			tables := g.Load("a" + l.Syntax.Extensions[0])
			for i := range tables.SymbolCount() {
				known[g.Kinds[syntax.Routine]+tables.SymbolName(sitter.Symbol(i))] = true
			}
		}
	}
	for _, g := range grammars {
		seen := map[string]bool{}
		for _, symbols := range g.Kinds {
			for symbol := range strings.FieldsSeq(symbols) {
				if seen[symbol] || !known[g.Kinds[syntax.Routine]+symbol] {
					t.Errorf("%s is listed twice, or is not in the grammar that has %s", symbol, g.Kinds[syntax.Routine])
				}
				seen[symbol] = true
			}
		}
	}
}
