package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/service"
)

type behaviorFlags struct {
	inputs.Behavior
	saveContract, evidence string
	seed                   int64
	skeleton               bool
	// call is nil for a run that is only watched.
	call *inputs.BehaviorCall
}

func newBehavior(common *commonFlags) *cobra.Command {
	var f behaviorFlags
	command := &cobra.Command{
		Use:   "behavior [CONTRACT | SPEC]",
		Short: "Tell a product that works from one that only looks as if it did",
		Long: `Judges a running API, CLI, web app or generated file from outside, against a behavior
contract. With --openapi or --request it writes the contract first. Given a spec or a
.feature file, it finds the OpenAPI document beside it, runs the saved steps of its scenarios,
and lists what nothing tried.

A contract's commands run with your rights, so run only one that you trust. Probes create,
change and delete data of their own on the target, unless you give --read-only.`,
		Example: `  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000
  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000 --auth-env API_TOKEN --save-contract behavior.md
  referee behavior behavior.md --evidence evidence --format json > report.json
  referee behavior specs/001-notes/spec.md --url http://127.0.0.1:3000 --skeleton
  referee behavior --rerun-failed report.json
  referee behavior behavior.md --assist`,
		Args:    atMostOne("behavior contract", "a request goes in quotes after --request"),
		PreRunE: exclusive([2]string{"openapi", "request"}),
		RunE:    withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVar(&f.OpenAPI, "openapi", "", "write the contract from this OpenAPI `file`")
	flags.StringVar(&f.Request, "request", "", "write the contract from this `text`, which says what the product should do")
	flags.StringVar(&f.Source, "source", "", "hold the product to this spec, use case or feature `file` too")
	flags.BoolVar(&f.skeleton, "skeleton", false, "add to the spec's steps file an empty block for each statement that was not tried")
	flags.BoolVar(&f.Disposable, "disposable", false, "say that the target's data is throwaway, so probes may write under existing items")
	flags.StringVar(&f.URL, "url", "", "the `URL` at which the API or web app answers")
	flags.StringVar(&f.Launch, "launch", "", "the `command` that starts the API or web app, or that names the CLI")
	flags.StringVar(&f.Type, "type", "", "the `type` of target: api, cli, web or artifact")
	flags.StringVar(&f.AuthEnv, "auth-env", "", "fill the OpenAPI security scheme from the environment variable of this `name`")
	flags.Int64Var(&f.seed, "seed", 0, "replay the fresh values of the run that had this `number` (default: a new one)")
	flags.StringSliceVar(&f.Only, "only", nil, "run just the clauses with these `ids`, what they need and the probes of the same resource")
	flags.StringSliceVar(&f.Exclude, "exclude", nil,
		"leave out the clauses or operations with these `names`, such as task-2 or 'POST /feedback'")
	flags.StringVar(&f.RerunFailed, "rerun-failed", "", "run the clauses that failed or were blocked in this JSON `report`")
	flags.BoolVar(&f.ReadOnly, "read-only", false, "send the target nothing that can write")
	flags.BoolVar(&f.Persistent, "persistent", false, "probe that the data survives a restart; needs --launch")
	flags.StringVar(&f.saveContract, "save-contract", "", "keep the contract that was written in this `file`, to edit and run again")
	flags.StringVar(&f.evidence, "evidence", "", "keep the transcripts and screenshots in this `folder`")
	flags.StringVar(&f.Tree, "tree", "", "stamp the report with the files of this `folder`, for a trace (default: the working folder)")
	flags.StringVar(&f.Timeout, "timeout", "", "the longest `duration` of one step (default: 10s for a request or a page, 60s for a command)")
	flags.BoolVar(&f.Assist, "assist", false,
		"have the model of REFEREE_MODEL_URL draft the missing steps into a copy of the contract or beside the spec, and run nothing")
	completeWith(command, "type", inputs.TargetTypes...)
	common.addAssistCommand(command)
	common.addRunFlags(command)
	return command
}

func (f *behaviorFlags) run(c *call, contract string) error {
	f.Contract, f.Assist = contract, f.Assist || c.assistCommand != ""
	if c.isSet("seed") {
		f.Seed = &f.seed
	}
	if err := f.SortOut(c.ctx); err != nil {
		return err
	}
	if err := f.checkFlags(); err != nil {
		return err
	}
	in, err := c.gatherer().Behavior(c.ctx, f.Behavior)
	switch {
	case errors.Is(err, inputs.ErrAllPassed):
		c.tell("Nothing to rerun: no clause failed or was blocked in " + f.RerunFailed + ".")
		return nil
	case errors.Is(err, inputs.ErrNoClauseFails):
		return exit{exitBlocked, "nothing to rerun: " + f.RerunFailed + " is no pass, but no clause in it failed or was blocked"}
	case err != nil:
		return err
	}
	f.call = in
	if err := cmp.Or(f.checkSteps(c, in), f.checkOutputs(c, in)); err != nil {
		return err
	}
	if err := c.reads(in.GetContract()); err != nil {
		return err
	}
	if err := c.spare(slices.Concat(in.Read, []string{f.saveContract}, strings.Fields(f.Launch))...); err != nil {
		return err
	}
	for _, value := range in.GetEnv() {
		c.sources.secrets.Add(value)
	}
	c.policy = service.Policy{Roots: []string{in.GetDir()}, AllowExec: true, Targets: egress.Rules{egress.Anywhere}}
	in.Detach, in.RequestId = c.detach, c.requestID
	report, err := callEngine(c, pb.NewBehaviorServiceClient, pb.BehaviorServiceClient.ValidateBehavior, in.ValidateBehaviorRequest)
	if err != nil {
		return err
	}
	if f.Assist && f.HasSpec() {
		return deliverSteps(c, in, report)
	}
	if f.Assist {
		return f.deliverCopy(c, in, report)
	}
	in.Complete(c.ctx, report)
	return f.deliver(c, report)
}

func (f *behaviorFlags) checkFlags() error {
	switch {
	case f.Assist && (f.Contract == "" && !f.HasSpec() || f.RerunFailed != "" || f.evidence != ""):
		return refusal.Invalid("--assist drafts steps into a copy of a contract and runs nothing, " +
			"so it takes a contract or a spec, and no --rerun-failed or --evidence")
	case f.saveContract != "" && f.OpenAPI == "" && f.Request == "" && !f.Assist && (!f.HasSpec() || f.Contract+f.RerunFailed != ""):
		return refusal.Invalid("--save-contract keeps a contract that is written from --openapi, --request or --assist")
	case f.Tree != "" && !workspace.IsFolder(f.Tree):
		return refusal.Invalid("--tree: %s is no folder", f.Tree)
	}
	return nil
}

// checkOutputs refuses, before the target is touched, what could not be written afterwards.
func (f *behaviorFlags) checkOutputs(c *call, in *inputs.BehaviorCall) error {
	if f.Assist && !f.HasSpec() {
		return f.checkCopy(c, in)
	}
	for _, input := range append(in.Read, strings.Fields(f.Launch)...) {
		if workspace.SameFile(f.saveContract, input) {
			return refusal.Invalid("the contract would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if err := outputs.CheckDraft(f.saveContract, c.force); err != nil {
		return err
	}
	if err := outputs.CheckFile("save-contract", f.saveContract); err != nil {
		return err
	}
	if err := outputs.CheckFolder("evidence", f.evidence); err != nil || c.force {
		return err
	}
	return outputs.CheckEvidence(f.evidence)
}

// deliver prints the report even if a file cannot be written.
func (f *behaviorFlags) deliver(c *call, report *pb.Report) error {
	var saveErr, evidenceErr error
	if f.saveContract != "" {
		saveErr = outputs.SaveDraft(c.ctx, f.saveContract, report, c.force)
	}
	if f.evidence != "" {
		evidenceErr = outputs.WriteEvidence(f.evidence, report, c.force)
	}
	lines, stepsErr := f.outline(c, report)
	if f.saveContract != "" {
		lines = append(lines, "Contract saved: "+f.saveContract)
	} else if c.format == "text" && (f.OpenAPI != "" || f.Request != "") && report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		lines = append(lines, "To read and edit the contract, add: --save-contract FILE")
	}
	if f.evidence != "" {
		lines = append(lines, "Evidence: "+f.evidence)
	}
	return c.conclude(report, cmp.Or(saveErr, evidenceErr, stepsErr), lines...)
}

// copyPath is where the contract with a model's steps goes.
func (f *behaviorFlags) copyPath() string {
	return cmp.Or(f.saveContract, strings.TrimSuffix(f.Contract, filepath.Ext(f.Contract))+".assisted.md")
}

// checkCopy refuses to replace an input, or anything but a copy that nobody has edited.
func (f *behaviorFlags) checkCopy(c *call, in *inputs.BehaviorCall) error {
	path := f.copyPath()
	for _, input := range append(in.Read, f.Contract) {
		if workspace.SameFile(path, input) {
			return refusal.Invalid("the copy would overwrite %s, which is an input; choose another --save-contract", input)
		}
	}
	if err := outputs.CheckCopy(path, c.force); err != nil {
		return err
	}
	if workspace.IsFolder(path) {
		return refusal.Invalid("--save-contract takes a file, and %s is a folder", path)
	}
	return nil
}

// deliverCopy prints the report even if the copy cannot be written.
func (f *behaviorFlags) deliverCopy(c *call, in *inputs.BehaviorCall, report *pb.Report) error {
	assisted := report.GetBehavior().GetAssistedContract()
	if assisted == nil {
		return c.conclude(report, nil)
	}
	lines := []string{"Review the drafted steps, and then run: referee behavior " + outputs.ShellWord(f.copyPath())}
	if !workspace.SameFile(filepath.Dir(f.copyPath()), filepath.Dir(f.Contract)) {
		lines = append(lines, "The copy is in another folder, from which its launch command and fixtures will be looked for.")
	}
	return c.conclude(report, outputs.SaveCopy(c.ctx, f.copyPath(), in.GetContract(), assisted, c.force), lines...)
}
