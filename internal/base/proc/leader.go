package proc

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"
)

// leader is a command's first process, which leads its group.
type leader struct {
	process *os.Process
	// wait gives its exit code.
	wait func() int
	// endDetached ends what the command started outside its group.
	endDetached func()
}

func startPlain(child *exec.Cmd) (*leader, error) {
	if err := child.Start(); err != nil {
		return nil, err
	}
	wait := func() int {
		_ = child.Wait() // The state says all that it would.
		return child.ProcessState.ExitCode()
	}
	return &leader{process: child.Process, wait: wait, endDetached: func() {}}, nil
}

// await gives the exit code. If ctx ends first, the group is asked to stop, and then killed.
func (l *leader) await(ctx context.Context) int {
	exited := make(chan int, 1)
	go func() { exited <- l.wait() }()
	select {
	case code := <-exited:
		return code
	case <-ctx.Done():
	}
	_ = askGroupToStop(l.process) // It fails when the group is gone already.
	select {
	case code := <-exited:
		return code
	case <-time.After(patience):
	}
	killGroup(l.process)
	_ = l.process.Kill() // It may have joined another group.
	return <-exited
}

// Daemons holds what commands have detached, where one command starts a daemon and the next uses it.
type Daemons struct {
	mutex   sync.Mutex
	leaders []*leader
}

func (d *Daemons) add(ended *leader) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.leaders = append(d.leaders, ended)
}

// End ends them all.
func (d *Daemons) End() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, ended := range d.leaders {
		ended.endDetached()
	}
	d.leaders = nil
}
