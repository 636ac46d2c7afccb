package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/rules"
)

type eventStream = grpc.ServerStreamingClient[pb.Event]

// call is one run of an engine, as the user asked to see it.
type call struct {
	*commonFlags
	ctx            context.Context
	stdout, stderr io.Writer
	options        render.Options
	// fileFormat is the format of --output. Standard output then gets text.
	fileFormat string
	sources    sources
	// isWhole says that the Markdown on standard output is the report itself, not cut to fit a comment.
	isWhole bool
	// policy is what the service may do when it runs in this process.
	policy service.Policy
	// hasFixedTime says that SOURCE_DATE_EPOCH dates the report.
	hasFixedTime bool
}

// newCall checks the flags and settings before any work is done.
func newCall(command *cobra.Command, flags *commonFlags) (*call, error) {
	c := &call{commonFlags: flags, ctx: command.Context(), stdout: command.OutOrStdout(), stderr: command.ErrOrStderr()}
	if err := c.chooseFormat(command); err != nil {
		return nil, err
	}
	c.sources.documents = map[string]*pb.Document{}
	c.options = render.Options{Time: time.Now(), Verbose: flags.verbose, Color: isTerminal(c.stdout) &&
		os.Getenv("NO_COLOR") == "", Rules: rules.Lookup}
	c.options.WorkDir, _ = os.Getwd() // Without it, absolute paths stay so.
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil {
			return nil, refusal.Invalid("SOURCE_DATE_EPOCH must be a number of seconds, not %q", epoch)
		}
		c.options.Time, c.hasFixedTime = time.Unix(seconds, 0), true
	}
	return c, flags.checkRunFlags(command)
}

// run opens a stream, shows its progress and gives its report. With --detach it gives errDetached.
func (c *call) run(open func(*grpc.ClientConn) (eventStream, error)) (*pb.Report, error) {
	conn, release, err := connect(c.server, c.policy, c.stderr)
	if err != nil {
		return nil, err
	}
	defer release()
	stream, err := open(conn)
	if err != nil {
		return nil, err
	}
	if c.detach {
		return nil, c.printRunID(stream)
	}
	following := &follower{runs: pb.NewRunServiceClient(conn), shown: newProgress(c.stderr, c.quiet), patience: defaultPatience}
	defer following.shown.clear()
	// A run that is still queued has no event to name it. If there is no header, reading tells why.
	if header, _ := stream.Header(); len(header.Get(server.RunIDHeader)) > 0 {
		following.learn(header.Get(server.RunIDHeader)[0])
	}
	finished, err := following.read(stream)
	if following.id != "" && status.Code(err) == codes.Unavailable {
		if err = following.reconnect(c.ctx, err); err == nil {
			finished, err = following.watch(c.ctx)
		}
	}
	switch {
	case err == nil:
		return reportOf(finished)
	case following.id != "" && c.ctx.Err() != nil:
		return nil, following.cancel(c.ctx)
	case errors.Is(err, io.EOF):
		return nil, errors.New("the stream ended without a report")
	}
	return nil, err
}

// tell adds a line about files. It follows a text result, and otherwise goes
// with the progress, so that the result stays fit for a program to read.
func (c *call) tell(line string) {
	out := c.stdout
	if c.format != "text" || c.detach {
		if out = c.stderr; c.quiet {
			return
		}
	}
	_, _ = io.WriteString(out, render.Plain(line)+"\n") // The verdict does not hang on it.
}

func (c *call) gatherer() inputs.Gatherer {
	switch hostPort, _, _ := parseServer(c.server); {
	case c.server == "":
		return inputs.Gatherer{Service: inputs.InProcess}
	case server.IsLoopback(hostPort):
		return inputs.Gatherer{Service: inputs.OnThisMachine}
	}
	return inputs.Gatherer{Service: inputs.Elsewhere}
}
