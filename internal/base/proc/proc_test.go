//go:build unix

package proc_test

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
)

func run(t *testing.T, command proc.Command) proc.Result {
	t.Helper()
	result, err := proc.Run(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for range 2000 {
		if holds() {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("it never happened that " + what)
}

// awaitGone also takes a process for gone that only waits to be reaped, as in a container without init.
func awaitGone(t *testing.T, printedID string) {
	t.Helper()
	id, err := strconv.Atoi(strings.TrimSpace(printedID))
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "the grandchild ended", func() bool {
		status, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/stat")
		return syscall.Kill(id, 0) != nil || strings.Contains(string(status), ") Z ")
	})
}

func TestStreamsAndExitCode(t *testing.T) {
	got := run(t, proc.Command{Args: proc.Shell(`cat; printf '\377' >&2; exit 3`), Stdin: "in"})
	if got.ExitCode != 3 || got.Stdout != "in" || got.Stderr != "\ufffd" || got.TimedOut || got.Truncated {
		t.Errorf("got %+v", got)
	}
}

func TestGrandchildThatKeepsOutputOpenIsStopped(t *testing.T) {
	got := run(t, proc.Command{Args: proc.Shell("sleep 600 & echo $!")})
	if got.ExitCode != 0 || got.TimedOut {
		t.Errorf("got %+v", got)
	}
	awaitGone(t, got.Stdout)
}

func TestTimeLimitStopsEvenWhatIgnoresTheSignal(t *testing.T) {
	if got := run(t, proc.Command{Args: proc.Shell("trap '' TERM; sleep 600"), Timeout: 100 * time.Millisecond}); !got.TimedOut {
		t.Errorf("got %+v", got)
	}
}

func TestCancellingStopsTheGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	process, err := proc.Start(ctx, proc.Command{Args: proc.Shell("sleep 600 & echo $!; wait")})
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "the shell printed", func() bool { return process.Output() != "" })
	cancel()
	<-process.Done()
	awaitGone(t, process.Stop().Stdout)
	if _, err := proc.Run(ctx, proc.Command{Args: proc.Shell("true")}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOutputKeepsItsStartAndEnd(t *testing.T) {
	got := run(t, proc.Command{Args: proc.Shell("echo first; yes | head -c 1000000; echo last"), MaxOutput: 100})
	if !got.Truncated || len(got.Stdout) > 150 || !strings.HasPrefix(got.Stdout, "first") || !strings.HasSuffix(got.Output(), "last") {
		t.Errorf("got %+v", got)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("REFEREE_TOKEN", "own")
	t.Setenv("INHERITED", "a")
	for isolated, want := range map[bool]string{false: ",a,b", true: ",,b"} {
		got := run(t, proc.Command{Args: proc.Shell(`echo "$REFEREE_TOKEN,$INHERITED,$ADDED"`), Env: []string{"ADDED=b"}, Isolated: isolated})
		if got.Output() != want {
			t.Errorf("isolated %v: got %q", isolated, got.Output())
		}
	}
}

func TestMissingProgram(t *testing.T) {
	if _, err := proc.Run(t.Context(), proc.Command{Args: []string{"no-such-program"}}); !proc.IsMissing(err) ||
		proc.Installed("no-such-program") {
		t.Errorf("got %v", err)
	}
}
