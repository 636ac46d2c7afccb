package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestOnlyDraftsOfDeadRunsAreRemoved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder cannot be locked there")
	}
	folder := t.TempDir()
	release := holdFolder(folder)
	draft, other := filepath.Join(folder, draftName()), filepath.Join(folder, draftPrefix+"notes")
	for _, path := range []string{draft, other} {
		if err := os.WriteFile(path, []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	staysAfterWrite := func(path string) bool {
		if err := Write(filepath.Join(folder, "report.md"), "report"); err != nil {
			t.Fatal(err)
		}
		_, err := os.Stat(path)
		return err == nil
	}
	if !staysAfterWrite(draft) {
		t.Error("the draft of a run that is at work was removed")
	}
	if release(); staysAfterWrite(draft) || !staysAfterWrite(other) {
		t.Error("the draft of a dead run stays, or a person's file is gone")
	}
}
