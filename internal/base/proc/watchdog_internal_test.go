//go:build unix

package proc

import (
	"slices"
	"testing"
)

func TestWatchdogThatDiedIsReplaced(t *testing.T) {
	var w watchdog
	w.update(slices.Clone)
	first := w.shell
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = first.Wait() // It tells of the signal.
	if w.update(slices.Clone); w.shell == nil || w.shell == first {
		t.Fatal("no new shell was started")
	}
	w.pipe.Close()
	if err := w.shell.Wait(); err != nil {
		t.Errorf("the shell did not end with its input: %v", err)
	}
}
