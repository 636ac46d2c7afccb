package proc_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// detaching starts a process with another session, no parent and no variables, and prints its id.
func detaching(t *testing.T) string {
	t.Helper()
	return `echo $(env -i ` + testenv.Tool(t, "setsid") + ` /bin/sh -c 'sleep 600 >/dev/null 2>&1 & echo $!')`
}

func isAlive(t *testing.T, printedID string) bool {
	t.Helper()
	id, err := strconv.Atoi(strings.TrimSpace(printedID))
	if err != nil {
		t.Fatal(err)
	}
	return syscall.Kill(id, 0) == nil
}

func TestDetachedChildrenEndWithTheirOwnCommand(t *testing.T) {
	other, err := proc.Start(t.Context(), proc.Command{Args: proc.Shell(detaching(t) + "; sleep 600")})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Stop()
	eventually(t, "the shell printed", func() bool { return strings.HasSuffix(other.Output(), "\n") })
	awaitGone(t, run(t, proc.Command{Args: proc.Shell(detaching(t))}).Stdout)
	if !isAlive(t, other.Output()) {
		t.Error("another command's child was ended")
	}
	awaitGone(t, other.Stop().Stdout)
}

func TestDaemonsLastUntilTheyAreEnded(t *testing.T) {
	var daemons proc.Daemons
	id := run(t, proc.Command{Args: proc.Shell(detaching(t)), Daemons: &daemons}).Stdout
	if !isAlive(t, id) {
		t.Error("the daemon ended with its command")
	}
	daemons.End()
	awaitGone(t, id)
}

func TestKeeperLeavesNoTraceInTheCommand(t *testing.T) {
	got := run(t, proc.Command{Args: proc.Shell("env; ls /proc/$$/fd; kill -TERM $$")})
	if got.ExitCode != -1 || strings.Contains(got.Stdout, "KEPT_") || strings.Contains(got.Stdout, "\n4\n") {
		t.Errorf("got %+v", got)
	}
	if _, err := proc.Run(t.Context(), proc.Command{Args: []string{filepath.Join(t.TempDir(), "none")}}); !proc.IsMissing(err) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := proc.Run(t.Context(), proc.Command{Args: []string{os.DevNull}}); !os.IsPermission(err) {
		t.Errorf("a file that is no program gave %v", err)
	}
}
