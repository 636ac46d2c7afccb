//go:build unix

package codebase_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func snapshotOf(t *testing.T, dir string) *codebase.Snapshot {
	t.Helper()
	code, err := codebase.Open(t.Context(), dir, codebase.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	return code.Snapshot(t.Context(), nil)
}

// rewriteUnseen changes a file, and keeps its size and its time. It waits for the clock of a coarse file system.
func rewriteUnseen(name string) error {
	time.Sleep(20 * time.Millisecond)
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name, make([]byte, info.Size()), 0o600), os.Chtimes(name, info.ModTime(), info.ModTime()))
}

func TestASnapshotSeesAllThatATestCanRead(t *testing.T) {
	outside := testenv.NewTree(t, "lib/a.js", "1", "bin/tool", "1", "packages/b.py", "1")
	tree := testenv.NewTree(t, ".gitignore", "*.env\nnode_modules\n.venv\nbuilt\n", "app/main.go", "1", "shared/data", "1", "a.env", "1",
		"node_modules/left/index.js", "1", ".venv/pyvenv.cfg", "", ".venv/lib/x.py", "1", "large", string(make([]byte, 5<<20))).Commit("first")
	for i := range 2001 {
		tree.Write(fmt.Sprintf("built/%d", i), "1")
	}
	tree.Write("module/.git", "gitdir: nowhere", "module/a.go", "1")
	t.Setenv("PATH", os.Getenv("PATH")+":"+filepath.Join(outside.Dir, "bin"))
	in := func(name string) string { return filepath.Join(tree.Dir, name) }
	digest := func() string {
		snapshot := snapshotOf(t, in("app"))
		return snapshot.Digest(nil) + snapshot.DigestOutside(t.Context(), []string{filepath.Join(outside.Dir, "packages")})
	}
	last := digest()
	expect := func(changes bool, what string, err error) {
		t.Helper()
		now := digest()
		if err != nil || (now != last) != changes {
			t.Errorf("%s: the digest changes: %t; %v", what, now != last, err)
		}
		last = now
	}
	for _, name := range []string{
		"app/main.go", "shared/data", "a.env", "node_modules/left/index.js", ".venv/lib/x.py", "large", "built/7", "module/a.go",
	} {
		expect(true, name, rewriteUnseen(in(name)))
	}
	expect(true, "a mode", os.Chmod(in("shared/data"), 0o700))
	expect(true, "an empty folder", os.Mkdir(in("uploads"), 0o700))
	expect(true, "empty settings", os.WriteFile(in("local.json"), []byte("{}"), 0o600))
	expect(true, "a link", os.Symlink("a.env", in("link")))
	expect(true, "its target", errors.Join(os.Remove(in("link")), os.Symlink(filepath.Join(outside.Dir, "lib"), in("link"))))
	for _, name := range []string{"lib/a.js", "bin/tool", "packages/b.py"} {
		expect(true, name, rewriteUnseen(filepath.Join(outside.Dir, name)))
	}
	expect(true, "what git ignores", os.WriteFile(in(".git/info/exclude"), []byte("local.json\n"), 0o600))

	tree.Write(".venv/lib/__pycache__/x.pyc", "1", "app/.coverage", "1", "app/"+codebase.DefaultDebtFile, "1",
		"verdict.txt", "Gate 2 Verdict: PASS\n"+string(make([]byte, 100)))
	expect(false, "what runs leave", os.Chtimes(in("app/main.go"), time.Now(), time.Now()))
}

func TestASnapshotWithFilesPutBackIsThatOfTheBase(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "1").Commit("first")
	before, began := snapshotOf(t, tree.Dir), time.Now()
	time.Sleep(20 * time.Millisecond)
	after := snapshotOf(t, tree.Write("a.go", "2", "new/b.go", "3").Dir)
	if after.Digest(map[string][]byte{"a.go": []byte("1"), "new/b.go": nil}) != before.Digest(nil) || after.Digest(nil) == before.Digest(nil) {
		t.Error("the digest must go by the replaced files")
	}
	if !before.IsOlderThan(began) || after.IsOlderThan(began) {
		t.Error("only the first snapshot is older than the edit")
	}
	if !after.IsUntouchedIn(snapshotOf(t, tree.Dir), false) {
		t.Error("nothing was written")
	}
	time.Sleep(20 * time.Millisecond)
	if after.IsUntouchedIn(snapshotOf(t, tree.Write("a.go", "4", "a.go", "2").Dir), true) {
		t.Error("a file was written and put back")
	}
}
