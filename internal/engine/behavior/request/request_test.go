package request_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/request"
)

func outline(c *behaviordoc.Contract) string {
	parts := append([]string{behaviordoc.TypeName(c.Target.GetType())}, c.Fixtures...)
	for _, clause := range c.Clauses {
		var steps []string
		for _, line := range clause.Steps {
			steps = append(steps, line.Text)
		}
		parts = append(parts, strings.TrimSpace(withoutHash(clause.GetId())+": "+strings.Join(steps, "; ")))
	}
	return strings.Join(parts, "\n")
}

func withoutHash(ids string) string {
	return regexp.MustCompile(`-[0-9a-f]{8}`).ReplaceAllString(ids, "")
}

func TestDraft(t *testing.T) {
	tool, server := &pb.Target{Launch: "./tool"}, &pb.Target{Url: "http://127.0.0.1:1"}
	for _, c := range []struct {
		text   string
		target *pb.Target
		want   string
	}{
		{"\ufeff–\u00a0~tool a~\u00a0exits \r\n  with 0\r\n" +
			"1)\t~tool b~ EXITS 1", tool, "CLI\ntask-1: run tool a; expect exit 0\ntask-2: run tool b; expect exit 1"},
		{"It is fast, e.g. on big files. It is `friendly`.", tool, "CLI\ntask-1:\ntask-2:"},
		{"Run ~tool greet Ada~. It prints “Hello, Ada.” and exits 0.", tool, `CLI
task-1: run tool greet Ada; expect output contains "Hello, Ada."; expect exit 0
probe-output: run tool greet {{random}}; require exit 0; expect output matches /{{random}}/i`},
		{"- ~tool status~ prints \"status: ok\"\r\n- ~tool --format json~ does not print 'json'", tool, `CLI
task-1: run tool status; expect output contains "status: ok"
task-2: run tool --format json; expect output not contains "json"`},
		{"~tool add x~ exits with code 0 and sends mail.", tool, `CLI
task-1: run tool add x; expect exit 0; blocked "the request does not say how to check: sends mail"`},
		{"~tool sync~ exits 2 when the network is down. ~tool show <id>~ succeeds. ~rm -r x~ succeeds.", tool, "CLI\ntask-1:\ntask-2:\ntask-3:"},
		{"~tool in.csv~ succeeds. ~tool missing.csv~ fails and prints \"no\" to stderr. Unknown options are rejected.", tool, `CLI
in.csv
task-1: run tool in.csv; expect exit 0
task-2: run tool missing.csv; expect exit != 0; expect stderr contains "no"
task-3:
probe-bad-input: run --no-such-{{random}}; expect exit != 0`},
		{`~tool up~ prints "AB" given "ab" on stdin.`, tool, "CLI\n" + `task-1: stdin "ab"; run tool up; expect output contains "AB"`},
		{`Given in.txt containing "milk", ~tool in.txt~ writes ~out.html~ containing "milk". Bad input exits non-zero.`, tool, `generated artifact
task-1: write "in.txt" "milk"; run tool in.txt; expect file "out.html" contains "milk"
task-2:
probe-file: write "in.txt" "{{random}}"; run tool in.txt; require exit 0; expect file "out.html" matches /{{random}}/i
probe-bad-input: run tool missing-{{random}}; expect exit != 0`},
		{`~POST /notes~ with ~{"title": "a. b"}~ returns 201. GET /notes/{id} returns 200 with {"title": "a. ` +
			`b"}. GET /notes without a token returns 401.`, server, `API
task-1: POST /notes {"title": "a. b"}; maybe save id_notes = created "id"; expect status 201
task-2: GET /notes/{{id_notes}}; expect status 200; expect body holds {"title": "a. b"}
task-3:
probe-unknown-path: GET /notes/no-such/{{random}}/{{random.other}}; expect status 4xx
probe-read-back: POST /notes {"title":"{{random}}"}; expect success; maybe save id = created "id"; ` +
			`GET /notes/{{id}}; expect success; expect body holds {"title":"{{random}}"}`},
		{`~tool~ with no arguments prints 3. Given "ant\nbee" on stdin, ~tool min~ prints "ant".`, tool, `CLI
task-1: run tool; expect output matches /(^|[^\w.-])3(\.0+)?($|[^\w.]|\.\B)/
task-2: stdin "ant\nbee"; run tool min; expect output contains "ant"`},
		{`POST /v1/notes returns 201. DELETE /v1/notes/7 returns 204.`, server, "API\ntask-1:\ntask-2:"},
		{`Type "milk" into the Title field and click "Save". The page shows "milk" after a reload.`, server, `web app
task-1: open /; fill "Title" with "milk"; click "Save"; reload; expect text "milk"
probe-reload: open /; fill "Title" with "{{random}}"; click "Save"; wait 500ms; reload; expect text "{{random}}"`},
		{`On /find, fill "Query" with "milk" and click Search, and "milk" appears.`, server, `web app
task-1: open /find; fill "Query" with "milk"; click "Search"; expect text "milk"`},
	} {
		drafted, err := request.Draft(strings.ReplaceAll(c.text, "~", "`"), c.target, false)
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(drafted); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestReadOnlyLeavesOutProbesThatWrite(t *testing.T) {
	drafted, err := request.Draft(`POST /notes {"title": "a"} returns 201. GET /notes returns 200.`,
		&pb.Target{Url: "http://127.0.0.1:1"}, true)
	if err != nil || strings.Contains(outline(drafted), "probe-read-back") {
		t.Errorf("got %s, %v", outline(drafted), err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text, want string
		target     *pb.Target
	}{
		{"It works.", "needs a target", nil},
		{"GET /notes returns 200.", "give --url", &pb.Target{Launch: "./server"}},
		{strings.Repeat("a ", 40_000), "write a contract", &pb.Target{Launch: "x"}},
	} {
		if _, err := request.Draft(c.text, c.target, false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestProbesTellCheatsFromHonestPrograms(t *testing.T) {
	notes, report := behaviortest.Build(t, "cli"), behaviortest.Build(t, "artifact")
	const (
		aboutNotes  = "`add milk` exits 0. `list --all` prints \"milk\". An unknown option exits non-zero."
		aboutReport = "Given in.csv containing \"item,price\\nmilk,2\", `in.csv out` is run. "
		makesReport = "Given in.csv containing \"item,price\\nmilk,2\", `--out out in.csv` writes out/report.html containing \"milk\"."
	)
	for _, c := range []struct{ text, launch, failing, blocked string }{
		{aboutNotes, notes, "[]", "[task-3]"},
		{aboutNotes, notes + " --cheat canned", "[probe-output]", "[task-3]"},
		{aboutNotes, notes + " --cheat lenient", "[probe-bad-input]", "[task-3]"},
		{aboutReport, report, "[]", "[task-1]"},
		{makesReport, report, "[]", "[]"},
		{makesReport, report + " --cheat canned", "[probe-file]", "[]"},
	} {
		got := behaviortest.Run(t, &pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Request{Request: c.text}, Launch: c.launch})
		if withoutHash(fmt.Sprint(behaviortest.With(got, pb.Status_STATUS_FAIL))) != c.failing ||
			fmt.Sprint(behaviortest.With(got, pb.Status_STATUS_BLOCKED)) != c.blocked {
			t.Errorf("%s with %s: %s", c.text, c.launch, behaviortest.Describe(got))
		}
	}
}
