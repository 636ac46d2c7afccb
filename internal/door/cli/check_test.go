package cli_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
)

// These scripts run the real Go toolchain on the README's example, which they find in notes.
func TestCheckScripts(t *testing.T) {
	testenv.Tool(t, "git")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/check", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			asUser(env)
			return os.CopyFS(env.WorkDir+"/notes", os.DirFS(testenv.Root("testdata", "check", "notes")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace, "await": await},
	})
}

// asUser gives a script the machine's Go, a name for git, and state of its own.
func asUser(env *testscript.Env) {
	for name, value := range map[string]string{
		"HOME": os.Getenv("HOME"), "GOCACHE": os.Getenv("GOCACHE"), "GOFLAGS": os.Getenv("GOFLAGS"), "GORACE": "atexit_sleep_ms=0",
		"XDG_STATE_HOME": env.WorkDir + "/state", "XDG_DATA_HOME": env.WorkDir + "/data", "REFEREE_CACHE": env.WorkDir + "/cache",
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_AUTHOR_NAME": "Test", "GIT_COMMITTER_NAME": "Test", "EMAIL": "test@example.org",
	} {
		env.Setenv(name, value)
	}
}
