package mcp_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestDocumentsPastALimitAreRefused(t *testing.T) {
	a := start(t, map[string]string{"bomb.yaml": testenv.AliasBomb(), "deep.json": testenv.DeepNesting(), "huge.yaml": ""})
	a.must(os.Truncate(filepath.Join(a.dir, "huge.yaml"), testenv.HugeBytes))
	for name, limit := range map[string]string{"bomb.yaml": "alias", "deep.json": "200 levels", "huge.yaml": "64 MiB"} {
		a.wantRefusal("validate", args{"contract": name, "source": "spec.md", "no_mapping": true}, limit)
	}
	a.wantRefusal("generate", args{"source": "spec.md", "pins": testenv.AliasBomb()}, "alias")
}

func TestAMessagePastALimitEndsTheSession(t *testing.T) {
	const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "generate", "arguments": {"description": `
	for limit, message := range map[string]io.Reader{
		"16 MiB":      testenv.Huge(call + `"`),
		"1000 levels": strings.NewReader(call + testenv.DeepNesting() + "}}}\n"),
	} {
		command := exec.CommandContext(t.Context(), "referee", "mcp")
		command.Dir, command.Stdin = t.TempDir(), message
		if said, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), limit) {
			t.Errorf("want a refusal with %s, got %v: %s", limit, command.ProcessState, said)
		}
	}
}
