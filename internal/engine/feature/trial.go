package feature

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/ties"
)

// tried is a clause of a behavior report, with its result.
type tried struct {
	*pb.Clause
	result *pb.CheckResult
}

func clausesOf(report *pb.Report) (all []tried) {
	for i, clause := range report.GetBehavior().GetClauses() {
		all = append(all, tried{clause, report.GetChecks()[i]})
	}
	return all
}

func (t tried) hasFailed() bool { return t.result.GetStatus() == pb.Status_STATUS_FAIL }

// weighTrial takes what the running app showed of a requirement and of the scenarios under it.
func (j *job) weighTrial(r *row) {
	report := j.trials[r.asked.Feature]
	clauses := clausesOf(report)
	var held []tried
	for _, statement := range report.GetBehavior().GetSpec().GetStatements() {
		isOwn := statement.GetKind() == check.Requirement && statement.GetId() == r.asked.GetId()
		if !isOwn && !slices.Contains(statement.GetRequirementIds(), r.asked.GetId()) {
			continue
		}
		own := lists.Filter(clauses, func(t tried) bool { return slices.Contains(statement.GetClauseIds(), t.GetId()) })
		for _, t := range lists.Filter(own, tried.hasFailed) {
			r.faultBy(t)
		}
		hasHeld := statement.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_HELD
		switch {
		case isOwn && hasHeld:
			held = own
		case isOwn:
			r.untried = statement.GetCause()
		case hasHeld:
			r.note(speaksFor, statement.GetLocation(), "its scenario held on the running app: %s", check.Excerpt(statement.GetText(), 100))
		}
	}
	r.weighOperations(clauses, j.ties.SurfaceOf(r.asked.Feature))
	if held != nil {
		r.weighHeld(held)
	}
}

// weighHeld counts probes that held only if they show each status and number that the requirement states.
func (r *row) weighHeld(held []tried) {
	if lacking := unshown(r.asked.Wording(), held); lacking != "" {
		r.untried = "the probes that held did not try " + lacking
		return
	}
	for _, t := range held {
		r.show(nil, "the running app passed: %s", claimOf(t))
	}
}

// existence matches the clauses that show an operation to do its own work.
var existence = lazy.Regexp(`^(?:behavior|probe-(?:read-back|listing|update|deletion|effect))-[0-9a-f]{8}$`)

// weighOperations holds it against a requirement if an operation that it needs does not work at all.
func (r *row) weighOperations(clauses []tried, surface *ties.Surface) {
	for _, t := range lists.Filter(clauses, tried.hasFailed) {
		isOwn := slices.ContainsFunc(lists.FlatMap(t.GetOperations(), surface.At), func(o *ties.Operation) bool {
			return slices.Contains(r.tie.Operations, o)
		})
		switch {
		case !isOwn || slices.Contains(t.GetTriedIds(), r.asked.GetId()):
		case existence().MatchString(t.GetId()) && r.tie.IsPlain, sharesSubject(t, r):
			r.faultBy(t)
		default:
			r.note(saysNothing, nil, "its operation failed another probe: %s", claimOf(t))
		}
	}
}

var queryName = lazy.Regexp(`[?&](\w+)=`)

// sharesSubject reports whether a probe failed on a query parameter that the requirement names.
func sharesSubject(t tried, r *row) bool {
	if !strings.HasPrefix(t.GetId(), "probe-filter") {
		return false
	}
	steps := lists.Find(t.result.GetFindings(), check.Fails).GetReproductionSteps()
	reads := lists.Filter(steps, func(step string) bool { return strings.HasPrefix(step, "GET ") })
	last := strings.Join(reads[max(len(reads)-1, 0):], "")
	words := strings.Fields(strings.ToLower(identifierGap().ReplaceAllString(r.asked.Wording(), " ")))
	return slices.ContainsFunc(queryName().FindAllStringSubmatch(last, -1), func(match []string) bool {
		return slices.Contains(words, strings.ToLower(match[1]))
	})
}

var identifierGap = lazy.Regexp(`\W+`)

func (r *row) hasFaultBy(t tried) bool { return slices.Contains(r.failed, t.GetId()) }

func (r *row) faultBy(t tried) {
	if r.hasFaultBy(t) {
		return
	}
	r.failed = append(r.failed, t.GetId())
	what := "on the running app, " + strings.TrimSuffix(t.result.GetEvidence(), ".")
	at := r.GetLocation()
	if len(r.tie.Operations) > 0 && r.tie.Operations[0].Endpoint != nil {
		at = r.tie.Operations[0].Endpoint.At
	}
	finding := lists.Find(t.result.GetFindings(), check.Fails)
	r.fault(requirementBroken, at, what, "Make this hold: "+r.GetText(), finding.GetReproductionSteps()...)
}

func claimOf(t tried) string { return strings.TrimSuffix(t.GetText(), ".") }

// figure matches a number that is no part of a name, an id or a version.
var figure = lazy.Regexp(`(?:^|[^\w.-])(\d+(?:\.\d+)?)\b`)

func figuresIn(text string) (figures []float64) {
	for _, match := range figure().FindAllStringSubmatch(strings.ReplaceAll(text, ",000", "000"), -1) {
		number, _ := strconv.ParseFloat(match[1], 64) // The pattern matches only numbers.
		figures = append(figures, number)
	}
	return figures
}

// unshown names a status or a bound of a text that no clause sent or expected. A bound is tried by the value just past it too.
func unshown(text string, clauses []tried) string {
	var statuses, said []string
	for _, action := range lists.FlatMap(clauses, tried.GetActions) {
		statuses = append(statuses, action.GetStatuses()...)
		said = slices.Concat(said, []string{action.GetStep()}, lists.Map(action.GetValues(), (*pb.ExpectedValue).GetValue))
	}
	sent := figuresIn(strings.Join(slices.Concat(statuses, said), " "))
	for _, stated := range figuresIn(text) {
		isNear := func(value float64) bool { return math.Abs(value-stated) <= 1 }
		isSuccess := stated == 200 || stated == 201 || stated == 204
		if stated >= 400 && stated < 600 && !slices.Contains(sent, stated) || !slices.ContainsFunc(sent, isNear) && !isSuccess && stated > 1 {
			return fmt.Sprint(stated)
		}
	}
	return ""
}
