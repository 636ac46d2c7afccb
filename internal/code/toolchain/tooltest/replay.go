package tooltest

import (
	"os"
	"path/filepath"
	"testing"
)

// OnlyScripts leaves nothing on PATH but shell scripts, by their names, which answer as real tools do.
// The scripts themselves still find the system's programs.
func OnlyScripts(tb testing.TB, scripts map[string]string) {
	tb.Helper()
	folder := tb.TempDir()
	for name, script := range scripts {
		must(tb, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700))
	}
	tb.Setenv("PATH", folder)
}
