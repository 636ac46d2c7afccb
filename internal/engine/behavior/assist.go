package behavior

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/drafting"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Drafter has a model draft steps for a brief, and gives notices of what became of them.
type Drafter func(context.Context, drafting.Brief) ([]*pb.Finding, error)

// Assist has steps drafted for the clauses without any, into a masked copy of the
// contract. It runs, launches and dials nothing, so it needs no leave and gives BLOCKED.
func Assist(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream, draft Drafter) (*pb.Report, error) {
	if scenarios.IsAsked(request) {
		return assistSpec(ctx, request, events, draft)
	}
	if request.GetContract() == nil {
		return nil, refusal.Invalid("assistance drafts steps into a behavior contract; give one")
	}
	j := newJob(request)
	if err := j.prepare(ctx); err != nil {
		return nil, j.maskRefusal(err)
	}
	r := newReview(j)
	notices, err := draft(ctx, j.brief(func(offered drafting.Draft) string { return r.offer(ctx, offered) }))
	if err != nil {
		return nil, err
	}
	var assisted *pb.Document
	if len(r.kept) > 0 {
		text, err := behaviordoc.WithDrafts(ctx, r.masked, r.kept)
		if err != nil {
			return nil, err
		}
		assisted = workspace.TextDocument(r.masked.GetPath(), text)
	}
	report, err := j.report(ctx, events, r.leaveUnrun)
	if err != nil {
		return nil, err
	}
	report.Notices = append(report.Notices, notices...)
	report.GetBehavior().AssistedContract, report.GetBehavior().StopReason = assisted, "assisted"
	return report, nil
}

func (r *review) leaveUnrun(_ context.Context, pass *check.Pass, c *clause) error {
	switch {
	case c.Misplaced != "":
		pass.Block("%s", c.Misplaced)
	case slices.ContainsFunc(r.kept, func(draft drafting.Draft) bool { return draft.Clause == c.GetId() }):
		pass.Block("its steps are a model's draft, which awaits review")
	case len(c.Steps) > 0:
		pass.Block("assistance runs no steps")
	case !c.TakesSteps():
		pass.Block("it has no steps, and can take none until it is a list item")
	default:
		pass.Block("it has no steps")
	}
	return nil
}

func (j *job) brief(offer func(drafting.Draft) string) drafting.Brief {
	mask := j.setting.Secrets.Text
	brief := drafting.Brief{
		Text: j.maskedContract(), TargetType: behaviordoc.TypeName(j.contract.Target.GetType()),
		Variables: j.contract.Variables, Offer: offer, Mask: mask,
	}
	for _, c := range j.clauses {
		if c.isJudged() && len(c.Steps) == 0 && c.TakesSteps() {
			brief.Open = append(brief.Open, &pb.Clause{Id: c.GetId(), Text: mask(c.GetText()), Location: c.GetLocation()})
		}
	}
	if j.api != nil {
		for _, operation := range j.api.Operations {
			brief.Operations = append(brief.Operations, mask(outline(j.api, operation)))
		}
	}
	return brief
}

// outline gives an operation on one line, with the fields that it takes and its statuses.
func outline(api *openapi.Document, operation *openapi.Operation) string {
	namesAt := func(path ...string) string {
		value := operation.Value
		for _, name := range path {
			value = api.Lookup(value, name)
		}
		var names []string
		for key := range value.Node.Pairs() {
			names = append(names, key.Text())
		}
		return strings.Join(names, ", ")
	}
	model := operation.Model
	return fmt.Sprintf("%s %s (%s); body fields: [%s]; statuses: [%s]", model.GetMethod(), model.GetPath(), model.GetSummary(),
		namesAt("requestBody", "content", "application/json", "schema", "properties"), namesAt("responses"))
}

// review checks a model's drafts as a run would read them.
type review struct {
	job    *job
	masked *pb.Document
	kept   []drafting.Draft
	// ahead holds the clauses that it has not come to, and savedBy and earlier what those before them leave.
	ahead   []*clause
	savedBy map[string]string
	earlier map[string]*clause
	// taken holds the names that the contract's own steps save.
	taken map[string]bool
	// mayRun says that the target, or the contract's own steps, call for commands.
	mayRun bool
}

func newReview(j *job) *review {
	r := &review{job: j, ahead: j.all, savedBy: map[string]string{}, earlier: map[string]*clause{}, taken: map[string]bool{}}
	r.masked, r.mayRun = workspace.TextDocument(j.document.GetPath(), j.maskedContract()), j.target.isProgram
	for _, c := range j.all { // Those that the request leaves out save names too.
		r.mayRun = r.mayRun || c.uses&step.Commands != 0
		for _, s := range c.steps {
			r.taken[s.Saves] = s.Saves != ""
		}
	}
	return r
}

// reach moves on to a clause.
func (r *review) reach(id string) *clause {
	for ; r.ahead[0].GetId() != id; r.ahead = r.ahead[1:] {
		r.earlier[r.ahead[0].GetId()] = r.ahead[0]
		for _, s := range r.ahead[0].steps {
			r.savedBy[s.Saves] = r.ahead[0].GetId()
		}
	}
	return r.ahead[0]
}

func (r *review) offer(ctx context.Context, draft drafting.Draft) (cause string) {
	c, secrets := &clause{Clause: r.reach(draft.Clause).Clause}, r.job.setting.Secrets
	savedBy := maps.Clone(r.savedBy)
	for i, text := range draft.Steps {
		if secrets.Known(text) != text {
			return fmt.Sprintf("step %d holds a secret", i+1)
		}
		s, err := step.Parse(text, c.GetLocation(), r.job.runner.Drivers)
		if err == nil {
			cause, err = r.objection(s), c.add(s, savedBy, r.earlier)
		}
		if err != nil {
			cause = cmp.Or(cause, "cannot be read: "+err.Error())
		}
		if cause != "" {
			return fmt.Sprintf("the step `%s` %s", check.Excerpt(secrets.Text(text), 120), check.Excerpt(secrets.Text(cause), 300))
		}
	}
	// A step that only blocks the clause is no evidence.
	if !step.Proves(slices.DeleteFunc(c.steps, (*step.Step).Blocks)) {
		return "its steps expect nothing"
	}
	if _, err := behaviordoc.WithDrafts(ctx, r.masked, []drafting.Draft{draft}); err != nil {
		return "its steps would not be read from the contract as they were written"
	}
	r.kept, r.savedBy = append(r.kept, draft), savedBy
	return ""
}

var shellVariable = lazy.Regexp(`\$\{?([A-Z_][A-Z\d_]*)`)

// objection says what a step would do that the contract's author has not allowed.
func (r *review) objection(s *step.Step) string {
	variables, runs := step.EnvNames(s.Text), s.Uses&step.Commands != 0
	if runs {
		for _, match := range shellVariable().FindAllStringSubmatch(s.Text, -1) {
			variables = append(variables, match[1])
		}
	}
	switch at := slices.IndexFunc(variables, func(name string) bool { return !slices.Contains(r.job.contract.Variables, name) }); {
	case s.ReadsSource != "":
		return "would read " + s.ReadsSource
	case s.Withholds != "":
		return "would keep the clause from being run"
	case at >= 0:
		return "names the variable " + variables[at] + ", which the contract does not allow"
	case runs && !r.mayRun:
		return "needs a command, and the contract runs none"
	case r.taken[s.Saves]:
		return "would replace " + s.Saves + ", which the contract's own steps save"
	}
	return ""
}
