package toolchain_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestOnlyAnEnvironmentsProgramsComeFirstOnPath(t *testing.T) {
	tree := testenv.NewTree(t, "env/pyvenv.cfg", "")
	t.Setenv("PATH", "rest")
	programs := filepath.Join(tree.Dir, "env", "bin")
	if got := toolchain.Activated(programs); !slices.Contains(got, "PATH="+programs+string(os.PathListSeparator)+"rest") {
		t.Errorf("got %q", got)
	}
	if got := toolchain.Activated(filepath.Join(tree.Dir, "usr", "bin")); got != nil {
		t.Errorf("got %q", got)
	}
}
