// Package generate derives contracts from a use case, a feature spec or a
// description. It touches no disk: the files come back in the report.
package generate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sourcegraph/conc/panics"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/datamodel"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

const (
	// DataModelName is the name of the data model beside a source.
	DataModelName = "data-model.md"
	// descriptionName is the feature spec that a description is saved as.
	descriptionName = "description.md"
)

// Run generates the contracts of a source. A refusal comes before the first event.
func Run(ctx context.Context, req *pb.GenerateContractsRequest, events *check.Stream) (*pb.Report, error) {
	dialect, known := dialects[cmp.Or(req.GetSchemaDraft(), pb.SchemaDraft_SCHEMA_DRAFT_2020_12)]
	if !known {
		return nil, refusal.At(refusal.RequestInvalid, nil,
			"schema_draft %d is unknown; use SCHEMA_DRAFT_2020_12 or SCHEMA_DRAFT_07", req.GetSchemaDraft())
	}
	src, described, err := ReadSource(ctx, req)
	if err != nil {
		return nil, err
	}
	if src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		if err := spec.CheckGenerable(src); err != nil {
			return nil, err
		}
		job := newUseCaseJob(src)
		job.earlier = req.GetFiles()
		return runStages(ctx, events, useCaseStages(), job, &job.output, job.stem()+mappingSuffix)
	}
	// The data model comes first, so that a pin may name an entity that only it declares.
	if err := datamodel.Refine(ctx, src, openapi.FileNamed(req.GetFiles(), DataModelName)); err != nil {
		return nil, err
	}
	pinFindings, err := pins.ApplyWithSchemas(ctx, src, pins.Choose(req.GetPins(), req.GetFiles()))
	if err != nil {
		return nil, err
	}
	job := newFeatureJob(src, dialect)
	job.earlier, job.pinFindings = req.GetFiles(), pinFindings
	if described != nil {
		job.files = append(job.files, described)
	} else {
		job.sent, job.code = lists.Filter(req.GetFiles(), IsInput), req.GetCode()
	}
	return runStages(ctx, events, featureStages(), job, &job.output, summaryName)
}

// Identify gives as much of a request's source as decides its output folder and its EarlierRun.
func Identify(ctx context.Context, req *pb.GenerateContractsRequest) (*pb.Source, error) {
	if isDescription(req) {
		return &pb.Source{Kind: pb.SourceKind_SOURCE_KIND_FEATURE_SPEC}, nil
	}
	return spec.Identify(ctx, req.GetSource())
}

func isDescription(req *pb.GenerateContractsRequest) bool {
	_, described := req.GetInput().(*pb.GenerateContractsRequest_Description)
	return described
}

// ReadSource reads a request's source. For a description, it also gives the feature spec that stands for it.
func ReadSource(ctx context.Context, req *pb.GenerateContractsRequest) (src *pb.Source, described *pb.Document, err error) {
	if !isDescription(req) {
		src, err = spec.Read(ctx, req.GetSource())
		return src, nil, err
	}
	text, err := spec.Describe(ctx, redact.Text(req.GetDescription()))
	if err != nil {
		return nil, nil, err
	}
	// The marked file is what is read, so that every location is one in the file as it is saved.
	described = workspace.TextDocument(descriptionName, markSpec(text))
	src, err = spec.Read(ctx, described)
	return src, described, err
}

// output is what the stages of either kind of source gather for the report.
type output struct {
	// GenerationDetails is filled as the stages go.
	*pb.GenerationDetails
	// earlier has what the output folder held before the run.
	earlier []*pb.Document
	files   []*pb.Document
	rows    []*pb.MatrixRow
	quoted  map[string]string
	// habits is what was taken from the code, if anything.
	habits *habits
	// hasTheirContract says that Contract is a person's, and not among the files.
	hasTheirContract bool
}

func (o *output) addFile(name, text string) {
	o.files = append(o.files, workspace.TextDocument(name, text))
}

