package checkout_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/service/checkout"
)

// inCopy gives what a contained command prints in the copy of a folder, with the copy's path in capitals.
func inCopy(t *testing.T, folder, line string, secrets ...string) string {
	t.Helper()
	rules := contained.Rules(t)
	rules.Secrets = secrets
	ctx := contained.Context(t, rules)
	code, err := checkout.Copy(ctx, folder, []string{folder})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	if original := contain.Original(ctx, code.Dir); original != folder || code.HideText(code.Dir) != folder {
		t.Errorf("the copy stands for %s", original)
	}
	result, err := proc.Run(ctx, proc.Command{Args: proc.Shell(line), Dir: code.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(result.Stdout, code.Top(), "COPY")
}

func TestGitSaysTheSameOfACopy(t *testing.T) {
	tree := testenv.NewTree(t, ".gitignore", "out/\n.venv/\n", "a.py", "1", "gone.py", "", "staged.py", "", "pom.xml", "",
		"target/kept.py", "", "htmlcov/kept.py", "").Commit("Begin")
	if err := os.Symlink("../elsewhere", filepath.Join(tree.Dir, "link")); err != nil {
		testenv.Lacks(t, "symbolic links")
	}
	tree.Git("checkout", "-b", "work")
	tree.Commit("Link").Git("pack-refs", "--all")
	tree.Git("rm", "gone.py")
	tree.Write("a.py", "2", "staged.py", "2", "new.py", "", "out/built", "", ".venv/pyvenv.cfg", "", "inner/b.py", "").Git("add", "staged.py")
	tree.Git("init", "inner")
	tree.Git("worktree", "add", "--quiet", filepath.Join(tree.Dir, "out", "linked"), "main")
	const look = "git status --short --branch --ignored; git log --all --format='%H %D'"
	for _, folder := range []string{tree.Dir, filepath.Join(tree.Dir, "out", "linked")} {
		want, err := proc.Run(t.Context(), proc.Command{Args: proc.Shell(look), Dir: folder, Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}})
		if got := inCopy(t, folder, look); got != want.Stdout || !strings.Contains(got, "main") || err != nil {
			t.Errorf("got\n%s\nwant\n%s", got, want.Stdout)
		}
	}
}

func TestACopyHoldsNoSecretAndLeavesItsFolderAlone(t *testing.T) {
	tree := testenv.NewTree(t, ".gitignore", ".env\n.venv\n", "app/a.py", "a ", "shared.py", "shared ").Commit("Begin")
	tree.Git("remote", "add", "origin", "https://me:secret@git.example.com/shop")
	app := filepath.Join(tree.Dir, "app")
	tree.Write(".env", "secret", "app/.env", "own ", "app/runs.db", "secret", "app/.venv/pyvenv.cfg", "", "app/.venv/lib/app.pth", app)
	got := inCopy(t, app, "O="+app+"; echo changed >$O/a.py; git tag own; "+
		"cat a.py ../shared.py .env .venv/lib/app.pth ../.env runs.db $O/runs.db ../.git/config $O/../.git/config; echo changed >a.py",
		filepath.Join(app, "runs.db"))
	if !strings.HasPrefix(got, "a shared own COPY/app[core]") || strings.Contains(got, "secret") {
		t.Errorf("got %q", got)
	}
	if got := inCopy(t, tree.Dir, "cat "+tree.Dir+"/.git/config "+tree.Dir+"/shared.py"); got != "shared " {
		t.Errorf("of the original, got %q", got)
	}
	if tree.Read("app/a.py") != "a " || tree.Git("tag") != "" {
		t.Error("the original changed")
	}
}
