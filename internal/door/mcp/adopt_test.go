package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGenerateAdoptsRoutesFromInsideTheFolderOnly(t *testing.T) {
	a := start(t, map[string]string{"plan.md": "We add GET /api/version."})
	outside := filepath.Join(t.TempDir(), "tasks.md")
	a.must(os.WriteFile(outside, []byte("- [ ] Add GET /api/outside"), 0o600))
	a.must(os.Symlink(outside, filepath.Join(a.dir, "tasks.md")))
	a.call("generate", args{"source": "spec.md"})
	a.want(a.read("contracts/openapi.yaml"), "x-source-file: plan.md:1")
	summary := a.read("contracts/contracts-summary.md")
	if a.want(summary, "tasks.md was not wholly read"); strings.Contains(summary, "/api/outside") {
		t.Errorf("a file outside the folder was read:\n%s", summary)
	}
}
