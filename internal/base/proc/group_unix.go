//go:build unix

package proc

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// Shell gives the arguments that run a command line which the user wrote.
func Shell(line string) []string { return []string{"sh", "-c", line} }

func ownGroup(child *exec.Cmd) { child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func inherit(child *exec.Cmd, files []*os.File) { child.ExtraFiles = files }

func askGroupToStop(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // It fails when the group is gone already.
}

func groupMembers(ctx context.Context, leader int32) []int32 {
	all, err := process.PidsWithContext(ctx)
	if err != nil {
		return []int32{leader}
	}
	return slices.DeleteFunc(all, func(pid int32) bool {
		group, err := syscall.Getpgid(int(pid))
		return err != nil || group != int(leader)
	})
}

// watchdogScript keeps the last whole line that it read, and at the end of its
// input kills the groups on that line.
const watchdogScript = `trap '' HUP INT TERM
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done`

// watchdog is one shell that outlives Referee just long enough to kill the
// groups that still run. Only Referee holds the pipe to it, so the kernel
// closes that however Referee ends. The shell is in none of the groups, where a
// command's own `kill 0` would reach it.
type watchdog struct {
	mutex  sync.Mutex
	groups []string
	shell  *exec.Cmd
	pipe   *os.File
}

var orphans watchdog

// tieToReferee makes a group die with Referee, until untie is called.
func tieToReferee(leader *os.Process) (untie func()) {
	group := strconv.Itoa(leader.Pid)
	orphans.update(func(groups []string) []string { return append(groups, group) })
	return func() {
		orphans.update(func(groups []string) []string {
			at := slices.Index(groups, group)
			return slices.Delete(groups, at, at+1)
		})
	}
}

// update tells the shell of a change, and replaces a shell that is gone.
// Where none can be started, commands run all the same.
func (w *watchdog) update(change func(groups []string) []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.groups = change(w.groups)
	line := strings.Join(w.groups, " ") + "\n"
	if w.shell != nil {
		if _, err := w.pipe.WriteString(line); err == nil {
			return
		}
		_ = w.shell.Process.Kill() // It must not act on a list that is out of date.
		_ = w.shell.Wait()
		w.pipe.Close()
		w.shell = nil
	}
	w.start(line)
}

func (w *watchdog) start(firstLine string) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return
	}
	defer reader.Close()
	shell := exec.CommandContext(context.Background(), "/bin/sh", "-c", watchdogScript, "referee-watchdog")
	shell.Stdin, shell.Dir, shell.Env = reader, "/", []string{}
	// A session of its own keeps it from whatever kills Referee's group or closes its terminal.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if shell.Start() != nil {
		writer.Close()
		return
	}
	w.shell, w.pipe = shell, writer
	_, _ = writer.WriteString(firstLine) // The next update finds a failure out.
}
