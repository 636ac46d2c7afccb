// Package step reads and runs the steps of a behavior contract. It knows what
// all targets share; a Driver adds the steps of one sort of target.
package step

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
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

// Scene is one clause being run.
type Scene struct {
	// Clause is its id.
	Clause string
	// Follows lists the clauses whose headers and cookies it takes over: the setup, and those that it needs.
	Follows []string
	// Transcript and Pictures are its evidence. The engine masks the transcript.
	Transcript []string
	Pictures   []Picture

	runner *Runner
	saved  map[string]any
}

// Picture is a screenshot.
type Picture struct {
	Title string
	// Masked gives it as a PNG in which the secrets known by then are painted over, or says why it cannot be shown.
	Masked func() ([]byte, error)
}

// Note adds to the evidence. Text from the target goes through Setting.Excerpt first.
func (s *Scene) Note(format string, args ...any) {
	s.Transcript = append(s.Transcript, fmt.Sprintf(format, args...))
}

// Fill gives a template's text in this clause. No step is done until each of its placeholders has a value.
func (s *Scene) Fill(template Template) string { return s.FillAs(template, asText) }

// FillAs escapes each value for where it stands.
func (s *Scene) FillAs(template Template, escape Escape) string {
	return template.fill(func(name string) any {
		value, _ := s.lookup(name)
		return value
	}, escape)
}

// Missing gives an Obstacle if a template that belongs to a later step cannot be filled yet.
func (s *Scene) Missing(template Template) error {
	names, _ := template.names() // It has been read.
	return s.missing(names)
}

func (s *Scene) missing(names []string) error {
	for _, name := range names {
		if _, err := s.lookup(name); err != nil {
			return err
		}
	}
	return nil
}

// FillJSON gives the value of what Scanner.JSON read.
func (s *Scene) FillJSON(template Template) any {
	value, _ := Decode(s.FillAs(template, InJSON))
	return value
}

// lookup gives a name's value, or the Obstacle that it has none.
func (s *Scene) lookup(name string) (any, error) {
	if variable, isEnv := strings.CutPrefix(name, envPrefix); isEnv {
		if value := s.runner.Env[variable]; value != "" {
			return value, nil
		}
		return nil, Block("the environment variable %s is not set", variable)
	}
	if value, isSaved := s.saved[name]; isSaved {
		return value, nil
	}
	if isFresh(name) {
		return fresh(s.runner.Seed, s.Clause, name), nil
	}
	return nil, Block("{{%s}} has no value, since the step that saves it did not pass", name)
}

const envPrefix = "env."

// EnvNames lists the environment variables that a text's placeholders name.
func EnvNames(text string) (variables []string) {
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		if variable, isEnv := strings.CutPrefix(match[1], envPrefix); isEnv {
			variables = append(variables, variable)
		}
	}
	return variables
}

// MaxFreshLength is the length of the longest fresh value.
const MaxFreshLength = 4096

// freshKind reads the name of a fresh value: random, number or uuid, then
// perhaps a label that tells it from others, then perhaps a length.
func freshKind(name string) (kind string, length int, ok bool) {
	label, written, hasLength := strings.Cut(name, ":")
	kind, _, _ = strings.Cut(label, ".")
	length, ok = map[string]int{"random": 10, "number": 6, "uuid": 0}[kind]
	if !hasLength {
		return kind, length, ok
	}
	length, err := strconv.Atoi(written)
	return kind, length, ok && kind != "uuid" && err == nil && length >= 1 && length <= MaxFreshLength
}

// fresh gives the value of a name in a clause. It depends on nothing else, so a clause that runs alone gets the same.
func fresh(seed int64, clause, name string) any {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d\x00%s\x00%s", seed, clause, name))))
	pick := func(count int, alphabets ...string) string {
		text := make([]byte, count)
		for i := range text {
			alphabet := alphabets[i%len(alphabets)]
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const hex = "0123456789abcdef"
	switch kind, length, _ := freshKind(name); kind {
	case "number":
		return json.Number(pick(1, "123456789") + pick(length-1, "0123456789"))
	case "uuid":
		return pick(8, hex) + "-" + pick(4, hex) + "-4" + pick(3, hex) + "-" + pick(1, "89ab") + pick(3, hex) + "-" + pick(12, hex)
	default:
		return pick(length, "bdfghjklmnprstvz", "abcdefghijkmnopqrstuvwxyz")
	}
}

func isFresh(name string) bool {
	_, _, ok := freshKind(name)
	return ok
}
