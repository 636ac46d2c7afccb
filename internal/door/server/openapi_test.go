package server_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestResponsesMatchThePublishedDescription(t *testing.T) {
	r := serve(t)
	_, published := send(t, as("", r.getRequest(t, "/openapi.json")))
	// Closed objects make a field that the description lacks an error.
	closed := strings.ReplaceAll(string(published), `"properties": {`, `"unevaluatedProperties": false, "properties": {`)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(closed))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("api.json", document) != nil {
		t.Fatalf("%v: %s", err, published)
	}
	id := r.detach(t, token, exampleRequest(t))
	r.watch(t, id)
	encoded := func(route string, request *pb.GenerateContractsRequest) *http.Request {
		sent := r.streamRequest(t, request)
		sent.URL.Path = route
		return sent
	}
	for want, request := range map[string]*http.Request{
		"post /v1/contracts:generate 200":       encoded("/v1/contracts:generate", exampleRequest(t)),
		"post /v1/contracts:generate 4XX":       encoded("/v1/contracts:generate", &pb.GenerateContractsRequest{}),
		"post /v1/contracts:generateStream 200": r.streamRequest(t, exampleRequest(t)),
		"post /v1/gate:run 4XX":                 r.streamRequest(t, &pb.RunGateRequest{}),
		"get /v1/runs 200":                      r.getRequest(t, "/v1/runs?pageSize=1&engine=ENGINE_GENERATE"),
		"get /v1/runs/{id} 200":                 r.getRequest(t, "/v1/runs/"+id),
		"get /v1/runs/{id} 4XX":                 r.getRequest(t, "/v1/runs/none"),
		"get /v1/runs/{id}:watch 200":           r.getRequest(t, "/v1/runs/"+id+":watch?afterSequence=1"),
		"post /v1/runs/{id}:cancel 200":         r.restRequest(t, "/v1/runs/"+id+":cancel", http.NoBody),
	} {
		parts := strings.Fields(want)
		path := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(parts[1])
		schema := compiler.MustCompile("api.json#/paths/" + path + "/" + parts[0] +
			"/responses/" + parts[2] + "/content/application~1json/schema")
		status, body := send(t, request)
		if status/100 != int(parts[2][0]-'0') {
			t.Errorf("%s: status %d", want, status)
		}
		for lines := json.NewDecoder(bytes.NewReader(body)); lines.More(); {
			var value any
			if err = lines.Decode(&value); err == nil {
				err = schema.Validate(value)
			}
			if err != nil {
				t.Fatalf("%s: %v", want, err)
			}
		}
	}
}

func TestPublishedDescriptionPassesRedocly(t *testing.T) {
	tree := testenv.NewTree(t, "openapi.json", pb.OpenAPI)
	result, err := proc.Run(t.Context(), proc.Command{
		Args: []string{testenv.Tool(t, "redocly"), "lint", "--extends", "recommended", filepath.Join(tree.Dir, "openapi.json")}, Dir: tree.Dir,
		Env: []string{"REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true"},
	})
	if err != nil || result.ExitCode != 0 {
		t.Errorf("%v %s", err, result.Output())
	}
}
