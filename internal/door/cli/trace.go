package cli

import (
	"cmp"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/service"
)

func newTrace(common *commonFlags) *cobra.Command {
	var with, exclude []string
	command := &cobra.Command{
		Use:   "trace [DIR]",
		Short: "Follow each requirement to its operation, route, handler, tests and behavior",
		Long: `Finds the specs, use cases, contracts, routes and tests of a repository, and shows for each
requirement which links hold. It runs nothing: tests and behavior are "not checked" unless
--with gives a gate and a behavior report. A report of other files than the present ones proves nothing.`,
		Example: `  referee trace
  referee gate --all --format json > gate.json
  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000 --format json > behavior.json
  referee trace --with gate.json --with behavior.json
  referee trace --server 127.0.0.1:7420 --with "$GATE_RUN" --with "$BEHAVIOR_RUN"`,
		Args: atMostOne("folder", "each report needs a --with of its own"),
		RunE: withCall(common, func(c *call, dir string) error { return runTrace(c, cmp.Or(dir, "."), with, exclude) }),
	}
	command.Flags().StringArrayVar(&with, "with", nil,
		"take evidence from this gate or behavior `report`: a JSON file or, with --server, a run id (repeatable)")
	command.Flags().StringArrayVar(&exclude, "exclude", nil, "leave out the files that match this `pattern`, as in .gitignore (repeatable)")
	common.addRunFlags(command)
	return command
}

func runTrace(c *call, dir string, with, exclude []string) error {
	if strings.HasSuffix(dir, ".json") && workspace.IsFile(dir) {
		return refusal.Invalid("%s: is a file; each report needs a --with of its own", dir)
	}
	args := &inputs.Trace{Dir: dir, Exclude: exclude}
	for _, name := range with {
		if uuid.Validate(name) == nil && !workspace.IsFile(name) {
			args.RunIDs = append(args.RunIDs, name)
		} else {
			args.Reports = append(args.Reports, name)
		}
	}
	if len(args.RunIDs) > 0 && c.server == "" {
		return needsServer("--with RUN_ID")
	}
	request, err := c.gatherer().Trace(args)
	if err != nil {
		return err
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	c.judges(args.Dir, request.GetPath())
	if err := c.spare(with...); err != nil {
		return err
	}
	c.policy = service.Policy{Roots: []string{request.GetPath()}}
	report, err := callEngine(c, pb.NewTraceServiceClient, pb.TraceServiceClient.BuildTrace, request)
	if err != nil {
		return err
	}
	return c.conclude(report, nil)
}
