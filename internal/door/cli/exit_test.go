package cli

import (
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func TestAServersErrorNamesTheNextStep(t *testing.T) {
	const refused = "dial tcp 127.0.0.1:1: connect: connection refused"
	for err, want := range map[error]exit{
		status.Error(codes.Unavailable, `connection error: desc = "transport: Error while dialing: `+refused+`"`): {
			exitBlocked, "no answer from the server: " + refused + "; check --server, and that `referee serve` runs there",
		},
		status.Error(codes.Unauthenticated, "send it in the Authorization header"): {
			exitRefused, "the token is missing or wrong; set REFEREE_TOKEN to the server's token",
		},
	} {
		if got := classify(err); got != want {
			t.Errorf("%v gave %d %q, want %d %q", err, got.code, got.message, want.code, want.message)
		}
	}
}
