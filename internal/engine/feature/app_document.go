package feature

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// describe gives a request the OpenAPI document to probe by: a contract that a person wrote, else the one that the app serves,
// else one made of its routes. What generation guessed is no ground for a failure.
func (j *job) describe(ctx context.Context, f *features.Feature, request *pb.ValidateBehaviorRequest) {
	operations := j.ties.SurfaceOf(f).Operations
	for _, c := range f.Contracts {
		own := lists.Filter(operations, func(o *ties.Operation) bool { return slices.Contains(c.Operations, o.Documented) })
		if slices.ContainsFunc(own, func(o *ties.Operation) bool { return !o.IsUnserved() && !o.IsGenerated() }) {
			contract, files := j.documentsOf(ctx, c)
			request.Basis, request.Files = &pb.ValidateBehaviorRequest_Openapi{Openapi: contract}, files
			request.Exclude = ties.Routes(lists.Filter(own, (*ties.Operation).IsUnserved))
			return
		}
	}
	document := servedDocument(ctx, request.GetUrl())
	if document == nil {
		document = j.routesDocument()
	}
	request.Basis = &pb.ValidateBehaviorRequest_Openapi{Openapi: document}
}

// documentPaths are where frameworks serve their own OpenAPI document.
var documentPaths = []string{
	"/openapi.json", "/api/openapi.json", "/api/v1/openapi.json", "/openapi.yaml", "/v3/api-docs", "/api-json", "/api-docs/openapi.json",
	"/swagger.json", "/swagger/doc.json", "/swagger/v1/swagger.json", "/api/schema/", "/docs/json", "/documentation/json",
}

func servedDocument(ctx context.Context, address string) *pb.Document {
	const patience = 10 * time.Second
	target, err := url.Parse(address)
	if err != nil {
		return nil
	}
	dial, err := egress.Rules{address}.To(target)
	if err != nil {
		return nil
	}
	client := &http.Client{Timeout: patience, Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	for _, path := range documentPaths {
		document := &pb.Document{Path: "the app's " + path, Content: &pb.Document_Data{Data: fetch(ctx, client, address+path)}}
		if loaded, err := openapi.Load(ctx, document, nil); err == nil && len(loaded.Operations) > 0 {
			return document
		}
	}
	return nil
}

// fetch gives nothing for an error, since most of the paths that are tried are not there.
func fetch(ctx context.Context, client *http.Client, address string) []byte {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(response.Body, workspace.MaxDocumentBytes))
	return content
}
