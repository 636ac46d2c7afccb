package feature

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/proof"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/spec/pins"
)

var (
	requirementBroken = rules.Error("check.broken", "The running app or a test contradicts a requirement.",
		"Evidence against a requirement beats any evidence for it. Reproduce the failure, and mend the code.")
	notBuilt = rules.Error("check.not-built", "A requirement's route is missing, or its handler is a stub.",
		"The code does not have what the requirement asks for. Build it.")
	notFound = rules.Warning("check.not-found", "Nothing in the code looks like a requirement.",
		"It is unproven, and seems not to be built. Build it with a test. If it is built, pin its operation or its test.")
	notShown = rules.Warning("check.unproven", "A requirement may be built, and nothing shows it.",
		"An id or a tick is only a claim. Add a test that fails without the rule, or steps for the running app.")
	needsPerson = rules.Warning("check.needs-sign-off", "No machine can check a requirement.",
		"Have a person sign it off in the pins, or write a test that measures it.")
	openQuestion = rules.Warning("check.open-question", "The spec marks a requirement as needing clarification.",
		"What is not settled cannot be done. Have a person answer the question in the spec.")
)

// isBeyondMachines only chooses the advice. Any requirement may be signed off, and any may be shown by a test.
var isBeyondMachines = lazy.Regexp(
	`(?i)\b(?:retain\w*|retention|archiv\w+ for|years?|months?|usab\w+|intuitive|user.friendly|accessib\w+|` +
		`responsive|concurrent|load|latency|throughput|uptime|availab\w+|scal\w+|per second|(?:milli)?seconds?|ms|compl(?:y|ian\w+)|` +
		`at rest|in transit|backups?|document\w+)\b`)

func checkRequirements(ctx context.Context, pass *check.Pass, j *job) error {
	byGoal := map[*proof.Goal]*row{}
	var goals []*proof.Goal
	for _, r := range j.rows {
		j.weighRoutes(r)
		if r.weighSignOff(); r.asked.Parts == nil {
			goals = append(goals, r.goal())
			byGoal[goals[len(goals)-1]] = r
		}
	}
	results, err := proof.Run(ctx, pass, proof.Input{Bench: j.gate.Bench(), Store: j.ties.Store, Server: j.ties.Server, Goals: goals})
	if err != nil {
		return err
	}
	for _, goal := range goals {
		byGoal[goal].weighTests(results[goal])
		j.settle(pass, byGoal[goal])
	}
	counts, unclaimed := map[pb.Standing]int{}, 0
	for _, r := range j.rows {
		if r.asked.Parts != nil {
			j.settleStory(r)
		}
		if r.Unclaimed = r.GetUnclaimed() && r.GetStanding() == unproven; r.GetUnclaimed() {
			unclaimed++
			pass.LeftOut(r.asked.Item(), pb.Reason_REASON_NOT_CHOSEN, "no ticked task claims it")
		} else {
			counts[r.GetStanding()]++
		}
	}
	said := fmt.Sprintf("%s done, %d broken, %d unproven", pass.Measure(counts[done], len(j.rows)-unclaimed), counts[broken], counts[unproven])
	switch {
	case unclaimed == len(j.rows):
		pass.Skip("none is claimed to be done")
	case counts[unproven] > 0:
		pass.Block("%s", said)
	default:
		pass.Evidence("%s", said)
	}
	return nil
}

