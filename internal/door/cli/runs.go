package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"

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
		conn, release, err := connect(cmp.Or(c.server, defaultServer), c.policy, c.stderr)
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

// runsPerPage is the most that a server gives at once.
const runsPerPage = 500

type listFlags struct {
	engine, state, verdict, requestID, pageToken string
	limit                                        int
}

func newRunsList(common *commonFlags) *cobra.Command {
	var f listFlags
	command := &cobra.Command{
		Use:   "list",
		Short: "List runs, the newest first",
		Long:  "Lists the runs that a server keeps, the newest first.",
		Example: `  referee runs list
  referee runs list --engine gate --verdict fail --limit 10
  referee runs list --state running --format json`,
		Args: noArguments,
		RunE: withRuns(common, f.run),
	}
	flags := command.Flags()
	filter := func(value *string, name string, words []string) {
		flags.StringVar(value, name, "", "only runs with this `"+name+"`: "+strings.Join(words, ", "))
		completeWith(command, name, words...)
	}
	filter(&f.engine, "engine", enumWords[pb.Engine]())
	filter(&f.state, "state", enumWords[pb.RunState]())
	filter(&f.verdict, "verdict", enumWords[pb.Verdict]())
	flags.StringVar(&f.requestID, "request-id", "", "only the run with this request `id`")
	flags.IntVar(&f.limit, "limit", 50, "show at most this `number` of runs; 0 shows all")
	flags.StringVar(&f.pageToken, "page-token", "", "go on from the listing that gave this `token`")
	return command
}

func (f *listFlags) run(c *runsCall) error {
	request, err := f.request()
	if err != nil {
		return err
	}
	listing := &pb.ListRunsResponse{}
	for isDone := false; !isDone; {
		request.PageSize = runsPerPage
		if f.limit > 0 {
			request.PageSize = int32(min(f.limit-len(listing.GetRuns()), runsPerPage))
		}
		page, err := ask(c.ctx, c.client.ListRuns, request)
		if err != nil {
			return err
		}
		listing.Runs = append(listing.Runs, page.GetRuns()...)
		listing.NextPageToken, request.PageToken = page.GetNextPageToken(), page.GetNextPageToken()
		isDone = page.GetNextPageToken() == "" || f.limit > 0 && len(listing.GetRuns()) >= f.limit
	}
	if token := listing.GetNextPageToken(); token != "" && c.format != "json" {
		defer newProgress(c.stderr, c.quiet).note("There are more; go on with --page-token " + token)
	}
	return c.emit(func(format string) (string, error) { return render.Runs(listing, format) })
}

func (f *listFlags) request() (*pb.ListRunsRequest, error) {
	if f.limit < 0 {
		return nil, refusal.Invalid("--limit takes a number from 0")
	}
	engine, engineErr := parseEnum[pb.Engine]("engine", f.engine)
	state, stateErr := parseEnum[pb.RunState]("state", f.state)
	verdict, verdictErr := parseEnum[pb.Verdict]("verdict", f.verdict)
	request := &pb.ListRunsRequest{
		Engine: engine, State: state, Verdict: verdict, RequestId: inputs.ValidText(f.requestID), PageToken: inputs.ValidText(f.pageToken),
	}
	return request, cmp.Or(engineErr, stateErr, verdictErr)
}

type enum interface {
	~int32
	protoreflect.Enum
}

// enumWords names the values of an enum that is numbered without gaps, from 1.
func enumWords[E enum]() (words []string) {
	for number := 1; number < E(0).Descriptor().Values().Len(); number++ {
		words = append(words, render.Word(E(number)))
	}
	return words
}

// parseEnum gives zero, which filters nothing, for no text.
func parseEnum[E enum](flag, text string) (E, error) {
	words := enumWords[E]()
	index := slices.Index(words, strings.ReplaceAll(strings.ToLower(text), "_", "-"))
	if index < 0 && text != "" {
		return 0, refusal.NotOneOf(flag, text, words...)
	}
	return E(index + 1), nil
}