// sourceName is the source's base name, so that no byte depends on where it lies.
func sourceName(src *pb.Source) string {
	return openapi.BaseName(cmp.Or(src.GetPath(), "spec.md"))
}

// quote gives the source's prose on one line, with secrets masked.
func quote(text string) string { return redact.Text(strings.Join(strings.Fields(text), " ")) }

// quote is for prose that several files repeat, since masking is slow.
func (o *output) quote(text string) string {
	if o.quoted == nil {
		o.quoted = map[string]string{}
	}
	if _, known := o.quoted[text]; !known {
		o.quoted[text] = quote(text)
	}
	return o.quoted[text]
}

// runStages runs a job's stages and then records the changes. When one breaks, the
// rest are blocked, and the report's only file is a partial summary.
func runStages[Job any](
	ctx context.Context, events *check.Stream, stages []check.Check[Job], job Job, out *output, summary string,
) (*pb.Report, error) {
	stages = append(stages, check.Check[Job]{
		ID: "changes", Step: fmt.Sprint(len(stages) + 1), Title: "Changes",
		Run: func(ctx context.Context, pass *check.Pass, _ Job) error { return out.recordChanges(ctx, pass) },
	})
	broken := ""
	for i, stage := range stages {
		stages[i].Run = func(ctx context.Context, pass *check.Pass, job Job) error {
			if broken != "" {
				pass.Block("not run")
			} else if err := attempt(ctx, stage, pass, job); err != nil && ctx.Err() == nil {
				broken = fmt.Sprintf("Generation broke at step %s (%s)", stage.Step, stage.Title)
				pass.Block("internal error: %s", quote(err.Error()))
			}
			return ctx.Err()
		}
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_GENERATE, check.Citing(out.Source, stages), job)
	if err != nil {
		return nil, err
	}
	if broken != "" {
		out = &output{GenerationDetails: &pb.GenerationDetails{Source: out.Source, Summary: broken + ". The contracts are as they were."}}
		// It has a name of its own, so that the last whole summary stays with its contracts.
		if err := out.writePartial(strings.TrimSuffix(summary, ".md")+partialSuffix, report.GetChecks()); err != nil {
			return nil, err
		}
	}
	rows := int32(len(out.rows))
	report.Files = out.files
	report.Matrix = &pb.TraceabilityMatrix{Rows: out.rows, Coverage: &pb.Ratio{Count: rows, Total: rows}}
	report.Details = &pb.Report_Generation{Generation: out.GenerationDetails}
	return report, nil
}

// attempt gives a stage's panic as an error.
func attempt[Job any](ctx context.Context, stage check.Check[Job], pass *check.Pass, job Job) (err error) {
	if recovered := panics.Try(func() { err = stage.Run(ctx, pass, job) }); recovered != nil {
		return fmt.Errorf("%v", recovered.Value)
	}
	return err
}

func (o *output) writePartial(name string, results []*pb.CheckResult) error {
	var finished, unfinished [][]string
	for _, result := range results {
		if row := []string{result.GetStep(), result.GetTitle(), result.GetEvidence()}; result.GetStatus() == pb.Status_STATUS_BLOCKED {
			unfinished = append(unfinished, row)
		} else {
			finished = append(finished, row)
		}
	}
	page := o.newPage("Partial Summary")
	writeTable(page, "Finished steps", finished, "Step", "Title", "Result")
	writeTable(page, "Unfinished steps", unfinished, "Step", "Title", "Reason")
	text, err := newRecord(o.Source, name).sealTo(page.String())
	o.addFile(name, text)
	return err
}

var lowConfidence = rules.Note("generate.low-confidence", "An operation or status is a guess that a person should review.",
	"The source did not settle the choice. Review it, and then reword the source or pin the right answer.")

var rules check.RuleSet

// Rules lists every kind of finding that generation makes.
func Rules() []check.Rule { return rules }
