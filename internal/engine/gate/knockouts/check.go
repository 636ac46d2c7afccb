// Package knockouts finds out whether the tests notice the functions that a change writes.
// Each function is made to return a constant in a fork. If the tests still pass, they do not test it.
package knockouts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var rules check.RuleSet

// Rules lists the rules of Check.
func Rules() []check.Rule { return rules }

var (
	notRun = rules.Error("knockout.not-run", "No test runs a function that the change adds or edits.",
		"Nothing shows that the function works. Add a test that calls it, and asserts on what it returns or does.")
	missed = rules.Error("knockout.missed", "The tests pass with a function's work replaced by a constant.",
		"The tests run the function, and would pass if it did nothing. Assert on what it returns or does, with values of your own.")
)

// Input is what the check works from.
type Input struct {
	Lab    *lab.Lab
	Budget time.Duration
	// Functions holds those to knock out.
	Functions []*edits.Function
	Edits     *edits.Edits
	Mentions  []*edits.Mentions
	// Results and Coverage are those of the project's own run, which passed.
	Results  []toolchain.TestResult
	Coverage []toolchain.FileCoverage
	// ProjectsFor names the projects whose tests may run a file.
	ProjectsFor func(path string) []string
	// PassedAtBase reports whether a test passed with nothing knocked out of the base.
	PassedAtBase func(toolchain.TestResult) bool
	// SmokeFailsBy reports whether the smoke check fails with some words once some files are replaced.
	SmokeFailsBy func(files lab.Files, words string) bool
	// Post offers work to other servers. It gives nil where there are none.
	Post func(context.Context, Work) crew.Lead
}

type experimenter struct {
	Input
	*testIndex
	*runner
}

// subject is a function with what was found out about it.
type subject struct {
	*edits.Function
	trials []*trial
	// excuse says why no test need notice it, and doubt why there is no telling whether one does.
	excuse, doubt string
	// isIdle says that no test runs it. Otherwise runBy holds tests that do, if it was missed.
	isIdle bool
	runBy  []toolchain.TestResult
	err    error
}

// trial is one constant in the place of a function's work.
type trial struct {
	Constant  string
	Outcome   pb.KnockOutOutcome
	NoticedBy []toolchain.TestResult
}

const (
	caught       = pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_CAUGHT
	unnoticed    = pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_MISSED
	doesNotBuild = pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_DOES_NOT_BUILD
	timedOut     = pb.KnockOutOutcome_KNOCK_OUT_OUTCOME_TIMED_OUT
)

func trialThat(trials []*trial, outcomes ...pb.KnockOutOutcome) *trial {
	return lists.Find(trials, func(t *trial) bool { return slices.Contains(outcomes, t.Outcome) })
}

func (s *subject) trialThat(outcomes ...pb.KnockOutOutcome) *trial {
	return trialThat(s.trials, outcomes...)
}

func (s *subject) isOpen() bool { return s.excuse == "" && s.doubt == "" && s.err == nil }

// Check reports each function that the tests do not notice, and gives every experiment.
func Check(ctx context.Context, pass *check.Pass, in Input) (all []*pb.KnockOut) {
	e := &experimenter{in, newTestIndex(in), newRunner(pass, in.Lab, Work{Budget: in.Budget})}
	subjects := lists.Map(in.Functions, e.newSubject)
	e.findIdle(ctx, lists.Filter(subjects, (*subject).isOpen))
	e.knockOutAll(ctx, lists.Filter(subjects, func(s *subject) bool { return s.isOpen() && !s.isIdle }))
	e.excuseMisses(ctx, lists.Filter(subjects, func(s *subject) bool { return s.isOpen() && (s.isIdle || s.trialThat(unnoticed) != nil) }))
	noticed, excused := 0, 0
	for _, s := range subjects {
		all = append(all, e.describe(s)...)
		if e.report(s) {
			noticed++
		} else if s.excuse != "" {
			excused++
		}
	}
	evidence := fmt.Sprintf("tests notice %d of %s", noticed, check.Count(len(subjects)-excused, "changed function"))
	if noticed > 0 {
		pass.Measure(noticed, len(subjects)-excused)
	}
	pass.Evidence("%s", strings.TrimSuffix(fmt.Sprintf("%s; %d more excused", evidence, excused), "; 0 more excused"))
	return all
}

// report puts a function in the account, and says whether the tests notice it.
func (e *experimenter) report(s *subject) (isNoticed bool) {
	at := &pb.Location{Path: s.File.Path, Line: int32(s.Line), EndLine: int32(s.EndLine)}
	item := check.Item{Kind: check.Function, Name: s.FullName(), Location: at}
	finding := &pb.Finding{Location: at, Subjects: []string{s.FullName()}}
	switch miss := s.trialThat(unnoticed); {
	case errors.Is(s.err, errOutOfBudget):
		e.pass.Unread(item, pb.Reason_REASON_BUDGET, "the time for knock-outs ran out",
			"Run it again, which goes on from here if the cache is on. Or raise budget in .referee.yaml, or make the change smaller.")
		return false
	case s.err != nil:
		e.pass.Unread(item, pb.Reason_REASON_PREREQUISITE, s.err.Error(),
			"Make the tests pass in a copy of the repository, on the copy's own code. To do without, pass --skip knock-outs.")
		return false
	case s.doubt != "":
		e.pass.Forgone(item, pb.Reason_REASON_UNSUPPORTED, s.doubt, "Check yourself that it is tested.")
		return false
	case s.excuse != "":
	case s.isIdle:
		finding.Message = "No test runs " + s.FullName() + "."
		finding.Remedy = "Add a test that calls it, and asserts on what it returns or does."
		e.pass.Report(notRun, finding)
	case miss != nil:
		finding.Message = fmt.Sprintf("Every test passes when %s only %s. %s", s.FullName(), describe(miss.Constant), e.whoRuns(s))
		finding.Remedy = "Assert on what it returns or does, so that a test fails then."
		e.pass.Report(missed, finding)
	default:
		isNoticed = true
	}
	e.pass.Judged(item)
	return isNoticed
}

func describe(constant string) string {
	if constant == "" {
		return "returns"
	}
	return "returns " + check.Excerpt(strings.Join(strings.Fields(constant), " "), 80)
}

func (e *experimenter) whoRuns(s *subject) string {
	const shown = 5
	names := lists.Map(e.named(s.runBy), (*pb.TestOutcome).GetName)
	switch {
	case len(names) == 0:
		return "No test fails even when it throws."
	case len(names) > shown:
		return fmt.Sprintf("It is run by %s and %d more.", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return "It is run by " + strings.Join(names, ", ") + "."
}

func (e *experimenter) describe(s *subject) []*pb.KnockOut {
	trials := s.trials
	if trials == nil && s.isIdle {
		trials = []*trial{{Outcome: unnoticed}}
	} else if trials == nil {
		trials = []*trial{{}}
	}
	return lists.Map(trials, func(t *trial) *pb.KnockOut {
		described := &pb.KnockOut{
			Path: s.File.Path, Function: s.FullName(), Line: int32(s.Line), Constant: redact.Text(t.Constant),
			Outcome: t.Outcome, NoticedBy: e.named(t.NoticedBy), Excuse: s.excuse,
		}
		if t.Outcome == unnoticed {
			described.RunBy = e.named(s.runBy)
		}
		return described
	})
}
