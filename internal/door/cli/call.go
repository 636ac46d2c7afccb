package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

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
	ctx context.Context
	// isSet reports whether the command line has a flag.
	isSet          func(flag string) bool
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

// withCall adapts to cobra the work of a command that prints a result. The work gets the command's argument, if it has one.
func withCall(flags *commonFlags, work func(c *call, argument string) error) func(*cobra.Command, []string) error {
	return runs(func(command *cobra.Command, args []string) error {
		c, err := newCall(command, flags)
		if err != nil {
			return err
		}
		return work(c, strings.Join(args, ""))
	})
}

// newCall checks the flags and settings before any work is done.
func newCall(command *cobra.Command, flags *commonFlags) (*call, error) {
	c := &call{commonFlags: flags, ctx: command.Context(), stdout: command.OutOrStdout(), stderr: command.ErrOrStderr()}
	if err := c.chooseFormat(command); err != nil {
		return nil, err
	}
	c.isSet, c.sources.documents = command.Flags().Changed, map[string]*pb.Document{}
	c.options = render.Options{Time: time.Now(), Verbose: flags.verbose, Color: showsColor(c.stdout), Rules: rules.Lookup}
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

// method is a streaming method of a client of the service.
type method[Client, Request any] func(Client, context.Context, Request, ...grpc.CallOption) (eventStream, error)

// callEngine sends a request, shows its progress and gives its report. With --detach it gives errDetached.
func callEngine[C, R any](c *call, newClient func(grpc.ClientConnInterface) C, send method[C, R], request R) (*pb.Report, error) {
	c.policy.Model.Command = c.assistCommand
	conn, release, err := connect(c.server, c.policy, c.stderr)
	if err != nil {
		return nil, err
	}
	defer release()
	stream, err := send(newClient(conn), c.ctx, request)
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

// errDetached ends a command, with success, once the run's id is printed.
var errDetached = exit{code: exitPass}

// addRunFlags adds the flags by which an engine's call becomes a run that a server keeps.
func (f *commonFlags) addRunFlags(command *cobra.Command) {
	command.Flags().BoolVar(&f.detach, "detach", false, "print only the run's id, and leave the run to the server; needs --server")
	command.Flags().StringVar(&f.requestID, "request-id", "",
		"name the request with this `id`, so that a repeat gives the same run; needs --server")
}

func (f *commonFlags) addAssistCommand(command *cobra.Command) {
	command.Flags().StringVar(&f.assistCommand, "assist-command", "",
		"like --assist, but ask this shell `command`, such as a coding agent's print mode; it reads the question and prints JSON")
}

func (f *commonFlags) checkRunFlags(command *cobra.Command) error {
	switch {
	case command.Flags().Changed("assist-command") && strings.TrimSpace(f.assistCommand) == "":
		return refusal.Invalid("--assist-command takes a command that reads a question and prints JSON, such as a coding agent's print mode")
	case f.assistCommand != "" && f.server != "":
		return refusal.Invalid("--assist-command cannot go with --server: a server runs only the command that its operator gave " +
			"`referee serve`; pass --assist to use that")
	case f.detach && f.server == "":
		return needsServer("--detach")
	case f.requestID != "" && f.server == "":
		return needsServer("--request-id")
	case !utf8.ValidString(f.requestID):
		return refusal.Invalid("--request-id must be UTF-8 text")
	case f.requestID != "" && isGiven(command, "fix-command"):
		return refusal.Invalid(
			"--fix-command judges again after each fix, and a repeat of --request-id would only give the first run; use one of them")
	case !f.detach:
		return nil
	}
	for _, conflict := range []struct{ flag, advice string }{
		{"check", "it compares the result with the files here"},
		{"fix-command", "it runs here after each failure"},
		{"accept-links", "the pins are saved here"},
		{"assist", "what the model proposes is saved here"},
		{"save-contract", "the contract is in the report of `referee runs watch ID --format json`"},
		{"evidence", "use `referee runs watch ID --evidence DIR`"},
		{"report", "use `referee runs watch ID --format markdown`"},
		{"force", "use `referee runs watch ID --out DIR --force`"},
	} {
		if isGiven(command, conflict.flag) {
			return refusal.Invalid("--detach does not wait for the result, so it cannot go with --%s; %s", conflict.flag, conflict.advice)
		}
	}
	return nil
}

func isGiven(command *cobra.Command, name string) bool {
	flag := command.Flags().Lookup(name)
	return flag != nil && flag.Value.String() != flag.DefValue
}

func needsServer(flag string) error {
	return refusal.Invalid("%s needs a server; start `referee serve`, and name it with --server", flag)
}

func (c *call) printRunID(stream eventStream) error {
	event, err := stream.Recv()
	if err != nil {
		return err
	}
	id := event.GetDetached().GetId()
	if id == "" {
		return refusal.Invalid("the server does not keep runs, so it cannot take --detach")
	}
	if _, err := fmt.Fprintln(c.stdout, render.Plain(id)); err != nil {
		return err
	}
	return errDetached
}
