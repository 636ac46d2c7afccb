package codebase_test

import (
	"path/filepath"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestACopyStillFindsYarnsSharedCache(t *testing.T) {
	const key = `"packageLocation": "`
	const own = key + `./packages/a/" ` + key + `./.yarn/__virtual__/a-1/1/packages/a/" `
	tree := testenv.NewTree(t, "app/.pnp.cjs", own+key+`../cache/b.zip/b/" `+key+`./.yarn/__virtual__/c-1/2/cache/c.zip/c/"`)
	if err := codebase.CopyFolder(t.Context(), filepath.Join(tree.Dir, "app"), filepath.Join(tree.Dir, "far", "off")); err != nil {
		t.Fatal(err)
	}
	if got, want := tree.Read("far/off/.pnp.cjs"), own+key+`../../cache/b.zip/b/" `+
		key+`./.yarn/__virtual__/c-1/3/cache/c.zip/c/"`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
