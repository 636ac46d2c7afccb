package cli

import (
	"github.com/spf13/cobra"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/mcp"
	"github.com/specreferee/referee/internal/service"
)

func newMCP() *cobra.Command {
	var targets egress.Rules
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Offer generate, validate, gate, behavior and trace to a coding agent",
		Long: `Serves the Model Context Protocol on standard input and output. No path may lead out of the
folder that it is started in. The tools gate and behavior run that folder's code with your rights.`,
		Example: `  referee mcp
  referee mcp --allow-target staging.example.org:443`,
		Args: noArguments,
		RunE: runs(func(command *cobra.Command, _ []string) error {
			if err := targets.Validate(); err != nil {
				return refusal.Invalid("--allow-target: %v", err)
			}
			folder, err := mcp.WorkingFolder()
			if err != nil {
				return err
			}
			policy := service.Policy{Roots: []string{folder.Path}, AllowExec: true, Targets: append(targets, "localhost", "127.0.0.0/8", "::1/128")}
			conn, release, err := connect("", policy, command.ErrOrStderr())
			if err != nil {
				return err
			}
			defer release()
			return mcp.Serve(command.Context(), folder, conn)
		}),
	}
	command.Flags().StringArrayVar((*[]string)(&targets), "allow-target", nil,
		"besides loopback, let behavior dial this `target`: a host, host:port, URL, *.domain or range of addresses (repeatable)")
	return command
}
