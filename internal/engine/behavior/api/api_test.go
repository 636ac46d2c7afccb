package api_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const document = `openapi: 3.0.3
info: {title: T, version: "1"}
paths:
  /echo:
    post:
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [n, pin]
                properties:
                  n: {type: integer, minimum: 0, exclusiveMinimum: true}
                  note: {type: string, nullable: true, pattern: "^(?!x)"}
                  pin: {type: string, writeOnly: true}
  /pages/page: {get: {parameters: [{name: page, in: query}], responses: {"200": {description: OK}}}}
  /pages/offset: {get: {parameters: [{name: skip, in: query}], responses: {"200": {description: OK}}}}
  /pages/cursor: {get: {parameters: [{name: page_token, in: query}], responses: {"200": {description: OK}}}}
  /pages/after: {get: {parameters: [{name: starting_after, in: query}], responses: {"200": {description: OK}}}}
  /status/{code}: {get: {responses: {2XX: {description: OK, content: {application/json: {}}}, default: {description: Other}}}}
`

// page lists the ids 0 to 4, two at a time, in one of the usual styles.
func page(w http.ResponseWriter, r *http.Request) {
	number := func(name string) int { n, _ := strconv.Atoi(r.URL.Query().Get(name)); return n }
	start := 2*number("page") + number("skip") + number("page_token") + number("from")
	if r.URL.Query().Has("starting_after") {
		start = number("starting_after") + 1
	}
	items := []any{}
	for id := start; id < min(start+2, 5); id++ {
		items = append(items, map[string]any{"id": id})
	}
	reply, next := map[string]any{"items": items}, fmt.Sprint(start+2)
	switch r.PathValue("style") {
	case "cursor":
		reply["meta"] = map[string]any{"next_page_token": next}
	case "link":
		w.Header().Set("Link", `<http://internal.invalid/pages/link?from=`+next+`>; rel="next"`)
	case "hal":
		reply["_links"] = map[string]any{"next": map[string]any{"href": "/pages/hal?from=" + next}}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func newTarget(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	mux.HandleFunc("/seen/", func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		_, file, _ := r.FormFile("upload")
		seen := map[string]any{"path": r.URL.EscapedPath(), "form": r.Form, "user": user, "lang": r.Header.Get(
			"Lang"), "cookies": len(r.Cookies()), "size": r.ContentLength}
		if file != nil {
			seen["upload"] = file.Filename
		}
		_ = json.NewEncoder(w).Encode(seen)
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "abcdef123"})
		http.Redirect(w, r, "/seen/", http.StatusSeeOther)
	})
	mux.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.Header().Set("Location", "/things/77")
		w.WriteHeader(code)
	})
	mux.HandleFunc("/pages/{style}", page)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestSteps(t *testing.T) {
	url := newTarget(t)
	cases := map[string]string{
		`POST /echo {"data": {"t": " A ", "at": "2030-01-01T01:00:00+01:00", "n": "1.50", "tags": ["b", "a"], "on": 1}}|` +
			`expect body holds {"t": "a", "at": "2030-01-01T00:00:00Z", "n": 1.5, "tags": ["a"], "on": true}`: "PASS",
		`POST /echo {"t": "ab"}|expect body holds {"t": "abc", "u": 1}`: `FAIL t should be "abc" and is "ab"; u should be 1 and is missing`,
		`POST /echo [{"a": 1}, ` +
			`{"b": 2}]|expect body holds {"a": 1, "b": 2}`: "FAIL",
		`POST /echo raw ` +
			`"x"|expect $.a exists`: "FAIL not JSON",
		`POST /echo {"id": "r1", "data": {"_id": 5, ` +
			`"t": "x"}}|expect created "thingId" exists`: "PASS",
		`GET /status/201|expect ` +
			`created "id" == 77`: "PASS",
		`POST /echo {"a": true}|expect ` +
			`created "id" exists`: "BLOCKED names no id",
		`POST /echo {"auth": {"access_token": "t0p-s3cret"}}|expect ` +
			`token == "other"`: `FAIL is "[REDACTED]"`,
		`POST /echo {}|expect ` +
			`token exists`: "BLOCKED no token",
		`save x = "a/b c"|GET /seen/{{x}}?q={{x}}|expect $.path == ` +
			`"/seen/a%2Fb%20c"|expect $.form.q[0] == "a/b c"`: "PASS",
		`query key = 1|POST /seen/ form {"a": [1, 2]}|expect $.form == {"a": ["1", ` +
			`"2"], "key": ["1"]}`: "PASS",
		`POST /seen/ multipart {"upload": "@a.csv", ` +
			`"b": 1}|expect $.upload == "a.csv"`: "PASS",
		`PUT /seen/ file ` +
			`a.csv|expect $.size == 3`: "PASS",
		`PUT /seen/ file ../a.csv|` +
			`expect success`: "BLOCKED no fixture",
		`header Authorization: Basic ann:pw|header Lang: de|header Lang:|GET ` +
			`/seen/|expect body holds {"user": "ann", "lang": ""}`: "PASS",
		`POST /login|expect status 303|expect header Location == "/seen/"|expect ` +
			`$.cookies == 1|anonymous|GET /seen/|expect $.cookies == 0`: "PASS",
		`GET http://other.invalid/|` +
			`expect success`: "BLOCKED not the target",
		`expect status 200`:                                               "FAIL no request",
		`GET /status/401|expect success`:                                  "BLOCKED credential",
		`GET /status/422|expect success`:                                  "BLOCKED refused",
		`GET /status/429|expect success`:                                  "BLOCKED rate limit",
		`GET /status/500|expect success`:                                  "FAIL answered 500",
		`GET /status/404|expect response as documented`:                   "PASS",
		`GET /status/200|expect response as documented`:                   "FAIL JSON is documented",
		`POST /echo {"n": 1, "note": null}|expect response as documented`: "PASS",
		`POST /echo {"n": 0}|expect response as documented`:               "FAIL $.n",
		`GET /echo|expect response as documented`:                         "FAIL has no GET /echo",
		`GET /pages/none|expect listing holds {"id": 4}`:                  "FAIL did not come back",
	}
	for _, style := range []string{"page", "offset", "cursor", "after", "link", "hal"} {
		cases["GET /pages/"+style+`|expect listing holds {"id": 2}|expect listing holds {"id": 4}|expect listing lacks {"id": 5}`] = "PASS"
		cases["GET /pages/"+style+`|expect listing lacks {"id": 4}`] = "FAIL still lists"
	}
	for steps, want := range cases {
		request := behaviortest.Contract("## Target\n- Type: API\n- OpenAPI: `api.yaml`\n- Fixtures: `a.csv`\n## Tasks\n1. Try.\n~~~steps\n" +
			strings.ReplaceAll(steps, "|", "\n") + "\n~~~\n")
		request.Url, request.Files = url, []*pb.Document{workspace.TextDocument("api.yaml", document), workspace.TextDocument("a.csv", "a,b")}
		result := behaviortest.Run(t, request).GetChecks()[0]
		if status, evidence, _ := strings.Cut(want, " "); result.GetStatus().String() != "STATUS_"+status ||
			!strings.Contains(result.GetEvidence(), evidence) {
			t.Errorf("%s\ngave %v %s, want %s", steps, result.GetStatus(), result.GetEvidence(), want)
		}
	}
}
