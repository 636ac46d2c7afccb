package mcp_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specreferee/referee/internal/door/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"referee": func() { os.Exit(cli.Main()) }})
}

const spec = `# Feature Specification: Notes

## Requirements

### Functional Requirements

- **FR-001**: System MUST provide an endpoint to list notes.
- **FR-002**: Everything MUST feel pleasant.
- **FR-003**: Nothing MUST be slow.

### Key Entities

- **Notebook**: A short text. Attributes: id (UUID), title (required).
`

const secret = "hunter2-swordfish"

// agent is a client of a `referee mcp` process that runs in dir.
type agent struct {
	*sdk.ClientSession
	t        *testing.T
	dir      string
	progress chan *sdk.ProgressNotificationParams
}

// start serves a folder with these files. The folder above it is the test's too.
func start(t *testing.T, files map[string]string, flags ...string) *agent {
	t.Helper()
	a := &agent{t: t, dir: filepath.Join(t.TempDir(), "project"), progress: make(chan *sdk.ProgressNotificationParams, 1000)}
	a.write("spec.md", spec)
	for name, text := range files {
		a.write(name, text)
	}
	command := exec.CommandContext(context.WithoutCancel(t.Context()), "referee", append([]string{"mcp"}, flags...)...)
	command.Dir, command.Stderr = a.dir, os.Stderr
	command.Env = append(command.Environ(), "XDG_STATE_HOME="+t.TempDir(), "NOTES_KEY="+secret, "JERRY_PROJECT=", "GORACE=atexit_sleep_ms=0")
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) { a.progress <- request.Params },
	})
	var err error
	a.ClientSession, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
	a.must(err)
	t.Cleanup(func() { a.must(a.Close()) })
	return a
}

func (a *agent) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *agent) write(name, text string) {
	a.must(os.MkdirAll(filepath.Dir(filepath.Join(a.dir, name)), 0o700))
	a.must(os.WriteFile(filepath.Join(a.dir, name), []byte(text), 0o600))
}

func (a *agent) read(name string) string {
	content, err := os.ReadFile(filepath.Join(a.dir, name))
	a.must(err)
	return string(content)
}

type args = map[string]any

// call wants a result, and gives its structured part as JSON, with sorted keys, and then its text.
func (a *agent) call(tool string, arguments args) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	a.must(err)
	if result.IsError {
		a.t.Fatalf("%s was refused: %s", tool, textOf(result))
	}
	structured, err := json.Marshal(result.StructuredContent)
	a.must(err)
	return string(structured) + "\n" + textOf(result)
}

func (a *agent) wantRefusal(tool string, arguments args, message string) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	a.must(err)
	if !result.IsError || !strings.Contains(textOf(result), message) {
		a.t.Errorf("%s %v gave %q, want a refusal with %q", tool, arguments, textOf(result), message)
	}
}

func (a *agent) want(text string, parts ...string) {
	a.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			a.t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func textOf(result *sdk.CallToolResult) string { return result.Content[0].(*sdk.TextContent).Text }
