package behavior

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// unrunJob reads a request of which nothing will be run, so its target needs no address.
func unrunJob(ctx context.Context, request *pb.ValidateBehaviorRequest) (*job, error) {
	request = proto.CloneOf(request)
	if request.Only = nil; request.GetOpenapi() != nil {
		request.Url = cmp.Or(request.GetUrl(), "http://localhost")
	}
	j := newJob(request)
	return j, j.maskRefusal(j.prepare(ctx))
}

// CheckSteps refuses an agent's steps for the spec's statements, where a model's would be dropped. It runs nothing.
func CheckSteps(ctx context.Context, request *pb.ValidateBehaviorRequest, drafts []drafting.Draft) error {
	j, err := unrunJob(ctx, request)
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		if cause := j.flawOf(draft); cause != "" {
			return refusal.Invalid("no steps were saved, because of %s: %s", check.Excerpt(draft.Clause, 60), cause)
		}
	}
	return nil
}

// flawOf says why a draft may not be saved. It may build on the setup and on nothing else, since other steps may go stale.
func (j *job) flawOf(draft drafting.Draft) string {
	statement, secrets := j.spec.Find(draft.Clause), j.setting.Secrets
	if statement == nil {
		return "the spec has no such statement; a call without steps lists those that were not tried"
	}
	r, savedBy, setup := newReview(j), map[string]string{}, map[string]*clause{}
	clear(r.taken)
	for _, c := range lists.Filter(j.all, (*clause).isSetup) {
		setup[c.GetId()] = c
		for _, s := range c.steps {
			savedBy[s.Saves], r.taken[s.Saves] = c.GetId(), s.Saves != ""
		}
	}
	c := &clause{Clause: statement.Clause(nil)}
	for i, text := range draft.Steps {
		if secrets.Known(text) != text {
			return fmt.Sprintf("step %d holds a secret", i+1)
		}
		cause := ""
		s, err := step.Parse(text, statement.GetLocation(), j.runner.Drivers)
		if err == nil {
			cause, err = r.objection(s), c.add(s, savedBy, setup)
		}
		if err != nil {
			cause = cmp.Or(cause, "cannot be read: "+err.Error())
		}
		if cause != "" {
			return fmt.Sprintf("the step `%s` %s", check.Excerpt(secrets.Text(text), 120), check.Excerpt(secrets.Text(cause), 300))
		}
	}
	if slices.ContainsFunc(c.steps, (*step.Step).Blocks) || !step.Proves(c.steps) {
		return "its steps expect nothing"
	}
	return ""
}

// assistSpec has steps drafted for the statements that have no clause. The report holds them, for the caller to save.
func assistSpec(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream, draft Drafter) (*pb.Report, error) {
	j, err := unrunJob(ctx, request)
	if err != nil {
		return nil, err
	}
	brief, err := j.specBrief(ctx, request.GetOnly())
	if err != nil {
		return nil, err
	}
	notices, err := draft(ctx, brief)
	if err != nil {
		return nil, err
	}
	report, err := j.report(ctx, events, func(_ context.Context, pass *check.Pass, c *clause) error {
		if pass.Block("it has no steps"); len(j.spec.Find(c.GetId()).GetDraftedSteps()) > 0 {
			pass.Block("its steps are a model's draft, which awaits review")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	report.Notices, report.GetBehavior().StopReason = notices, "assisted"
	return report, nil
}

// specBrief makes the open statements the job's only clauses. Scenarios come first, since one call takes only so many.
func (j *job) specBrief(ctx context.Context, only []string) (drafting.Brief, error) {
	brief := j.brief(func(draft drafting.Draft) string {
		cause := j.flawOf(draft)
		if _, err := scenarios.WithSteps(ctx, j.request, []drafting.Draft{draft}); err != nil {
			cause = cmp.Or(cause, "its steps would not be read as they were written")
		}
		if statement := j.spec.Find(draft.Clause); cause == "" {
			statement.DraftedBy, statement.DraftedSteps = draft.Model, draft.Steps
		}
		return cause
	})
	if j.request.GetContract() == nil { // The probes tell a model less than the spec does.
		text, _ := workspace.Text(cmp.Or(append([]*pb.Document{j.request.GetSource()}, j.request.GetFeatures()...)...))
		brief.Text = brief.Mask(text)
	}
	chosen := j.spec.FindAll(only...)
	if len(chosen) < len(only) {
		return brief, refusal.Invalid("with a spec, --assist takes in --only the ids of its statements, such as FR-001 or scenario-24c2f806")
	}
	brief.Open, j.clauses = nil, nil
	for _, statement := range slices.SortedStableFunc(slices.Values(j.spec.Statements), func(a, b *scenarios.Statement) int {
		return cmp.Compare(b.GetKind(), a.GetKind())
	}) {
		if statement.IsRead() && j.byID[statement.GetOwnClauseId()] == nil && (len(only) == 0 || slices.Contains(chosen, statement)) {
			c := &clause{Clause: statement.Clause(nil)}
			j.clauses = append(j.clauses, c)
			brief.Open = append(brief.Open, &pb.Clause{Id: c.GetId(), Text: brief.Mask(c.GetText()), Location: c.GetLocation()})
		}
	}
	return brief, nil
}
