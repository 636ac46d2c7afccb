package script_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

type row = map[string]any

// kind is a collection of a site. Its items lie at path/{key}, under the value of their field by.
type kind struct {
	path, key, by, schema string
	// lacks names the methods that it does not take.
	lacks string
}

// site is an honest API that keeps what its schemas take, unless its rule answers first.
type site struct {
	kinds []kind
	// more holds other paths of its document, and top other top-level fields, as YAML.
	more, top string
	rule      func(s *site, r *http.Request, sent row) (status int, reply any)

	mutex sync.Mutex
	rows  map[string]row
	sent  []string
}

// fields writes a schema from words such as name! or author:integer, where ! marks what is required.
func fields(words string) string {
	properties, required := row{}, []string{}
	for word := range strings.FieldsSeq(words) {
		name, sort, _ := strings.Cut(strings.TrimSuffix(word, "!"), ":")
		if properties[name] = (row{"type": cmp.Or(sort, "string")}); strings.HasSuffix(word, "!") {
			required = append(required, name)
		}
	}
	return step.Encode(row{"type": "object", "properties": properties, "required": required})
}

func takes(schema string) string {
	return "requestBody: {content: {application/json: {schema: " + schema + "}}}, "
}

func gives(status, schema string) string {
	return "responses: {'" + status + "': {description: OK, content: {application/json: {schema: " + schema + "}}}, '404': {description: No}}"
}

func (k kind) paths() string {
	item := "{allOf: [" + k.schema + ", {properties: {id: {type: integer, readOnly: true}}}]}"
	operations := func(all ...string) string {
		return strings.Join(slices.DeleteFunc(all, func(op string) bool {
			return strings.Contains(k.lacks, strings.ToUpper(op[:strings.IndexByte(op, ':')]))
		}), ", ")
	}
	optional := strings.ReplaceAll(k.schema, `"required"`, `"x-required"`)
	return fmt.Sprintf("  '%s': {%s}\n  '%[1]s/{%[3]s}': {%s}\n", k.path,
		operations("get: {"+gives("200", "{type: array, items: "+item+"}")+"}", "post: {"+takes(k.schema)+gives("201", item)+"}"),
		cmp.Or(k.key, "id"), operations("get: {"+gives("200", item)+"}", "patch: {"+takes(optional)+gives("200", item)+"}",
			"delete: {responses: {'204': {description: Gone}}}"))
}

// compiled holds schemas by their text.
var compiled sync.Map

func fits(schema string, value any) bool {
	known, isKnown := compiled.Load(schema)
	if !isKnown {
		compiler := jsonschema.NewCompiler()
		written, _ := step.Decode(schema)
		if compiler.AddResource("s.json", written) != nil {
			return false
		}
		known = compiler.MustCompile("s.json")
		compiled.Store(schema, known)
	}
	return known.(*jsonschema.Schema).Validate(value) == nil
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.sent = append(s.sent, r.Method+" "+r.URL.Path)
	var sent row
	_ = json.NewDecoder(r.Body).Decode(&sent) // What is no object fits no schema.
	status, reply := 0, any(nil)
	if s.rule != nil {
		status, reply = s.rule(s, r, sent)
	}
	if status == 0 {
		status, reply = s.answer(r.Method, r.URL.Path, sent)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply)
}

func (s *site) kindAt(address string) *kind {
	for i, k := range s.kinds {
		parent := path.Dir(address)
		if path.Base(k.path) == path.Base(address) && (parent == path.Dir(k.path) || strings.Contains(k.path, "{") && s.rows[parent] != nil) {
			return &s.kinds[i]
		}
	}
	return nil
}

func (s *site) answer(method, address string, sent row) (int, any) {
	k, item := s.kindAt(address), s.rows[address]
	switch {
	case k != nil && method == http.MethodGet:
		listed := []row{}
		for _, own := range slices.Sorted(maps.Keys(s.rows)) {
			if path.Dir(own) == address {
				listed = append(listed, s.rows[own])
			}
		}
		return http.StatusOK, listed
	case k != nil && sent != nil && fits(k.schema, sent):
		sent["id"] = len(s.sent)
		s.rows[address+"/"+fmt.Sprint(sent[cmp.Or(k.by, "id")])] = sent
		return http.StatusCreated, sent
	case k != nil:
		return http.StatusBadRequest, row{"error": "refused"}
	case item == nil:
		return http.StatusNotFound, row{}
	case method == http.MethodDelete:
		maps.DeleteFunc(s.rows, func(own string, _ row) bool { return strings.HasPrefix(own+"/", address+"/") })
		return http.StatusNoContent, nil
	case method == http.MethodPatch:
		item = maps.Clone(item)
		delete(sent, "id")
		if maps.Copy(item, sent); sent == nil || !fits(s.kindAt(path.Dir(address)).schema, item) {
			return http.StatusBadRequest, row{"error": "refused"}
		}
		s.rows[address] = item
	}
	return http.StatusOK, item
}

// start serves the site, and gives the request that probes it.
func (s *site) start(t *testing.T) *pb.ValidateBehaviorRequest {
	t.Helper()
	if s.rows == nil {
		s.rows = map[string]row{}
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	text := "openapi: 3.2.0\ninfo: {title: T, version: '1'}\n" + s.top + "\npaths:\n"
	for _, k := range s.kinds {
		text += k.paths()
	}
	basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("api.yaml", text+s.more)}
	return &pb.ValidateBehaviorRequest{Basis: basis, Url: server.URL, Seed: new(int64(1))}
}

// wantVerdict runs a request and then the contract that it wrote, which must end alike.
func wantVerdict(t *testing.T, request *pb.ValidateBehaviorRequest, want string) *pb.Report {
	t.Helper()
	report := behaviortest.Run(t, request)
	contract := report.GetBehavior().GetContract()
	if report.GetVerdict().String() != "VERDICT_"+want {
		t.Fatalf("want %s, got %s\n%s", want, behaviortest.Describe(report), contract.GetText())
	}
	replay := behaviortest.Run(t, &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Contract{Contract: contract}, Files: []*pb.Document{request.GetOpenapi()},
		Env: request.GetEnv(), Exclude: request.GetExclude(), Seed: new(int64(2)),
	})
	if !slices.EqualFunc(report.GetChecks(), replay.GetChecks(), func(a, b *pb.CheckResult) bool {
		return a.GetId() == b.GetId() && a.GetStatus() == b.GetStatus()
	}) {
		t.Errorf("%s\nwas replayed as %s\n%s", behaviortest.Describe(report), behaviortest.Describe(replay), contract.GetText())
	}
	for i, clause := range report.GetBehavior().GetClauses() {
		if got, want := clause.GetLocation().GetLine(), replay.GetBehavior().GetClauses()[i].GetLocation().GetLine(); got != want {
			t.Errorf("%s is said to be at line %d, and is at %d", clause.GetId(), got, want)
		}
	}
	return report
}
