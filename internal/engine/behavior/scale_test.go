package behavior_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// numbered repeats a text, with the count in the place of each §.
func numbered(text string, count int) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(strings.ReplaceAll(text, "§", fmt.Sprint(i)))
	}
	return out.String()
}

func BenchmarkScale(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "crumbly-biscuit-" +
				r.URL.RawQuery, Secure: true, HttpOnly: true, SameSite: http.SameSiteStrictMode})
		}
	}))
	defer server.Close()
	judge := func(tasks string) func(testing.TB) {
		request := behaviortest.Contract("## Target\n- Type: API\n- URL: " + server.URL + "\n## User Tasks\n" + tasks)
		return func(tb testing.TB) {
			tb.Helper()
			behaviortest.Run(tb, request)
		}
	}
	draft := func(paths, schemas string) func(testing.TB) {
		document := workspace.TextDocument("a.yaml", "openapi: 3.1.0\npaths:\n"+paths+"components:\n  schemas:\n"+schemas)
		return func(tb testing.TB) {
			tb.Helper()
			loaded, err := openapi.Load(tb.Context(), document, nil)
			if err == nil {
				_, err = probes.Draft(loaded, &pb.ValidateBehaviorRequest{Url: server.URL}, 0, time.Now())
			}
			if err != nil {
				tb.Fatal(err)
			}
		}
	}
	const (
		content  = "{content: {application/json: {schema: {$ref: '#/components/schemas/N§'}}}}"
		resource = "  /n§s: {post: {requestBody: " + content + ", responses: {'201': " + content + "}}}\n" +
			"  /n§s/{id}: {get: {responses: {'200': " + content + "}}, patch: {requestBody: " + content + "}}\n"
	)
	for _, shape := range []struct {
		name string
		at   func(times int) func(testing.TB)
	}{
		{"prose", func(n int) func(testing.TB) { return judge(numbered("- It does FR-§.\n", 500*n)) }},
		{"clauses", func(n int) func(testing.TB) {
			return judge(numbered("- FR-§\n  ~~~steps\n  GET /a/§\n  expect status 404\n  ~~~\n", 200*n))
		}},
		{"secrets", func(n int) func(testing.TB) {
			return judge(numbered("- FR-§\n  ~~~steps\n  GET /login?§\n  expect status 200\n  ~~~\n", 50*n))
		}},
		{"steps", func(n int) func(testing.TB) {
			return judge("- " + numbered("FR-§ ", 200*n) + "\n  ~~~steps\n" +
				numbered("  GET /a/§\n  save a§ = status\n  expect {{a§}} == 200\n", 200*n) + "  ~~~\n")
		}},
		{"operations", func(n int) func(testing.TB) {
			document := manyPosts(b, 3*n)
			return func(tb testing.TB) {
				tb.Helper()
				newPosts().probe(tb, document)
			}
		}},
		{"schemas", func(n int) func(testing.TB) {
			return draft(numbered(resource, 100*n),
				numbered("    N§: {required: [name, tagId], properties: {name: {type: string}, tagId: {type: string}}}\n", 100*n))
		}},
		{"properties", func(n int) func(testing.TB) {
			return draft(numbered(resource, 1),
				"    N0: {required: ["+numbered("p§, ", 150*n)+"], properties: {"+numbered("p§: {type: string}, ", 150*n)+"}}\n")
		}},
	} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", shape.name, times), func(b *testing.B) {
				once := shape.at(times)
				b.ReportAllocs()
				for b.Loop() {
					once(b)
				}
			})
		}
	}
}
