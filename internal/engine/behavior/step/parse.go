package step

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
)

// MaxWait is the longest that a step may wait.
const MaxWait = 5 * time.Minute

// Step is one step, read and ready to run.
type Step struct {
	Text string
	At   *pb.Location
	// Names lists the saved values that it uses.
	Names []string
	// Saves and Needs name the value that it saves and the clause that it follows, if any.
	Saves, Needs string
	Restarts     bool
	// Withholds says what harm the clause could do, for which it is not run.
	Withholds string

	action *Action
	// deferred puts the action off to the clause's end.
	deferred    bool
	expectation *Expectation
	// required makes the expectation a condition of judging, and not a judgement.
	required bool
	within   time.Duration
	subject  *Subject
	// optional lets a save find nothing.
	optional bool
	pause    time.Duration
	blocks   string
}

var withinPattern = lazy.Regexp(`(?i)\swithin\s+(\d[\d.]*\s*[a-z]+)$`)

// Parse reads one step. The error says what is wrong with it.
func Parse(text string, at *pb.Location, drivers []Driver) (*Step, error) {
	step, s := &Step{Text: text, At: at}, NewScanner(text)
	err := step.read(s, drivers)
	if err == nil && !s.Done() {
		err = fmt.Errorf("%s is left over at its end", s.place())
	}
	for _, name := range s.names {
		if _, _, isFresh := freshKind(name); !isFresh && !strings.HasPrefix(name, envPrefix) {
			step.Names = append(step.Names, name)
		}
	}
	return step, err
}

func (step *Step) read(s *Scanner, drivers []Driver) (err error) {
	switch step.required = s.Take("require"); {
	case step.required || s.Take("expect"):
		if at := withinPattern().FindStringSubmatchIndex(s.Peek()); at != nil {
			if step.within, err = readDuration(s.rest[at[2]:]); err != nil {
				return err
			}
			s.rest = s.rest[:at[0]]
		}
		step.expectation, err = readExpectation(s, drivers)
	case s.Take("save"):
		err = step.readSave(s, drivers)
	case s.Take("maybe save"):
		step.optional, err = true, step.readSave(s, drivers)
	case s.Take("restart"):
		step.Restarts = true
	case s.Take("needs"):
		if step.Needs = strings.ToLower(s.Word()); step.Needs == "" {
			err = errors.New("needs takes an earlier clause, such as task-1")
		}
	case s.Take("blocked"):
		var reason Template
		reason, err = s.Quoted()
		step.blocks = cmp.Or(strings.TrimSpace(string(reason)), "the contract says that it is blocked")
	case s.Take("withheld"):
		var reason Template
		reason, err = s.Quoted()
		step.Withholds = cmp.Or(strings.TrimSpace(string(reason)), "the contract says that it could harm the target")
	case s.Take("wait"):
		step.pause, err = readDuration(s.Peek())
		s.rest = ""
	default:
		step.deferred = s.Take("cleanup")
		if step.action, err = ask(s, drivers, Driver.Action); step.action == nil && err == nil {
			err = fmt.Errorf("no step starts with %q", s.Word())
		}
	}
	return err
}

// ask offers the words to each driver in turn.
func ask[T any](s *Scanner, drivers []Driver, read func(Driver, *Scanner) (*T, error)) (*T, error) {
	for _, driver := range drivers {
		before := *s
		if found, err := read(driver, s); found != nil || err != nil {
			return found, err
		}
		*s = before
	}
	return nil, nil
}

func readExpectation(s *Scanner, drivers []Driver) (*Expectation, error) {
	if expectation, err := ask(s, drivers, Driver.Expectation); expectation != nil || err != nil {
		return expectation, err
	}
	before := s.Peek()
	subject, err := readSubject(s, drivers)
	if err != nil {
		return nil, err
	}
	return comparison(s, subject, strings.TrimSpace(before[:len(before)-len(s.Peek())]))
}

func readSubject(s *Scanner, drivers []Driver) (*Subject, error) {
	if subject, err := ask(s, drivers, Driver.Subject); subject != nil || err != nil {
		return subject, err
	}
	if !s.AtQuote() && !strings.HasPrefix(s.Peek(), "{{") {
		return nil, fmt.Errorf("something to look at, such as status, $.id, stdout, text or file, must come before %s", s.place())
	}
	return valueSubject(s)
}

func (step *Step) readSave(s *Scanner, drivers []Driver) (err error) {
	name, rest, assigns := strings.Cut(s.Peek(), "=")
	step.Saves, s.rest = strings.TrimSpace(name), rest
	_, _, isFresh := freshKind(step.Saves)
	if !assigns || !placeholder().MatchString("{{"+step.Saves+"}}") || strings.ContainsAny(step.Saves, ".:{}") || isFresh {
		return errors.New("write save NAME = …, with a name of your own")
	}
	if step.subject, err = readSubject(s, drivers); err == nil && (s.Take("matches") || s.Take("matching")) {
		step.subject, err = captured(s, step.subject)
	}
	return err
}

func readDuration(text string) (time.Duration, error) {
	short := strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m")
	duration, err := time.ParseDuration(short.Replace(strings.Join(strings.Fields(strings.ToLower(text)), "")))
	if err != nil || duration <= 0 || duration > MaxWait {
		return 0, fmt.Errorf("%q is no time between 1ms and %s, such as 5s", text, MaxWait)
	}
	return duration, nil
}

// Uses gives what the step needs leave to use.
func (step *Step) Uses() Means { return step.observation().Uses }

// ReadsSource says what source the step would read, if any.
func (step *Step) ReadsSource() string { return step.observation().ReadsSource }

// Acts reports whether the step does something to the target, as part of the clause proper.
func (step *Step) Acts() bool { return step.action != nil && !step.deferred && step.action.Uses != 0 }

// Blocks reports whether the step only says that its clause is blocked.
func (step *Step) Blocks() bool { return step.blocks != "" }

// Operation names the documented operation that the step sends, if any.
func (step *Step) Operation() string {
	if step.action == nil {
		return ""
	}
	return step.action.Operation
}

// LooksBack reports whether the step judges what an earlier action left, and does not look afresh.
func (step *Step) LooksBack() bool { return step.expectation != nil && !step.expectation.Live }

// Resource names what the step acts on, if it is an action of the clause proper.
func (step *Step) Resource() string {
	if step.action == nil || step.deferred {
		return ""
	}
	return step.action.Resource
}

func (step *Step) observation() Observation {
	switch {
	case step.action != nil:
		return Observation{Uses: step.action.Uses, ReadsSource: step.action.ReadsSource}
	case step.expectation != nil:
		return step.expectation.Observation
	case step.subject != nil:
		return step.subject.Observation
	}
	return Observation{}
}
