package step

import (
	"cmp"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
)

const maxWait = 5 * time.Minute

// Step is one step, read and ready to run.
type Step struct {
	Text string
	At   *pb.Location
	Observation
	// Operation and Resource are its action's. A cleanup has no resource.
	Operation, Resource string
	// Names lists the saved values among its placeholders.
	Names, placeholders []string
	// Saves and Needs name the value that it saves and the clause that it follows, if any.
	Saves, Needs string
	Restarts     bool
	// Withholds says what harm the clause could do, for which it is not run.
	Withholds string

	action *Action
	// deferred puts the action off to the clause's end, or with lasting to the run's.
	deferred, lasting bool
	// leaves names something that stays on the target.
	leaves      Template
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
	step.read(s, drivers)
	if !s.Done() {
		s.fail("%s is left over at its end", s.place())
	}
	step.placeholders = s.names
	for _, name := range s.names {
		if !isFresh(name) && !strings.HasPrefix(name, envPrefix) {
			step.Names = append(step.Names, name)
		}
	}
	return step, s.err
}

func (step *Step) read(s *Scanner, drivers []Driver) {
	switch step.required = s.Take("require"); {
	case step.required || s.Take("expect"):
		if at := withinPattern().FindStringSubmatchIndex(s.Peek()); at != nil {
			written := s.rest[at[2]:]
			s.rest = s.rest[:at[0]]
			step.within = readDuration(s, written)
		}
		step.expectation = readExpectation(s, drivers)
		step.Observation = step.expectation.Observation
	case s.Take("save"):
		step.readSave(s, drivers)
	case s.Take("maybe save"):
		step.optional = true
		step.readSave(s, drivers)
	case s.Take("restart"):
		step.Restarts = true
	case s.Take("needs"):
		if step.Needs = strings.ToLower(s.Word()); step.Needs == "" {
			s.fail("needs takes an earlier clause, such as task-1")
		}
	case s.Take("blocked"):
		step.blocks = cmp.Or(strings.TrimSpace(s.prose()), "the contract says that it is blocked")
	case s.Take("withheld"):
		step.Withholds = cmp.Or(strings.TrimSpace(s.prose()), "the contract says that it could harm the target")
	case s.Take("leaves"):
		step.leaves = s.Quoted()
	case s.Take("wait"):
		step.pause = readDuration(s, string(s.Rest()))
	default:
		step.lasting = s.Take("finally")
		step.deferred = step.lasting || s.Take("cleanup")
		if step.action = ask(s, drivers, Driver.Action); step.action == nil {
			s.fail("no step starts with %q", s.Word())
			return
		}
		step.Uses, step.ReadsSource, step.Operation = step.action.Uses, step.action.ReadsSource, step.action.Operation
		if !step.deferred {
			step.Resource = step.action.Resource
		}
	}
}

// ask offers the words to each driver in turn.
func ask[T any](s *Scanner, drivers []Driver, read func(Driver, *Scanner) *T) *T {
	for _, driver := range drivers {
		before := *s
		if found := read(driver, s); found != nil {
			return found
		}
		*s = before
	}
	return nil
}

func readExpectation(s *Scanner, drivers []Driver) *Expectation {
	if expectation := ask(s, drivers, Driver.Expectation); expectation != nil {
		return expectation
	}
	before := s.Peek()
	subject := readSubject(s, drivers)
	return comparison(s, subject, strings.TrimSpace(before[:len(before)-len(s.Peek())]))
}

func readSubject(s *Scanner, drivers []Driver) *Subject {
	if subject := ask(s, drivers, Driver.Subject); subject != nil {
		return subject
	}
	if !s.AtQuote() && !strings.HasPrefix(s.Peek(), "{{") {
		s.fail("something to look at, such as status, $.id, stdout, text or file, must come before %s", s.place())
	}
	return valueSubject(s)
}

func (step *Step) readSave(s *Scanner, drivers []Driver) {
	name, rest, assigns := strings.Cut(s.Peek(), "=")
	step.Saves, s.rest = strings.TrimSpace(name), rest
	if !assigns || Template("{{"+step.Saves+"}}").IsFixed() || strings.ContainsAny(step.Saves, ".:{}") || isFresh(step.Saves) {
		s.fail("write save NAME = …, with a name of your own")
	}
	if step.subject = readSubject(s, drivers); s.Take("matches", "matching") {
		step.subject = captured(s, step.subject)
	}
	step.Observation = step.subject.Observation
}

func readDuration(s *Scanner, text string) time.Duration {
	short := strings.NewReplacer("milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m")
	duration, err := time.ParseDuration(short.Replace(strings.Join(strings.Fields(strings.ToLower(text)), "")))
	if err != nil || duration <= 0 || duration > maxWait {
		s.fail("%q is no time between 1ms and %s, such as 5s", text, maxWait)
	}
	return duration
}

// Acts reports whether the step does something to the target, as part of the clause proper.
func (step *Step) Acts() bool { return step.action != nil && !step.deferred && step.Uses != 0 }

// IsUnsafe reports whether the step sends an HTTP method that may change the target.
func (step *Step) IsUnsafe() bool { return step.action != nil && step.action.Unsafe }

// Blocks reports whether the step only says that its clause is blocked.
func (step *Step) Blocks() bool { return step.blocks != "" }

// LooksBack reports whether the step judges what an earlier action left, and does not look afresh.
func (step *Step) LooksBack() bool { return step.expectation != nil && !step.expectation.Live }

// Proves reports whether steps can show anything: they expect something of the target, or say why they cannot.
func Proves(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(step *Step) bool {
		return step.expectation != nil && !step.required && !step.isTautology() || step.Blocks()
	})
}

var successWords = lazy.Regexp(
	`(?i)\b(?:ok|done|success\w*|succeeded|saved|created|updated|deleted|removed|added|completed?|finished|sent|submitted|` +
		`written|wrote|generated|exported|imported|uploaded|stored|thank\w*)\b`)

// TakesTheTargetsWord reports whether all that steps expect is the target's own text that it succeeded.
func TakesTheTargetsWord(steps []*Step) (onlyClaims bool) {
	for _, step := range steps {
		switch e := step.expectation; {
		case e == nil || step.required || e.claim != nil && e.claim.subject.Code:
		case successWords().MatchString(e.Says):
			onlyClaims = true
		default:
			return false
		}
	}
	return onlyClaims
}

// isTautology reports whether an expectation compares only what its own text supplies.
func (step *Step) isTautology() bool {
	c := step.expectation.claim
	return c != nil && c.subject.given && len(step.Names) == 0
}
