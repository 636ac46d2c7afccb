package checkout

import (
	"context"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func head(tree testenv.Tree) string { return strings.TrimSpace(tree.Git("rev-parse", "HEAD")) }

func backend(t *testing.T, tree testenv.Tree) http.Handler {
	t.Helper()
	return &cgi.Handler{Path: testenv.Tool(t, "git"), Args: []string{
		"http-backend",
	}, Env: []string{"GIT_PROJECT_ROOT=" + tree.Dir, "GIT_HTTP_EXPORT_ALL=1"}}
}

func host(t *testing.T, handler http.Handler) (url string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/.git"
}

// asOperator gives the test git settings and a temporary folder of its own, which must end up empty.
func asOperator(t *testing.T, settings string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(testenv.NewTree(t, "config", settings).Dir, "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_ASKPASS", "")
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
}

func fetch(ctx context.Context, t *testing.T, given *pb.GitSource, base string) (*Checkout, error) {
	t.Helper()
	source, err := Permit(egress.Rules{"127.0.0.1", "localhost"}, given)
	if err != nil {
		t.Fatal(err)
	}
	code, err := Fetch(ctx, source, base)
	if err == nil {
		t.Cleanup(code.Close)
	}
	return code, err
}

func mustFetch(t *testing.T, given *pb.GitSource, base string) *Checkout {
	t.Helper()
	code, err := fetch(t.Context(), t, given, base)
	if err != nil {
		t.Fatal(err)
	}
	return code
}
