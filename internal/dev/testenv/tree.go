package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tree is a temporary folder that a test fills.
type Tree struct {
	Dir string
	tb  testing.TB
}

// NewTree makes a folder with files, given as names and texts in turn.
func NewTree(tb testing.TB, namesAndTexts ...string) Tree {
	tb.Helper()
	return Tree{tb.TempDir(), tb}.Write(namesAndTexts...)
}

// Write adds or replaces files, given as names and texts in turn.
func (t Tree) Write(namesAndTexts ...string) Tree {
	t.tb.Helper()
	for i := 0; i < len(namesAndTexts); i += 2 {
		path := filepath.Join(t.Dir, namesAndTexts[i])
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			err = os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o600)
		}
		if err != nil {
			t.tb.Fatal(err)
		}
	}
	return t
}

// Read gives a file's text, or nothing if there is no such file.
func (t Tree) Read(name string) string {
	content, _ := os.ReadFile(filepath.Join(t.Dir, name))
	return string(content)
}

// Git runs git in the folder, whatever the user's own settings are.
func (t Tree) Git(args ...string) string {
	t.tb.Helper()
	command := exec.CommandContext(t.tb.Context(), Tool(t.tb, "git"),
		append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.org"}, args...)...)
	command.Dir, command.Env = t.Dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.tb.Fatalf("git %s: %v\n%s", args[0], err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit commits every file, making the folder a repository on main if it is none.
func (t Tree) Commit(message string) Tree {
	t.tb.Helper()
	t.Git("init", "--quiet", "--initial-branch=main")
	t.Git("add", "--all")
	t.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return t
}
