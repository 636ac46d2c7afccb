// Package generate derives contracts from a use case or a feature spec. It
// touches no disk: the files come back in the report.
package generate

import (
	"context"
	"path"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/redact"
	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/workspace"
)

// Run generates the contracts of a source. A refusal comes before the first event.
func Run(ctx context.Context, req *pb.GenerateContractsRequest, events *check.Stream) (*pb.Report, error) {
	dialect, known := dialectOf(req.GetSchemaDraft())
	if !known {
		return nil, refusal.At(refusal.RequestInvalid, nil, "schema_draft %d is unknown; use SCHEMA_DRAFT_2020_12 or SCHEMA_DRAFT_07", req.GetSchemaDraft())
	}
	src, err := spec.Read(ctx, req.GetSource())
	if err != nil {
		return nil, err
	}
	if src.GetKind() != pb.SourceKind_SOURCE_KIND_USE_CASE {
		job := newFeatureJob(src, dialect)
		return runStages(ctx, events, featureStages(), job, &job.output)
	}
	if err := spec.CheckGenerable(src); err != nil {
		return nil, err
	}
	job := newUseCaseJob(src)
	return runStages(ctx, events, useCaseStages(), job, &job.output)
}

// output is what the stages of either kind of source gather for the report.
type output struct {
	src        *pb.Source
	files      []*pb.Document
	contract   *pb.Contract
	rows       []*pb.MatrixRow
	unresolved []*pb.UnresolvedRequirement
	summary    string
}

func runStages[Job any](ctx context.Context, events *check.Stream, stages []check.Check[Job], job Job, out *output) (*pb.Report, error) {
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_GENERATE, stages, job)
	if err != nil {
		return nil, err
	}
	rows := int32(len(out.rows))
	report.Files = out.files
	report.Matrix = &pb.TraceabilityMatrix{Rows: out.rows, Coverage: &pb.Ratio{Count: rows, Total: rows}}
	report.Details = &pb.Report_Generation{Generation: &pb.GenerationDetails{
		Source: out.src, Contract: out.contract, Unresolved: out.unresolved, Summary: out.summary,
	}}
	return report, nil
}

func (o *output) addFile(name, text string) {
	o.files = append(o.files, workspace.TextDocument(name, text))
}

// sourceName is the source's base name, so that no byte depends on where it lies.
func (o *output) sourceName() string {
	if o.src.GetPath() == "" {
		return "spec.md"
	}
	return path.Base(strings.ReplaceAll(o.src.GetPath(), `\`, "/"))
}

// quote gives the source's prose on one line, with secrets masked.
func quote(text string) string { return redact.Text(strings.Join(strings.Fields(text), " ")) }
