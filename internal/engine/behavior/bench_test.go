package behavior_test

import (
	"encoding/json"
	"fmt"
	"maps"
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
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/generate"
)

// collections is an honest API that keeps any records which pass its rule, under any path.
type collections struct {
	isValid func(record map[string]any) bool
	newID   func(count int) any
	mutex   sync.Mutex
	records map[string]map[string]any
	count   int
}

func (c *collections) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	status, reply := c.answer(r)
	if status >= http.StatusBadRequest {
		reply = map[string]string{"error": http.StatusText(status), "code": fmt.Sprint(status)}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply)
}

func isServers(field string, _ any) bool {
	return slices.Contains([]string{"id", "status", "createdAt", "updatedAt"}, field)
}

func (c *collections) answer(r *http.Request) (status int, reply any) {
	var record map[string]any
	name, isItem := r.URL.Path, path.Dir(r.URL.Path) != "/"
	switch takesBody := r.Method == http.MethodPost || r.Method == http.MethodPut; {
	case isItem && c.records[name] == nil:
		return http.StatusNotFound, nil
	case takesBody && (json.NewDecoder(r.Body).Decode(&record) != nil || !c.isValid(record)):
		return http.StatusBadRequest, nil
	case r.Method == http.MethodPost:
		c.count++
		maps.DeleteFunc(record, isServers)
		record["id"], record["status"] = c.newID(c.count), "pending"
		c.records[fmt.Sprint(name, "/", record["id"])] = record
		return http.StatusCreated, record
	case r.Method == http.MethodDelete:
		delete(c.records, name)
		return http.StatusOK, map[string]any{}
	case isItem:
		maps.DeleteFunc(record, isServers)
		maps.Copy(c.records[name], record)
		return http.StatusOK, c.records[name]
	}
	listed := []any{}
	for _, key := range slices.Sorted(maps.Keys(c.records)) {
		if status := r.FormValue("status"); path.Dir(key) == name && (status == "" || c.records[key]["status"] == status) {
			listed = append(listed, c.records[key])
		}
	}
	if size, _ := strconv.ParseUint(r.FormValue("pageSize"), 10, 16); size > 0 {
		page, _ := strconv.ParseUint(r.FormValue("page"), 10, 16)
		listed = listed[min(int((max(page, 1)-1)*size), len(listed)):]
		listed = listed[:min(int(size), len(listed))]
	}
	return http.StatusOK, listed
}

func (c *collections) probe(tb testing.TB, document *pb.Document, files ...*pb.Document) *pb.Report {
	tb.Helper()
	c.records = map[string]map[string]any{}
	server := httptest.NewServer(c)
	defer server.Close()
	report := behaviortest.Run(tb,
		&pb.ValidateBehaviorRequest{Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: document}, Files: files, Url: server.URL})
	if report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		tb.Fatal(behaviortest.Describe(report), behaviortest.With(report, pb.Status_STATUS_WARN))
	}
	return report
}

func isText(value any, most int) bool {
	text, is := value.(string)
	return is && text != "" && len(text) <= most
}

func isBetween(value any, least, most float64) bool {
	number, is := value.(float64)
	return is && number >= least && number <= most
}

func TestGeneratedContractDrivesTheProbes(t *testing.T) {
	source, err := workspace.Read(testenv.Root("testdata", "examples", "orders", "spec.md"))
	if err != nil {
		t.Fatal(err)
	}
	generated, err := generate.Run(t.Context(), &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	files := generated.GetFiles()
	orders := &collections{
		newID: func(count int) any { return fmt.Sprintf("00000000-0000-4000-8000-%012d", count) },
		isValid: func(order map[string]any) bool {
			return isText(order["customerEmail"], 254) && isText(order["roastName"], 80) && isBetween(order["quantity"], 1, 20) &&
				(order["total"] == nil || isBetween(order["total"], 0, 1e9)) &&
				slices.Contains([]any{nil, "pending", "paid", "shipped"}, order["status"])
		},
	}
	report := orders.probe(t,
		files[slices.IndexFunc(files, func(file *pb.Document) bool { return file.GetPath() == "openapi.yaml" })], files...)
	for _, clause := range report.GetBehavior().GetClauses() {
		if ids := clause.GetRequirementIds(); len(ids) == 0 || !strings.HasPrefix(ids[0], "FR-") {
			t.Errorf("%s has the requirement ids %v", clause.GetText(), ids)
		}
	}
}

// manyPosts gives the posts API again under a number of names, each with five operations.
func manyPosts(tb testing.TB, count int) *pb.Document {
	tb.Helper()
	document, err := workspace.Read("testdata/posts.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	text, _ := workspace.Text(document)
	head, rest, _ := strings.Cut(text, "paths:\n")
	paths, components, _ := strings.Cut(rest, "components:\n")
	parts := []string{head, "paths:\n"}
	for i := range count {
		parts = append(parts, strings.ReplaceAll(paths, "/posts", fmt.Sprintf("/p%d-posts", i)))
	}
	return workspace.TextDocument("openapi.yaml", strings.Join(append(parts, "components:\n", components), ""))
}

func newPosts() *collections {
	return &collections{
		newID: func(count int) any { return count },
		isValid: func(post map[string]any) bool {
			return isText(post["title"], 80) && (post["views"] == nil || isBetween(post["views"], 0, 1e9))
		},
	}
}

func TestAPathWithAccentsAndSpacesIsFoundInItsDocument(t *testing.T) {
	newPosts().probe(t, workspace.TextDocument("é a.yaml", strings.ReplaceAll(manyPosts(t, 1).GetText(), "/p0-posts", "/mes écrits")))
}

func BenchmarkFiftyOperations(b *testing.B) {
	document := manyPosts(b, 10)
	b.ReportAllocs()
	for b.Loop() {
		b.ReportMetric(float64(len(newPosts().probe(b, document).GetChecks())), "clauses")
	}
}
