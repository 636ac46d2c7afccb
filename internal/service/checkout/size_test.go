package checkout

import (
	"context"
	"errors"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestACheckoutPastTheLimitIsRefusedAndRemoved(t *testing.T) {
	tree := testenv.NewTree(t, "packs-well.txt", strings.Repeat("x", 2<<20)).Commit("Begin")
	source, err := Permit(egress.Rules{"127.0.0.1"}, &pb.GitSource{Url: host(t, backend(t, tree)), Commit: head(tree)})
	if err != nil {
		t.Fatal(err)
	}
	asOperator(t, "")
	if _, err := fetchWithin(t.Context(), source, "", 1<<20); !workspace.IsTooLarge(err) || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAFetchIsStoppedWhileItGrows(t *testing.T) {
	err := fillWithin(t.Context(), testenv.NewTree(t, "a", "", "b", "").Dir, 2*blockBytes, func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
