package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/service"
)

const (
	defaultMaxRetries = 3
	defaultGate       = 2
)

type gateFlags struct {
	inputs.Gate
	fixCommand string
}

func newGate(common *commonFlags) *cobra.Command {
	var f gateFlags
	command := &cobra.Command{
		Use:   "gate [DIR]",
		Short: "Decide whether a change to a code base may go on",
		Long: `Judges a change to code in Go, JavaScript, TypeScript, Python, Rust, Java, Kotlin, C#, Ruby or PHP.
It runs the project's own build, tests and linter, so run it only on code that you would run yourself.

The checks are ` + strings.Join(gate.CheckIDs(), ", ") + `.`,
		Example: `  referee gate
  referee gate services/billing --base origin/main --mode pro
  referee gate --all --only stub-bodies,contract-parity
  referee gate --task SPEC-008 --fix-command ./ask-agent.sh
  referee gate --server referee.example.org:7420 --git https://git.example.org/shop.git --commit "$COMMIT" --detach`,
		Args:    atMostOne("folder", ""),
		PreRunE: exclusive([2]string{"base", "all"}, [2]string{"acceptance", "spec"}),
		RunE:    withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVar(&f.Mode, "mode", "", "the coverage `mode`: eco 70% (default), pro 80%, spec 85% or max 90%")
	flags.StringVar(&f.Base, "base", "", "judge what changed since this `revision` (default: the default branch)")
	flags.BoolVar(&f.All, "all", false, "judge every file")
	flags.StringSliceVar(&f.Only, "only", nil, "run just the checks with these `ids`, and what they need")
	flags.StringSliceVar(&f.Skip, "skip", nil, "leave the checks with these `ids` out of the verdict")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out the files that match this `pattern`, as in .gitignore (repeatable)")
	flags.StringVar(&f.Config, "config", "", "use this `file` in place of "+config.FileName)
	flags.StringVar(&f.Acceptance, "acceptance", "", "take the criteria from this acceptance `file` or feature spec")
	flags.StringVar(&f.Spec, "spec", "", "take the criteria from the spec with this `id`, in .autopus/specs/ID/acceptance.md")
	flags.StringSliceVar(&f.Accept, "accept", nil, "for this run, take the findings with these `fingerprints` as accepted by a person")
	flags.StringVar(&f.Task, "task", "", "count runs with this `id` as attempts at one task")
	flags.Int32Var(&f.MaxRetries, "max-retries", defaultMaxRetries, "escalate at this `number` of failures in a row")
	flags.StringVar(&f.fixCommand, "fix-command", "",
		"after a failure, run this `command` with the fix request on its standard input, and judge again")
	flags.Int32Var(&f.Number, "gate", defaultGate, "the gate's `number`, for the heading")
	flags.StringVar(&f.DebtFile, "debt-file", gate.DefaultDebtFile,
		"keep the warnings of a conditional pass in this `file`, relative to DIR; '' keeps none")
	flags.BoolVar(&f.NoCache, "no-cache", false, "run everything afresh, and keep no result")
	flags.StringVar(&f.Git, "git", "", "have the server fetch the repository at this `URL`; DIR is then a folder in it")
	flags.StringVar(&f.Commit, "commit", "", "with --git, the full `hash` of the commit to judge")
	completeWith(command, "mode", config.ModeNames...)
	completeWith(command, "only", gate.CheckIDs()...)
	completeWith(command, "skip", gate.CheckIDs()...)
	common.addRunFlags(command)
	return command
}

func (f *gateFlags) run(c *call, dir string) error {
	f.Dir = cmp.Or(dir, ".")
	if err := f.checkGit(c); err != nil {
		return err
	}
	if f.MaxRetries < 1 || f.Number < 1 {
		return refusal.Invalid("--max-retries and --gate take a number from 1")
	}
	request, debtPath, err := c.gatherer().Gate(f.Gate)
	if err != nil {
		return err
	}
	if debtPath != "" && c.detach {
		return refusal.Invalid("--detach does not wait for the result, so it cannot keep a --debt-file that the server does not write")
	}
	c.judges(f.Dir, request.GetPath())
	if err := c.reads(request.GetConfig(), request.GetAcceptance()); err != nil {
		return err
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	c.policy = service.Policy{Roots: []string{request.GetPath()}, AllowExec: true}
	judge := func() (*pb.Report, error) {
		return callEngine(c, pb.NewGateServiceClient, pb.GateServiceClient.RunGate, request)
	}
	if f.fixCommand != "" {
		judge = (&fixLoop{call: c, command: f.fixCommand, dir: f.Dir, request: request, judge: judge}).run
	}
	report, err := judge()
	if err != nil {
		return err
	}
	return c.conclude(report, outputs.KeepDebt(debtPath, report))
}

// checkGitFlags refuses an empty --git too, for which the working folder would be judged instead.
func (c *call) checkGitFlags(url, commit string) error {
	switch {
	case !c.isSet("git") && !c.isSet("commit"):
	case url == "" || commit == "":
		return refusal.Invalid("--git and --commit go together: give the repository's URL and the commit's full hash")
	case c.server == "":
		return needsServer("--git")
	}
	return nil
}

func (f *gateFlags) checkGit(c *call) error {
	switch err := c.checkGitFlags(f.Git, f.Commit); {
	case err != nil || f.Git == "":
		return err
	case f.fixCommand != "":
		return refusal.Invalid("--fix-command changes the files here, and --git judges a commit that cannot change; use one of them")
	case !c.isSet("debt-file"):
		f.DebtFile = "" // The server's checkout does not outlast the run.
	}
	return nil
}

const fixTimeout = 2 * time.Hour

// fixLoop judges, has a command mend what failed, and judges again, until
// the gate no longer fails or it escalates.
type fixLoop struct {
	*call
	command, dir string
	request      *pb.RunGateRequest
	judge        func() (*pb.Report, error)
}

func (l *fixLoop) run() (*pb.Report, error) {
	if l.request.GetTask() == "" {
		l.request.Task = "fix-" + rand.Text()
	}
	for {
		report, err := l.judge()
		details := report.GetGate()
		if err != nil || details.GetFixRequest() == nil || details.GetEscalation() != pb.Escalation_ESCALATION_UNSPECIFIED {
			return report, err
		}
		l.holdScope(details)
		if err := l.fix(details); err != nil {
			return nil, err
		}
	}
}

// holdScope keeps the fixer from passing by a change of scope or settings: an
// unrelated edit would narrow "every file" to that edit, and a commit would move the base.
func (l *fixLoop) holdScope(first *pb.GateDetails) {
	if first.GetBaseCommit() != "" {
		l.request.Scope = &pb.RunGateRequest_Base{Base: first.GetBaseCommit()}
		return
	}
	l.request.Scope = &pb.RunGateRequest_All{All: true}
	if l.request.GetConfig() == nil {
		// The first attempt has read it. Without the file, the defaults hold.
		settings, _ := config.Find(func(name string) (*pb.Document, error) { return workspace.Read(filepath.Join(l.dir, name)) })
		l.request.Config = &pb.Document{Path: config.FileName, Content: settings.GetContent()}
	}
}

func (l *fixLoop) fix(details *pb.GateDetails) error {
	fixRequest, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(details.GetFixRequest())
	if err != nil {
		return err
	}
	// protojson varies its spaces from build to build, on purpose.
	var line bytes.Buffer
	if err := json.Compact(&line, fixRequest); err != nil {
		return err
	}
	if !l.quiet {
		fmt.Fprintf(l.stderr, "Attempt %d/%d failed with %s; running the fix command\n",
			details.GetAttempt(), details.GetMaxRetries(), check.Count(len(details.GetFixRequest().GetIssues()), "issue"))
	}
	result, err := proc.Run(l.ctx,
		proc.Command{Args: proc.Shell(l.command), Dir: l.dir, Stdin: line.String() + "\n", Timeout: fixTimeout, MaxOutput: 1 << 20})
	if err != nil {
		return err
	}
	// Any other exit code is the fixer's own affair: the gate decides whether it helped.
	if result.ExitCode == proc.ShellCannotRun || result.ExitCode == proc.ShellNotFound {
		return refusal.Invalid("the fix command could not be run: %s", result.Output())
	}
	if output := result.Output(); output != "" && !l.quiet {
		fmt.Fprintln(l.stderr, output)
	}
	return nil
}
