package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/hook"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/service"
)

func newHook() *cobra.Command {
	var h hook.Hook
	var deadline time.Duration
	command := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Check a coding agent's work when it is about to stop, and send it back if it is not done",
		Long: `The agent runs this itself, once referee init --agent has wired it in. AGENT is one of ` + strings.Join(hook.Names(), ", ") + `.
It reads the agent's event on standard input, prints one JSON object or nothing, and exits with 0.
The work is judged as by referee check --claimed, against the commit at which the agent began.
The third failure in a row, and whatever only a person can help with, lets the agent go and says that the work is unverified.`,
		Example:   "  referee hook claude\n  referee hook cursor --relay --deadline 5m",
		ValidArgs: hook.Names(),
		Args: func(_ *cobra.Command, args []string) error {
			var found bool
			if h.Agent, found = hook.Named(strings.Join(args, " ")); !found {
				return fmt.Errorf("name one agent: %s", strings.Join(hook.Names(), ", "))
			}
			if deadline <= 0 {
				return errors.New("--deadline must be more than 0")
			}
			return nil
		},
		Run: func(command *cobra.Command, _ []string) { runHook(command, &h, deadline) },
	}
	flags := command.Flags()
	flags.BoolVar(&h.IsStart, "start", false, "the event is the start of a turn: only note the commit and the files")
	flags.BoolVar(&h.Relays, "relay", false,
		"have the agent tell the person that the work is unverified, for one that shows no hook's message")
	flags.DurationVar(&deadline, "deadline", 9*time.Minute,
		"give up after this `time`, which must be less than the agent's limit for the hook")
	return command
}

func runHook(command *cobra.Command, h *hook.Hook, deadline time.Duration) {
	ctx, stop := context.WithTimeoutCause(command.Context(), deadline,
		fmt.Errorf("the check passed the hook's deadline of %s; run `referee check --claimed`, or raise --deadline", deadline))
	defer stop()
	h.Check = func(ctx context.Context, folder, base string) (*pb.Report, error) {
		c := &call{commonFlags: &commonFlags{quiet: true}, ctx: ctx, stderr: command.ErrOrStderr()}
		report, err := c.checkHere(&inputs.Check{Dir: folder, Base: base, Claimed: true})
		if ending := classify(err); ending.code == exitRefused {
			return nil, refusal.Invalid("%s", ending.message)
		}
		return report, err
	}
	var answer hook.Answer
	event, err := hook.ReadEvent(ctx, command.InOrStdin())
	if err == nil {
		answer = h.Answer(ctx, event)
	} else if !h.IsStart {
		answer = hook.Unverified(err)
	}
	if answer.Notice != "" { // An agent that shows no message keeps this in its log of hooks.
		fmt.Fprintln(command.ErrOrStderr(), answer.Notice)
	}
	_, _ = io.WriteString(command.OutOrStdout(), h.Agent.Output(event, answer)) // If the agent is gone, nobody is left to tell.
}

// checkHere runs a check in this process.
func (c *call) checkHere(args *inputs.Check) (*pb.Report, error) {
	request, err := c.gatherer().Check(args)
	if err != nil {
		return nil, err
	}
	c.judges(args.Dir, request.GetPath())
	c.policy = service.Policy{Roots: []string{request.GetPath()}, AllowExec: true}
	return callEngine(c, pb.NewCheckServiceClient, pb.CheckServiceClient.CheckFeature, request)
}
