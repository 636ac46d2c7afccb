// Package step reads and runs the steps of a behavior contract. It knows what
// all targets share; a Driver adds the steps of one sort of target.
package step

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/redact"
)

// Driver reads and performs the steps of one sort of target. Any contract may
// use any driver's steps, so a driver starts nothing until a step needs it.
// Each reading method gives nil for words that are not its own.
type Driver interface {
	// Action reads a step that does something, such as `click "Save"`.
	Action(*Scanner) *Action
	// Subject reads what a comparison or a save looks at, such as `stdout`.
	Subject(*Scanner) *Subject
	// Expectation reads an expectation that is no comparison, such as `no text "x"`. It is tried before Subject.
	Expectation(*Scanner) *Expectation
	// Begin starts a clause.
	Begin(*Scene)
	// End ends a clause, passed or not, and may add its last evidence.
	End(context.Context, *Scene) error
	// Close ends the run, and leaves nothing running.
	Close()
}

// Means is a set of things that a step needs leave to use.
type Means uint8

// The means.
const (
	Network Means = 1 << iota
	Commands
	Browser
)

// Work is what a step does in a clause.
type Work = func(context.Context, *Scene) error

// Action is a step that does something.
type Action struct {
	Do   Work
	Uses Means
	// PutOff, if set, gives the Work for a cleanup. It is called where the cleanup is written, and so knows who acts there.
	PutOff func() Work
	// Repeatable lets `within` do it again to see a later state.
	Repeatable bool
	// Unsafe says that it sends an HTTP method that may change the target.
	Unsafe bool
	// Resource names what it acts on, such as /notes, so that a rerun finds the probes of the same.
	Resource string
	// Operation names the operation of the OpenAPI document that it sends, such as POST /notes.
	Operation string
	// ReadsSource says what source, diff, test or history it would read, if any.
	ReadsSource string
}

// Subject is something that can be observed.
type Subject struct {
	// Read gives a JSON value: a string, json.Number, bool, nil, []any or map[string]any.
	Read func(context.Context, *Scene) (value any, found bool, err error)
	Observation
	// Code says that it is a status or exit code, which a bare value is compared with.
	Code bool
	// Output says that it is printed text, whose final line end does not count in ==.
	Output bool
	// Secret says that what is read must reach no output.
	Secret bool
	// given says that the step itself supplies the value.
	given bool
}

// Expectation is something that must hold.
type Expectation struct {
	// Check gives a Failure if it does not hold.
	Check Work
	Observation
	// Says is the fixed text that it looks for, if that is all that it does.
	Says string
	// claim is nil unless it is a comparison.
	claim *claim
}

// Observation says how a subject or an expectation is observed.
type Observation struct {
	Uses Means
	// Live says that each look is fresh, so `within` need not repeat the last action.
	Live bool
	// Patience is how long it may take to hold where the step has no `within`.
	Patience time.Duration
	// ReadsSource is as in Action.
	ReadsSource string
}

// Setting is what a run's drivers share.
type Setting struct {
	// URL is where the target answers, and Dial reaches it and nothing else. Both are nil if it has no URL.
	URL  *url.URL
	Dial egress.Dialer
	// Program names a CLI's program as the contract does, relative to Home. It is empty for other targets.
	Program string
	// Home is the contract's folder, or empty if the caller gave none. Nothing in it is read.
	Home string
	// Folder is the private folder in which steps run. It is set before the first one does.
	Folder string
	// Fixtures lists the files and folders that the contract allows, by their paths in Folder.
	Fixtures []string
	// Env holds the variables that the contract names and the caller supplied.
	Env map[string]string
	// Secrets must learn each credential that a driver sees.
	Secrets *redact.Secrets
	// Timeout is the caller's limit for one step, or 0 for the driver's own.
	Timeout time.Duration
	// ReadOnly allows only safe HTTP methods.
	ReadOnly bool
}

// Environ gives Env as a command takes it.
func (s *Setting) Environ() (entries []string) {
	for name, value := range s.Env {
		entries = append(entries, name+"="+value)
	}
	return entries
}

// Failure says that the target contradicts a step, or does not let it be done.
type Failure struct{ error }

// Obstacle says that something other than the target's behavior is in the way, and what to supply.
type Obstacle struct{ error }

// Fail makes a Failure. Its message is a clause without a capital or a full stop.
func Fail(format string, args ...any) error { return &Failure{fmt.Errorf(format, args...)} }

// Block makes an Obstacle. Any error other than these two is a breakdown of Referee.
func Block(format string, args ...any) error { return &Obstacle{fmt.Errorf(format, args...)} }

// IsFailure reports whether an error is a Failure.
func IsFailure(err error) bool { return errors.As(err, new(*Failure)) }

// IsObstacle reports whether an error is an Obstacle.
func IsObstacle(err error) bool { return errors.As(err, new(*Obstacle)) }
