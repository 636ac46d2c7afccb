package behavior_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestVerdictFollowsTheClauses(t *testing.T) {
	m := newMirror(t)
	good, bad := item("Good.", "GET /; expect status 200"), item("Bad.", "GET /; expect status 500")
	for _, c := range []struct{ clauses, endings, verdict string }{
		{"", "", "BLOCKED"},
		{good + "- Prose.\n", "task-1 PASS, task-2 BLOCKED", "BLOCKED"},
		{bad + "- Prose.\n", "task-1 FAIL, task-2 BLOCKED", "FAIL"},
		{good + "## Out of scope\n" + bad, "task-1 PASS, excluded-1 OUT_OF_SCOPE", "PASS"},
		{good + "- The colour is the owner's decision.\n", "task-1 PASS, task-2 OUT_OF_SCOPE", "PASS"},
		{"- Colours (owner decision).\n## Out of scope\n" + good, "task-1 OUT_OF_SCOPE, excluded-1 OUT_OF_SCOPE", "BLOCKED"},
		{"## Setup\n" + good, "setup-1 PASS", "BLOCKED"},
		{good + "## Setup\n" + bad, "setup-1 FAIL, task-1 BLOCKED", "FAIL"},
		{bad + item("Next.", "needs task-1; GET /; expect status 200"), "task-1 FAIL, task-2 BLOCKED", "FAIL"},
	} {
		if got := wantEndings(t, tasksAt(m.URL, c.clauses), c.endings).GetVerdict().String(); got != "VERDICT_"+c.verdict {
			t.Errorf("%s: %s", c.endings, got)
		}
	}
}

func TestProseIsBlockedWithASkeleton(t *testing.T) {
	for _, kind := range []string{"API", "CLI", "web app", "generated artifact"} {
		request := behaviortest.Contract("# Target\nType: " + kind + "\n# User Tasks\n1. Save a note.\n# Anti-Cheat Probes\n* Try it twice.\n")
		for _, result := range wantEndings(t, request, "task-1 BLOCKED, probe-1 BLOCKED").GetChecks() {
			if skeleton := result.GetFindings()[0].GetReproductionSteps(); !strings.Contains(strings.Join(skeleton, "\n"), "expect") {
				t.Errorf("%s: %q", kind, skeleton)
			}
		}
	}
}

func TestTheTargetsOwnWordIsFlagged(t *testing.T) {
	m := newMirror(t)
	for expectation, want := range map[string]bool{
		`expect body contains "Saved"`: true, `expect status 200; expect $.success == true`: true, `expect $.say matches /saved/i`: true,
		`expect $.say == "Saved"; expect $.v == "{{random}}"`: false, "expect status 200": false,
	} {
		request := tasksAt(m.URL, item("A.", `POST /echo {"say": "Saved", "success": true, "v": "{{random}}"}; `+expectation))
		findings := wantEndings(t, request, "task-1 PASS").GetChecks()[0].GetFindings()
		if got := len(findings) == 1 && findings[0].GetRule() == "behavior.own-word"; got != want {
			t.Errorf("%s: %v", expectation, findings)
		}
		for _, finding := range findings {
			if !slices.ContainsFunc(behavior.Rules(), func(rule check.Rule) bool { return rule.ID == finding.GetRule() }) {
				t.Errorf("%s is not listed", finding.GetRule())
			}
		}
	}
}

func TestFreshValuesAreReplayedOnlyByTheSeed(t *testing.T) {
	m := newMirror(t)
	run := func(seed *int64, only ...string) (sent []string, used int64) {
		clause := item("A.", "GET /{{random}}; expect status 500")
		request := tasksAt(m.URL, clause, clause)
		request.Seed, request.Only = seed, only
		report := behaviortest.Run(t, request)
		for _, result := range report.GetChecks() {
			sent = append(sent, result.GetFindings()[0].GetReproductionSteps()[0])
		}
		return sent, report.GetBehavior().GetSeed()
	}
	first, seed := run(nil)
	other, _ := run(nil)
	again, _ := run(&seed)
	alone, _ := run(&seed, "task-2")
	if first[0] == first[1] || first[0] == other[0] || !slices.Equal(first, again) || !slices.Equal(first[1:], alone) {
		t.Errorf("first %q, other %q, again %q, alone %q", first, other, again, alone)
	}
}

