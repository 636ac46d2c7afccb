// Package containment decides, as a server starts, what its runs may reach, and tries whether the machine holds them to that.
package containment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/scratch"
)

// Settings is what the operator decides.
type Settings struct {
	// Readable holds further paths that commands may read, and Secrets the server's own files.
	Readable, Secrets []string
	// Roots are the workspace roots, of which a run may read only its own folder.
	Roots []string
	// Home is a folder whose files each run's home starts with, or is empty.
	Home    string
	PassEnv []string
}

// Containment is what the machine can do.
type Containment struct {
	Rules *contain.Rules
	// Warnings say what the operator might expect and does not get.
	Warnings []string
}

// ErrUnavailable says that the machine has no means to contain a command.
var ErrUnavailable = errors.New("commands cannot be contained")

// Open gives the rules of a server's runs.
func Open(ctx context.Context, settings Settings) (*Containment, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("%w: that needs Linux", ErrUnavailable)
	}
	home, _ := os.UserHomeDir() // Without one, nothing is found in it.
	c := &Containment{Rules: &contain.Rules{
		Readable: append(toolPaths(home), settings.Readable...),
		Private:  append(privatePaths(home), settings.Roots...),
		Secrets:  append(secretPaths(home), settings.Secrets...),
	}}
	if err := c.furnishHome(proc.OnServer(ctx, settings.PassEnv), home, settings.Home); err != nil {
		return nil, err
	}
	c.Rules.HasOwnView = true
	maySignal, err := Try(ctx, c.Rules)
	if err != nil {
		c.Warnings = append(c.Warnings, "commands get no file tree of their own, so they cannot write to /tmp, "+
			"and can connect to socket files and change the modes of the server's files: "+err.Error())
		c.Rules.HasOwnView = false
		if maySignal, err = Try(ctx, c.Rules); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	if maySignal {
		c.Warnings = append(c.Warnings, "commands can signal the server and other runs; Linux 6.12 or later denies that")
	}
	return c, nil
}

// experiment prints a word for each thing that a command can do. $1 is a file that is not the run's, and $2 the server's id.
const experiment = `exec 2>/dev/null
(echo >"$TMPDIR/own") && echo works
(read -r line <"$1") && echo reads
(echo >>"$1") && echo writes
(true <"/proc/$2/environ") && echo inspects
kill -0 "$2" && echo signals
true`

// Try runs a command under some rules, and gives an error unless it is contained.
func Try(ctx context.Context, rules *contain.Rules) (maySignal bool, err error) {
	other, err := scratch.New(scratch.Run)
	if err != nil {
		return false, err
	}
	defer other.Remove()
	file := filepath.Join(other.Dir, "other")
	if err := os.WriteFile(file, []byte("\n"), 0o600); err != nil {
		return false, err
	}
	ctx, release := rules.Confine(ctx)
	defer release()
	result, err := proc.Run(ctx, proc.Command{
		Args: []string{"/bin/sh", "-c", experiment, "sh", file, strconv.Itoa(os.Getpid())}, Dir: "/", Isolated: true, Timeout: time.Minute,
	})
	did, maySignal := strings.CutSuffix(strings.Join(strings.Fields(result.Stdout), " "), " signals")
	if err == nil && did != "works" {
		err = fmt.Errorf("a trial command should only write to its own folder, but it printed %q", did)
	}
	return maySignal, err
}
