package behavior_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// mirror is a target that says back what it is sent, and counts its requests.
type mirror struct {
	*httptest.Server
	requests, polls atomic.Int32
}

func newMirror(t *testing.T) *mirror {
	t.Helper()
	m := &mirror{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		w.Header().Set("X-Method", r.Method)
		w.Header().Set("X-Seen", r.Header.Get("X-Sent"))
		switch first, rest, _ := strings.Cut(r.URL.Path[1:], "/"); first {
		case "status":
			code, _ := strconv.Atoi(rest)
			w.WriteHeader(code)
		case "poll":
			fmt.Fprintf(w, `{"ready": %v}`, m.polls.Add(1) >= 3)
		case "away":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "hang":
			<-r.Context().Done()
		case "flood":
			for chunk := make([]byte, 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(chunk)
			}
		case "login":
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "crumbly-biscuit"})
			fmt.Fprintf(w, `{"access_token": "handed-over", "note": "crumbly-biscuit handed-over %s"}`, r.Header.Get("Authorization"))
		default:
			content, _ := io.ReadAll(r.Body)
			_, _ = w.Write(content)
		}
	}))
	t.Cleanup(m.Close)
	return m
}

// item writes a clause whose steps are parted by "; ".
func item(text, steps string) string {
	return "- " + text + "\n  ~~~steps\n  " + strings.ReplaceAll(steps, "; ", "\n  ") + "\n  ~~~\n"
}

// tasksAt makes a request whose first clause starts at line 5, unless the target has more lines.
func tasksAt(target string, clauses ...string) *pb.ValidateBehaviorRequest {
	return behaviortest.Contract("## Target\n- Type: API\n- URL: " + target + "\n## User Tasks\n" + strings.Join(clauses, ""))
}

// endings writes each clause's status as "task-1 PASS, task-2 FAIL".
func endings(report *pb.Report) string {
	var parts []string
	for _, result := range report.GetChecks() {
		parts = append(parts, result.GetId()+" "+strings.TrimPrefix(result.GetStatus().String(), "STATUS_"))
	}
	return strings.Join(parts, ", ")
}

func wantEndings(t *testing.T, request *pb.ValidateBehaviorRequest, want string) *pb.Report {
	t.Helper()
	report := behaviortest.Run(t, request)
	if got := endings(report); got != want {
		t.Errorf("got %s, want %s\n%s", got, want, behaviortest.Describe(report))
	}
	return report
}

func TestStepsEndInTheRightStatus(t *testing.T) {
	m := newMirror(t)
	for want, cases := range map[string][]string{
		"PASS": {
			`POST /echo {"title": "{{random}}", "id": 7}; expect status 200; save id = $.id; PUT /echo {"n": {{id}}}; expect $.n == 7`,
			`PATCH /echo {"a": "{{random}}"}; expect $.a == "{{random}}"; ` +
				`expect body contains "{{random}}"; expect body not contains "{{random.b}}"`,
			`DELETE /status/404; expect status 4xx; expect header X-Method == "DELETE"`,
			`HEAD /status/204; expect status 200 or 204; OPTIONS /; expect status != 5xx`,
			`header X-Sent: a [b; GET /; expect header x-seen == "a [b"`,
			`POST /echo {“a”: “b”}; Expect $.a == “b”`,
			`POST /echo {; "a": [; 1,; true; ], "b": "x matches y"; }; expect $.a == [1, true]`,
			`POST /echo; {"a": 1}; expect body == {"a":1}`,
			`GET /poll; header X-Sent: 1; expect $.ready == true within 5s`,
			`GET /away?to=/status/204; expect status 204`,
		},
		"FAIL": {
			`GET /status/500; expect status 2xx`,
			`GET /; save x = body`,
			`GET /; require status 200`,
			`expect status != 500`,
			`expect "{{random}}" == "{{random}}"`,
			`GET /; expect $.a != 1`,
			`GET /; expect header X-None != "a"`,
			`header X-Sent: [a; GET /status/500; expect status 200`,
			`POST /echo {"id": null}; save id = $.id; GET /status/404; expect status 404`,
			`GET /status/500; expect status 200 within 100ms`,
		},
		"BLOCKED": {
			`GET /status/401; require status 200; expect status 401`,
			`blocked "no account"`,
			`GET /; expect status 200; restart`,
			`header X-Sent: {{env.UNSET_NAME}}; GET /; expect status 200`,
		},
	} {
		for _, steps := range cases {
			t.Run(steps, func(t *testing.T) { wantEndings(t, tasksAt(m.URL, item("It works.", steps)), "task-1 "+want) })
		}
	}
}

func TestAnUnreadableStepIsRefusedBeforeAnythingRuns(t *testing.T) {
	m := newMirror(t)
	for steps, line := range map[string]int{
		"GET /; frobnicate": 13, "GET /; expect status": 13, `POST /a {"a": 1; expect status 200`: 12, "GET /{{unsaved}}": 12,
		"needs task-9": 12, "needs": 12, "GET /; restart; header A: b; expect status 200": 15, `GET / \; expect status 200`: 12,
		"GET /; expect body contains '{'; expect": 14, "GET /; expect status 200 within 9h": 13,
	} {
		request := tasksAt(m.URL, item("First.", "GET /; expect status 200"), item("Second.", steps))
		_, err := behaviortest.Engine().Run(t.Context(), request, nil)
		if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("contract.md:%d", line)) || m.requests.Load() > 0 {
			t.Errorf("%s: got %v after %d requests", steps, err, m.requests.Load())
		}
	}
}

func TestAnOlderSavedValueDoesNotStandInForOneThatWasNotSaved(t *testing.T) {
	first, last := item("A.", `POST /echo {"id": 1}; save id = $.id; expect status 200`), item("C.", "GET /{{id}}; expect status 200")
	m := newMirror(t)
	wantEndings(t, tasksAt(m.URL, first, last), "task-1 PASS, task-2 PASS")
	for steps, status := range map[string]string{
		"GET /; expect status 500; save id = body":              "FAIL",
		"GET /; save id = body":                                 "FAIL",
		"GET /{{env.UNSET}}; save id = body; expect status 200": "BLOCKED",
	} {
		wantEndings(t, tasksAt(m.URL, first, item("B.", steps), last), "task-1 PASS, task-2 "+status+", task-3 BLOCKED")
	}
}

func TestReadOnlySendsNothingOfAClauseThatWouldChangeTheTarget(t *testing.T) {
	m := newMirror(t)
	request := tasksAt(m.URL, item("A.", "GET /; POST /; expect status 200"), item("B.", "GET /; expect status 200"))
	request.ReadOnly = true
	if wantEndings(t, request, "task-1 BLOCKED, task-2 PASS"); m.requests.Load() != 1 {
		t.Errorf("%d requests", m.requests.Load())
	}
}
