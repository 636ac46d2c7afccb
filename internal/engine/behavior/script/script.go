// Package script writes the steps of the clauses that Referee makes from an OpenAPI document.
//
// A Probe's Write is called twice. When the contract is planned, its Script has no Stage: nothing is sent, Answer is nil, and the
// claim that it gives decides whether there is a clause. When the clause's turn comes it is called again, and each step runs as it
// is written, so the script can learn from refusals and the probe can look at Answer. The steps that stood are the clause in the
// report. A probe that then gives no claim, or calls NotShown, never passes. So a probe keeps no state of its own between calls.
//
//   - Requests: Expect and Require send valid data, and mend it if it is refused. Request sends once, for the probe to judge. A Call
//     chooses the item, field values (With), query parameters and variant. Draft gives valid fields without sending them.
//     Offer sends what may be taken or refused, and Tries what the probe can do without.
//   - Items: Create, Own (proven by reading it back), Pair, ItemOf, Another and Item.Related. Parents and references are made as
//     needed, and all is cleaned up by whoever made it. The same values again are Call{With: item.Fields.Values()}.
//   - Reading: Read, ReadBack, ListAll (all pages), Save (a field of the last answer, in whatever envelope) and Current (of an item).
//   - Users: As, with User(1), User(2)…, NewUser, Given, Nobody, Impostor or nil for the usual. HasUsers says whether there can be any.
//   - Anything else is Say, with a step of docs/behavior/steps.md. Cite and Judges add requirement ids.
//
// A write is withheld unless all that its path names is the run's own; see Harm.
package script

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Probe is one way to try an API. Its name is a part of its clauses' ids, and must not change.
type Probe struct {
	Name string
	// Subject tells apart probes of one name about one operation, as a requirement's id does. It may be empty.
	Subject string
	// Write adds steps about one operation, and gives what they claim. It gives nothing if the probe is not for that operation.
	Write func(s *Script, op *model.Operation) (claim string)
	// Each, in place of Write, gives several probes of one operation, such as one for each parameter.
	Each func(op *model.Operation) []Probe
}

// Stage runs the steps of a clause as they are written.
type Stage interface {
	// Do adds a step to the clause, and runs it unless an earlier one did not pass.
	Do(step string)
	// Retract takes back the last step, a request that was refused.
	Retract()
	// Try runs steps that are no part of the clause. It gives their last answer, and whether all passed.
	Try(steps ...string) (*api.Answer, bool)
	// Answer gives the last answer, or nil once a step has not passed.
	Answer() *api.Answer
	// Fill gives a text with the values that its placeholders now have.
	Fill(template string) string
	// IsOver reports whether a step has not passed.
	IsOver() bool
}

// Writer holds what the clauses of one run share.
type Writer struct {
	*model.API
	// Given is the user of --auth-env, or nil.
	Given *User
	// users are those that the setup signs up, and wantedUsers is how many the clauses ask for.
	users       []*User
	wantedUsers int
	hasNoSignUp bool
	// seed and today decide the values that no placeholder gives: numbers, dates and texts with a pattern.
	seed      int64
	today     time.Time
	random    *rand.Rand
	spanCount int
	troubles  map[*model.Operation]*trouble
	// shared and scratch hold the items that clauses work under, and isPlanned says that the run has begun. See Share.
	shared, scratch map[*model.Resource]*Item
	isPlanned       bool
	refusedAlone    map[*model.Operation]bool
}

// NewWriter starts on an API.
func NewWriter(api *model.API, seed int64, today time.Time) *Writer {
	w := &Writer{API: api, seed: seed, today: today, random: rand.New(rand.NewPCG(uint64(seed), 0)), troubles: map[*model.Operation]*trouble{}}
	w.shared, w.scratch, w.refusedAlone = map[*model.Resource]*Item{}, map[*model.Resource]*Item{}, map[*model.Operation]bool{}
	w.New(nil).SetUp() // It says who the users are.
	return w
}

