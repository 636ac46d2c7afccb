package proc

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// Shell gives the arguments that run a command line which the user wrote.
func Shell(line string) []string { return []string{"cmd", "/D", "/S", "/C", line} }

func ownGroup(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	// Go would put a backslash before each quote in the line, which cmd keeps. With /S, cmd only strips the outer pair.
	if last := len(child.Args) - 1; slices.Equal(child.Args, Shell(child.Args[last])) {
		child.SysProcAttr.CmdLine = strings.Join(child.Args[:last], " ") + ` "` + child.Args[last] + `"`
	}
}

func inherit(child *exec.Cmd, files []*os.File) {
	for _, file := range files {
		child.SysProcAttr.AdditionalInheritedHandles = append(child.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(file.Fd()))
	}
}

func askGroupToStop(leader *os.Process) error {
	return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// killGroup ends only the leader. The rest of the group ends with its job.
func killGroup(leader *os.Process) {
	_ = leader.Kill()
}

// groupMembers gives a process and its descendants. Ids are used again, so parents may seem to form a ring.
func groupMembers(ctx context.Context, leader int32) []int32 {
	members := []int32{leader}
	for i := 0; i < len(members); i++ {
		children, _ := (&process.Process{Pid: members[i]}).ChildrenWithContext(ctx) // One that has ended has none.
		for _, child := range children {
			if !slices.Contains(members, child.Pid) {
				members = append(members, child.Pid)
			}
		}
	}
	return members
}

// tieToReferee puts a process in a job, which its children join. Windows kills what
// is in the job when untie is called or Referee ends. Without a job, commands run all the same.
func tieToReferee(leader *os.Process) (untie func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {}
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinned runtime.Pinner // The call takes the address as a number.
	pinned.Pin(limits)
	defer pinned.Unpin()
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() { _ = windows.CloseHandle(job) }
}
