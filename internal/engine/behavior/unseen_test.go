package behavior_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// newItemStore keeps things by id, and answers any path below one with that thing.
func newItemStore(t *testing.T, keepsUpdates bool) *store {
	t.Helper()
	s, items, mutex := &store{}, map[string]map[string]any{}, &sync.Mutex{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		var sent struct{ Name string }
		id := strings.Split(r.URL.Path+"/", "/")[2]
		switch {
		case r.Method != http.MethodGet && (json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Name == ""):
			w.WriteHeader(http.StatusBadRequest)
		case id == "":
			id = strconv.Itoa(len(items) + 1)
			items[id] = map[string]any{"id": id, "name": sent.Name}
			w.WriteHeader(http.StatusCreated)
		case items[id] == nil:
			w.WriteHeader(http.StatusNotFound)
		case r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/search"):
			w.WriteHeader(http.StatusCreated)
		case r.Method == http.MethodPut && keepsUpdates:
			maps.Copy(items[id], map[string]any{"name": sent.Name})
		}
		_ = json.NewEncoder(w).Encode(items[id])
	}))
	t.Cleanup(s.Close)
	return s
}

func TestAWriteIsReadBackOrMakesThePassConditional(t *testing.T) {
	const reads = "get: {responses: {'200': {description: One, content: {application/json: {schema: " + thing + "}}}}}"
	const notes = "  /notes: {" + creates + "}\n  /notes/{id}: {" + reads + "}\n"
	posts := strings.Replace(creates, "'201'", "'200'", 1)
	puts := strings.Replace(posts, "post:", "put:", 1)
	for added, want := range map[string][2]string{
		"  /notes/{id}/name: {" + puts + "}\n":                 {"PASS", "FAIL"},
		"  /notes/{id}/label: {" + puts + ", " + reads + "}\n": {"PASS", "FAIL"},
		"  /notes/{id}/label: {" + puts + "}\n":                {"CONDITIONAL_PASS", "CONDITIONAL_PASS"},
		"  /notes/{id}/share: {" + posts + "}\n":               {"CONDITIONAL_PASS", "CONDITIONAL_PASS"},
		"  /notes/{id}/preview: {" + posts + "}\n":             {"PASS", "PASS"},
		"  /notes/{id}/search: {" + creates + "}\n":            {"BLOCKED", "BLOCKED"},
	} {
		wantVerdict(t, probing(newItemStore(t, true), notes+added), want[0])
		wantVerdict(t, probing(newItemStore(t, false), notes+added), want[1])
	}
}

func TestASavedContractNoticesANewOperation(t *testing.T) {
	s := newStore(t, "")
	saved := behaviortest.Contract(wantVerdict(t, probing(s, collection("notes")), "PASS").GetBehavior().GetContract().GetText())
	saved.Files = []*pb.Document{probing(s, collection("notes")).GetOpenapi()}
	wantVerdict(t, saved, "PASS")
	saved.Files = []*pb.Document{probing(s, collection("notes")+"  /tags: {"+lists+"}\n").GetOpenapi()}
	if got := omissions(wantVerdict(t, saved, "BLOCKED"), pb.ItemKind_ITEM_KIND_OPERATION); !strings.HasPrefix(got, "GET /tags UNREAD") {
		t.Errorf("got %q", got)
	}
	saved.Exclude = []string{"GET /tags"}
	wantVerdict(t, saved, "PASS")
}

func TestADemandInAnOddPlaceIsUnread(t *testing.T) {
	head := "## Target\n- Type: API\n- URL: " + newStore(t, "").URL + "\n\n## User Tasks\n1. List.\n   ```steps\n   GET /notes\n" +
		"   expect status 200\n   ```\n"
	for added, want := range map[string]string{
		"\n### A note must be kept\n":                            "BLOCKED",
		"\n### A note is read back\n\n## Notes\n":                "BLOCKED",
		"   - A note is read back.\n":                            "BLOCKED",
		"\n   A note must be kept.\n":                            "BLOCKED",
		"## Evidence Required\n- A note must be kept.\n":         "BLOCKED",
		"## User-Visible Goal\n- A note must be kept.\n":         "BLOCKED",
		"## Target\n- A note must be kept.\n":                    "BLOCKED",
		"\n### Later\n":                                          "PASS",
		"   - Note: it may be slow.\n":                           "PASS",
		"## Evidence Required\n- A transcript must be kept.\n":   "PASS",
		"## User-Visible Goal\nUsers must be able to see notes.": "PASS",
	} {
		document := workspace.TextDocument("contract.md", head+added)
		wantVerdict(t, &pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Contract{Contract: document}}, want)
	}
}

func TestAnActionMustLeaveTheStateThatItClaims(t *testing.T) {
	const item = "{responses: {'409': {description: No}, '200': {description: One, content: {application/json: {schema: " +
		"{type: object, properties: {id: {type: string}, status: {type: string}}}}}}}}"
	const paths = "  /notes: {post: {responses: {'201': {description: Made}}}}\n  /notes/{id}: {get: " + item + "}\n" +
		"  /notes/{id}/close: {post: " + item + "}\n"
	for way, want := range map[string]string{"stores": "PASS", "pretends": "FAIL", "refuses": "CONDITIONAL_PASS"} {
		var states sync.Map
		var count atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			id := strings.Split(r.URL.Path+"/", "/")[2]
			state, isKnown := states.Load(id)
			switch {
			case id == "":
				id, state = strconv.Itoa(int(count.Add(1))), "open"
				states.Store(id, state)
				w.WriteHeader(http.StatusCreated)
			case !isKnown:
				w.WriteHeader(http.StatusNotFound)
			case r.Method == http.MethodPost && way == "refuses":
				w.WriteHeader(http.StatusConflict)
			case r.Method == http.MethodPost:
				if state = "closed"; way == "stores" {
					states.Store(id, state)
				}
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"id": id, "status": state})
		}))
		wantVerdict(t, probing(&store{Server: server}, paths), want)
		server.Close()
	}
}