// Script is the steps of one clause, as they are written.
type Script struct {
	*Writer
	stage Stage
	steps []string
	cited []string
	// inUse holds the item of each resource that paths and references mean. It is nil while that item is being made.
	inUse map[*model.Resource]*Item
	// user makes things. chosen is whom a probe has named, and session the name in the last `as` step.
	user, chosen *User
	session      string
	presented    map[string]bool
	labels       map[string]int
	madeUp       map[string]Field
	// spans numbers the span of time of each label.
	spans map[string]int
	// soleFlags holds the isUnsure of each sole flag, for the item that was last given it.
	soleFlags map[string]*bool
	// ending is the step that blocks or withholds the clause, and isCut says that no more steps are taken.
	ending string
	isCut  bool
	values int
	// judgesSignUp has the answer to a sign-up checked, before the sign-in takes its place.
	judgesSignUp bool
	// isLasting keeps what is made until the run ends.
	isLasting bool
	// usedScratch says that it works under an item that others have written under, which a script that isAlone never does.
	usedScratch, isAlone bool
	// lastSent is the last operation that was answered, with lastStatus.
	lastSent   *model.Operation
	lastStatus int
}

// New starts a clause. With no stage its steps are only written, as if each request succeeded.
func (w *Writer) New(stage Stage) *Script {
	return &Script{
		Writer: w, stage: stage, user: w.main(), session: api.MainUser, inUse: map[*model.Resource]*Item{},
		presented: map[string]bool{}, labels: map[string]int{}, madeUp: map[string]Field{}, spans: map[string]int{},
		soleFlags: map[string]*bool{},
	}
}

// Steps gives what has been written, for a script with no stage.
func (s *Script) Steps() []string {
	if s.isCut {
		return []string{s.ending}
	}
	return slices.Concat(strings.FieldsFunc(s.ending, unicode.IsControl), s.steps)
}

// Say adds a step.
func (s *Script) Say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if strings.Count(line, "{{") > step.MaxPlaceholders {
		s.giveUp("a step would pass the limit of %d placeholders", step.MaxPlaceholders)
	}
	if s.isCut {
		return
	}
	if s.steps = append(s.steps, line); s.stage != nil {
		s.stage.Do(line)
	}
}

// Answer gives the target's last answer. It is nil while the clause is only planned, and once it has ended.
func (s *Script) Answer() *api.Answer {
	if s.stage == nil || s.isCut {
		return nil
	}
	return s.stage.Answer()
}

// Would reports what a way of writing gives on a fresh script that sends nothing, so that a probe can choose among ways.
func (s *Script) Would(write func(*Script) bool) bool { return write(s.New(nil)) }

// Cite has the clause cite requirements by their ids.
func (s *Script) Cite(ids ...string) { s.cited = append(s.cited, ids...) }

// Judges has the clause cite the requirements behind some operations, which may be nil.
func (s *Script) Judges(operations ...*model.Operation) {
	for _, op := range operations {
		if op != nil {
			s.Cite(slices.Concat(op.Model.GetRequirementIds(), strings.Fields(op.Model.GetInteractionId()))...)
		}
	}
}

// JudgesOnly is Judges for a probe whose own operation only prepares.
func (s *Script) JudgesOnly(op *model.Operation) {
	s.cited = nil
	s.Judges(op)
}

// Cited lists the ids that the clause cites.
func (s *Script) Cited() []string { return slices.Compact(slices.Sorted(slices.Values(s.cited))) }

// Lack blocks the clause for something that the user must supply. The steps after it are still written, to be edited.
func (s *Script) Lack(format string, args ...any) {
	if s.ending == "" {
		s.ending = "blocked " + Literal(fmt.Sprintf(format, args...)+"; save the contract, put that in and delete this step")
		if s.stage != nil {
			s.stage.Do(s.ending)
		}
	}
}

// Withhold ends the clause for the harm that it could do, which makes a pass conditional.
func (s *Script) Withhold(harm string) { s.cut("withheld", harm) }

// NotShownMark starts the reason of a clause that turned out to show nothing.
const NotShownMark = "nothing was shown: "

// NotShown ends a clause that turns out not to apply. It does not pass, and makes a pass conditional.
func (s *Script) NotShown(reason string) { s.Withhold(NotShownMark + reason) }

// IsWithheld reports whether the clause has ended in Withhold or NotShown.
func (s *Script) IsWithheld() bool { return strings.HasPrefix(s.ending, "withheld") }

// giveUp blocks the one clause whose steps cannot be written, lest the whole contract be refused.
func (s *Script) giveUp(format string, args ...any) {
	s.cut("blocked", fmt.Sprintf(format, args...)+"; save the contract and write these steps by hand")
}

func (s *Script) cut(verb, reason string) {
	if s.isCut {
		return
	}
	if s.stage != nil && s.stage.IsOver() {
		verb = "blocked" // A replay must still come to the step that did not pass.
	}
	if s.ending, s.isCut = verb+" "+Literal(reason), true; s.stage != nil {
		s.stage.Do(s.ending)
	}
}
