//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// Shell gives the arguments that run a command line which the user wrote.
func Shell(line string) []string { return []string{"sh", "-c", line} }

func ownGroup(child *exec.Cmd) { child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func inherit(child *exec.Cmd, files []*os.File) { child.ExtraFiles = files }

func askGroupToStop(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // It fails when the group is gone already.
}
