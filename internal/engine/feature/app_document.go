package feature

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/parity/listing"
	"github.com/specreferee/referee/internal/code/ties"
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
	document := listing.ServedDocument(ctx, request.GetUrl())
	if document == nil {
		document = j.routesDocument()
	}
	request.Basis = &pb.ValidateBehaviorRequest_Openapi{Openapi: document}
}
