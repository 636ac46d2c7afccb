package web_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestSecretsReachNoOutput(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	run := func(word, heading string) [][]byte {
		secrets := []string{"given" + word, "cookie" + word, "stored" + word, "typed" + word, "a1b2c3d4e5f6g7h8" + word}
		mux := http.NewServeMux()
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: secrets[1], HttpOnly: true})
			fmt.Fprintf(w,
				`<!doctype html><body style="font:16px monospace"><h1>%[6]s</h1><p><i>Key</i> <b>given</b>%[7]s
				<p><button style="font:inherit">%[2]s</button>
				<p>%[3]s<p>%[5]s<p><input value=%[1]s> <input aria-label=Plain> <input type=password aria-label=Pin> <input value=harmless>
				<script>localStorage.auth = JSON.stringify({accessToken: %[3]q})</script>`,
				secrets[0], secrets[1], secrets[2], secrets[3], secrets[4], heading, word)
		})
		clauses := []clause{
			{`open / | fill "Plain" with "{{env.APP_KEY}}" | fill "Pin" with "` + secrets[3] +
				`" | click "Key" | screenshot | expect field "Plain" == "{{env.APP_KEY}}"`, pass, ""},
			{`expect text == "other" within 1ms`, fail, "REDACTED"},
		}
		request := contractFor(serve(t, mux), clauses...)
		request.Env = map[string]string{"APP_KEY": secrets[0]}
		report := verify(t, request, clauses...)
		encoded, _ := proto.Marshal(report)
		for _, secret := range secrets {
			if bytes.Contains(encoded, []byte(secret)) {
				t.Errorf("the report holds %s", secret)
			}
		}
		return pictures(t, report)
	}
	first := run("alpha", "Account")
	if len(first) != 3 || !slices.EqualFunc(first, run("omega", "Account"), bytes.Equal) {
		t.Error("the screenshots depend on the secrets")
	}
	if slices.EqualFunc(first, run("alpha", "Profile"), bytes.Equal) {
		t.Error("the screenshots do not depend on the rest of the page")
	}
}

func TestOnlyTheTargetIsContacted(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	var contacts, sockets atomic.Int32
	other := httptest.NewUnstartedServer(http.NotFoundHandler())
	other.Config.ConnState = func(net.Conn, http.ConnState) { contacts.Add(1) }
	other.Start()
	defer other.Close()
	host := other.Listener.Addr().String()
	mux := pages(map[string]string{
		"/": strings.ReplaceAll(`Home<link rel=preconnect href=//HOST><img src=//HOST/a><iframe src=//HOST/b></iframe><a href=//HOST/c>Leave</a>
			<script>new WebSocket("ws://HOST"); new WebSocket("ws://" + location.host + "/socket"); navigator.sendBeacon("//HOST/d")</script>`,
			"HOST", host),
		"/script": `Home<script src=//` + host + `/library.js></script><script>library.start()</script>`,
		"/data":   `Home<script>fetch("//` + host + `")</script>`,
	})
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	mux.HandleFunc("/socket", func(http.ResponseWriter, *http.Request) { sockets.Add(1) })
	clauses := []clause{
		{`open / | expect no text "404"`, pass, ""},
		{`click "Leave" | expect no text "Home"`, blocked, host},
		{`open /away | expect no text "Home"`, blocked, host},
		{`open ` + other.URL + ` | expect no text "Home"`, blocked, host},
		{`open /script | expect text "Started"`, blocked, "without a script from " + host},
		{`open /data | expect no text "Item"`, blocked, "needs data from " + host},
	}
	report := verify(t, contractFor(serve(t, mux), clauses...), clauses...)
	if contacts.Load() != 0 || sockets.Load() == 0 {
		t.Errorf("the other server had %d contacts, and the target %d WebSockets", contacts.Load(), sockets.Load())
	}
	if evidence := report.GetChecks()[0].GetAttachments()[0].GetDocument().GetText(); !strings.Contains(evidence, "not the target: "+host) {
		t.Errorf("the evidence does not name the host: %s", evidence)
	}
}

func TestReadOnlySendsNothingUnsafe(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	var changes atomic.Int32
	mux := pages(map[string]string{"/": `<form method=post action=/change><button>Post</button></form>
		<button onclick="fetch('/change', {method: 'DELETE'})">Fetch</button><button onclick="navigator.sendBeacon('/change')">Beacon</button>`})
	mux.HandleFunc("/change", func(http.ResponseWriter, *http.Request) { changes.Add(1) })
	clauses := []clause{
		{`open / | click "Post" | expect no text "Error"`, blocked, "POST /change"},
		{`open / | click "Fetch" | expect no text "Error"`, blocked, "DELETE /change"},
		{`open / | click "Beacon" | expect no text "Error"`, blocked, "POST /change"},
		{`open / | expect text "Post"`, pass, ""},
	}
	request := contractFor(serve(t, mux), clauses...)
	request.ReadOnly = true
	if verify(t, request, clauses...); changes.Load() != 0 {
		t.Error("the target was changed")
	}
}

func TestNothingOutlivesACancelledRun(t *testing.T) {
	needBrowser(t)
	folder, err := os.MkdirTemp("", "") //nolint:usetesting // The browser's socket needs a shorter path than TempDir gives.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	t.Setenv("TMPDIR", folder)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	address := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, _ = behaviortest.Engine().Run(ctx, contractFor(address, clause{steps: `open / | expect text "x"`}), nil)
	if left, _ := os.ReadDir(folder); len(left) > 0 || ctx.Err() == nil {
		t.Errorf("left behind: %v; cancelled: %v", left, ctx.Err())
	}
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte(folder)) {
			t.Errorf("still running: %.200q", command)
		}
	}
}

func TestWithoutABrowser(t *testing.T) {
	for program, says := range map[string]string{filepath.Join(t.TempDir(),
		"absent"): "set it to Chromium", testenv.Tool(t, "false"): "cannot be started: it exited"} {
		t.Setenv("REFEREE_BROWSER", program)
		c := clause{`open / | expect text "x"`, blocked, says}
		verify(t, contractFor(serve(t, http.NotFoundHandler()), c), c)
	}
}

func TestASecretLearntLateIsInNoEarlierScreenshot(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	mux := pages(map[string]string{"/": "<h1>Value: plain-looking</h1>"})
	mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"token": "plain-looking"}`) })
	look, address := clause{`open / | expect text "Value"`, pass, ""}, serve(t, mux)
	clauses := []clause{look, {`GET /login | expect status 200`, pass, ""}, look}
	taken := pictures(t, verify(t, contractFor(address, clauses...), clauses...))
	unmasked := pictures(t, verify(t, contractFor(address, look), look))
	if len(taken) != 2 || !bytes.Equal(taken[0], taken[1]) || bytes.Equal(taken[0], unmasked[0]) {
		t.Error("the first screenshot shows the token")
	}
}
