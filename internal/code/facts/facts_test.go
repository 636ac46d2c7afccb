package facts_test

import (
	"sync/atomic"
	"testing"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestAFileIsParsedOnceWhoeverAsks(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "package a\n", "b.lua", "print 1\nprint 2\n", "README.md", "# A")
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	var reads atomic.Int32
	same := func(file *syntax.File) *syntax.File {
		reads.Add(1)
		return file
	}
	parsed, every := facts.Define("parsed", same), facts.DefineOnText("every", same)
	store := facts.NewStore(t.Context(), code, []check.Fact{parsed, every, parsed})
	if len(parsed.All(store)) != 1 || len(every.All(store)) != 2 || parsed.All(store)[0] != every.All(store)[0] || reads.Load() != 3 {
		t.Errorf("%d reads gave %v and %v", reads.Load(), parsed.All(store), every.All(store))
	}
	if lua := store.File("b.lua"); lua.Lines != 2 || lua.Foreign != "Lua" || store.File("README.md") != nil {
		t.Errorf("got %+v", lua)
	}
	defer func() {
		if recover() == nil {
			t.Error("a fact that no check named was given")
		}
	}()
	facts.Stubs.All(store)
}
