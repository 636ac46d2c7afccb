package parity

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/syntax"
)

// told is a witness whose framework has answered, and whose app may be running.
type told struct {
	listings []*listing.Listing
	address  string
}

func (w told) Frameworks(context.Context) []*listing.Listing { return w.listings }

func (w told) RunningApps(ctx context.Context, isAsked func(method, path string) bool) []*listing.Listing {
	return []*listing.Listing{{Source: "the running app", Home: "app.js", Routes: listing.OfRunningApp(ctx, w.address, isAsked)}}
}

func TestAFrameworksListingComesBeforeTheSource(t *testing.T) {
	const source = flaskApp + "@app.get('/books')\ndef books(size=9): return []\n@app.get('/debug')\ndef debug(): return []\n" +
		"app.register_blueprint(load(), url_prefix='/more')\ndef load(): ...\n"
	const second = "from flask import Flask\nadmin = Flask(__name__)\n@admin.get('/staff')\ndef staff(): return []\n"
	get := []string{http.MethodGet}
	listed := &listing.Listing{Source: "Flask", Home: "app.py", Folder: ".", Language: syntax.Python, Routes: []listing.Route{
		{Methods: get, Path: "/books"}, {Methods: get, Path: "/more/<id>"}, {Path: "/any"}, {Path: "/old", IsMount: true},
	}}
	for _, c := range []struct {
		listing                 *listing.Listing
		other, operation, wants string
	}{
		{listed, "", "get /more/{id}", "STATUS_PASS 4 routes, 1 contract operation; Flask listed 4 paths"},
		{listed, "", "put /more/{id}", "STATUS_FAIL"},
		{listed, "", "get /debug", "not among those that the framework lists"},
		{listed, "", "get /any", "STATUS_BLOCKED"},
		{listed, "", "get /old/books", "STATUS_BLOCKED"},
		{listed, second, "get /staff", "STATUS_PASS"},
		{&listing.Listing{
			Source: "Flask", Failure: "no luck",
		}, "", "get /books", "read from source, since Flask could not list its routes: no luck"},
	} {
		files := tree{"app.py": source, "admin.py": c.other, "openapi.yaml": contractOf("servers: [{url: /}]\n", c.operation)}
		got := checkHearing(t, files, told{listings: []*listing.Listing{c.listing}})
		if said := fmt.Sprint(got.GetStatus(), " ", got.GetEvidence()); !strings.Contains(said, c.wants) {
			t.Errorf("%s: want %q, got %s", c.operation, c.wants, said)
		}
	}
}

func TestAServedDocumentCountsOnlyWhereTheAppIsSeenToRoute(t *testing.T) {
	answer := func(http.ResponseWriter, *http.Request) {}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /books", answer)
	mux.HandleFunc("DELETE /books/{id}", answer)
	mux.HandleFunc("/pages/", answer)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, contractOf("", "get /books", "post /books", "delete /books/{id}", "get /films", "get /pages/films"))
	})
	app := httptest.NewServer(mux)
	defer app.Close()
	for operation, want := range map[string]string{
		"get /books": "PASS", "delete /books/{id}": "PASS", "post /books": "BLOCKED", "get /films": "BLOCKED", "get /pages/films": "BLOCKED",
	} {
		files := tree{"app.js": unknownServers["named.js"], "openapi.yaml": contractOf("", operation)}
		if got := checkHearing(t, files, told{address: app.URL}); got.GetStatus().String() != "STATUS_"+want {
			t.Errorf("%s: want %s, got %v", operation, want, got)
		}
	}
}
