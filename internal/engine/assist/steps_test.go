package assist_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
	"github.com/specreferee/referee/internal/engine/behavior"
)

const prose = `## Target
- Type: API
- OpenAPI: openapi.yaml
- Allowed fixtures or credentials: $API_TOKEN

## User Tasks
1. Save a note, with the token plainvalue.
2. Sign in.
   ~~~steps
   POST /sessions {"password": "typed-in-here"}
   save session = $.id
   expect status 201
   ~~~
3. Read the note.

## Anti-Cheat Probes
A paragraph is a clause too.

## Out Of Scope
- Printing.
`

const notesAPI = `openapi: 3.1.0
paths:
  /notes:
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"201": {description: Saved}}
components: {schemas: {Note: {properties: {title: {type: string}}}}}
`

// says answers with drafts, each a clause's id and then its steps.
func says(t *testing.T, drafts ...[]string) *assisttest.Server {
	t.Helper()
	list := []any{}
	for _, draft := range drafts {
		list = append(list, map[string]any{"clause": draft[0], "steps": draft[1:]})
	}
	answer, _ := json.Marshal(map[string]any{"drafts": list})
	return assisttest.Start(t, assisttest.Says(string(answer)))
}

func drafted(t *testing.T, endpoint *assisttest.Server, text string, only ...string) *pb.Report {
	t.Helper()
	report, err := behavior.Assist(t.Context(), &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Contract{Contract: workspace.TextDocument("c.md", text)}, Only: only,
		Files: []*pb.Document{workspace.TextDocument("openapi.yaml", notesAPI)}, Env: map[string]string{"API_TOKEN": "plainvalue"},
	}, nil, open(t, endpoint).DraftSteps)
	if err != nil || report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED {
		t.Fatalf("%v: %v", err, report)
	}
	shown := report.String()
	for _, call := range endpoint.Calls() {
		shown += call.Data
	}
	for _, secret := range []string{assisttest.Key, "plainvalue", "typed-in-here"} {
		if strings.Contains(shown, secret) {
			t.Errorf("%s is in %s", secret, shown)
		}
	}
	return report
}

func TestStepsAreDraftedInTheContractsOrder(t *testing.T) {
	endpoint := says(t,
		[]string{"task-3", "header Authorization: Bearer {{env.API_TOKEN}}", "GET /notes/{{note}}?s={{session}}", "expect status 200"},
		[]string{"Task-1", ` POST /notes {"title": "{{random}}@example.com"}`, "save note = $.id", "expect status 201"})
	report := drafted(t, endpoint, prose)
	wantNotices(t, report, "test-model drafted steps for 2 clauses")
	want := "3. Read the note.\n   ```steps\n   # Drafted by test-model; review before running.\n" +
		"   header Authorization: Bearer {{env.API_TOKEN}}\n"
	if copied := report.GetBehavior().GetAssistedContract().GetText(); !strings.Contains(copied, want) ||
		!strings.Contains(copied, "{{random}}@example.com") {
		t.Error(copied)
	}
	if data := endpoint.Calls()[0].Data; strings.Count(data, `{"id":`) != 2 ||
		!strings.Contains(data, "POST /notes (); body fields: [title]; statuses: [201]") {
		t.Error(data)
	}
	if !strings.Contains(report.String(), "until it is a list item") {
		t.Error(report)
	}
}

