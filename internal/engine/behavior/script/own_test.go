package script_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const credential = "the-given-credential"

func withCredential(request *pb.ValidateBehaviorRequest) *pb.ValidateBehaviorRequest {
	request.AuthEnv, request.Env = "KEY", map[string]string{"KEY": credential}
	return request
}

func (s *site) count(prefix string) int {
	return lists.Count(s.sent, func(line string) bool { return strings.HasPrefix(line, prefix) })
}

// shelves has a shelf that no run can make, with a pot on it.
func shelves() *site {
	return &site{
		kinds: []kind{{path: "/shelves", schema: fields("name!"), lacks: "POST"}, {path: "/shelves/{shelf}/pots", schema: fields("name!")}},
		rows:  map[string]row{"/shelves/9000": {"id": 9000, "name": "top"}, "/shelves/9000/pots/9001": {"id": 9001, "name": "fern"}},
	}
}

func TestNothingIsWrittenUnderWhatWasThere(t *testing.T) {
	s := shelves()
	wantVerdict(t, s.start(t), "CONDITIONAL_PASS")
	if s.count("GET") != len(s.sent) || s.count("GET /shelves/9000/pots/9001") == 0 {
		t.Errorf("got %q", s.sent)
	}
}

func TestADisposableTargetTakesWritesUnderWhatWasThere(t *testing.T) {
	s := shelves()
	request := s.start(t)
	request.Disposable = true
	wantVerdict(t, request, "CONDITIONAL_PASS")
	if s.count("POST /shelves/9000/pots") == 0 || len(s.rows) != 2 {
		t.Errorf("%v stay after %q", s.rows, s.sent)
	}
}

func TestAnIDThatIsAnothersLeadsToNoWrite(t *testing.T) {
	s := shelves()
	s.kinds[0].lacks, s.rule = "", func(_ *site, r *http.Request, sent row) (int, any) {
		if r.Method == http.MethodPost && r.URL.Path == "/shelves" {
			return http.StatusCreated, row{"id": 9000, "name": sent["name"]}
		}
		return 0, nil
	}
	before := maps.Clone(s.rows)
	wantVerdict(t, s.start(t), "FAIL")
	if !reflect.DeepEqual(s.rows, before) || s.count("POST /shelves/") > 0 {
		t.Errorf("%v stay after %q", s.rows, s.sent)
	}
}

func TestWhatStaysIsListed(t *testing.T) {
	locked := func(_ *site, r *http.Request, _ row) (int, any) {
		return map[string]int{http.MethodDelete: http.StatusConflict}[r.Method], row{}
	}
	for reason, s := range map[string]*site{
		"the run has no way to delete it": {kinds: []kind{{path: "/things", schema: fields("name!"), lacks: "DELETE"}}},
		"DELETE answered 409":             {kinds: only(fields("name!")), rule: locked},
	} {
		left := behaviortest.Run(t, s.start(t)).GetBehavior().GetLeftBehind()
		for address := range s.rows {
			if id := strings.TrimPrefix(address, "/things/"); !slices.ContainsFunc(left, func(line string) bool {
				return (strings.HasPrefix(line, address+":") || strings.HasPrefix(line, "thing "+id+" ")) && strings.HasSuffix(line, reason)
			}) {
				t.Errorf("%s is not among %q", address, left)
			}
		}
		if len(left) != len(s.rows) || len(left) == 0 {
			t.Errorf("%d stay, and %q are listed", len(s.rows), left)
		}
	}
}

// members has accounts under /users, each of which its token names. With forgets, it keeps no change to one.
func members(canSignUp, forgets bool) *site {
	profile := fields("email bio")
	s := &site{
		top:  "security: [{s: []}]\ncomponents: {securitySchemes: {s: {type: http, scheme: bearer}}}",
		rows: map[string]row{credential: {"email": "ann@example.com", "bio": "Seeded"}},
		more: "  /me: {get: {" + gives("200", profile) + "}, patch: {" + takes(fields("bio")) + gives("200", profile) +
			"}, delete: " + counts + "}\n  /sessions/current: {delete: " + counts + "}\n",
	}
	login := fields("email! password!")
	if canSignUp {
		s.more += "  /register: {post: {security: [], " + takes(login) + gives("201", profile) + "}}\n" +
			"  /sessions: {post: {security: [], " + takes(login) + gives("200", fields("token")) + "}}\n"
	}
	passwords := map[string]any{}
	s.rule = func(s *site, r *http.Request, sent row) (int, any) {
		token, own := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), fmt.Sprint("token-of-", sent["email"])
		switch me := s.rows[token]; {
		case r.Method == http.MethodPost && !fits(login, sent):
			return http.StatusBadRequest, row{}
		case r.URL.Path == "/register":
			s.rows[own], passwords[own] = row{"email": sent["email"]}, sent["password"]
			return http.StatusCreated, s.rows[own]
		case r.URL.Path == "/sessions" && passwords[own] == sent["password"]:
			return http.StatusOK, row{"token": own}
		case me == nil || r.URL.Path == "/sessions":
			return http.StatusUnauthorized, row{}
		case r.Method == http.MethodPatch && (sent == nil || !fits(profile, sent)):
			return http.StatusBadRequest, row{}
		case r.Method == http.MethodPatch && !forgets:
			me["bio"] = cmp.Or(sent["bio"], me["bio"])
		case r.Method == http.MethodDelete && r.URL.Path == "/me":
			defer delete(s.rows, token)
		}
		return http.StatusOK, s.rows[token]
	}
	return s
}

func TestOnlyANewUsersAccountIsChanged(t *testing.T) {
	for verdict, s := range map[string]*site{
		"PASS": members(true, false), "FAIL": members(true, true), "CONDITIONAL_PASS": members(false, false),
	} {
		t.Run(verdict, func(t *testing.T) {
			if left := wantVerdict(t, withCredential(s.start(t)), verdict).GetBehavior().GetLeftBehind(); left != nil {
				t.Errorf("%q are listed", left)
			}
			if want := (map[string]row{credential: {"email": "ann@example.com", "bio": "Seeded"}}); !reflect.DeepEqual(s.rows, want) {
				t.Errorf("%v stay", s.rows)
			}
		})
	}
}

func TestNoUpdateRenamesAnItemThatOnlyItsPathNamed(t *testing.T) {
	const done = "responses: {'204': {description: Done}}"
	stored, renamed := fields("value!"), fields("name value!")
	s := &site{more: "  '/vars/{variablename}': {get: {" + gives("200", stored) + "}, post: {" + takes(stored) + gives("201", stored) +
		"}, put: {" + takes(renamed) + done + "}, delete: {" + done + "}}"}
	s.rule = func(s *site, r *http.Request, sent row) (int, any) {
		name, isNamed := sent["name"].(string)
		switch {
		case r.Method == http.MethodPost && fits(stored, sent):
			s.rows[r.URL.Path] = sent
			return http.StatusCreated, sent
		case r.Method == http.MethodPut && fits(renamed, sent) && isNamed:
			delete(s.rows, r.URL.Path)
			s.rows["/vars/"+name] = sent
			return http.StatusNoContent, nil
		case r.Method == http.MethodPost || r.Method == http.MethodPut:
			return http.StatusBadRequest, row{}
		}
		return 0, nil
	}
	if behaviortest.Run(t, s.start(t)); len(s.rows) > 0 || s.count("PUT") < 5 {
		t.Errorf("%v stay after %q", s.rows, s.sent)
	}
}
