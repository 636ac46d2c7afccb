//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// shellBlock may have a comment above it: "in FOLDER" runs it in a git copy of that folder, and "not run: WHY" spares it.
var shellBlock = regexp.MustCompile("(?ms)(?:^<!-- (?:in (\\S+)|(not run): [^\\n]+) -->\\n)?^```sh\\n(.*?)^```$")

// prelude stands before a page's commands. Make only says what it would do, since its targets run this test.
const prelude = `set -euxo pipefail
trap 'kill $(jobs -p) 2>/dev/null && wait || true' EXIT
make() { command make --dry-run -C "$CHECKOUT" "$@"; }
go() { if [[ $1 == install ]]; then command go -C "$CHECKOUT" "$@"; else command go "$@"; fi; }
enter() {
  cd "$(mktemp -d "$START/XXXXXX")" && cp -R "$START/$1/." .
  git init -q -b main && git add . && git commit -qm Start && git update-ref refs/remotes/origin/main HEAD
}
await() { curl -sf --retry 30 --retry-delay 1 --retry-all-errors "http://$1/readyz"; }
`

func TestTheManualsCommandsRun(t *testing.T) {
	programs := t.TempDir()
	install := exec.CommandContext(t.Context(), "go", "install", ".")
	install.Env = append(os.Environ(), "GOBIN="+programs)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, text := range manual(t) {
		var script strings.Builder
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			switch folder, commands := block[1], block[3]; {
			case folder != "":
				script.WriteString("enter " + folder + "\n" + commands + `cd "$START"` + "\n")
			case block[2] == "":
				script.WriteString(commands)
			}
		}
		if script.Len() > 0 {
			t.Run(name, func(t *testing.T) { runInShell(t, onFreePorts(t, script.String()), programs) })
		}
	}
}

// onFreePorts also waits for a server that a command starts, as a reader would.
func onFreePorts(t *testing.T, script string) string {
	t.Helper()
	server := behaviortest.FreeAddress(t)
	_, targetPort, _ := strings.Cut(behaviortest.FreeAddress(t), ":")
	script = strings.NewReplacer("127.0.0.1:7420", server, "8123", targetPort).Replace(script)
	return regexp.MustCompile(`(?m)^(referee serve.*) &.*$`).ReplaceAllString(script,
		"$1 "+contained.Flag()+" --listen "+server+" &\nawait "+server)
}

func runInShell(t *testing.T, script, programs string) {
	t.Helper()
	for word, tool := range map[string]string{"": "bash", "enter ": "git", "await ": "curl", "jq ": "jq", "openssl ": "openssl"} {
		if strings.Contains(script, word) {
			testenv.Tool(t, tool)
		}
	}
	start, state := t.TempDir(), t.TempDir()
	if err := os.CopyFS(filepath.Join(start, "testdata"), os.DirFS(testenv.Root("testdata"))); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", prelude+`cp "$CHECKOUT"/go.{mod,sum} .`+"\n"+script)
	shell.Dir, shell.SysProcAttr = start, &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	shell.Env = append(os.Environ(), "CHECKOUT="+testenv.Root(), "START="+start, "GOBIN="+programs, "PATH="+programs+":"+os.Getenv("PATH"),
		"REFEREE_TOKEN=the-manuals-own-token", "REFEREE_DATABASE=", "no_proxy=127.0.0.1", "XDG_DATA_HOME="+state, "XDG_STATE_HOME="+state,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=Test", "GIT_COMMITTER_NAME=Test", "EMAIL=test@example.org")
	if output, err := shell.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
