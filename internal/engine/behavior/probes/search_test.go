package probes_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

func TestASearchThatDoesNothingFailsUnlessAFrameworkDocumentedIt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `[{"id": 1, "name": "fern"}]`)
	}))
	defer server.Close()
	const listing = "  /%s: {get: {parameters: [{name: search, in: query, description: '%s', schema: {type: string}}], responses: {'200': " +
		"{description: OK, content: {application/json: {schema: {type: array, items: {properties: {id: {}, name: {type: string}}}}}}}}}}\n"
	for descriptions, want := range map[string]pb.Verdict{
		"A search term.":                      pb.Verdict_VERDICT_CONDITIONAL_PASS,
		"Suchbegriff|Suchbegriff|Suchbegriff": pb.Verdict_VERDICT_CONDITIONAL_PASS,
		"Suchbegriff|Suchbegriff|Stichwort":   pb.Verdict_VERDICT_FAIL,
		"By name|By name|By name":             pb.Verdict_VERDICT_FAIL,
		"||":                                  pb.Verdict_VERDICT_FAIL,
	} {
		text := head + "paths:\n"
		for i, description := range strings.Split(descriptions, "|") {
			text += fmt.Sprintf(listing, []string{"plants", "pots", "seeds"}[i], description)
		}
		basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("api.yaml", text)}
		if report := behaviortest.Run(t, &pb.ValidateBehaviorRequest{Basis: basis, Url: server.URL}); report.GetVerdict() != want {
			t.Errorf("%s: want %s, got %s", descriptions, want, behaviortest.Describe(report))
		}
	}
}
