package feature

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/proof"
	"github.com/specreferee/referee/internal/code/ties"
)

// Short names for the standings, and for what a piece of evidence says.
const (
	done     = pb.Standing_STANDING_DONE
	broken   = pb.Standing_STANDING_BROKEN
	unproven = pb.Standing_STANDING_UNPROVEN
	open     = pb.Standing_STANDING_OPEN

	speaksFor     = pb.LinkState_LINK_STATE_HOLDS
	speaksAgainst = pb.LinkState_LINK_STATE_BROKEN
	saysNothing   = pb.LinkState_LINK_STATE_NOT_CHECKED
)

// row is a requirement, with the evidence so far.
type row struct {
	*pb.RequirementVerdict
	asked *features.Requirement
	tie   *ties.Tie
	// shownBy says what shows all of it, if anything does.
	shownBy string
	// faults hold what speaks against it.
	faults []*pb.Finding
	// failed holds the ids of the probes among those.
	failed []string
	// contradiction is a detail on which it disagrees with the contract, the data model or the code.
	contradiction string
	// untried says why the running app did not show it.
	untried string
	tests   *proof.Result
}

func (j *job) newRow(asked *features.Requirement) *row {
	r := &row{asked: asked, tie: j.ties.Of(asked), tests: &proof.Result{}}
	r.RequirementVerdict = &pb.RequirementVerdict{
		Id: redact.Text(asked.Name), Text: redact.Text(asked.GetText()), Location: asked.GetLocation(), Operations: ties.Routes(r.tie.Operations),
	}
	if r.tie.IsByLead && r.tie.Probable != nil {
		r.note(saysNothing, r.tie.Probable[0].At, "its words are closest to %s",
			strings.Join(slices.Compact(ties.Routes(r.tie.Probable)), " and "))
	} else {
		r.Operations = append(r.Operations, ties.Routes(r.tie.Probable)...)
	}
	r.Unclaimed = j.request.GetClaimed() && !r.isClaimed()
	return r
}

// isClaimed reports whether ticks say that it is done: those of all its own tasks or, where none cites it, of all the feature's.
func (r *row) isClaimed() bool {
	if own := lists.Filter(r.tie.Tasks, func(t *features.Task) bool { return t.IsTicked() || t.IsOwed() }); own != nil {
		return !slices.ContainsFunc(own, (*features.Task).IsOwed)
	}
	return isClaimed(r.asked.Feature)
}

func (r *row) note(state pb.LinkState, at *pb.Location, format string, args ...any) string {
	text := redact.Text(fmt.Sprintf(format, args...))
	r.Evidence = append(r.Evidence, &pb.LinkEvidence{Text: text, Location: at, State: state})
	return text
}

// show adds evidence that is enough by itself.
func (r *row) show(at *pb.Location, format string, args ...any) {
	r.shownBy = cmp.Or(r.shownBy, r.note(speaksFor, at, format, args...))
}

// fault adds evidence against it.
func (r *row) fault(rule check.Rule, at *pb.Location, what, remedy string, reproduction ...string) {
	what = r.note(speaksAgainst, at, "%s", what)
	finding := rule.Finding(r.finding(at, r.GetId()+" is broken: "+what+".", remedy))
	finding.ReproductionSteps = reproduction
	r.faults, r.Summary = append(r.faults, finding), cmp.Or(r.GetSummary(), what)
}

func (r *row) finding(at *pb.Location, message, remedy string) *pb.Finding {
	finding := &pb.Finding{
		Message: message, Remedy: remedy, Location: cmp.Or(at, r.GetLocation()), Fingerprint: r.asked.Feature.GetPath(),
		Subjects: []string{r.GetId()}, RequirementIds: []string{r.GetId()},
	}
	if finding.GetLocation() != r.GetLocation() {
		finding.RelatedLocations = []*pb.Location{r.GetLocation()}
	}
	return finding
}

