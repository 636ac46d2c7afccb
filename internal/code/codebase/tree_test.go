package codebase_test

import (
	"path/filepath"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func digest(t *testing.T, dir string) string {
	t.Helper()
	return codebase.ReadTree(t.Context(), dir).Stamp().GetDigest()
}

func TestTheDigestFollowsTheProjectsOwnFiles(t *testing.T) {
	for _, isInGit := range []bool{true, false} {
		tree := testenv.NewTree(t, "app/a.go", "package a", ".gitignore", "secret.env")
		if isInGit {
			tree.Commit("first")
		}
		before := digest(t, tree.Dir)
		tree.Write("gate.json", `{"verdict": "VERDICT_PASS"}`, "gate.log", "x", "pending.json", "", codebase.DefaultDebtFile, "x",
			"evidence/task-1-1.png", "x", "evidence/probe-read-back-24c2f806.txt", "x",
			"app.db", "x", "app/__pycache__/a.pyc", "x", "notes.md", "# Notes\n\n## Target\n\n- Type: API\n")
		if isInGit {
			tree.Write("secret.env", "x")
		}
		if before == "" || digest(t, tree.Dir) != before {
			t.Errorf("in git: %v: litter changed the digest %q", isInGit, before)
		}
		for _, name := range []string{"app/a.go", "app/__init__.py", "rates.json", "testdata/in.txt", "vendor/v.go", "spec.md"} {
			after := digest(t, tree.Write(name, "// "+name).Dir)
			if after == before {
				t.Errorf("in git: %v: %s did not change the digest", isInGit, name)
			}
			before = after
		}
	}
}

func TestAStampIsOfTheWholeRepositoryAndOutlastsACommit(t *testing.T) {
	tree := testenv.NewTree(t, "app/a.go", "package a").Commit("first").Write("lib/b.go", "package b")
	stamp := codebase.ReadTree(t.Context(), filepath.Join(tree.Dir, "app")).Stamp()
	if stamp.GetCommit() != tree.Git("rev-parse", "HEAD") || stamp.GetDigest() != digest(t, tree.Commit("second").Dir) {
		t.Errorf("got %v", stamp)
	}
}

func TestARunsLitterIsStampedAndAnEditDuringItIsNot(t *testing.T) {
	tree := testenv.NewTree(t, "a.go", "package a")
	before := codebase.ReadTree(t.Context(), tree.Dir)
	if tree.Write("out/junit.xml", "<testsuite/>"); before.AfterRun(t.Context()).Stamp().GetDigest() != digest(t, tree.Dir) {
		t.Error("a report would be stale by its own run")
	}
	if tree.Write("a.go", "package edited"); before.AfterRun(t.Context()) != before {
		t.Error("a report would vouch for code that it did not judge")
	}
}

func TestOutsideGitAStampMayBeOfAFolderWithin(t *testing.T) {
	tree := testenv.NewTree(t, "services/app/a.go", "package a", "spec.md", "x")
	stamp := codebase.ReadTree(t.Context(), filepath.Join(tree.Dir, "services", "app")).Stamp()
	if !codebase.ReadTree(t.Context(), tree.Dir).HasFolder(stamp) {
		t.Error("the folder was not found")
	}
	if codebase.ReadTree(t.Context(), tree.Write("services/app/a.go", "package b").Dir).HasFolder(stamp) {
		t.Error("the folder has changed")
	}
}
