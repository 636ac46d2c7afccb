package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
)

// traceInput holds the arguments of the trace tool.
type traceInput struct {
	Dir           string   `json:"dir,omitempty" jsonschema:"the repository, to which the result's files are relative (default: .)"`
	Reports       []string `json:"reports,omitempty" jsonschema:"gate and behavior reports, as the files that --format json gives"`
	Exclude       []string `json:"exclude,omitempty" jsonschema:"patterns of files to leave out, as in .gitignore; the result names them"`
	IgnoreSession bool     `json:"ignore_session,omitempty" jsonschema:"leave out the gate and behavior results of this session"`
}

type traceResult struct {
	Outcome
	Requirements    int   `json:"requirements" jsonschema:"how many requirements were found"`
	Done            int   `json:"done" jsonschema:"how many of them have evidence for every link"`
	Rows            []row `json:"rows,omitempty" jsonschema:"the requirements that are not done, the broken first"`
	MoreRows        int   `json:"more_rows,omitempty"`
	GateReports     int32 `json:"gate_reports" jsonschema:"how many gate reports were the evidence"`
	BehaviorReports int32 `json:"behavior_reports" jsonschema:"how many behavior reports were the evidence"`
}

type row struct {
	ID string `json:"id"`
	Place
	State string `json:"state" jsonschema:"broken or not-checked"`
	Links []link `json:"links,omitempty" jsonschema:"the links that are broken or not-checked"`
}

type link struct {
	Link    string `json:"link" jsonschema:"operation, route, handler, tests or behavior"`
	State   string `json:"state" jsonschema:"broken or not-checked"`
	Summary string `json:"summary"`
}

func traceTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "trace", Title: "Trace requirements",
		Description: "Says which requirements are really done, " +
			"by following each to its operation, route, handler, tests and observed behavior. " +
			"It runs nothing: the evidence for tests and behavior is the gate and behavior results of this session and any reports, " +
			"which prove nothing once a file has changed. A link without evidence is not checked, and never done.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func (s *session) trace(ctx context.Context, shown *progress, in traceInput) (*traceResult, error) {
	in.Dir = cmp.Or(in.Dir, ".")
	paths := []*string{&in.Dir}
	for i := range in.Reports {
		paths = append(paths, &in.Reports[i])
	}
	if err := s.folder.localize(paths...); err != nil {
		return nil, err
	}
	request, err := s.gather.Trace(&inputs.Trace{Dir: in.Dir, Reports: in.Reports, Exclude: in.Exclude})
	if err != nil {
		return nil, err
	}
	if !in.IgnoreSession {
		request.Reports = append(request.Reports, s.evidence.reports()...)
	}
	report, err := run(ctx, shown, pb.NewTraceServiceClient(s.service).BuildTrace, request)
	if err != nil {
		return nil, err
	}
	details := report.GetTrace()
	open := lists.Filter(details.GetRows(), func(r *pb.TraceRow) bool { return r.GetState() != pb.LinkState_LINK_STATE_HOLDS })
	slices.SortStableFunc(open, func(a, b *pb.TraceRow) int { return cmp.Compare(a.GetState(), b.GetState()) })
	out := &traceResult{
		Outcome: outcomeOf(report), Requirements: len(details.GetRows()), Done: len(details.GetRows()) - len(open),
		GateReports: details.GetGateReports(), BehaviorReports: details.GetBehaviorReports(),
	}
	out.Rows, out.MoreRows = bounded(open, rowOf)
	return out, nil
}

func rowOf(traced *pb.TraceRow) row {
	out := row{ID: traced.GetId(), Place: placeOf(traced.GetLocation()), State: render.Word(traced.GetState())}
	add := func(name string, cell *pb.Link) {
		if state := cell.GetState(); state == pb.LinkState_LINK_STATE_BROKEN || state == pb.LinkState_LINK_STATE_NOT_CHECKED {
			out.Links = append(out.Links, link{Link: name, State: render.Word(state), Summary: brief(cell.GetSummary())})
		}
	}
	add("operation", traced.GetOperation())
	add("route", traced.GetRoute())
	add("handler", traced.GetHandler())
	add("tests", traced.GetTests())
	add("behavior", traced.GetBehavior())
	return out
}

func (r *traceResult) text() string {
	return fmt.Sprintf("%s\n%d of %s done.", r.Outcome.text(), r.Done, check.Count(r.Requirements, "requirement"))
}
