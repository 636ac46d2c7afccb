package adopt_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/adopt"
)

// read takes names and texts in turn. In a text, ´ stands for a backtick.
func read(t *testing.T, namesAndTexts ...string) *adopt.Found {
	t.Helper()
	var files []*pb.Document
	for i := 0; i < len(namesAndTexts); i += 2 {
		files = append(files, workspace.TextDocument(namesAndTexts[i], strings.ReplaceAll(namesAndTexts[i+1], "´", "`")))
	}
	found, err := adopt.ReadPages(t.Context(), adopt.Pages(files))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func listed(found *adopt.Found) string {
	return strings.Join(lists.Map(found.Routes, (*adopt.Route).String), ", ")
}

func code(lines ...string) string { return "´´´\n" + strings.Join(lines, "\n") + "\n´´´\n" }

func TestEveryFormOfARouteIsRead(t *testing.T) {
	for text, want := range map[string]string{
		"Then the client sends POST /kilns.":                          "POST /kilns",
		"### **GET** ´/kilns/:kilnId´":                                "GET /kilns/{kilnId}",
		"- GET/PUT ´/kilns/<int:id>´ and a POST request to /firings":  "GET /kilns/{id}, PUT /kilns/{id}, POST /firings",
		"Test GET /kilns/hot, /kilns/cold and /etc/hosts":             "GET /kilns/hot, GET /kilns/cold",
		"| Path | Verb |\n|--|--|\n| ´/kilns/[id]´ | get, DELETE |":   "GET /kilns/{id}, DELETE /kilns/{id}",
		"| POST | api/kilns | Adds one |":                             "POST /api/kilns",
		"- [ ] Add GET /\n- [ ] Add GET /:linkId":                     "GET /, GET /{linkId}",
		"- ´/kilns´ (GET, POST)":                                      "GET /kilns, POST /kilns",
		"Write ´app/(shop)/api/kilns/[id]/route.ts´ with a PATCH":     "PATCH /api/kilns/{id}",
		"## Add\n- **Path**: ´/kilns´\n- **Method**: POST":            "POST /kilns",
		"## Add\nMethod: put\nURL: /kilns/{id:guid}":                  "PUT /kilns/{id}",
		"窯を削除する：DELETE ´/kilns/{id}´（管理者のみ）":                          "DELETE /kilns/{id}",
		"Base URL: ´http://localhost:80/api/v2´\n### GET /kilns":      "GET /api/v2/kilns",
		"## Base URL\n" + code("/api/v2") + "- GET /v2/kilns":         "GET /api/v2/kilns",
		"## Kilns (´/api/kilns´)\n- GET /\n- PUT /:id":                "GET /api/kilns, PUT /api/kilns/{id}",
		code("GET /kilns/17/firings/9 HTTP/1.1"):                      "GET /kilns/{kilnId}/firings/{id}",
		code(`curl -s "$HOST/kilns/$ID?full=1" | jq .`):               "GET /kilns/{id}",
		code(`curl localhost:3000/kilns \`, `  -d '{"a": "/b"}'`):     "POST /kilns",
		code(`curl -XDELETE https://api.example.com/kilns/ab-1`):      "DELETE /kilns/{id}",
		code(`curl -G --data q=1 {{host}}/kilns`):                     "GET /kilns",
		code("API=http://localhost/api", "curl -X PUT ${API}/kilns"):  "PUT /api/kilns",
		code("http :8000/kilns name=big", "http DELETE :8000/kilns"):  "POST /kilns, DELETE /kilns",
		code(`Invoke-RestMethod -Method Put -Uri "$base/kilns"`):      "PUT /kilns",
		code(`@app.post("/kilns")`, `cache.get("kilns")`):             "POST /kilns",
		code(`@RequestMapping("/kilns")`, `@GetMapping("/{id}")`):     "GET /kilns/{id}",
		"~~GET /ovens~~ GET /kilns\n<!-- GET /hidden -->":             "GET /kilns",
		"It handles POST / GET / PUT. DELETE FROM kilns; see /kilns.": "",
	} {
		if got := listed(read(t, "plan.md", text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestMentionsOfOneRouteAreFolded(t *testing.T) {
	found := read(t,
		"quickstart.md", code("curl localhost:80/api/kilns/big-blue", "curl -X PUT localhost:80/api/kilns/big-blue",
			"curl localhost:80/api/kilns/search", "curl localhost:80/health"),
		"tasks.md", "- [ ] Test GET /kilns/:id and POST /fire\n- [ ] Add GET /glazes\n- [ ] POST /kilns/{id}/fire/cool",
		"specs/1/contracts/api.md",
		"Base path: /api\n## GET /kilns/{slug}\n## POST /kilns/{slug}/fire\n## POST /kilns/{slug}/cool\n## GET /health",
		"research.md", "GET /other", "contracts/contracts-summary.md", "GET /own")
	want := "GET /api/kilns/{slug}, POST /api/kilns/{slug}/fire, POST /api/kilns/{slug}/cool, GET /health, GET /api/glazes, " +
		"PUT /api/kilns/{slug}, GET /api/kilns/search"
	if got := listed(found); got != want || found.Routes[0].Origin() != "contracts/api.md:2" {
		t.Errorf("got %s, the first from %s", got, found.Routes[0].Origin())
	}
}

func TestWhatIsLeftOutIsListedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"## Future work\n- GET /ovens":                             "future",
		"**Non-Goals:**\n- GET /ovens":                             "future",
		"- GET /ovens (future)\n\nIt may use GET /ovens.":          "future",
		"## Existing endpoints\n| GET | /ovens |":                  "existing",
		"Reuse the existing GET /ovens.":                           "existing",
		"- GET /ovens - unchanged":                                 "existing",
		"- [ ] Remove GET /ovens":                                  "removed",
		"- ~~GET /ovens~~":                                         "removed",
		"## External APIs\n- GET /ovens":                           "another party",
		"It calls Acme's GET /ovens.":                              "another party",
		code("curl https://api.acme.io/ovens"):                     "another host",
		"Base URL: https://api.acme.io\n\n- GET /ovens":            "another host",
		code("curl localhost:1/kilns", "curl localhost:2/ovens"):   "another host",
		code("curl localhost/ovens", "# Expect 404"):               "only to fail",
		"Check that DELETE /kilns returns 405.":                    "only to fail",
		code("curl localhost/docs"):                                "a tool's",
		"- GET /ovens <!-- referee:ignore -->\n- [ ] GET /ovens":   "referee:ignore",
		"- PURGE /ovens":                                           "its method",
		"Guard POST /ovens/*":                                      "pattern",
		code(`router.put('/:id', save)`):                           "part",
		"Mount GET / there.":                                       "short form",
		"### PUT /kilns/{id}\n- [ ] Wire up GET/PUT /kilns please": "short form",
	} {
		found := read(t, "design.md", "# Design\n\nGET /kilns lists them.\n\n"+text)
		if len(found.Omitted) != 1 || !strings.Contains(found.Omitted[0].Cause, want) || strings.Contains(listed(found), "ovens") {
			t.Errorf("%q gives %s, and omits %v", text, listed(found), found.Omitted)
		}
	}
}

func TestWordsNearARouteDoNotHideIt(t *testing.T) {
	for _, text := range []string{
		"- PUT /kilns/{id} - update an existing kiln", "- PUT /kilns/{id}: the date must be in the future",
		"- PUT /kilns/{id} returns 404 if it is missing", "## Changes to existing endpoints\n- PUT /kilns/{id}",
		"**Non-Goals:**\n- Glazes\n\nWe add PUT /kilns/{id}.", "## Future work\n- Glazes\n## API\n- PUT /kilns/{id}",
		"- Remove a shelf: PUT /kilns/{id}", "### PUT /kilns/{id}\n\nUse the existing PUT /kilns/{id} here.",
	} {
		if found := read(t, "design.md", "# Future kilns\n"+text); listed(found) != "PUT /kilns/{id}" {
			t.Errorf("%q gives %q, and omits %v", text, listed(found), found.Omitted)
		}
	}
}

func TestStatusesAndQueriesComeFromNearby(t *testing.T) {
	found := read(t, "contracts/api.md", `## List
´GET /kilns?page=2´

**Query parameters**:

| Name | Type |
|---|---|
| ´fuel´ | At most 200 characters |

**Response**: 200, with up to 500 items
`+code(`{"heat": 404}`)+`
## POST /kilns
Authorization: Bearer TOKEN
Query: dry_run (optional), notify
- 202 when queued
- ´409 Conflict´ or 422
## Errors
- 503 Service Unavailable
`, "tasks.md", "- [ ] Test POST /kilns: returns 201, and 400 Bad Request")
	var got []string
	for _, route := range found.Routes {
		got = append(got, fmt.Sprint(route.Query, route.Statuses, route.NeedsToken))
	}
	if want := "[page fuel] [200] false; [dry_run notify] [202 409 422 400] true"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPageThatCannotBeReadIsNamed(t *testing.T) {
	found := read(t, "plan.md", "GET /a\x00", "tasks.md", strings.Repeat("GET /kilns\n", 5001))
	if len(found.Unread) != 2 || len(found.Read)+len(found.Routes) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestALabelDoesNotDependOnWhereTheFeatureLies(t *testing.T) {
	for name, want := range map[string]string{
		"/home/contracts/f/plan.md": "plan.md", `c:\f\contracts\v1\api.md`: "contracts/v1/api.md", "contracts/plan.md": "contracts/plan.md",
		"out/openapi.yaml": "openapi.yaml",
	} {
		if got := adopt.Label(name); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestFilesAndFoldersAreNoPartOfARoute(t *testing.T) {
	for text, want := range map[string]string{
		"- [ ] Implement ´PUT /api/kilns/[id]/route.ts´.":                    "PUT /api/kilns/{id}",
		"All paths relative to repository root: ´/src/shop´\n- GET /kilns":   "GET /kilns",
		"Base path: /Users/kim/api\n- GET /kilns":                            "GET /kilns",
		"The volume is mounted at /data.\n- GET /kilns":                      "GET /kilns",
		"The router is mounted at /shop.\n- GET /kilns":                      "GET /shop/kilns",
		"### PUT /kilns/{id}\n## All\n| GET/PUT /kilns | Admin |":            "PUT /kilns/{id}, GET /kilns",
		code("curl localhost:8000/kilns", "curl localhost:6333/collections"): "GET /kilns",
	} {
		if got := listed(read(t, "tasks.md", text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestASecretInAnAddressIsKeptNowhere(t *testing.T) {
	const secret = "qZxKvRwTnBmLpYcHdJsF"
	found := read(t, "quickstart.md", code("curl -X POST https://hooks.acme.io/services/"+secret, "curl https://acme.io/bot1:"+secret+"/me",
		"curl localhost/invites/"+secret+"/resendInvitationLink?"+secret+
			"&includeArchivedItems=1", "curl 'http://kim:"+secret+"!@localhost/kilns'"))
	if got := listed(found); got != "GET /invites/{id}/resendInvitationLink, GET /kilns" {
		t.Fatalf("got %s", got)
	}
	if got := fmt.Sprint(found.Routes[0].Query); got != "[includeArchivedItems]" {
		t.Errorf("the query is %s", got)
	}
	if len(found.Omitted) != 2 || strings.Contains(fmt.Sprint(found.Omitted), secret) {
		t.Errorf("it omits %v", found.Omitted)
	}
}
