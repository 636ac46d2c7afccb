package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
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
		Long: `Judges a change to a Go, JavaScript, TypeScript, Python, Rust or Java code base. It runs
the project's own build, tests and linter, so run it only on code that you would run yourself.

The checks are ` + strings.Join(gate.CheckIDs(), ", ") + `.`,
		Example: `  referee gate
  referee gate services/billing --base origin/main --mode pro
  referee gate --all --only stub-bodies,contract-parity
  referee gate --task SPEC-008 --fix-command ./ask-agent.sh
  referee gate --server referee.example.org:7420 --git https://git.example.org/shop.git --commit "$COMMIT" --detach`,
		Args:    atMostOne("folder", ""),
		PreRunE: exclusive([2]string{"base", "all"}, [2]string{"acceptance", "spec"}),
		RunE: runs(func(command *cobra.Command, args []string) error {
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			if err := f.checkGit(c, command); err != nil {
				return err
			}
			f.Dir = cmp.Or(strings.Join(args, ""), ".")
			return f.run(c)
		}),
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
	flags.StringVar(&f.Task, "task", "", "count runs with this `id` as attempts at one task")
	flags.Int32Var(&f.MaxRetries, "max-retries", defaultMaxRetries, "escalate at this `number` of failures in a row")
	flags.StringVar(&f.fixCommand, "fix-command", "",
		"after a failure, run this `command` with the fix request on its standard input, and judge again")
	flags.Int32Var(&f.Number, "gate", defaultGate, "the gate's `number`, for the heading")
	flags.StringVar(&f.DebtFile, "debt-file", gate.DefaultDebtFile,
		"keep the warnings of a conditional pass in this `file`, relative to DIR; '' keeps none")
	flags.StringVar(&f.Git, "git", "", "have the server fetch the repository at this `URL`; DIR is then a folder in it")
	flags.StringVar(&f.Commit, "commit", "", "with --git, the full `hash` of the commit to judge")
	completeWith(command, "mode", config.ModeNames...)
	completeWith(command, "only", gate.CheckIDs()...)
	completeWith(command, "skip", gate.CheckIDs()...)
	common.addRunFlags(command)
	return command
}

func (f *gateFlags) run(c *call) error {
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
		return c.run(func(conn *grpc.ClientConn) (eventStream, error) {
			return pb.NewGateServiceClient(conn).RunGate(c.ctx, request)
		})
	}
	if f.fixCommand != "" {
		judge = (&fixLoop{call: c, command: f.fixCommand, dir: f.Dir, request: request, judge: judge}).run
	}
	report, err := judge()
	if err != nil {
		return err
	}
	debtErr := outputs.KeepDebt(debtPath, report)
	if err := c.printDespite(report, debtErr); err != nil {
		return err
	}
	return exitFor(report)
}

// checkGit refuses an empty --git too, for which the working folder would be judged instead.
func (f *gateFlags) checkGit(c *call, command *cobra.Command) error {
	switch flags := command.Flags(); {
	case !flags.Changed("git") && !flags.Changed("commit"):
	case f.Git == "" || f.Commit == "":
		return refusal.Invalid("--git and --commit go together: give the repository's URL and the commit's full hash")
	case c.server == "":
		return needsServer("--git")
	case f.fixCommand != "":
		return refusal.Invalid("--fix-command changes the files here, and --git judges a commit that cannot change; use one of them")
	case !flags.Changed("debt-file"):
		f.DebtFile = "" // The server's checkout does not outlast the run.
	}
	return nil
}
