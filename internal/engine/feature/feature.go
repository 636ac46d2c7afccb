// Package feature says whether a feature is done. It has the other engines check the contract, gate the change and probe
// the app, and joins their evidence into one answer for each requirement.
package feature

import (
	"context"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/proof"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/engine/feature/goal"
)

// Engines holds the others, which the service hands over.
type Engines struct {
	Validate func(context.Context, *pb.ValidateContractRequest, *check.Stream) (*pb.Report, error)
	OpenGate func(context.Context, *pb.RunGateRequest) (Gate, error)
	Probe    func(context.Context, *pb.ValidateBehaviorRequest, *check.Stream) (*pb.Report, error)
}

// Gate is a run of the gate whose fork outlasts its verdict.
type Gate interface {
	JudgeApart(context.Context, *check.Stream) (*pb.Report, error)
	Serve(ctx context.Context, pass *check.Pass, visit func(url string)) (whyNone string)
	Bench() *lab.Bench
	Close()
}

// job is what the steps of one check share.
type job struct {
	Engines
	request *pb.CheckFeatureRequest
	record  *pb.CheckRecord
	gate    Gate
	code    *codebase.Codebase
	set     *features.Set
	features.Choice
	ties    *ties.Code
	goal    *goal.Keeper
	rows    []*row
	details *pb.FeatureDetails
	// trials holds the report of the probes that were run with each feature's spec, and noApp says why there are none.
	trials map[*features.Feature]*pb.Report
	noApp  string
	// codeBlock is the first thing that the gate could not check, which the others mostly follow from.
	codeBlock string
	// began is a time before any file was read, and inputs is the key of all that the check depends on.
	began  time.Time
	inputs string
}

// Run judges the folder at the request's path, which the caller has allowed, and brings the record up to date.
// A refusal comes before the first event.
func Run(ctx context.Context, request *pb.CheckFeatureRequest, record *pb.CheckRecord, engines Engines, events *check.Stream,
) (_ *pb.Report, err error) {
	j := &job{Engines: engines, request: request, record: record, trials: map[*features.Feature]*pb.Report{}, began: time.Now()}
	if j.gate, err = j.openGate(ctx); err != nil {
		return nil, err
	}
	defer j.gate.Close()
	j.code = j.gate.Bench().Code
	if j.set, err = features.Find(ctx, j.code); err != nil {
		return nil, err
	}
	if j.Choice, err = j.set.Choose(ctx, request.GetFeature()); err != nil {
		return nil, err
	}
	j.details = &pb.FeatureDetails{ChosenBy: redact.Text(j.How), Partial: request.GetClaimed(), Scope: j.code.Scope}
	steps := []check.Check[*job]{
		{ID: "spec", Title: "Spec", Run: checkSpec},
		{ID: "contract", Title: "Contract", Run: checkContracts},
		{ID: "details", Title: "Details agree", Run: checkDetails},
		{ID: "code", Title: "Code and tests", Run: checkCode},
		{ID: "app", Title: "Running app", Run: checkApp},
		{ID: "tasks", Title: "Tasks", Run: checkTasks},
		{ID: "requirements", Title: "Requirements", Run: checkRequirements},
		{ID: "scenarios", Title: "Scenarios", Run: checkScenarios},
		{ID: "goal", Title: "Goal unchanged", Run: checkGoal},
	}
	for i := range steps {
		steps[i].Accepted = request.GetAccept()
	}
	earlier := proto.CloneOf(record)
	report, isKept, err := check.RunUnlessKept(ctx, events, pb.Engine_ENGINE_CHECK, steps, j, func() *pb.Report { return j.recall(ctx) })
	if err != nil || isKept {
		return report, err
	}
	j.conclude(ctx, report)
	j.keep(ctx, report, earlier, steps[len(steps)-1])
	return report, nil
}

// checkSpec reads the code and links it to the requirements, which the later steps build on.
func checkSpec(ctx context.Context, pass *check.Pass, j *job) error {
	j.set.FindContracts(ctx)
	j.ties = ties.Read(ctx, j.code, j.set, append(slices.Clone(proof.Facts), ties.TestWords)...)
	j.set.Account(pass, j.Features, j.IsAll)
	for _, f := range j.Features {
		j.details.Specs = append(j.details.Specs, &pb.CheckedSpec{
			Feature: f.Name, Path: f.GetPath(), Title: redact.Text(f.GetTitle()),
			Contracts: lists.Map(f.Contracts, func(c *features.Contract) string { return c.Path }),
		})
		for _, r := range slices.Concat(f.Requirements, f.Qualities) {
			j.rows = append(j.rows, j.newRow(r))
			pass.Judged(r.Item())
		}
	}
	pass.Evidence("%s with %s and %s; %s", check.Count(len(j.Features), "spec"),
		check.Count(len(j.rows), "requirement"), check.Count(len(j.Tasks), "task"), j.How)
	return nil
}

func (j *job) conclude(ctx context.Context, report *pb.Report) {
	report.Details, report.Notices = &pb.Report_Feature{Feature: j.details}, check.Settle(j.set.Notices)
	report.Tree = codebase.ReadTree(ctx, j.code.Dir).Stamp()
	if j.code.Change != nil {
		j.details.BaseCommit = j.code.Change.Base
	}
	j.details.Requirements = lists.Map(j.rows, func(r *row) *pb.RequirementVerdict { return r.RequirementVerdict })
	j.sumUp(report)
}

// sumUp says what follows from the steps' results, and brings the record up to date.
func (j *job) sumUp(report *pb.Report) {
	j.details.NextSteps, j.details.Escalation = nextSteps(report, j.codeBlock), pb.Escalation_ESCALATION_UNSPECIFIED
	needsReview := func(finding *pb.Finding) bool { return finding.GetReview() == pb.Review_REVIEW_NEEDED }
	if slices.ContainsFunc(lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings), needsReview) {
		j.details.Escalation = pb.Escalation_ESCALATION_REVIEW_NEEDED
	}
	j.goal.Remember(report, j.standings())
}

// standings says how each requirement and task that was judged stands.
func (j *job) standings() goal.Standings {
	all := goal.Standings{Requirements: map[*features.Requirement]pb.Standing{}, Tasks: map[*features.Task]pb.Standing{}}
	for _, r := range j.rows {
		all.Requirements[r.asked] = r.GetStanding()
	}
	for i, t := range j.Tasks {
		all.Tasks[t] = j.details.GetTasks()[i].GetStanding()
	}
	return all
}

func checkGoal(ctx context.Context, pass *check.Pass, j *job) error {
	j.goal = goal.NewKeeper(ctx, j.gate.Bench(), j.set, j.record)
	if j.request.GetFeature() != "" {
		j.goal.Narrow(j.Features)
	}
	j.details.Reliances = j.goal.Check(ctx, pass, j.Features)
	return nil
}

// relay passes on what another engine is doing as the progress of a step.
func relay(pass *check.Pass) *check.Stream {
	return check.NewStream(func(event *pb.Event) error {
		if progress := event.GetProgress(); progress != nil {
			pass.Progress("%s", progress.GetMessage())
		}
		return nil
	})
}

var rules check.RuleSet

// Rules lists every rule that a check reports by, beside those of the engines that it runs.
func Rules() []check.Rule { return slices.Concat(rules, goal.Rules()) }
