package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/render"
	"github.com/specreferee/referee/internal/server"
)

type eventStream = grpc.ServerStreamingClient[pb.Event]

// call is one run of an engine, as the user asked to see it.
type call struct {
	*commonFlags
	ctx            context.Context
	stdout, stderr io.Writer
	render         render.Format
	options        render.Options
	// policy is what the service may do when it runs in this process.
	policy server.Policy
}

// newCall checks the flags and settings before any work is done.
func newCall(command *cobra.Command, flags *commonFlags) (*call, error) {
	c := &call{commonFlags: flags, ctx: command.Context(), stdout: command.OutOrStdout(), stderr: command.ErrOrStderr()}
	var err error
	if c.render, err = render.ByName(flags.format); err != nil {
		return nil, refuse("--format: %v", err)
	}
	if strings.EqualFold(flags.format, render.BehaviorFormat) && command.Name() != "behavior" {
		return nil, refuse("--format %s is only for `referee behavior`; use --format json", render.BehaviorFormat)
	}
	c.options = render.Options{Time: time.Now(), Color: isTerminal(c.stdout) && os.Getenv("NO_COLOR") == ""}
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil {
			return nil, refuse("SOURCE_DATE_EPOCH must be a number of seconds, not %q", epoch)
		}
		c.options.Time = time.Unix(seconds, 0)
	}
	return c, nil
}

// run opens a stream, shows its progress and gives its report.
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
	shown := newProgress(c.stderr, c.quiet)
	defer shown.clear()
	for {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the stream ended without a report")
		}
		if err != nil {
			return nil, err
		}
		if finished := event.GetFinished(); finished != nil {
			return finished.GetReport(), nil
		}
		shown.show(event)
	}
}

func (c *call) print(report *pb.Report) error {
	text, err := c.render(report, c.options)
	if err == nil {
		_, err = io.WriteString(c.stdout, text)
	}
	return err
}

// tell adds a line about files. It follows a text result, and otherwise goes
// with the progress, so that the result stays fit for a program to read.
func (c *call) tell(line string) {
	out := c.stdout
	if c.format != "text" {
		if out = c.stderr; c.quiet {
			return
		}
	}
	_, _ = io.WriteString(out, render.Plain(line)+"\n") // The verdict does not hang on it.
}
