package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	clauses = "## Target\n- Type: API\n- Allowed fixtures or credentials: $NOTES_KEY\n\n" +
		"## User Tasks\n- Notes are listed (FR-001).\n- A note is found.\n"
	withoutSteps = "## Target\n- Type: API\n\n## User Tasks\n- Notes are listed (FR-001).\n"
	withSteps    = withoutSteps + "  ```steps\n  GET /notes\n  expect $.count == 2\n  ```\n"
	stubbedCode  = `package notes

import "net/http"

// Routes registers the API.
func Routes(mux *http.ServeMux) { mux.HandleFunc("GET /notes", listNotes) }

func listNotes(w http.ResponseWriter, r *http.Request) { panic("not implemented") }
`
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func notes(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"count": 2, "echo": %q}`, r.Header.Get("X-Note"))
}

func TestToolsAreListedWithSchemas(t *testing.T) {
	a := start(t, nil)
	listing, err := a.ListTools(t.Context(), nil)
	a.must(err)
	var names []string
	for _, tool := range listing.Tools {
		names = append(names, fmt.Sprint(tool.Name, ":", tool.Annotations.ReadOnlyHint))
		a.want(fmt.Sprint(tool.InputSchema), "description:")
		a.want(fmt.Sprint(tool.OutputSchema), "verdict:", "remedy:")
	}
	a.want(fmt.Sprint(names), "[behavior:false check:false gate:false generate:false trace:true validate:true]")
}

func TestFromSpecToTrace(t *testing.T) {
	a := start(t, map[string]string{"go.mod": "module notes\n\ngo 1.22\n", "notes.go": stubbedCode})
	a.want(a.call("generate", args{"source": "spec.md"}), `"contracts/openapi.yaml"`, `"unresolved":[{"file":"spec.md","id":"FR-002"`)
	a.want(a.call("generate", args{"source": a.dir + "/spec.md"}), "Wrote 0 files")
	a.want(a.call("validate", args{"contract": "contracts/openapi.yaml", "source": "spec.md"}), `PASS"}`)
	a.want(a.call("trace", args{}), `"gate_reports":0`, `"link":"behavior","state":"not-checked"`, `"link":"handler","state":"broken"`)

	gate := args{"all": true, "only": []string{"stub-bodies"}, "task": "notes"}
	a.want(a.call("gate", gate), `"verdict":"FAIL"`, `"fix_request":{"attempt":1`, `"file":"notes.go","line":8`, `"remedy":`, "notes.go:8 ")
	a.call("gate", gate)
	a.want(a.call("gate", gate), `"escalation":`, "ask a person")
	a.want(a.call("behavior", args{"contract_text": withSteps, "url": serve(t, notes)}), `"verdict":"PASS"`)
	a.want(a.call("trace", args{}), `"verdict":"FAIL"`, `"gate_reports":1`, `"behavior_reports":1`, `"requirements":3`)

	a.write("gate.json", `{"engine": "ENGINE_GATE", "gate": {}}`)
	a.want(a.call("trace", args{"reports": []string{"gate.json"}, "ignore_session": true}), `"gate_reports":1`, `"behavior_reports":0`)
	a.wantRefusal("gate", args{"only": []string{"no-such-check"}}, "no-such-check")
	a.want(a.call("trace", args{}), `"gate_reports":1`, `"disposition":"forgone"`, `"reason":"stale"`)
}

func TestAnUnrelatedPassErasesNoFailure(t *testing.T) {
	a := start(t, nil)
	sorts := func(clause, want string) args {
		return args{"contract_text": "## Target\n- Type: CLI\n- Launch or access: `sort`\n\n## User Tasks\n1. " + clause +
			"\n   ```steps\n   stdin \"2000\"\n   run sort\n   expect stdout contains \"" + want + "\"\n   ```\n"}
	}
	const broken = `"link":"behavior","state":"broken"`
	a.want(a.call("behavior", sorts("It is capped (FR-003).", "1300")), `"verdict":"FAIL"`)
	a.want(a.call("behavior", sorts("It prints.", "2000")), `"verdict":"PASS"`)
	a.want(a.call("trace", args{}), broken)
	a.want(a.call("behavior", sorts("It is capped (FR-003).", "2000")), `"verdict":"PASS"`)
	a.want(a.call("trace", args{}), broken)

	a.write("cap.txt", "1300")
	a.want(a.call("behavior", sorts("It prints.", "2000")), `"verdict":"PASS"`)
	a.want(a.call("trace", args{}), "failed before the files changed")
	a.want(a.call("behavior", sorts("It is capped (FR-003).", "2000")), `"verdict":"PASS"`)
	a.want(a.call("trace", args{}), "reports: 2 judged")
}

func TestProgressRisesToItsTotal(t *testing.T) {
	a := start(t, nil)
	a.call("generate", args{"source": "spec.md"}) // It has no token, and so no progress.
	params := &sdk.CallToolParams{Name: "validate", Arguments: args{"contract": "contracts/openapi.yaml", "source": "spec.md"}}
	params.SetProgressToken("mine")
	_, err := a.CallTool(t.Context(), params)
	a.must(err)
	for last, total := -1.0, 1.0; last < total; {
		note := <-a.progress
		if note.ProgressToken != "mine" || note.Progress <= last || note.Total < 2 || note.Message == "" {
			t.Fatalf("after %v came %+v", last, note)
		}
		last, total = note.Progress, note.Total
	}
}

func TestPinsAreSavedBesideAPersons(t *testing.T) {
	const persons = "# Mine.\nrequirements:\n  FR-001: GET /memos\n"
	a := start(t, map[string]string{"referee.pins.yaml": persons})
	pin := func(text string) args { return args{"source": "spec.md", "pins": text} }
	a.want(a.call("generate", pin("requirements: {FR-001: GET /mine, FR-002: ['POST /moods setMood']}")),
		"pins.overruled", `"written":["referee.pins.yaml"`)
	a.call("generate", pin("requirements: {FR-003: GET /speed}"))
	saved := a.read("referee.pins.yaml")
	a.want(saved, persons+"proposals:\n", "POST /moods setMood", "GET /speed", "digest: sha256:")
	a.want(a.read("contracts/openapi.yaml"), "/memos", "setMood", "/speed")
	for text, message := range map[string]string{
		"requirements: {FR-009: rule}":          "no requirement FR-009",
		"requirements: {FR-002: FETCH /a}":      "is no operation",
		"entities: {Notebook: {title: string}}": "only requirements",
		"version: 1":                            "name no requirement",
	} {
		a.wantRefusal("generate", pin(text), message)
	}
	if now := a.read("referee.pins.yaml"); now != saved {
		t.Errorf("refused pins changed the file to\n%s", now)
	}
}

func TestStepsHoldForOneCall(t *testing.T) {
	a := start(t, map[string]string{"behavior.md": clauses})
	url := serve(t, notes)
	with := func(steps args) args { return args{"contract": "behavior.md", "url": url, "steps": steps} }
	passing := []string{"GET /notes", "expect $.count == 2"}
	a.want(a.call("behavior", with(args{"task-1": passing, "task-2": passing})), `"verdict":"PASS"`)
	a.want(a.call("behavior", with(args{"task-1": passing})), `"verdict":"BLOCKED"`, "task-2 is blocked")
	failed := a.call("behavior",
		with(args{"task-1": passing, "task-2": []string{"header X-Note: {{env.NOTES_KEY}}", "GET /notes", `expect $.echo == "x"`}}))
	a.want(failed, `"verdict":"FAIL"`, `"file":"behavior.md","line":7`, "REDACTED")
	if strings.Contains(failed, secret) || a.read("behavior.md") != clauses {
		t.Errorf("the secret shows, or the file changed:\n%s", failed)
	}
	a.wantRefusal("behavior", with(args{"task-9": passing}), `no clause "task-9"`)
	a.wantRefusal("behavior", args{"contract_text": withSteps, "url": url, "steps": args{"task-1": passing}}, "has steps already")
}

func TestLongListsAreCut(t *testing.T) {
	a := start(t, nil)
	many := withoutSteps + strings.Repeat("- It works.\n", 39)
	a.want(a.call("behavior", args{"contract_text": many, "url": serve(t, notes)}), `"more_checks":10`, "0 of 40 checks")
}

func TestCancellingACallStopsItsWork(t *testing.T) {
	a := start(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hungUp := make(chan struct{}, 10)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/notes" {
			cancel()
			<-r.Context().Done()
			hungUp <- struct{}{}
		}
		_, _ = io.WriteString(w, "{}")
	})
	_, err := a.CallTool(ctx, &sdk.CallToolParams{Name: "behavior", Arguments: args{"contract_text": withSteps, "url": url, "timeout": "1h"}})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	<-hungUp
	a.want(a.call("trace", args{}), `"behavior_reports":0`)
}
