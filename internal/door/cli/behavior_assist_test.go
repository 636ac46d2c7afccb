package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
)

func TestAssistScripts(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the target was dialled") }))
	t.Cleanup(target.Close)
	// model runs "model slow|limited|FILE", which starts an endpoint that answers so, and points the variables at it.
	model := func(ts *testscript.TestScript, _ bool, args []string) {
		reply := map[string]http.HandlerFunc{"slow": assisttest.Silent, "limited": assisttest.Limited("0")}[args[0]]
		if reply == nil {
			reply = assisttest.Says(ts.ReadFile(args[0]))
		}
		endpoint := assisttest.Start(t, reply)
		ts.Value("endpoint").(map[string]*assisttest.Server)["last"] = endpoint
		ts.Setenv("REFEREE_MODEL_URL", endpoint.URL)
		ts.Setenv("REFEREE_MODEL", endpoint.Name)
		ts.Setenv("REFEREE_MODEL_KEY", endpoint.Key)
	}
	// calls runs "calls N", and wants that many at the last endpoint.
	calls := func(ts *testscript.TestScript, _ bool, args []string) {
		if got := len(ts.Value("endpoint").(map[string]*assisttest.Server)["last"].Calls()); strconv.Itoa(got) != args[0] {
			ts.Fatalf("%d calls, want %s", got, args[0])
		}
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/assist",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values["endpoint"] = map[string]*assisttest.Server{}
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "XDG_CONFIG_HOME="+env.WorkDir+"/config", "XDG_DATA_HOME="+env.WorkDir+"/data",
				"GORACE=atexit_sleep_ms=0", "TARGET="+target.URL)
			return os.CopyFS(env.WorkDir, os.DirFS(testenv.Root("testdata", "examples")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "await": await, "model": model, "calls": calls,
		},
	})
}
