package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/service"
)

const (
	defaultMaxRetries = 3
	defaultGate       = 2
)

type gateFlags struct {
	mode, base, config, acceptance, spec, task, debtFile, fixCommand string
	git, commit                                                      string
	only, skip, exclude                                              []string
	all                                                              bool
	gate, maxRetries                                                 int32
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
			return f.run(c, cmp.Or(strings.Join(args, ""), "."))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.mode, "mode", "", "the coverage `mode`: eco 70% (default), pro 80%, spec 85% or max 90%")
	flags.StringVar(&f.base, "base", "", "judge what changed since this `revision` (default: the default branch)")
	flags.BoolVar(&f.all, "all", false, "judge every file")
	flags.StringSliceVar(&f.only, "only", nil, "run just the checks with these `ids`, and what they need")
	flags.StringSliceVar(&f.skip, "skip", nil, "leave the checks with these `ids` out of the verdict")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the files that match this `pattern`, as in .gitignore (repeatable)")
	flags.StringVar(&f.config, "config", "", "use this `file` in place of "+config.FileName)
	flags.StringVar(&f.acceptance, "acceptance", "", "take the criteria from this acceptance `file` or feature spec")
	flags.StringVar(&f.spec, "spec", "", "take the criteria from the spec with this `id`, in .autopus/specs/ID/acceptance.md")
	flags.StringVar(&f.task, "task", "", "count runs with this `id` as attempts at one task")
	flags.Int32Var(&f.maxRetries, "max-retries", defaultMaxRetries, "escalate at this `number` of failures in a row")
	flags.StringVar(&f.fixCommand, "fix-command", "", "after a failure, run this `command` with the fix request on its standard input, and judge again")
	flags.Int32Var(&f.gate, "gate", defaultGate, "the gate's `number`, for the heading")
	flags.StringVar(&f.debtFile, "debt-file", gate.DefaultDebtFile, "keep the warnings of a conditional pass in this `file`, relative to DIR; '' keeps none")
	flags.StringVar(&f.git, "git", "", "have the server fetch the repository at this `URL`; DIR is then a folder in it")
	flags.StringVar(&f.commit, "commit", "", "with --git, the full `hash` of the commit to judge")
	completeWith(command, "mode", config.ModeNames...)
	completeWith(command, "only", gate.CheckIDs()...)
	completeWith(command, "skip", gate.CheckIDs()...)
	common.addRunFlags(command)
	return command
}

func (f *gateFlags) run(c *call, dir string) error {
	request, err := f.request(c, dir)
	if err != nil {
		return err
	}
	c.judges(dir, request.GetPath())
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
		judge = (&fixLoop{call: c, command: f.fixCommand, dir: dir, request: request, judge: judge}).run
	}
	report, err := judge()
	if err != nil {
		return err
	}
	debtErr := f.keepDebtOutside(dir, report)
	if err := cmp.Or(c.print(report), debtErr); err != nil {
		return err
	}
	return exitFor(report)
}

func (f *gateFlags) request(c *call, dir string) (*pb.RunGateRequest, error) {
	mode, known := config.ParseMode(f.mode)
	if !known && f.mode != "" {
		return nil, notOneOf("mode", f.mode, config.ModeNames...)
	}
	if f.spec != "" && isFile(f.spec) {
		return nil, refuse("--spec takes the id of a spec in .autopus/specs; give the file %s with --acceptance", f.spec)
	}
	if f.maxRetries < 1 || f.gate < 1 {
		return nil, refuse("--max-retries and --gate take a number from 1")
	}
	request := &pb.RunGateRequest{
		Mode: mode, Only: f.only, Skip: f.skip, Exclude: f.exclude,
		Task: f.task, MaxRetries: f.maxRetries, Gate: f.gate, DebtFile: new(string),
	}
	if err := f.addWorkspace(c, request, dir); err != nil {
		return nil, err
	}
	if f.all {
		request.Scope = &pb.RunGateRequest_All{All: true}
	} else if f.base != "" {
		request.Scope = &pb.RunGateRequest_Base{Base: f.base}
	}
	return request, f.addDocuments(request)
}

func (f *gateFlags) addDocuments(request *pb.RunGateRequest) (err error) {
	if f.config != "" {
		if request.Config, err = workspace.Read(f.config); err != nil {
			return err
		}
	}
	if f.spec != "" {
		request.Criteria = &pb.RunGateRequest_Spec{Spec: f.spec}
	} else if f.acceptance != "" {
		criteria := &pb.RunGateRequest_Acceptance{}
		criteria.Acceptance, err = workspace.Read(f.acceptance)
		request.Criteria = criteria
	}
	return err
}
