package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell gives the arguments that run a command line which the user wrote.
func Shell(line string) []string { return []string{"cmd", "/C", line} }

func ownGroup(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func askGroupToStop(leader *os.Process) error {
	return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// killGroup can end only the leader: Windows finds children through a parent that still runs.
func killGroup(leader *os.Process) {
	_ = leader.Kill()
}

// tieToReferee ties nothing: on Windows, what a killed Referee started runs on.
func tieToReferee(*os.Process) (untie func()) { return func() {} }
