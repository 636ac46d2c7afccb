package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
)

// These scripts start a real server in a home folder of their own, whose secrets are all made up.
func TestContainedScripts(t *testing.T) {
	contained.Rules(t)
	testenv.Tool(t, "git")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/contained", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir+"/home", "GORACE=atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await},
	})
}
