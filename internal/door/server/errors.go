package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
)

const errorDomain = "referee.v1"

// errorMapper turns every error and panic into a status. An unexpected cause goes to the
// log, and not to the caller.
type errorMapper struct{ log *slog.Logger }

func (m errorMapper) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	response, err := recovery.UnaryServerInterceptor(recovery.WithRecoveryHandler(m.fromPanic))(ctx, request, info, handle)
	return response, m.toStatus(err)
}

func (m errorMapper) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	return m.toStatus(recovery.StreamServerInterceptor(recovery.WithRecoveryHandler(m.fromPanic))(service, stream, info, handle))
}

func (m errorMapper) fromPanic(cause any) error {
	return m.toStatus(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
}

func (m errorMapper) toStatus(err error) error {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refusalStatus(refused).Err()
	}
	if errors.Is(err, run.ErrUnavailable) {
		return status.Error(codes.Unavailable, err.Error())
	}
	if errors.Is(err, service.ErrAborted) {
		return status.Error(codes.Aborted, err.Error())
	}
	if _, isStatus := status.FromError(err); isStatus {
		return err
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err).Err()
	}
	m.log.Error("internal error", "cause", redact.Text(err.Error()))
	return status.Error(codes.Internal, "internal error; the log has the cause")
}

func refusalStatus(refused *refusal.Error) *status.Status {
	code := codes.InvalidArgument
	switch refused.Reason {
	case pb.RefusalReason_REFUSAL_REASON_TOKEN_INVALID:
		code = codes.Unauthenticated
	case pb.RefusalReason_REFUSAL_REASON_ORIGIN_FORBIDDEN, refusal.ExecForbidden, refusal.WorkspaceForbidden, refusal.TargetForbidden,
		refusal.GitForbidden, refusal.ScopeMissing:
		code = codes.PermissionDenied
	case refusal.RunNotFound:
		code = codes.NotFound
	case refusal.Busy:
		code = codes.ResourceExhausted
	}
	info := &errdetails.ErrorInfo{Domain: errorDomain, Reason: strings.TrimPrefix(refused.Reason.String(), "REFUSAL_REASON_")}
	if location := refused.Location; location.GetPath() != "" {
		info.Metadata = map[string]string{"path": location.GetPath()}
		if location.GetLine() > 0 {
			info.Metadata["line"], info.Metadata["column"] = strconv.Itoa(int(location.GetLine())), strconv.Itoa(int(location.GetColumn()))
		}
	}
	plain := status.New(code, refusal.At(refused.Reason, refused.Location, "%s", shorten(redact.Text(refused.Message))).Error())
	if detailed, err := plain.WithDetails(info); err == nil {
		return detailed
	}
	return plain
}

// maxMessageRunes keeps a status that quotes its input within the 8 KiB of
// headers that gRPC clients accept.
const maxMessageRunes = 600

func shorten(message string) string {
	if runes := []rune(message); len(runes) > maxMessageRunes {
		return string(runes[:maxMessageRunes]) + "…"
	}
	return message
}
