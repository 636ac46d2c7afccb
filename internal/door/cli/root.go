// Package cli is the referee command: a client of the service, which it runs
// in its own process unless it is told of a server.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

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
		Example: `  referee generate specs/001-orders/spec.md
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
	root.SetVersionTemplate("referee {{.Version}}\n" + version.Lacks)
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
	root.AddCommand(newGenerate(common), newValidate(common), newGate(common), newBehavior(common),
		newTrace(common), newMCP(), newRuns(common), newRules(common), newServe())
	return root
}

// commonFlags are those of every command that runs an engine.
type commonFlags struct {
	server, format, output, requestID string
	quiet, verbose, detach, force     bool
}

func completeWith(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
