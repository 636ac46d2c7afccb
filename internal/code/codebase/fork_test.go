package codebase_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestAForkKeepsItsWritesToItself(t *testing.T) {
	code := tooltest.Files(t, map[string]string{
		"packages/cart/index.js": "old", "node_modules/left-pad/index.js": "pad", "node_modules/@shop/.keep": "", "dist/built.js": "built",
	}).Code
	if err := os.Symlink(filepath.Join(code.Dir, "packages/cart"), filepath.Join(code.Dir, "node_modules/@shop/cart")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	fork, err := code.Fork(t.Context(), filepath.Join(t.TempDir(), "fork"))
	if err != nil {
		t.Fatal(err)
	}
	defer fork.Close()
	holds := func(dir, name, want string) {
		t.Helper()
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", filepath.Join(dir, name), got, want)
		}
	}
	for _, name := range []string{"packages/cart/index.js", "dist/built.js", "added.js"} {
		if err := fork.Write(name, []byte("new")); err != nil || !fork.Has(name) {
			t.Fatal(name, err)
		}
	}
	if fork.Write("node_modules/left-pad/index.js", nil) == nil {
		t.Error("a write followed a link out of the fork")
	}
	holds(fork.Dir, "node_modules/@shop/cart/index.js", "new")
	holds(fork.Dir, "node_modules/left-pad/index.js", "pad")
	holds(code.Dir, "packages/cart/index.js", "old")
	holds(code.Dir, "dist/built.js", "built")
	for _, name := range []string{"packages/cart/index.js", "added.js"} {
		if err := fork.Restore(name); err != nil {
			t.Fatal(err)
		}
	}
	holds(fork.Dir, "packages/cart/index.js", "old")
	if fork.Has("added.js") || fork.Exists("added.js") {
		t.Error("a file that the code base lacks was not removed")
	}
}

func TestPackagesThatGitDoesNotIgnoreAreNoPartOfAChangeToUndo(t *testing.T) {
	tree := testenv.NewTree(t, "a.py", "1").Commit("first")
	tree.Write("a.py", "2", "b.py", "", ".venv/pyvenv.cfg", "", ".venv/lib/test_c.py", "",
		"src/pyvenv.cfg", "", "src/e.py", "", "node_modules/d/d.js", "", "node_modules/.bin/d", "")
	expect(t, open(t, tree.Dir).Change.Names(), "a.py b.py src/e.py src/pyvenv.cfg")
}
