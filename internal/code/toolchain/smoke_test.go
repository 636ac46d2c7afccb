//go:build unix

package toolchain_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func script(text string) proc.Command { return proc.Command{Args: []string{"sh", "-c", text, "shop"}} }

func TestFailureHasNoColours(t *testing.T) {
	got := toolchain.Failure("tool", proc.Result{ExitCode: 1, Stderr: "\x1b[1;31merror\x1b[0m\x1b[K: no"}).Message
	if want := "tool exited with 1: error: no"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProbeHelp(t *testing.T) {
	project := tooltest.Files(t, nil)
	hangs := script("sleep 600")
	hangs.Timeout = 100 * time.Millisecond
	for want, command := range map[string]proc.Command{
		"PASS *":                                script(`test "$1" = --help`),
		"FAIL *exited with 2: no such flag":     script("echo no such flag >&2; exit 2"),
		"FAIL *did not exit within 100ms":       hangs,
		"BLOCKED absent is not installed*PATH*": {Args: []string{project.Abs("absent")}},
	} {
		tooltest.Says(t, toolchain.ProbeHelp(t.Context(), project, command), want)
	}
}

func TestRunSaysWhyItIsBlocked(t *testing.T) {
	project := tooltest.Files(t, nil)
	var started []string
	project.Timeout, project.Progress = 100*time.Millisecond, func(message string) { started = append(started, message) }
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[string]context.Context{"passed its time limit": t.Context(), "could not be run": cancelled} {
		if _, blocked := project.Run(ctx, "", proc.Command{Args: []string{"sleep", "600"}}); !strings.Contains(blocked, want) {
			t.Errorf("got %q, want %q", blocked, want)
		}
	}
	if !slices.Equal(started, []string{"sleep 600", "sleep 600"}) {
		t.Errorf("the progress is %q", started)
	}
}

func TestRunFolderKeepsNewFilesOutOfTheTree(t *testing.T) {
	project := tooltest.Files(t, map[string]string{"app/settings.ini": "x"})
	project.Dir = "app"
	command := script("cat settings.ini > shop.db")
	command.Dir = project.RunFolder(".")
	tooltest.Passes(t, toolchain.ProbeHelp(t.Context(), project, command))
	if _, err := os.Stat(project.Abs("shop.db")); err == nil {
		t.Error("shop.db is in the project")
	}
	if got := project.Path(filepath.Join(project.Code.Dir, "app", "settings.ini")); got != project.File("settings.ini") {
		t.Errorf("the path is %q", got)
	}
}

func TestJoin(t *testing.T) {
	passed := toolchain.Outcome{Tool: "a", Output: "fine", Tests: []toolchain.TestResult{{Status: toolchain.Passed}}}
	failed := toolchain.Outcome{Tool: "a", Output: "broken", Problems: []toolchain.Problem{{Message: "bad"}}}.At("main.go", 3)
	skipped := toolchain.Outcome{Skipped: "nothing to do"}
	joined := toolchain.Join(passed, failed, skipped)
	tooltest.FailsAt(t, joined, "main.go", 3)
	if joined.Tool != "a" || joined.Output != "broken" || joined.Skipped != "" || len(joined.Tests) != 1 {
		t.Errorf("got %+v", joined)
	}
	tooltest.Says(t, toolchain.Join(skipped, skipped), "SKIP nothing to do")
	tooltest.Says(t, toolchain.Join(toolchain.Outcome{Blocked: "x"}, passed, toolchain.Outcome{Blocked: "y"}), "BLOCKED x; y")
}

func TestHealthPaths(t *testing.T) {
	for source, want := range map[string][]string{
		`mux.HandleFunc("GET /healthz", up)`:                      {"/healthz"},
		`r.Get("/api/health/live", up)` + "\n" + `r.Get("/ping")`: {"/api/health/live"},
		`r.Get("/ping", up)`:                                      {"/ping"},
		`@GetMapping("health")`:                                   {"/health"},
		`// r.Get("/health", up)`:                                 {},
		`http.Get(baseURL + "/health")`:                           {},
		`r.Get("/healthy-recipes", list)`:                         {},
	} {
		project := tooltest.Files(t, map[string]string{"main.go": source, "main_test.go": `get("/livez")`, "README.md": "`/readyz`"})
		if got := toolchain.HealthPaths(project, project.Files()); got == nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