func TestBadDraftsAreDroppedAndListed(t *testing.T) {
	const cli, holds = "Type: CLI", "expect status 200"
	for _, test := range []struct {
		kind, want string
		draft      []string
	}{
		{"", "no such clause awaits steps", []string{"task-2", "GET /x", holds}},
		{"", "no such clause awaits steps", []string{"excluded-1", "GET /x", holds}},
		{"", "no such clause awaits steps", []string{"plainvalue", "GET /x", holds}},
		{"", "proposed nothing for task-1, task-3", []string{"task-1"}},
		{"", "cannot be read", []string{"task-1", "look at it", holds}},
		{"", "cannot be read", []string{"task-1", "```", "## Target"}},
		{"", "no earlier step saves session", []string{"task-1", "GET /{{session}}", holds}},
		{"", "no earlier clause is task-3", []string{"task-1", "needs task-3", "GET /x", holds}},
		{"", "would replace session", []string{"task-3", "GET /x", "save session = $.id", holds}},
		{"", "expect nothing", []string{"task-1", "GET /x"}},
		{"", "expect nothing", []string{"task-1", `blocked "unsure"`}},
		{"", "variable CLOUD_KEY", []string{"task-1", "GET /x?k={{env.CLOUD_KEY}}", holds}},
		{"", "the contract runs none", []string{"task-1", "run true", "expect exit 0"}},
		{"", "visible text", []string{"task-1", "GET /x\n```\n# Out Of Scope", holds}},
		{"", "visible text", []string{"task-1", "GET /\u202ex", holds}},
		{"", "holds a secret", []string{"task-1", "GET /" + assisttest.Key, holds}},
		{"", "holds a secret", []string{"task-1", "GET /plainvalue", holds}},
		{"", "the limit is 40", append([]string{"task-1"}, slices.Repeat([]string{holds}, 41)...)},
		{cli, "would read", []string{"task-1", "run git log", "expect exit 0"}},
		{cli, "variable CLOUD_KEY", []string{"task-1", "run echo ${CLOUD_KEY}", "expect exit 0"}},
		{cli, "as they were written", []string{"task-1", `run echo \`, "run true", "expect exit 0"}},
	} {
		t.Run(test.want, func(t *testing.T) {
			text := prose
			if test.kind != "" {
				text = strings.Replace(prose, "Type: API", test.kind, 1)
			}
			report := drafted(t, says(t, test.draft), text)
			if wantNotices(t, report, test.want); report.GetBehavior().GetAssistedContract() != nil {
				t.Error(report.GetBehavior().GetAssistedContract())
			}
		})
	}
}

func TestOnlyWhatAwaitsStepsIsAsked(t *testing.T) {
	endpoint := says(t)
	if wantNotices(t, drafted(t, endpoint, prose, "task-2"), "nothing was sent"); len(endpoint.Calls()) > 0 {
		t.Error("a call was made")
	}
	endpoint.Context = "100000"
	wantNotices(t, drafted(t, endpoint, "## Target\n- Type: CLI\n## Tasks\n"+strings.Repeat("- It works.\n", 103)), "leaves out 3")
	wantNotices(t, drafted(t, assisttest.Start(t, assisttest.Limited("0")), prose), "rate limit")
}

func TestTheExamplesThatTheModelIsShownAreKept(t *testing.T) {
	endpoint := says(t)
	drafted(t, endpoint, prose)
	examples := strings.Split(endpoint.Calls()[0].Instructions, "Example\n")[1:]
	for i, kind := range []string{"API", "CLI", "web app"} {
		example, _, _ := strings.Cut(examples[i], "\n\n")
		draft := append([]string{"task-1"}, strings.Split(strings.TrimSpace(example), "\n")...)
		wantNotices(t, drafted(t, says(t, draft), "## Target\n- Type: "+kind+"\n## Tasks\n- It works."), "steps for 1 clause")
	}
}

func TestLaterClausesAreShownEarlierDrafts(t *testing.T) {
	endpoint := says(t,
		[]string{"task-1", "POST /notes {}", "save note = $.id", "expect status 201"}, []string{"task-30", "GET /{{note}}", "expect status 200"})
	report := drafted(t, endpoint, "## Target\n- Type: API\n## Tasks\n"+strings.Repeat("- A note is kept.\n", 30))
	wantNotices(t, report, "steps for 2 clauses")
	if calls := endpoint.Calls(); len(calls) < 2 || !strings.Contains(calls[len(calls)-1].Data, "save note = $.id") {
		t.Error(calls)
	}
}
