package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/dev/testenv"
)

// notes builds the sample API into the script's folder, with its OpenAPI document, and puts a free port in $PORT.
func notes(ts *testscript.TestScript, _ bool, _ []string) {
	source := testenv.Root("testdata", "behavior", "api")
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", ts.MkAbs("notes"), ".")
	build.Dir = source
	if output, err := build.CombinedOutput(); err != nil {
		ts.Fatalf("%v: %s", err, output)
	}
	ts.Check(os.WriteFile(ts.MkAbs("openapi.yaml"), []byte(ts.ReadFile(source+"/openapi.yaml")), 0o600))
	placeholder := httptest.NewServer(nil)
	defer placeholder.Close()
	ts.Setenv("PORT", placeholder.URL[len("http://127.0.0.1:"):])
}

// leaky runs "leaky SECRET": it starts an API at $URL that gives the secret away in every body and cookie.
func leaky(ts *testscript.TestScript, _ bool, args []string) {
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "flavour", Value: args[0]})
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"motto": %q}`, args[0])
	}))
	ts.Defer(target.Close)
	ts.Setenv("URL", target.URL)
}

// nowhere runs "nowhere TEXT FOLDER": the folder has files, and none holds the text.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[1]))
	if ts.Check(err); len(entries) == 0 {
		ts.Fatalf("%s is empty", args[1])
	}
	for _, entry := range entries {
		if name := args[1] + "/" + entry.Name(); strings.Contains(ts.ReadFile(name), args[0]) {
			ts.Fatalf("%s holds %s", name, args[0])
		}
	}
}

// mode runs "mode OCTAL PATH".
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[1]))
	if ts.Check(err); fmt.Sprintf("%o", info.Mode().Perm()) != args[0] {
		ts.Fatalf("%s has mode %v", args[1], info.Mode())
	}
}
