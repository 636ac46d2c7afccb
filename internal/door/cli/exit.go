package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/render"
)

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
		if report.GetGate().GetEscalation() != pb.Escalation_ESCALATION_UNSPECIFIED {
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
	return exitRefused, fmt.Sprintf("%v\nRun '%s --help' for usage.", err, command.CommandPath())
}
