package probes_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const shops = head + `paths:
  /shops:
    post:
      requestBody: &new {content: {application/json: {schema: {type: object, properties: {name: {type: string}}}}}}
      responses:
        '201': &shop
          description: OK
          content: {application/json: {schema: {type: object, properties: {id: {type: integer}, name: {}, total: {type: integer}}}}}
  /shops/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {responses: {'200': *shop}}
    patch: {requestBody: *new, responses: {'200': *shop}}
`

// shopsTaking stores the name that an update sends, and one more field.
func shopsTaking(field string) http.HandlerFunc {
	var mutex sync.Mutex
	rows := map[string]map[string]any{}
	return func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		w.Header().Set("Content-Type", "application/json")
		key, sent := strings.TrimPrefix(r.URL.Path, "/shops/"), map[string]any{}
		_ = json.NewDecoder(r.Body).Decode(&sent)
		switch {
		case r.Method == http.MethodPost:
			key = strconv.Itoa(len(rows) + 1)
			rows[key] = map[string]any{"id": len(rows) + 1, "name": sent["name"], "total": 0}
			w.WriteHeader(http.StatusCreated)
		case rows[key] == nil:
			w.WriteHeader(http.StatusNotFound)
		default:
			maps.DeleteFunc(sent, func(name string, _ any) bool { return name != "name" && name != field })
			maps.Copy(rows[key], sent)
		}
		_ = json.NewEncoder(w).Encode(rows[key])
	}
}

func TestAnUpdateThatTakesAnIDWarnsAndOneThatTakesATotalFails(t *testing.T) {
	for field, want := range map[string]string{"name": "", "id": "same-id STATUS_WARN", "total": "read-only STATUS_FAIL"} {
		server := httptest.NewServer(shopsTaking(field))
		t.Cleanup(server.Close)
		basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("api.yaml", shops)}
		got := ""
		for _, result := range behaviortest.Run(t, &pb.ValidateBehaviorRequest{Basis: basis, Url: server.URL}).GetChecks() {
			for _, probe := range []string{"same-id", "read-only"} {
				if strings.HasPrefix(result.GetId(), "probe-"+probe) && result.GetStatus() != pb.Status_STATUS_PASS {
					got += probe + " " + result.GetStatus().String()
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %q", field, got)
		}
	}
}