// settle gives a row its standing, and reports what is to be done about it.
func (j *job) settle(pass *check.Pass, r *row) {
	report := func(rule check.Rule, at *pb.Location, why, remedy string) {
		if r.Standing, r.Summary = unproven, redact.Text(why); !r.GetUnclaimed() && rule.ID != "" {
			finding := r.finding(at, fmt.Sprintf("%s is unproven: %s.", r.GetId(), strings.TrimSuffix(why, ".")), remedy)
			finding.ReproductionSteps = r.tests.Reproduce
			pass.Report(rule, finding)
		}
	}
	owed := lists.Find(r.tie.Tasks, (*features.Task).IsOwed)
	switch {
	case r.faults != nil:
		r.Standing = broken
		pass.Revise(func(result *pb.CheckResult) { result.Findings = append(result.Findings, r.faults...) })
	case r.contradiction != "":
		r.Standing, r.Summary = broken, r.contradiction
	case r.asked.Question != "":
		report(openQuestion, nil, "the spec asks for clarification ("+r.asked.Question+")",
			"Have a person settle it, and reword the requirement.")
	case owed != nil:
		report(check.Rule{}, nil, r.note(saysNothing, owed.At, "its task %s is open", owed.ID), "") // The task's own finding says what to do.
	case r.lacksRoute():
		report(notFound, nil, "no route was found for "+strings.Join(r.GetOperations(), " or "), "Build it, with a test that calls it.")
	case r.shownBy != "":
		r.Standing, r.Summary = done, r.shownBy
	case r.GetUnclaimed():
		report(check.Rule{}, nil, "no ticked task claims it", "")
	case slices.Contains(r.asked.Feature.Qualities, r.asked):
		report(needsPerson, nil, "the spec calls it non-functional", "Have a person sign it off. "+r.signOffForm())
	default:
		why, remedy := r.whyUnshown()
		switch {
		case r.tests.LooksBuilt || j.gate.Bench().Obstacle != "" || r.tie.IsPlain && r.tie.Operations != nil:
			report(notShown, r.tests.BuiltAt, why, cmp.Or(remedy, "Add a test that fails without it.")+j.suggest(r))
		case r.tie.Operations == nil && isBeyondMachines().MatchString(r.asked.Wording()):
			report(needsPerson, nil, why, "Add a test that measures it, or have a person sign it off. "+r.signOffForm())
		case j.isShipped(r.asked.Feature):
			report(notShown, nil, why, "Its spec says that it is built. Add a test that fails without it, or build it if it is not."+j.suggest(r))
		default:
			report(notFound, nil, why, cmp.Or(remedy, "Build it, with a test that fails without it.")+j.suggest(r))
		}
	}
}

// isShipped reports whether a spec is one of OpenSpec's main ones, which tell what the product does, and the change leaves it alone.
func (j *job) isShipped(f *features.Feature) bool {
	return f.Capability != "" && !f.IsDelta() && (j.code.Change == nil || j.code.Change.Files[f.GetPath()] == nil)
}

// whyUnshown takes the first sentence of the experiments' answer for the cause, and the rest for the remedy.
func (r *row) whyUnshown() (why, remedy string) {
	if r.untried != "" {
		r.note(saysNothing, nil, "on the running app: %s", r.untried)
	}
	why, remedy, _ = strings.Cut(cmp.Or(r.tests.Gap, r.untried, "nothing tries it"), ". ")
	if first, _, _ := strings.Cut(why, " "); slices.Contains([]string{"No", "It", "The", "Its", "Much"}, first) {
		why = strings.ToLower(first) + why[len(first):]
	}
	return why, remedy
}

func (r *row) signOffForm() string {
	return "This goes into " + r.asked.Feature.PinsPath() + ":\n" + pins.SignOffForm(r.asked.Requirement)
}

// suggest offers the probable operations and tests as a pin, and gives the words for a remedy.
func (j *job) suggest(r *row) string {
	link := &pb.SuggestedLink{RequirementId: r.GetId(), PinsPath: r.asked.Feature.PinsPath()}
	link.Operations = ties.Routes(lists.Filter(r.tie.Probable, func(o *ties.Operation) bool { return o.Endpoint != nil }))
	if r.tie.Tests == nil {
		link.Tests = r.tests.SuggestedTests
	}
	isPinned := r.asked.GetPin() != nil && r.asked.GetPin().GetModel() == "" || r.asked.GetPinnedTests() != nil
	if link.Pin = pins.LinkEntry(r.asked.Requirement, link.GetOperations(), link.GetTests()); link.GetPin() == "" || isPinned ||
		r.asked.Interaction != nil {
		return ""
	}
	j.details.Suggestions = append(j.details.Suggestions, link)
	return fmt.Sprintf(" If it is already done by %s, give --accept-links, or put this into %s:\nrequirements:\n%s",
		strings.Join(slices.Concat(link.GetOperations(), link.GetTests()), " and "), link.GetPinsPath(), strings.TrimSuffix(link.GetPin(), "\n"))
}

// settleStory makes a Kiro story stand as its worst criterion does.
func (j *job) settleStory(story *row) {
	story.Standing, story.Summary, story.Unclaimed = done, "all its criteria are done", story.GetUnclaimed() || j.request.GetClaimed()
	isPart := lists.Set[*features.Requirement](story.asked.Parts)
	for _, r := range j.rows {
		if isPart[r.asked] && r.GetStanding() != done && story.GetStanding() != broken {
			story.Standing, story.Summary = r.GetStanding(), fmt.Sprintf("its criterion %s is not done", r.GetId())
			story.Unclaimed = story.GetUnclaimed() && r.GetUnclaimed()
		}
	}
}
