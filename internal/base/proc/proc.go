// Package proc is the only way that Referee starts a process. Each gets a time
// limit, a cap on its output, none of Referee's secrets, and a process group
// that is stopped with it, or with Referee. On Linux, so is what leaves the group.
// Under a context that package contain has confined, it is contained too.
package proc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/specreferee/referee/internal/base/contain"
)

const (
	// DefaultTimeout is the time limit of a command that names none.
	DefaultTimeout = 10 * time.Minute
	// DefaultMaxOutput is how many bytes of each stream are kept by default.
	DefaultMaxOutput = 32 << 20
	// patience is how long a group gets to end after it was asked to, and how
	// long output is awaited from a process that left its group.
	patience = 2 * time.Second
)

// A shell's exit codes for a program that it could not start.
const (
	ShellCannotRun = 126
	ShellNotFound  = 127
)

// Command is a program to run.
type Command struct {
	// Args holds the program and its arguments. No shell reads them.
	Args []string
	Dir  string
	// Env holds NAME=value entries on top of the inherited environment.
	Env []string
	// Isolated inherits only a short list of variables, PATH among them.
	Isolated bool
	// OwnGit marks a git command of Referee's own, which keeps git's variables and starts nothing that detaches.
	OwnGit bool
	// Daemons, if set, lets what the command detached run on until they are ended.
	Daemons   *Daemons
	Stdin     string
	Timeout   time.Duration
	MaxOutput int
	// Stream, if set, gets the whole standard output as it comes, in place of Result.Stdout.
	Stream io.Writer
	// Files stay open in the process: as descriptors 3 and up, or on Windows under their own handles.
	Files []*os.File
}

// Result is how a process ended.
type Result struct {
	// ExitCode is -1 if a signal ended it.
	ExitCode       int
	Stdout, Stderr string
	// Truncated says that the middle of a stream was dropped.
	Truncated bool
	TimedOut  bool
}

// Output gives both streams, for a person to read.
func (r Result) Output() string { return strings.TrimSpace(r.Stdout + "\n" + r.Stderr) }

// IsMissing reports whether a command could not start because its program is not installed.
func IsMissing(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist)
}

// Installed reports whether a program is on PATH.
func Installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Run runs a command to its end. An exit code or a passed time limit is no
// error; a program that cannot start is one, and so is a cancelled context.
func Run(ctx context.Context, command Command) (Result, error) {
	process, err := Start(ctx, command)
	if err != nil {
		return Result{}, err
	}
	<-process.Done()
	return process.Stop(), ctx.Err()
}

// Process is a command that has started.
type Process struct {
	pid            int
	cancel         context.CancelFunc
	done           chan struct{}
	stdout, stderr *capture
	result         Result
}

// Start starts a command, such as a server. The caller must Stop it.
func Start(ctx context.Context, command Command) (*Process, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(command.Timeout, DefaultTimeout))
	limit := cmp.Or(command.MaxOutput, DefaultMaxOutput)
	p := &Process{cancel: cancel, done: make(chan struct{}), stdout: newCapture(limit), stderr: newCapture(limit)}

	child := exec.CommandContext(context.WithoutCancel(ctx), command.Args[0], command.Args[1:]...)
	child.Dir, child.Env = command.Dir, environment(ctx, command)
	if command.Stdin != "" {
		child.Stdin = strings.NewReader(command.Stdin)
	}
	child.WaitDelay = patience
	ownGroup(child)
	inherit(child, command.Files)
	start := startKept
	if command.OwnGit {
		start = startPlain
	}
	var first *leader
	pipes, err := startPiped(child, cmp.Or[io.Writer](command.Stream, p.stdout), p.stderr, func() (err error) {
		if err = ctx.Err(); err == nil {
			err = contain.Start(ctx, child, func() (err error) {
				first, err = start(child)
				return err
			})
		}
		return err
	})
	if err != nil {
		cancel()
		if first != nil { // It could not be contained, and ends by itself.
			first.wait()
			first.endDetached()
		}
		return nil, err
	}
	p.pid = first.process.Pid
	untie := tieToReferee(first.process)
	go func() {
		defer close(p.done)
		exitCode := first.await(ctx)
		timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded)
		killGroup(first.process)
		untie()
		if command.Daemons == nil {
			first.endDetached()
		} else {
			command.Daemons.add(first)
		}
		pipes.drain()
		p.result = Result{
			ExitCode: exitCode, TimedOut: timedOut,
			Truncated: p.stdout.dropped > 0 || p.stderr.dropped > 0,
			Stdout:    p.stdout.String(), Stderr: contain.WithoutNotices(ctx, p.stderr.String()),
		}
	}()
	return p, nil
}

// Done is closed when the process and its group have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Output gives what the process has written so far.
func (p *Process) Output() string { return p.stdout.String() + p.stderr.String() }

// Stop ends the process and its group, if they still run, and gives the result.
func (p *Process) Stop() Result {
	p.cancel()
	<-p.done
	return p.result
}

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
