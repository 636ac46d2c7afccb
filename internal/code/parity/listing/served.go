package listing

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// documentPaths are where frameworks serve their own OpenAPI document.
var documentPaths = []string{
	"/openapi.json", "/api/openapi.json", "/api/v1/openapi.json", "/openapi.yaml", "/v3/api-docs", "/api-json", "/api-docs/openapi.json",
	"/swagger.json", "/swagger/doc.json", "/swagger/v1/swagger.json", "/api/schema/", "/docs/json", "/documentation/json",
	"/openapi/v1.json", "/doc",
}

// app is a running server. It is asked only with methods that change nothing.
type app struct {
	address string
	client  *http.Client
}

func appAt(address string) *app {
	const patience = 10 * time.Second
	target, err := url.Parse(address)
	if err != nil {
		return nil
	}
	dial, err := egress.Rules{address}.To(target)
	if err != nil {
		return nil
	}
	return &app{address, &http.Client{Timeout: patience, Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// answer is empty for an error, since most of the paths that are tried are not there.
type answer struct {
	status  int
	allowed []string
	body    []byte
}

func (a *app) ask(ctx context.Context, method, path string) answer {
	request, err := http.NewRequestWithContext(ctx, method, a.address+path, nil)
	if err != nil {
		return answer{}
	}
	response, err := a.client.Do(request)
	if err != nil {
		return answer{}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, workspace.MaxDocumentBytes))
	allowed := strings.Fields(strings.ReplaceAll(strings.Join(response.Header.Values("Allow"), ","), ",", " "))
	return answer{response.StatusCode, allowed, body}
}

func (a *app) document(ctx context.Context) (*pb.Document, *openapi.Document) {
	for i := 0; a != nil && i < len(documentPaths); i++ {
		body := a.ask(ctx, http.MethodGet, documentPaths[i]).body
		document := &pb.Document{Path: "the app's " + documentPaths[i], Content: &pb.Document_Data{Data: body}}
		if loaded, err := openapi.Load(ctx, document, nil); err == nil && len(loaded.Operations) > 0 {
			return document, loaded
		}
	}
	return nil, nil
}

// ServedDocument gives the OpenAPI document that the server at an address serves, or nil.
func ServedDocument(ctx context.Context, address string) *pb.Document {
	document, _ := appAt(address).document(ctx)
	return document
}

// OfRunningApp gives the operations of a server's own document that it is seen to route. The document alone may be a static file.
func OfRunningApp(ctx context.Context, address string, isAsked func(method, path string) bool) (routes []Route) {
	a := appAt(address)
	_, document := a.document(ctx)
	if document == nil {
		return nil
	}
	for _, operation := range document.Operations {
		if method, path, _ := strings.Cut(operation.Route(), " "); strings.HasPrefix(path, "/") &&
			isAsked(method, path) && a.routes(ctx, method, path) {
			routes = append(routes, Route{Methods: []string{method}, Path: path})
		}
	}
	return routes
}

var (
	parameter = lazy.Regexp(`\{[^/]*\}`)
	lastWord  = lazy.Regexp(`[^/{}]+((?:/\{[^/]*\})*/?)$`)
)

// routes reports whether a path allows a method or answers a GET, where the same path with a made-up word does not.
func (a *app) routes(ctx context.Context, method, path string) bool {
	shows := func(template string) bool {
		filled := parameter().ReplaceAllLiteralString(template, "1")
		if slices.Contains(a.ask(ctx, http.MethodOptions, filled).allowed, method) {
			return true
		}
		if method != http.MethodGet {
			return false
		}
		status := a.ask(ctx, method, filled).status
		return status != 0 && status != http.StatusNotFound && status != http.StatusMethodNotAllowed && status < http.StatusInternalServerError
	}
	return shows(path) && !shows(lastWord().ReplaceAllString(path, "referee-no-such-route$1"))
}
