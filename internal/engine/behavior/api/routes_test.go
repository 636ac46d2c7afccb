package api

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/openapi"
)

func TestARequestFindsTheOperationThatFitsItBest(t *testing.T) {
	var operations []*openapi.Operation
	for path := range strings.SplitSeq("/notes/{id},/notes/{other},/notes/new,/users/{id}/notes,/notes,/files/{name}.json,/mes écrits,/100%",
		",") {
		operations = append(operations, &openapi.Operation{Model: &pb.Operation{Method: "GET", Path: path}})
	}
	tree := newRoutes(operations)
	for sent, want := range map[string]string{
		"/notes/7": "/notes/{id}", "/v1/notes/new/": "/notes/new",
		"/users/7/notes": "/users/{id}/notes", "/api/notes": "/notes", "/notes/a%2Fb": "/notes/{id}",
		"/files/a.json": "/files/{name}.json", "/files/a.xml": "", "/mes%20%C3%A9crits": "/mes écrits", "/100%25": "/100%", "/": "",
	} {
		got := ""
		if operation := tree.find("GET", sent); operation != nil {
			got = operation.Model.GetPath()
		}
		if got != want || tree.find("PUT", sent) != nil {
			t.Errorf("%s: got %q, want %q", sent, got, want)
		}
	}
}