func TestOnlyRunsWhatAClauseDependsOnAndTheProbesOfItsResource(t *testing.T) {
	read := func(path string) string { return item("Read.", "GET "+path+"; expect status 200") }
	request := tasksAt(newMirror(t).URL,
		item("Make.", `POST /users {"id": 1}; save id = $.id; expect status 200`), read("/tags"), read("/other"),
		item("Use.", "needs task-2; GET /notes/{{id}}; expect status 200"),
		"## Anti-Cheat Probes\n", read("/tags"), read("/notes?q=1"), "## Setup\n", item("Sign in.", "header X-Sent: a"))
	request.Only = []string{"Task-4"}
	wantEndings(t, request, "setup-1 PASS, task-1 PASS, task-2 PASS, task-4 PASS, probe-2 PASS")
}

func TestRequestsThatAreRefused(t *testing.T) {
	m := newMirror(t)
	type edit func(*pb.ValidateBehaviorRequest, *behavior.Engine)
	for want, change := range map[string]edit{
		"no clause":      func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.Only = []string{"task-9"} },
		"--allow-target": func(_ *pb.ValidateBehaviorRequest, e *behavior.Engine) { e.Targets = egress.Rules{} },
		"--allow-exec":   func(r *pb.ValidateBehaviorRequest, e *behavior.Engine) { r.Launch, e.AllowExec = "true", false },
		"must be like":   func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.Url = "http://" },
		"a credential": func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) {
			r.Url = strings.Replace(m.URL, "//", "//a:b@", 1)
		},
		"time for a":     func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.StepTimeoutSeconds = -1 },
		"as written":     func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.Persistent = true },
		"give a":         func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.Basis = nil },
		"no target type": func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) { r.Type = 99 },
		"not inside": func(r *pb.ValidateBehaviorRequest, _ *behavior.Engine) {
			r.Basis = tasksAt(m.URL + "\n- Fixtures: `../a.csv`").Basis
		},
	} {
		request, engine := tasksAt(m.URL, item("A.", "GET /; expect status 200")), behaviortest.Engine()
		change(request, &engine)
		if _, err := engine.Run(t.Context(), request, nil); err == nil || !strings.Contains(err.Error(), want) || m.requests.Load() > 0 {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestAMissingFixtureOrCredentialBlocksItsClauseAlone(t *testing.T) {
	m := newMirror(t)
	request := tasksAt(m.URL+"\n- Allowed fixtures or credentials: `here.csv`, `gone.csv`, `$NOTES_TOKEN`",
		item("A.", `POST /echo file here.csv; expect body == "a,b"`), item("B.", "POST /; POST /echo file gone.csv; expect status 200"),
		item("C.", "POST /; header X-Sent: {{env.NOTES_TOKEN}}; GET /; expect status 200"))
	request.Files = []*pb.Document{workspace.TextDocument("here.csv", "a,b")}
	if wantEndings(t, request, "task-1 PASS, task-2 BLOCKED, task-3 BLOCKED"); m.requests.Load() != 1 {
		t.Errorf("%d requests", m.requests.Load())
	}
}

func TestAFixtureThatIsSourceStopsTheRun(t *testing.T) {
	m := newMirror(t)
	for fixture, file := range map[string]string{
		"main.go": "main.go", "main.c": "main.c", "lib/": "lib/App.TS", "fix.patch": "other", "repo/": "repo/.git/HEAD",
	} {
		request := tasksAt(m.URL+"\n- Allowed fixtures: `"+fixture+"`", item("A.", "GET /; expect status 200"))
		request.Files = []*pb.Document{workspace.TextDocument(file, "text")}
		report := wantEndings(t, request, "task-1 BLOCKED")
		if report.GetBehavior().GetStopReason() != "blocked_source_required" || m.requests.Load() > 0 {
			t.Errorf("%s: %v", fixture, report)
		}
	}
}
