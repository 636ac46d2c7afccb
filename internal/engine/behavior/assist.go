package behavior

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/drafting"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Drafter has a model draft steps for a brief, and gives notices of what became of them.
type Drafter func(context.Context, drafting.Brief) ([]*pb.Finding, error)

// Assist has steps drafted for the clauses without any, into a masked copy of the
// contract. It runs, launches and dials nothing, so it needs no leave and gives BLOCKED.
func Assist(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream, draft Drafter) (*pb.Report, error) {
	if request.GetContract() == nil {
		return nil, refusal.At(refusal.RequestInvalid, nil, "assistance drafts steps into a behavior contract; give one")
	}
	j := newJob(request)
	r, err := newReview(ctx, j)
	if err != nil {
		return nil, j.maskRefusal(err)
	}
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
	var checks []check.Check[*review]
	for _, c := range j.clauses {
		checks = append(checks, check.Check[*review]{ID: c.GetId(), Title: j.setting.Secrets.Text(c.GetText()), Run: c.leaveUnrun})
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_BEHAVIOR, checks, r)
	if err != nil {
		return nil, err
	}
	j.stopReason = assistedOnly
	report = j.conclude(report)
	report.Notices, report.GetBehavior().AssistedContract = append(report.Notices, notices...), assisted
	return report, nil
}

const assistedOnly = "assisted"

// isJudged tells a clause that a run would judge from one that it would leave out.
func (c *clause) isJudged() bool { return c.exclusion == "" }

func (c *clause) leaveUnrun(_ context.Context, pass *check.Pass, r *review) error {
	switch {
	case !c.isJudged():
		setStatus(pass, pb.Status_STATUS_OUT_OF_SCOPE)
		pass.Evidence("%s", c.exclusion)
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
	c.settle(pass, r.job)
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
