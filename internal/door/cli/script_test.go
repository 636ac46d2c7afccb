package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/dev/testenv/contained"
	"github.com/specreferee/referee/internal/door/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"referee": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_CONFIG_HOME", env.WorkDir+"/config")
			env.Setenv("XDG_STATE_HOME", env.WorkDir+"/state")
			env.Setenv("XDG_DATA_HOME", env.WorkDir+"/data")
			env.Setenv("CONTAINMENT", contained.Flag())
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.CopyFS(env.WorkDir, os.DirFS(testenv.Root("testdata", "examples")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "await": await, "notes": notes, "leaky": leaky, "nowhere": nowhere, "mode": mode,
		},
	})
}

// exits runs "exits CODE PROGRAM ARGS", and wants exactly that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = failure.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// replace runs "replace FILE PATTERN REPLACEMENT".
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before := ts.ReadFile(args[0])
	after := regexp.MustCompile(args[1]).ReplaceAllString(before, args[2])
	if after == before {
		ts.Fatalf("%s has nothing that matches %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(after), 0o600))
}

// await runs "await FILE PATTERN NAME": it waits for the file to match, and puts the pattern's group in $NAME.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 3000 {
		content, _ := os.ReadFile(ts.MkAbs(args[0]))
		if match := regexp.MustCompile(args[1]).FindSubmatch(content); match != nil {
			ts.Setenv(args[2], string(match[1]))
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s never matched %s", args[0], args[1])
}
