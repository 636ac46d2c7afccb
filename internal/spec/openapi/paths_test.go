package openapi_test

import (
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const everyPlace = `
openapi: 3.2.0
paths:
  /stats: {get: {}, query: {}, additionalOperations: {COPY: {}, Purge: {}}}
  /shared: {$ref: '#/components/pathItems/Shared'}
  /lost: {$ref: 'other.yaml', head: {}}
  /odd: {GET: {}, put: text, additionalOperations: []}
  /empty:
webhooks:
  made: {post: {}}
components:
  pathItems:
    Shared: {query: {}}
`

func TestEveryOperationIsListedOrUnread(t *testing.T) {
	document, err := openapi.Load(t.Context(), workspace.TextDocument("openapi.yaml", everyPlace), nil)
	if err != nil {
		t.Fatal(err)
	}
	var routes, unread []string
	for _, operation := range slices.Concat(document.Operations, document.Webhooks) {
		routes = append(routes, operation.Route())
	}
	for _, item := range document.Unread {
		unread = append(unread, item.Name)
	}
	want := []string{"GET /stats", "QUERY /stats", "COPY /stats", "Purge /stats", "QUERY /shared", "HEAD /lost", "POST made"}
	if !slices.Equal(routes, want) || len(document.Webhooks) != 1 {
		t.Errorf("operations and webhooks: got %q, want %q", routes, want)
	}
	if want := []string{"/lost", "GET /odd", "/odd", "PUT /odd"}; !slices.Equal(unread, want) {
		t.Errorf("unread: got %q, want %q", unread, want)
	}
}
