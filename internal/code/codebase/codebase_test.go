package codebase_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func open(t *testing.T, dir string) *codebase.Codebase {
	t.Helper()
	code, err := codebase.Open(t.Context(), dir, codebase.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { code.Close() })
	return code
}

func expect(t *testing.T, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestOnlyTheProjectsOwnFilesAreListed(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "", "vendor/b.go", "", "x/testdata/c.go", "", "web/node_modules/d.js", "", "target/e.go", "",
		"rs/Cargo.toml", "", "rs/target/f.rs", "", "venv/pyvenv.cfg", "", "old/g.go", "", "x/old/h.go", "", "x/i.tmp.go", "")
	if err := os.Symlink("a.go", filepath.Join(tree.Dir, "link.go")); err != nil {
		t.Fatal(err)
	}
	check := func(wantScope string) {
		code := open(t, tree.Dir)
		code.Exclude("the test", []string{"/old/", "*.tmp.go"})
		expect(t, code.Files, "a.go rs/Cargo.toml target/e.go x/old/h.go")
		if code.Change != nil || !code.InScope("a.go") || !strings.Contains(code.Scope, wantScope) {
			t.Errorf("scope %q", code.Scope)
		}
	}
	check("not in git")
	tree.Commit("first")
	tree.Write(".git/info/exclude", "ignored.go", "ignored.go", "")
	check("nothing changed")
}

func TestChangeHoldsCommittedStagedUnstagedAndUntrackedWork(t *testing.T) {
	tree := testenv.NewTree(t, "app/kept", "k", "app/edited é", "1\n2\n3\n", "app/gone", "g", "other/file", "o").Commit("first")
	tree.Git("switch", "--quiet", "--create", "work")
	tree.Write("app/committed", "c").Commit("second\n\nConstraint: none")
	tree.Git("switch", "--quiet", "main")
	tree.Write("app/upstream", "u").Commit("later on main")
	tree.Git("switch", "--quiet", "work")
	tree.Write("app/staged", "s", "other/file", "changed")
	tree.Git("add", "app/staged")
	tree.Git("rm", "--quiet", "app/gone")
	tree.Write("app/edited é", "1\n++ x\n3\n4\n5\n", "app/untracked", "n")

	code := open(t, filepath.Join(tree.Dir, "app"))
	expect(t, slices.Sorted(maps.Keys(code.Change.Files)), "committed edited é staged untracked")
	expect(t, code.Change.Deleted, "gone")
	edited := code.Change.Files["edited é"]
	if edited.Added || edited.HasLine(1) || !edited.HasLine(2) || edited.HasLine(3) || !edited.HasLine(5) || code.InScope("kept") {
		t.Errorf("edited = %+v", edited)
	}
	if before, found := code.Change.ReadBase(t.Context(), "edited é"); !found || before != "1\n2\n3\n" {
		t.Errorf("the base has %q", before)
	}
	if commits := code.Commits(t.Context(), "committed"); len(commits) != 1 ||
		!strings.Contains(commits[0].Message, "Constraint:") || commits[0].Files[0] != "committed" {
		t.Errorf("commits = %+v", commits)
	}
}

func TestLitterIsNoChange(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "", "gate.json", "{}").Commit("first")
	tree.Write(codebase.DefaultDebtFile, "x", "gate.json", "", "out.txt", "x", "empty.go", "")
	if code := open(t, tree.Dir); !code.InScope("a.go") {
		t.Errorf("scope %q", code.Scope)
	}
	if code := open(t, tree.Write("b.go", "package b").Dir); code.InScope("a.go") {
		t.Errorf("scope %q", code.Scope)
	}
}

func TestUnusableBaseIsRefused(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "")
	for _, prepare := range []func(){func() {}, func() { tree.Commit("first") }} {
		prepare()
		if _, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{Base: "--all"}); err == nil ||
			!strings.Contains(err.Error(), "--all") {
			t.Errorf("got %v", err)
		}
	}
}

func TestPathsStayInsideTheCodeBase(t *testing.T) {
	code := open(t, filepath.Join(testenv.NewTree(t, "secret.go", "package s", "app/a.go", "package a").Dir, "app"))
	expect(t, []string{code.Relative("web", "../a.go"), code.Relative(".",
		filepath.Join(code.Dir, "b", "c")), code.Relative(".", "../secret.go")}, "a.go b/c ")
	if code.Parse("../secret.go").Unavailable == "" || code.Parse("a.go").Native == nil {
		t.Error("only a.go may be read")
	}
}
