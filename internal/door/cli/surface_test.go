package cli

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/service/rules"
)

const surfaceFile = "testdata/surface.txt"

var recordSurface = flag.Bool("record", false, "write "+surfaceFile+" anew")

// surface holds a line for each name that users' scripts may rely on.
type surface struct {
	*testing.T
	lines map[string]bool
}

func (s surface) add(format string, args ...any) { s.lines[fmt.Sprintf(format, args...)] = true }

func (s surface) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func TestSurfaceIsAsPromised(t *testing.T) {
	s := surface{t, map[string]bool{}}
	s.addCommand(newRoot())
	s.addExits()
	s.addChecks()
	s.addTools()
	s.addRoutes()
	for _, format := range render.Formats {
		s.add("format %s", format.Name)
	}
	for _, rule := range rules.All() {
		s.add("rule %s", rule.ID)
	}
	promised, err := os.ReadFile(surfaceFile)
	s.must(err)
	changelog, err := os.ReadFile(testenv.Root("docs", "changelog.md"))
	s.must(err)
	for _, line := range s.unannounced(string(promised), string(changelog)) {
		t.Errorf("this is gone or changed; put it back, or quote it in docs/changelog.md with its upgrade step:\n\t`%s`", line)
	}
	if *recordSurface && !t.Failed() {
		s.must(os.WriteFile(surfaceFile, []byte(strings.Join(slices.Sorted(maps.Keys(s.lines)), "\n")+"\n"), 0o600))
	}
}

// unannounced gives the promised lines that are gone, and that the changelog does not quote.
func (s surface) unannounced(promised, changelog string) (lines []string) {
	for line := range strings.Lines(promised) {
		if line = strings.TrimSpace(line); !s.lines[line] && !strings.Contains(changelog, "`"+line+"`") {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestOnlyAnUnannouncedRemovalBreaksAPromise(t *testing.T) {
	s := surface{t, map[string]bool{"format kept": true, "format new": true}}
	got := s.unannounced("format kept\r\nformat announced\nformat lost\n", "Removed: `format announced`, `format lost-too`.")
	if !slices.Equal(got, []string{"format lost"}) {
		t.Errorf("got %q", got)
	}
}

func (s surface) addCommand(command *cobra.Command) {
	s.add("command %s", command.CommandPath())
	command.InitDefaultVersionFlag()
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name, value := "--"+f.Name, fmt.Sprintf("%q", f.DefValue)
		if f.Shorthand != "" {
			name += " -" + f.Shorthand
		}
		if f.Name == "workers" {
			value = "(the number of cores)"
		}
		s.add("flag %s %s %s %s", command.CommandPath(), name, f.Value.Type(), value)
	})
	for _, child := range command.Commands() {
		s.addCommand(child)
	}
}

func (s surface) addExits() {
	for name, verdict := range pb.Verdict_value {
		s.add("exit %d %s", exitFor(&pb.Report{Verdict: pb.Verdict(verdict)}).code, name)
	}
	for name, escalation := range pb.Escalation_value {
		details := &pb.Report_Gate{Gate: &pb.GateDetails{Escalation: pb.Escalation(escalation)}}
		s.add("exit %d VERDICT_FAIL with %s", exitFor(&pb.Report{Verdict: pb.Verdict_VERDICT_FAIL, Details: details}).code, name)
	}
	for name, state := range pb.RunState_value {
		_, err := reportOf(&pb.Finished{State: pb.RunState(state)})
		s.add("exit %d no report and %s", classify(err).code, name)
	}
	for code := codes.Canceled; code <= codes.Unauthenticated; code++ {
		s.add("exit %d the server's status %s", classify(status.Error(code, "")).code, code)
	}
	s.add("exit %d refused input", classify(refusal.At(refusal.DocumentMalformed, nil, "bad")).code)
	s.add("exit %d wrong usage", Run(s.Context(), []string{"--no-such-flag"}, new(strings.Builder), new(strings.Builder)))
}

func (s surface) addChecks() {
	examples := func(name string) string { return testenv.Root("testdata", "examples", name) }
	for kind, source := range map[string]string{
		"feature-spec": examples("orders/spec.md"), "use-case": examples("borrow-a-book/UC-LIB-001-borrow-a-book.md"),
	} {
		out := s.TempDir()
		for range 2 { // The second run compares with the first.
			s.addChecksOf("generate "+kind, "generate", source, "--out", out)
		}
		contracts, _ := filepath.Glob(filepath.Join(out, "*openapi.yaml"))
		s.addChecksOf("validate "+kind, append([]string{"validate", "--source", source, "--report="}, contracts...)...)
	}
	s.addChecksOf("trace", "trace", testenv.Root("testdata", "trace", "orders"))
	for _, id := range gate.CheckIDs() {
		s.add("check gate %s", id)
	}
	text := "## Target\n- Type: CLI\n"
	for _, section := range []string{"Setup", "User Tasks", "Expected Observable Behavior", "Anti-Cheat Probes", "Out Of Scope"} {
		text += "\n## " + section + "\n- It works.\n"
	}
	parsed, err := behaviordoc.Parse(s.Context(), workspace.TextDocument("behavior.md", text))
	s.must(err)
	for _, clause := range parsed.Clauses {
		s.add("check behavior %s", clause.GetId())
	}
}

func (s surface) addChecksOf(engine string, args ...string) {
	var stdout, stderr strings.Builder
	Run(s.Context(), append(args, "--format", "json", "--quiet"), &stdout, &stderr)
	report := &pb.Report{}
	if err := protojson.Unmarshal([]byte(stdout.String()), report); err != nil {
		s.Fatalf("%v gave no report: %s", args, stderr.String())
	}
	for _, result := range report.GetChecks() {
		s.add("check %s %s", engine, result.GetId())
	}
}

func (s surface) addTools() {
	server := &sdk.CommandTransport{Command: exec.CommandContext(context.WithoutCancel(s.Context()), "referee", "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(s.Context(), server, nil)
	s.must(err)
	defer session.Close()
	for tool, err := range session.Tools(s.Context(), nil) {
		s.must(err)
		s.add("mcp %s", tool.Name)
		for part, decoded := range map[string]any{"argument": tool.InputSchema, "result": tool.OutputSchema} {
			var schema jsonschema.Schema
			encoded, _ := json.Marshal(decoded) // It came as JSON.
			s.must(json.Unmarshal(encoded, &schema))
			for name, field := range schema.Properties {
				kind := field.Type + strings.Join(field.Types, "|")
				if slices.Contains(schema.Required, name) {
					kind += " required"
				}
				s.add("mcp %s %s %s %s", tool.Name, part, name, kind)
			}
		}
	}
}

func (s surface) addRoutes() {
	var api struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	s.must(json.Unmarshal([]byte(pb.OpenAPI), &api))
	for path, methods := range api.Paths {
		for method, operation := range methods {
			s.add("rest %s %s %s", strings.ToUpper(method), path, operation.OperationID)
		}
	}
}
