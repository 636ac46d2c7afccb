//go:build unix

package assist_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/engine/generate"
)

func commanded(t *testing.T, settings assist.Settings) *pb.Report {
	t.Helper()
	model, err := settings.Open()
	if err != nil {
		t.Fatal(err)
	}
	report, err := assist.Generate(t.Context(), model, specRequest(""), nil, generate.Run)
	if err != nil || strings.Contains(report.String(), "hushhushhush") {
		t.Fatalf("%v: %v", err, report)
	}
	return report
}

func TestAnAgentsAnswerIsFoundInItsOutput(t *testing.T) {
	quoted, _ := json.Marshal("```json\n" + goodAnswer + "\n```")
	for _, output := range []string{
		goodAnswer,
		"\ufeffThe path /loans/{id} is {odd}, so:\n```json\n" + goodAnswer + "\n```\nAsk me for more {",
		`A first try: {"proposals": []}. Better: ` + goodAnswer,
		`{"type": "start"}` + "\n" + `{"type": "result", "item": {"text": ` + string(quoted) + `}}` + "\n" + `{"usage": {}}`,
		`{"structured_output": ` + goodAnswer + `}`,
	} {
		t.Setenv("OUTPUT", output)
		// Some agents print the prompt too.
		report := commanded(t, assist.Settings{Command: `AGENT_TOKEN=hushhushhush /bin/cat - ; printf %s "$OUTPUT"`, Name: "an endpoint's"})
		wantNotices(t, report, "cat proposed 3 pins")
	}
}

func TestTheCommandReadsOnePromptWithoutSecrets(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("REFEREE_MODEL_KEY", "hushhushhush")
	commanded(t, assist.Settings{Command: "cat >question; env >>question"})
	written, err := os.ReadFile("question")
	instructions, data, _ := strings.Cut(string(written), "\n# The data\n\n")
	data, environment, _ := strings.Cut(data, "\n")
	if err != nil || !strings.Contains(instructions, `"enum":["FR-001","FR-002","FR-003"]`) || strings.Contains(instructions, "your key") ||
		!json.Valid([]byte(data)) || !strings.Contains(data, "your key") || strings.Contains(data, "hunter2") ||
		strings.Contains(environment, "hushhushhush") {
		t.Errorf("%v: %s", err, written)
	}
}

func TestAFailedCommandWarnsAndKeepsTheRulesResult(t *testing.T) {
	t.Setenv("AGENT_API_KEY", "hushhushhush")
	t.Setenv("OUTPUT", goodAnswer)
	for command, want := range map[string]string{
		"no-such-agent --key hushhushhush":                            "was not found",
		`echo "$OUTPUT"; echo "Bad login $AGENT_API_KEY" >&2; exit 3`: `exited with 3: "Bad login [REDACTED]"`,
		"true":                        "wrote nothing",
		"echo I would rather not.":    `lacks the JSON that was asked for: "I would rather not."`,
		`echo "$OUTPUT" | head -n 2`:  "lacks the JSON",
		"yes | head -c 3000000":       "larger than the limit",
		`yes '{"a":' | head -n 99999`: "lacks the JSON",
		"sleep 60":                    "timed out after 50ms",
	} {
		settings := assist.Settings{Command: command}
		if command == "sleep 60" {
			settings.Timeout = "50ms"
		}
		report := commanded(t, settings)
		if wantNotices(t, report, want); report.GetGeneration().GetPins() != nil {
			t.Error(report.GetGeneration().GetPins())
		}
	}
}
