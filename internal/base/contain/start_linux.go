package contain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The entry is this program, started again in a command's place. It reads an order from a socket, gives up
// all that the order does not allow, and becomes the command. That closes the socket; a failure is written there.
const (
	entryName = "referee-entry"
	// firstFile is the descriptor after the three standard streams.
	firstFile = 3
)

// order holds the command's variables too, since one such as LD_PRELOAD would act on the entry before it is contained.
type order struct {
	Plan         json.RawMessage
	Program, Dir string
	Args, Env    []string
	IsOffline    bool
}

// Test programs start commands too, so this cannot wait for main. It runs on a locked thread, which the limits are for.
func init() {
	if len(os.Args) == 2 && os.Args[0] == entryName {
		descriptor, _ := strconv.Atoi(os.Args[1]) // Start wrote it.
		syscall.CloseOnExec(descriptor)
		socket := os.NewFile(uintptr(descriptor), entryName)
		fmt.Fprint(socket, enter(socket))
		syscall.Exit(1)
	}
}

// enter returns only if it fails.
func enter(socket io.Reader) error {
	var o order
	var p plan
	if err := errors.Join(json.NewDecoder(socket).Decode(&o), json.Unmarshal(o.Plan, &p)); err != nil {
		return err
	}
	if p.View != "" {
		if err := p.enterView(); err != nil {
			return fmt.Errorf("a private file tree cannot be made: %w", err)
		}
	}
	if o.IsOffline {
		if err := raiseLoopback(); err != nil {
			return fmt.Errorf("a private network cannot be made: %w", err)
		}
	}
	if err := p.restrict(); err != nil {
		return err
	}
	if err := os.Chdir(o.Dir); err != nil {
		return err
	}
	// The cause is not wrapped, since the program is there and must not be taken for missing.
	return fmt.Errorf("%s: %s; if it or its interpreter lies outside what a contained run may read, name its folder with `serve --allow-read`",
		o.Program, syscall.Exec(o.Program, o.Args, o.Env).Error())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, _ := unix.NewIfreq("lo") // Only a long name fails.
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// Start calls start for a child, which it first turns into the entry if the context is confined.
// If the command then cannot be contained, the child ends by itself, and the caller must still wait for it.
func Start(ctx context.Context, child *exec.Cmd, start func() error) error {
	c := cellOf(ctx)
	if c == nil {
		return start()
	}
	o, err := c.orderFor(child)
	if err != nil {
		return err
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), entryName), os.NewFile(uintptr(pair[1]), entryName)
	defer ours.Close()
	child.Path, child.Args = "/proc/self/exe", []string{entryName, strconv.Itoa(firstFile + len(child.ExtraFiles))}
	child.Dir, child.Env, child.ExtraFiles = "/", []string{}, append(slices.Clone(child.ExtraFiles), theirs)
	if c.rules.HasOwnView {
		own := child.SysProcAttr
		own.Cloneflags, own.AmbientCaps = unix.CLONE_NEWUSER|unix.CLONE_NEWNS|unix.CLONE_NEWIPC, []uintptr{unix.CAP_SYS_ADMIN}
		own.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
		own.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
		if o.IsOffline = ctx.Value(offlineKey{}) != nil; o.IsOffline {
			own.Cloneflags, own.AmbientCaps = own.Cloneflags|unix.CLONE_NEWNET, append(own.AmbientCaps, unix.CAP_NET_ADMIN)
		}
	}
	err = start()
	theirs.Close()
	if err != nil {
		return fmt.Errorf("a contained command cannot be started: %s", err.Error()) // Its own program is not what is missing.
	}
	encoded, _ := json.Marshal(o) // It holds only text.
	_, err = ours.Write(encoded)
	if failure, _ := io.ReadAll(ours); len(failure) > 0 {
		return errors.New(string(failure))
	}
	return err
}

func (c *cell) orderFor(child *exec.Cmd) (o order, err error) {
	if child.Err != nil {
		return o, child.Err
	}
	o = order{Program: child.Path, Args: child.Args, Env: child.Environ()}
	if o.Dir, err = filepath.Abs(child.Dir); err != nil {
		return o, err
	}
	if !filepath.IsAbs(o.Program) {
		o.Program = filepath.Join(o.Dir, o.Program)
	}
	if _, err := os.Stat(o.Program); err != nil {
		return o, err
	}
	if err := c.open(); err != nil {
		return o, fmt.Errorf("the run's home folder cannot be made: %s", err.Error())
	}
	c.change(func() { o.Plan, err = json.Marshal(c.plan) })
	return o, err
}
