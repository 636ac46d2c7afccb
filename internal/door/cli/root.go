// Package cli is the referee command: a client of the service, which it runs
// in its own process unless it is told of a server.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/version"
	"github.com/specreferee/referee/internal/door/render"
)

// Main runs the command of this process, and gives its exit code.
func Main() int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup, a closed terminal ends nothing.
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	dropHooksGitDir()
	return Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// Run runs one command line, and gives its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	explainUsage(root)
	command, err := root.ExecuteContextC(ctx)
	code, message := explain(err, command)
	if message != "" {
		fmt.Fprintln(stderr, "referee: "+message)
	}
	return code
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "referee",
		Short: "A deterministic verdict, with evidence, on work built from written specs",
		Long: `Referee gives a deterministic verdict, with evidence, on work built from written specs.

Results go to standard output and progress to standard error.
Exit codes: 0 pass, 1 fail, 2 refused (input, usage or permission), 3 blocked,
4 internal error, 5 escalate.`,
		Example: `  referee check
  referee generate specs/001-orders/spec.md
  referee validate specs/001-orders/contracts/openapi.yaml --source specs/001-orders/spec.md
  referee gate --base origin/main
  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000
  referee trace --with gate.json --with behavior.json
  referee serve
  referee runs list`,
		// With no command there is no verdict, so the exit code is not that of a pass.
		RunE: func(command *cobra.Command, _ []string) error {
			command.SetOut(command.ErrOrStderr())
			return cmp.Or[error](command.Help(), exit{code: exitRefused})
		},
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("referee {{.Version}}\n")
	common := &commonFlags{}
	flags := root.PersistentFlags()
	flags.StringVar(&common.server, "server", "",
		"call the server at this `address` (host:port, http://… or https://…) instead of working in this process")
	flags.StringVar(&common.format, "format", "text", formatHelp())
	flags.StringVarP(&common.output, "output", "o", "",
		"write the result to this `file`, in --format or else by its extension, and print the text")
	flags.BoolVar(&common.force, "force", false, "replace an output file that a person wrote or edited")
	flags.BoolVarP(&common.quiet, "quiet", "q", false, "show no progress")
	flags.BoolVarP(&common.verbose, "verbose", "v", false,
		"show what the result would leave out: the checks of a pass, notes, and evidence in full")
	completeWith(root, "format", render.Names()...)
	root.AddCommand(newCheck(common), newGenerate(common), newValidate(common), newGate(common), newAccept(common), newBehavior(common),
		newTrace(common), newMCP(), newRuns(common), newRules(common), newServe(), newInit(), newHook(), newCI(common))
	return root
}

// commonFlags are those of every command that runs an engine.
type commonFlags struct {
	server, format, output, requestID string
	assistCommand                     string
	quiet, verbose, detach, force     bool
}

func completeWith(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

const (
	exitPass     = 0
	exitFail     = 1
	exitRefused  = 2
	exitBlocked  = 3
	exitInternal = 4
	exitEscalate = 5
)

// exit ends a command with a code. Its message, if any, is yet to be printed.
type exit struct {
	code    int
	message string
}

func (e exit) Error() string { return e.message }

func exitFor(report *pb.Report) exit {
	switch report.GetVerdict() {
	case pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS:
		return exit{code: exitPass}
	case pb.Verdict_VERDICT_FAIL:
		if render.Escalation(report) != pb.Escalation_ESCALATION_UNSPECIFIED {
			return exit{code: exitEscalate}
		}
		return exit{code: exitFail}
	case pb.Verdict_VERDICT_BLOCKED:
		return exit{code: exitBlocked}
	}
	return exit{exitInternal, "the report has no verdict that this version knows"}
}

// reportOf gives a run's report, or the exit for a run that ended without one.
func reportOf(finished *pb.Finished) (*pb.Report, error) {
	cause := render.Failure(finished.GetFailure())
	switch state := finished.GetState(); state {
	case pb.RunState_RUN_STATE_REFUSED:
		return nil, exit{exitRefused, cmp.Or(cause, "the run was refused")}
	case pb.RunState_RUN_STATE_CANCELLED, pb.RunState_RUN_STATE_INTERRUPTED:
		return nil, exit{exitBlocked, "the run was " + render.Word(state) + ": " + cause}
	case pb.RunState_RUN_STATE_COMPLETED:
		if finished.GetReport() != nil {
			return finished.GetReport(), nil
		}
	}
	return nil, exit{exitInternal, cmp.Or(cause, "the run ended without a report")}
}

// runs adapts a command's work to cobra. Whatever error cobra then gives that
// is not an exit is its own, and so one of usage.
func runs(work func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		// Go exits with 2 on a panic, which would read as a refusal.
		defer func() {
			if cause := recover(); cause != nil {
				err = exit{exitInternal, fmt.Sprint("internal error: ", cause)}
			}
		}()
		return classify(work(command, args))
	}
}

func classify(err error) exit {
	if err == nil {
		return exit{code: exitPass}
	}
	if known, ok := errors.AsType[exit](err); ok {
		return known
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return exit{exitRefused, refused.Error()}
	}
	cause := status.Convert(err)
	switch code := cause.Code(); {
	case code == codes.Unauthenticated:
		return exit{exitRefused, "the token is missing or wrong; set " + tokenVariable + " to the server's token"}
	case code == codes.InvalidArgument, code == codes.PermissionDenied,
		code == codes.ResourceExhausted, code == codes.FailedPrecondition, code == codes.NotFound:
		return exit{exitRefused, cause.Message()}
	case code == codes.Canceled, errors.Is(err, context.Canceled):
		return exit{exitBlocked, "interrupted before there was a verdict"}
	case code == codes.Aborted:
		return exit{exitBlocked, cause.Message()}
	case code == codes.Unavailable, code == codes.DeadlineExceeded:
		return exit{exitBlocked, "no answer from the server: " + plainCause(err) + "; check --server, and that `referee serve` runs there"}
	}
	return exit{exitInternal, cause.Message()}
}

// plainCause takes off what gRPC wraps around the reason why it could not connect.
func plainCause(err error) string {
	message := status.Convert(err).Message()
	if _, cause, isWrapped := strings.Cut(message, `connection error: desc = "`); isWrapped {
		return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(cause, `"`), "transport: "), "Error while dialing: ")
	}
	return message
}

func explain(err error, command *cobra.Command) (code int, message string) {
	if err == nil {
		return exitPass, ""
	}
	if known, ok := errors.AsType[exit](err); ok {
		return known.code, render.Plain(known.message)
	}
	code = exitRefused
	if command.Name() == "hook" {
		code = exitFail // To an agent, 2 means "go on", and it would never stop.
	}
	return code, fmt.Sprintf("%v\nRun '%s --help' for usage.", err, command.CommandPath())
}
