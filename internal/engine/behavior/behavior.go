// Package behavior judges a running product from outside, against a behavior contract.
package behavior

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/scratch"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/command"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/engine/behavior/web"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var noClauses = rules.Note("behavior.no-clauses", "The contract has nothing to run.",
	"An empty contract shows nothing. Add tasks with steps, or have a contract written with `--openapi` or `--request`.")

// Engine runs behavior contracts, within what its owner allows.
type Engine struct {
	Targets   egress.Rules
	AllowExec bool
}

// job is one run.
type job struct {
	request  *pb.ValidateBehaviorRequest
	document *pb.Document
	contract *behaviordoc.Contract
	api      *openapi.Document
	spec     *scenarios.Spec
	// Of all its clauses, the request chose some and left the others unchosen.
	all, clauses, unchosen []*clause
	byID                   map[string]*clause
	setting                *step.Setting
	runner                 *step.Runner
	target                 *target
	// supplied holds only the secrets that came with the request.
	supplied redact.Secrets
	// fixtures holds, by name, the request's files that the contract allows.
	fixtures map[string]*pb.Document
	// stop says what source would be read, for which no step may run.
	stop string
	// passed holds the clauses whose steps ran and held.
	passed map[string]bool
	// excluded holds the clauses and operations that the request leaves out.
	excluded  map[string]bool
	client    api.Driver
	rewriting rewriting
}

// Run judges the product. The caller has allowed the request's folder. A refusal comes before the first event.
func (e Engine) Run(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream) (*pb.Report, error) {
	j := newJob(request)
	if err := j.prepare(ctx); err != nil {
		return nil, j.maskRefusal(err)
	}
	if err := e.permit(j); err != nil {
		return nil, j.maskRefusal(err)
	}
	folder, err := contain.Scratch(ctx, scratch.Behavior)
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	j.setting.Folder = folder.Dir
	if err := j.fillFolder(); err != nil {
		return nil, j.maskRefusal(err)
	}
	defer j.target.stop()
	for _, driver := range j.runner.Drivers {
		defer driver.Close()
	}
	defer j.runner.Finish(ctx) // A run that is cancelled cleans up too.
	return j.report(ctx, j.withoutQuotes(events), j.judgeForSpec)
}

func newJob(request *pb.ValidateBehaviorRequest) *job {
	const shortestSecret, seeds = 4, 1_000_000_000
	setting := &step.Setting{
		Home: request.GetDir(), Env: map[string]string{}, Secrets: &redact.Secrets{},
		Timeout: time.Duration(request.GetStepTimeoutSeconds()) * time.Second, ReadOnly: request.GetReadOnly(),
	}
	j := &job{request: request, setting: setting, passed: map[string]bool{}, byID: map[string]*clause{}, target: &target{setting: setting}}
	for _, value := range request.GetEnv() {
		if len(value) >= shortestSecret {
			setting.Secrets.Add(value)
			j.supplied.Add(value)
		}
	}
	j.runner = &step.Runner{Setting: setting, Seed: rand.Int64N(seeds), Restart: j.target.restart}
	if request.Seed != nil {
		j.runner.Seed = request.GetSeed()
	}
	return j
}

func (j *job) prepare(ctx context.Context) error {
	if j.setting.Timeout < 0 || j.setting.Timeout > time.Hour {
		return refusal.Invalid("the time for a step must be between a second and an hour")
	}
	if err := j.loadContract(ctx); err != nil {
		return err
	}
	if err := j.loadSpec(ctx); err != nil {
		return err
	}
	for _, name := range j.contract.Variables {
		if value, supplied := j.request.GetEnv()[name]; supplied {
			j.setting.Env[name] = value
		}
	}
	target := j.contract.Target
	if kind := target.GetType(); kind == pb.TargetType_TARGET_TYPE_CLI || kind == pb.TargetType_TARGET_TYPE_ARTIFACT {
		j.setting.Program, j.target.isProgram = target.GetLaunch(), true
	} else {
		j.target.launch = target.GetLaunch()
	}
	j.setting.Fixtures = j.contract.Fixtures
	j.client = api.New(j.setting, j.api)
	j.runner.Drivers = []step.Driver{j.client, command.New(j.setting), web.New(j.setting)}
	if err := j.readClauses(); err != nil {
		return err
	}
	if err := j.choose(j.request.GetOnly()); err != nil {
		return err
	}
	j.checkSource()
	return nil
}