// weighRoutes looks for what the code plainly lacks. A link by wording alone is too weak to break a requirement by a missing route.
func (j *job) weighRoutes(r *row) {
	for _, route := range r.tie.Absent {
		if j.ties.Lacks(route) && !r.GetUnclaimed() {
			r.fault(notBuilt, nil, "no route serves "+route, "Add the route.")
		} else {
			r.note(saysNothing, nil, "no route was found for %s", route)
		}
	}
	for _, o := range r.tie.Operations {
		switch {
		case o.Endpoint != nil:
			j.weighHandler(r, o)
		case o.IsUnserved() && r.tie.IsStated && !o.IsGuess() && !r.GetUnclaimed():
			r.fault(notBuilt, o.At, "no route serves "+o.Route, "Add the route.")
		default:
			r.note(saysNothing, o.At, "no route was found for %s", o.Route)
		}
	}
}

func (j *job) weighHandler(r *row, o *ties.Operation) {
	work := j.ties.Server.Work(o.Endpoint)
	at := slices.IndexFunc(work, func(callee parity.Callee) bool { return j.ties.IsStub(callee.At) })
	switch {
	case at < 0:
		r.note(saysNothing, o.Endpoint.At, "%s is its route", o.Route)
	case j.isWaived(work[at].At):
		r.note(saysNothing, work[at].At, "%s, behind %s, looks like a stub and is waived", work[at].Name, o.Route)
	default:
		name := cmp.Or(work[at].Name, "an inline function")
		r.fault(notBuilt, work[at].At, fmt.Sprintf("%s, behind %s, is a stub", name, o.Route), "Make it do the work.")
	}
}

func (j *job) isWaived(at *pb.Location) bool {
	const reach = 3 // A waiver stands on a declaration, above it or at the start of its body.
	for _, waiver := range j.gate.Bench().Waivers {
		if distance := waiver.At.GetLine() - at.GetLine(); waiver.At.GetPath() == at.GetPath() && -reach <= distance && distance <= reach {
			return true
		}
	}
	return false
}

// lacksRoute reports whether something that it surely needs was not found, whatever else shows.
func (r *row) lacksRoute() bool {
	return slices.ContainsFunc(r.tie.Operations, func(o *ties.Operation) bool { return o.IsUnserved() && !o.IsGuess() })
}

func (r *row) weighSignOff() {
	switch given := r.asked.GetSignOff(); {
	case given == nil:
	case given.GetStale():
		r.note(saysNothing, given.GetLocation(), "%s signed off other wording", given.GetBy())
	default:
		r.show(given.GetLocation(), "%s signed it off", given.GetBy())
	}
}

// goal is what the experiments are asked to show of it.
func (r *row) goal() *proof.Goal {
	return &proof.Goal{
		Requirement: r.asked, Endpoints: ties.Endpoints(r.tie.Operations), Likely: ties.Endpoints(r.tie.Likely), IsPlain: r.tie.IsPlain,
		Claimed: r.tie.Tests, Files: lists.FlatMap(r.tie.Tasks, func(t *features.Task) []string { return t.Files }),
		IsSettled: r.shownBy != "" || r.faults != nil || r.contradiction != "" || r.GetUnclaimed() || r.asked.Question != "",
	}
}

func (r *row) weighTests(result *proof.Result) {
	r.tests = result
	for _, evidence := range result.Evidence {
		switch {
		case result.Against && evidence.GetState() == speaksAgainst:
			r.fault(requirementBroken, evidence.GetLocation(), evidence.GetText(), "Make the test pass.", result.Reproduce...)
		case result.Shown && evidence.GetState() == speaksFor:
			r.show(evidence.GetLocation(), "%s", evidence.GetText())
		default:
			r.note(evidence.GetState(), evidence.GetLocation(), "%s", evidence.GetText())
		}
	}
	for _, o := range r.tie.Likely {
		if o.Endpoint != nil && slices.Contains(result.Confirmed, o.Endpoint) && !slices.Contains(r.Operations, o.Route) {
			r.Operations = append(r.Operations, o.Route)
		}
	}
}
