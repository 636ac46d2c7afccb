package cli

import (
	"os"
	"strings"

	"github.com/specreferee/referee/internal/base/workspace"
)

// dropHooksGitDir undoes what git sets for a hook in a linked worktree. With GIT_DIR alone, git would take whichever folder
// it is run in for the top of the repository. Without it, git finds the same repository by the file .git.
func dropHooksGitDir() {
	named := os.Getenv("GIT_DIR")
	if named == "" || os.Getenv("GIT_WORK_TREE") != "" {
		return
	}
	link, _ := os.ReadFile(".git") // Anywhere else it is a folder, or absent.
	if workspace.SameFile(named, strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))) {
		_ = os.Unsetenv("GIT_DIR") // It fails only for a malformed name.
	}
}