// permit refuses a run that would need what the engine's owner has not allowed.
func (e Engine) permit(j *job) (err error) {
	target := j.contract.Target
	runsCommands := j.target.launch != ""
	for _, c := range j.clauses {
		runsCommands = runsCommands || c.uses&step.Commands != 0
	}
	if runsCommands && !e.AllowExec {
		return refusal.At(refusal.ExecForbidden, nil, "this contract runs commands, and the server was not started with --allow-exec")
	}
	if target.GetUrl() == "" {
		return nil
	}
	if j.setting.URL, err = parseURL(target.GetUrl()); err != nil {
		return err
	}
	if j.setting.Dial, err = e.Targets.To(j.setting.URL); err != nil {
		return refusal.At(refusal.TargetForbidden, nil, "%v", err)
	}
	return nil
}

type judgement func(context.Context, *check.Pass, *clause) error

// report makes a check of each chosen clause. One that the user has not excluded goes to judge.
func (j *job) report(ctx context.Context, events *check.Stream, judge judgement) (*pb.Report, error) {
	var checks []check.Check[*job]
	for _, c := range j.clauses {
		run := func(ctx context.Context, pass *check.Pass, _ *job) error {
			j.reach(c)
			defer pass.Revise(func(result *pb.CheckResult) { j.settle(pass, c, result) })
			if c.isJudged() {
				return judge(ctx, pass, c)
			}
			c.leaveOut(pass)
			j.runner.Skip(c.steps)
			return nil
		}
		checks = append(checks, check.Check[*job]{ID: c.GetId(), Title: j.setting.Secrets.Text(c.GetText()), Run: run})
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_BEHAVIOR, checks, j)
	if err != nil {
		return nil, err
	}
	j.runner.Finish(ctx)
	j.finishDraft()
	return j.concludeSpec(j.conclude(report)), nil
}

func (j *job) conclude(report *pb.Report) *pb.Report {
	secrets, target := j.setting.Secrets, j.contract.Target
	details := &pb.BehaviorDetails{
		Target:   &pb.Target{Type: target.GetType(), Url: secrets.Text(target.GetUrl()), Launch: secrets.Text(target.GetLaunch())},
		Contract: workspace.TextDocument(j.document.GetPath(), j.maskedContract()), ContractDrafted: j.request.GetContract() == nil,
		Seed: j.runner.Seed, Goal: secrets.Text(j.contract.Goal), ReadOnly: j.setting.ReadOnly, Excluded: j.request.GetExclude(),
	}
	details.LeftBehind = lists.Map(j.runner.Left, func(thing string) string { return masked(thing, secrets) })
	if j.stop != "" {
		details.StopReason = sourceRequired
	}
	judged := false
	for _, c := range j.clauses {
		c.Text = secrets.Text(c.GetText())
		details.Clauses = append(details.Clauses, c.Clause.Clause)
		judged = judged || !c.isSetup() && j.passed[c.GetId()] // Signing in is no behavior of the contract.
	}
	// A later clause may have shown that an earlier one's evidence holds a secret.
	for i, result := range report.GetChecks() {
		report.Checks[i] = proto.CloneOf(result) // The one that was sent may still be read.
		report.Checks[i].Attachments = j.clauses[i].attachments(secrets)
		mask(report.Checks[i], secrets)
	}
	j.maskAccount(report.GetAccount())
	report.Details = &pb.Report_Behavior{Behavior: details}
	if !judged && report.GetVerdict() != pb.Verdict_VERDICT_FAIL {
		report.Verdict = pb.Verdict_VERDICT_BLOCKED
	}
	if len(j.clauses) == 0 {
		report.Notices = check.Settle([]*pb.Finding{noClauses.Finding(&pb.Finding{
			Message: "The contract has no clause.", Remedy: "Add list items under User Tasks, Expected Observable Behavior or Anti-Cheat Probes.",
			Location: &pb.Location{Path: cmp.Or(j.document.GetPath(), draftName)},
		})})
	}
	return report
}

var rules check.RuleSet

// Rules lists every rule that the engine reports by.
func Rules() []check.Rule { return rules }
