package spec_test

import (
	"errors"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
)

func read(t *testing.T, text string) *pb.Source {
	t.Helper()
	src, err := spec.Read(t.Context(), workspace.TextDocument("bikes/spec.md", text))
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func wantRefusal(t *testing.T, err error, reason pb.RefusalReason, words string) {
	t.Helper()
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Reason != reason || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %v with %q", err, reason, words)
	}
}

// form is a way to write something, and what is read from it, one to a line.
type form struct{ name, text, want string }

func checkForms[T any](t *testing.T, forms []form, parts func(*pb.Source) []T, describe func(T) string) {
	t.Helper()
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			var lines []string
			for _, part := range parts(read(t, f.text)) {
				lines = append(lines, describe(part))
			}
			if got := strings.Join(lines, "\n"); got != f.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, f.want)
			}
		})
	}
}
