package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
)

// defaultServer is where `referee serve` listens unless it is told otherwise.
const defaultServer = "127.0.0.1:7420"

func newRuns(common *commonFlags) *cobra.Command {
	command := &cobra.Command{
		Use:   "runs",
		Short: "List, show, follow and cancel the runs that a server keeps",
		Long: `A server keeps every gate and behavior run, and any call with --detach or --request-id.
These commands ask the server of --server, or else the one at ` + defaultServer + `.`,
		Example: `  id=$(referee gate --server 127.0.0.1:7420 --detach)
  referee runs watch "$id"
  referee runs list --state running`,
	}
	command.AddCommand(newRunsList(common), newRunsGet(common), newRunsWatch(common), newRunsCancel(common))
	return command
}

// runsCall is one command about the runs of a server.
type runsCall struct {
	*call
	client pb.RunServiceClient
	// id is the run that the command names, if it names one.
	id string
}

// withRuns adapts to cobra the work of a command that needs the run service.
func withRuns(common *commonFlags, work func(*runsCall) error) func(*cobra.Command, []string) error {
	return withCall(common, func(c *call, id string) error {
		c.server = cmp.Or(c.server, defaultServer)
		conn, release, err := connect(c.server, c.policy, c.stderr)
		if err != nil {
			return err
		}
		defer release()
		return work(&runsCall{call: c, client: pb.NewRunServiceClient(conn), id: inputs.ValidText(strings.TrimSpace(id))})
	})
}

func newRunsGet(common *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "get ID",
		Short: "Show a run as it stands, with its report if it has one",
		Long: "Shows a run as it stands, with its report if it has one. It exits with 0 whatever the\n" +
			"verdict; `referee runs watch` exits with the run's own code.",
		Example: `  referee runs get "$id"
  referee runs get "$id" --output report.html`,
		Args: exactlyOne("run id", ""),
		RunE: withRuns(common, func(c *runsCall) error {
			run, err := ask(c.ctx, c.client.GetRun, &pb.GetRunRequest{Id: c.id})
			if err != nil {
				return err
			}
			return c.printRun(run)
		}),
	}
}

func newRunsCancel(common *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "cancel ID",
		Short:   "End a run; one that has ended already stays as it is",
		Long:    "Ends a run, and shows it. One that has ended already stays as it is.",
		Example: `  referee runs cancel "$id"`,
		Args:    exactlyOne("run id", ""),
		RunE: withRuns(common, func(c *runsCall) error {
			run, err := ask(c.ctx, c.client.CancelRun, &pb.CancelRunRequest{Id: c.id})
			if err != nil {
				return err
			}
			run.Report = nil
			return c.printRun(run)
		}),
	}
}

// ask makes a call that is no stream, and bounds the wait for its answer.
func ask[In, Out any](ctx context.Context, method func(context.Context, In, ...grpc.CallOption) (Out, error), request In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return method(ctx, request)
}

func (c *runsCall) printRun(run *pb.Run) error {
	if err := c.adopt(run); err != nil {
		return err
	}
	if run.GetReport() == nil && !c.chosenFormat().IsGeneral {
		return exit{exitBlocked, "the run has no report: its state is " + render.Word(run.GetState())}
	}
	return c.emit(func(name string) (string, error) {
		if format, _ := render.ByName(name); format.IsGeneral {
			return render.Run(run, name, c.options)
		}
		return c.formatted(run.GetReport(), name)
	})
}

// adopt checks that the format suits a run, and dates its report by when it ended.
func (c *runsCall) adopt(run *pb.Run) error {
	if format := c.chosenFormat(); !format.Takes(run.GetEngine()) {
		return refusal.Invalid("--format %s is only for a %s run; use --format json", format.Name, render.Word(format.Engine))
	}
	if run.GetEndTime() != nil && !c.hasFixedTime {
		c.options.Time = run.GetEndTime().AsTime()
	}
	return nil
}
