package web_test

import (
	"crypto/sha1" //nolint:gosec // The WebSocket handshake is defined with it.
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/web"
)

// socket greets each WebSocket with "Hello", and counts the messages that it gets.
func socket(messages *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		connection, buffered, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer connection.Close()
		sum := sha1.Sum([]byte(r.Header.Get("Sec-WebSocket-Key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")) //nolint:gosec // As above.
		fmt.Fprintf(connection, "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"+
			"Sec-WebSocket-Accept: %s\r\n\r\n\x81\x05Hello",
			base64.StdEncoding.EncodeToString(sum[:]))
		const opcode, closing = 0x0f, 8
		if first, err := buffered.ReadByte(); err == nil && first&opcode != closing {
			messages.Add(1)
			_, _ = io.WriteString(connection, "\x81\x05Taken")
		}
	}
}

func TestReadOnlyLetsAPageListenButNotSpeak(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	const (
		connect = `const s = new WebSocket("ws://" + location.host + "/socket");`
		speak   = connect + `s.onopen = () => s.send("delete all");`
		show    = `s.onmessage = (e) => document.body.append(e.data)`
	)
	var messages atomic.Int32
	mux := pages(map[string]string{
		"/listen": `<body><script>` + connect + show + `</script>`, "/speak": `<body><script>` + speak + show + `</script>`,
		"/frame": `<iframe src=/speak></iframe>`, "/worker": `<script>new Worker("/worker.js")</script>`,
		"/disguise": `<script>fetch("/write", {headers: {"X-HTTP-Method-Override": "DELETE"}})</script>`,
	})
	mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, speak)
	})
	mux.HandleFunc("/write", func(http.ResponseWriter, *http.Request) { messages.Add(1) })
	mux.Handle("/socket", socket(&messages))
	address := serve(t, mux)
	clauses := []clause{
		{`open /listen | expect text "Hello"`, pass, ""},
		{`open /speak | expect text "Taken"`, blocked, "WebSocket message to /socket"},
		{`open /frame | expect text "Never"`, blocked, "WebSocket message to /socket"},
		{`open /worker | expect text "Never"`, blocked, "WebSocket message to /socket"},
		{`open /disguise | expect text "Never"`, blocked, "DELETE /write"},
	}
	request := contractFor(address, clauses...)
	request.ReadOnly = true
	if verify(t, request, clauses...); messages.Load() != 0 {
		t.Error("the target was written to")
	}
	free := clause{`open /speak | expect text "Taken"`, pass, ""}
	verify(t, contractFor(address, free), free)
}

func TestReadOnlyHoldsUnderTLS(t *testing.T) {
	needBrowser(t)
	program, _ := web.FindBrowser()
	trusting := filepath.Join(t.TempDir(), "browser")
	script := fmt.Sprintf("#!%s\nexec %q --ignore-certificate-errors \"$@\"\n", testenv.Tool(t, "sh"), program)
	if err := os.WriteFile(trusting, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("REFEREE_BROWSER", trusting)
	var writes atomic.Int32
	mux := pages(map[string]string{
		"/": "Home", "/post": `<script>navigator.sendBeacon("/write")</script>`,
		"/speak": `<body><script>const s = new WebSocket("wss://" + location.host + "/socket");
			s.onopen = () => s.send("delete all"); s.onmessage = (e) => document.body.append(e.data)</script>`,
	})
	mux.HandleFunc("/write", func(http.ResponseWriter, *http.Request) { writes.Add(1) })
	mux.Handle("/socket", socket(&writes))
	server := httptest.NewTLSServer(mux)
	defer server.Close()
	clauses := []clause{
		{`open / | expect text "Home"`, pass, ""},
		{`open /speak | expect text "Taken"`, blocked, "encrypted WebSocket"},
		{`open /post | expect text "Never"`, blocked, "POST /write"},
	}
	request := contractFor(server.URL, clauses...)
	request.ReadOnly = true
	if verify(t, request, clauses...); writes.Load() != 0 {
		t.Error("the target was written to")
	}
	free := clause{`open /speak | expect text "Taken"`, pass, ""}
	verify(t, contractFor(server.URL, free), free)
}
