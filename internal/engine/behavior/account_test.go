package behavior_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// store is an API that keeps named things under any path. It forgets those of one collection.
type store struct {
	*httptest.Server
	mutex sync.Mutex
	kept  map[string][]map[string]any
	sent  []string
}

func newStore(t *testing.T, forgets string) *store {
	t.Helper()
	s := &store{kept: map[string][]map[string]any{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.sent = append(s.sent, r.Method+" "+r.URL.Path)
		name := path.Base(r.URL.Path)
		var answer any = append([]map[string]any{}, s.kept[name]...)
		if r.Method == http.MethodPost {
			var sent struct{ Name string }
			if json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Name == "" {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			made := map[string]any{"id": strconv.Itoa(len(s.sent)), "name": sent.Name}
			if answer = made; name != forgets {
				s.kept[name] = append(s.kept[name], made)
			}
			w.WriteHeader(http.StatusCreated)
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	t.Cleanup(s.Close)
	return s
}

const (
	thing   = "{type: object, required: [name], properties: {id: {type: string}, name: {type: string}}}"
	answers = "{responses: {'200': {description: OK}}}"
	lists   = "get: {responses: {'200': {description: All, content: {application/json: {schema: {type: array, items: " + thing + "}}}}}}"
	creates = "post: {requestBody: {content: {application/json: {schema: {required: [name], properties: {name: {type: string}}}}}}, " +
		"responses: {'201': {description: Made, content: {application/json: {schema: " + thing + "}}}}}"
)

func collection(name string) string { return "  /" + name + ": {" + lists + ", " + creates + "}\n" }

func probing(s *store, paths string) *pb.ValidateBehaviorRequest {
	document := workspace.TextDocument("api.yaml", "openapi: 3.2.0\ninfo: {title: T, version: '1'}\npaths:\n"+paths)
	return &pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: document}, Url: s.URL}
}

// omissions writes the entries of one kind as "PUT /settings FORGONE UNSAFE".
func omissions(report *pb.Report, kind pb.ItemKind) string {
	var entries []string
	for _, o := range report.GetAccount().GetOmissions() {
		if o.GetKind() == kind {
			entries = append(entries, fmt.Sprint(o.GetName(), " ", o.GetDisposition(), " ", o.GetReason()))
		}
	}
	return strings.NewReplacer("DISPOSITION_", "", "REASON_", "").Replace(strings.Join(entries, ", "))
}

func wantVerdict(t *testing.T, request *pb.ValidateBehaviorRequest, want string) *pb.Report {
	t.Helper()
	report := behaviortest.Run(t, request)
	if report.GetVerdict().String() != "VERDICT_"+want {
		t.Errorf("want %s, got %s\n%s", want, behaviortest.Describe(report), report.GetBehavior().GetContract().GetText())
	}
	return report
}

// unprobeable gives, for what may be added to a document, its entry in the account.
var unprobeable = map[string]string{
	"  /feedback: {" + creates + "}\n":                              "POST /feedback UNREAD UNSUPPORTED",
	"  /bulk-delete: {" + creates + "}\n":                           "POST /bulk-delete FORGONE UNSAFE",
	"  /restart-server: {" + creates + "}\n":                        "POST /restart-server FORGONE UNSAFE",
	"  /settings: {put: " + answers + "}\n":                         "PUT /settings FORGONE UNSAFE",
	"  /logout: {get: " + answers + "}\n":                           "GET /logout FORGONE UNSAFE",
	"  /files: {additionalOperations: {COPY: " + answers + "}}\n":   "COPY /files FORGONE UNSAFE",
	"  /lost: {$ref: '#/components/pathItems/Lost'}\n":              "UNREAD /lost UNREAD UNSUPPORTED",
	"  /live: {get: {responses: {'101': {description: Socket}}}}\n": "GET /live UNREAD UNSUPPORTED",
	"webhooks: {ping: {post: " + answers + "}}\n":                   "WEBHOOK POST ping UNREAD UNSUPPORTED",
	"  /jobs: {get: {callbacks: {done: {}}, " + answers[1:] + "}\n": "CALLBACK done of GET /jobs UNREAD UNSUPPORTED",
}

func TestAnOperationThatIsNotProbedNeverPassesOutright(t *testing.T) {
	for added, entry := range unprobeable {
		request, verdict := probing(newStore(t, ""), collection("notes")+added), "BLOCKED"
		if strings.Contains(entry, "FORGONE") {
			verdict = "CONDITIONAL_PASS"
		}
		report := wantVerdict(t, request, verdict)
		saved := &pb.ValidateBehaviorRequest{
			Basis: &pb.ValidateBehaviorRequest_Contract{Contract: report.GetBehavior().GetContract()},
			Files: []*pb.Document{request.GetOpenapi()},
		}
		for _, got := range []*pb.Report{report, wantVerdict(t, saved, verdict)} {
			if got := omissions(got, pb.ItemKind_ITEM_KIND_OPERATION); got != entry {
				t.Errorf("got %q, want %q", got, entry)
			}
		}
		for _, omission := range report.GetAccount().GetOmissions() {
			_, advice, _ := strings.Cut(omission.GetRemedy(), "--exclude ")
			name, _, _ := strings.Cut(advice, ",")
			request.Exclude = []string{strings.Trim(name, "'")}
			wantVerdict(t, request, "PASS")
		}
	}
}

func TestWhatTheUserLeavesOutIsInTheAccountAndIsNotSent(t *testing.T) {
	paths := collection("notes") + collection("tags") + "  /stats: {query: " + answers + "}\n"
	for want, change := range map[string]func(*pb.ValidateBehaviorRequest){
		"POST /notes LEFT_OUT NOT_CHOSEN, POST /tags LEFT_OUT NOT_CHOSEN": func(r *pb.ValidateBehaviorRequest) { r.ReadOnly = true },
		"GET /tags LEFT_OUT EXCLUDED, POST /tags LEFT_OUT EXCLUDED": func(r *pb.ValidateBehaviorRequest) {
			r.Exclude = []string{"post /tags"}
		},
		"GET /tags LEFT_OUT NOT_CHOSEN, POST /tags LEFT_OUT NOT_CHOSEN": func(r *pb.ValidateBehaviorRequest) {
			r.Only = []string{idOf("behavior", "GET /notes"), idOf("behavior", "POST /notes"), idOf("behavior", "QUERY /stats")}
		},
	} {
		s := newStore(t, "tags")
		request := probing(s, paths)
		change(request)
		if got := omissions(wantVerdict(t, request, "PASS"), pb.ItemKind_ITEM_KIND_OPERATION); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if slices.Contains(s.sent, "POST /tags") || !slices.Contains(s.sent, "QUERY /stats") {
			t.Errorf("%s: sent %q", want, s.sent)
		}
	}
}

func TestAStoreThatKeepsNothingFailsUnderAnyName(t *testing.T) {
	for name := range strings.FieldsSeq("researchers search-agents saved-search login-banners batches bulk-orders refreshments " +
		"refresh-schedules callbacks restart-policies presets logouts order-statuses inventory") {
		wantVerdict(t, probing(newStore(t, name), collection("notes")+collection(name)), "FAIL")
		wantVerdict(t, probing(newStore(t, ""), collection("notes")+collection(name)), "PASS")
	}
	nested := collection("shelves") + "  /shelves/{id}/pots: {" + creates + "}\n  /pots: {" + lists + "}\n"
	wantVerdict(t, probing(newStore(t, "pots"), nested), "BLOCKED")
	wantVerdict(t, probing(newStore(t, ""), nested), "PASS")
}
