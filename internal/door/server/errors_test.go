package server

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/specreferee/referee/internal/base/refusal"
)

func TestUnexpectedCauseIsLoggedAndHidden(t *testing.T) {
	var log strings.Builder
	err := errorMapper{slog.New(slog.NewTextHandler(&log, nil))}.fromPanic("index out of range")
	if status.Code(err) != codes.Internal || strings.Contains(err.Error(), "index") || !strings.Contains(log.String(), "index out of range") {
		t.Errorf("got %v, logged %q", err, log.String())
	}
}

func TestCancellationAndRefusalsKeepTheirCodes(t *testing.T) {
	long := refusal.In(refusal.SourceInvalid, "f", "password=hunter2 %s", strings.Repeat("x", 20_000))
	for err, want := range map[error]codes.Code{context.Canceled: codes.Canceled, long: codes.InvalidArgument} {
		got := status.Convert(errorMapper{}.toStatus(fmt.Errorf("step: %w", err)))
		if got.Code() != want || len(got.Message()) > 1000 || strings.Contains(got.Message(), "hunter2") {
			t.Errorf("got %v", got)
		}
	}
}
