package inputs

import (
	"encoding/json"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/door/server"
)

// Trace holds the arguments of a trace.
type Trace struct {
	Dir                      string
	Reports, RunIDs, Exclude []string
}

// Trace reads the reports that are a trace's evidence.
// For a feature's own folder, it sets Dir to the project around that.
func (g Gatherer) Trace(args *Trace) (*pb.BuildTraceRequest, error) {
	inProject := &Check{Feature: args.Dir}
	absolute, _ := filepath.Abs(args.Dir) // Without a working folder, the service says that the folder is not there.
	if parent := filepath.Base(filepath.Dir(absolute)); g.Service != Elsewhere && (parent == "specs" || parent == "changes") &&
		workspace.IsFolder(absolute) && !isProject(absolute) {
		inProject.Feature = absolute
		inProject.findProject()
		args.Dir = inProject.Dir
	} else {
		inProject.Feature = ""
	}
	path, err := g.workspacePath(args.Dir)
	if err != nil {
		return nil, err
	}
	request := &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{Path: ValidText(path)}, RunIds: args.RunIDs, Exclude: args.Exclude}
	request.Feature = ValidText(inProject.Feature)
	for _, name := range args.Reports {
		report, err := readEvidence(name)
		if err != nil {
			return nil, err
		}
		request.Reports = append(request.Reports, report)
	}
	return request, nil
}

// readEvidence reads a gate or behavior report, or a run that has one, which a newer release may have written.
func readEvidence(path string) (*pb.Report, error) {
	text, err := readSavedJSON(path)
	if err != nil {
		return nil, err
	}
	var outer struct {
		Report  json.RawMessage `json:"report"`
		Overall json.RawMessage `json:"overall_behavior"`
	}
	if json.Unmarshal(text, &outer) == nil && outer.Report != nil {
		text = outer.Report
	}
	if outer.Overall != nil {
		return nil, refusal.Invalid("%s: --format %s leaves out what a trace needs; make the report with --format json",
			path, render.BehaviorFormat)
	}
	report := &pb.Report{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, report); err != nil {
		return nil, refusal.Invalid("%s: is not a JSON report; make one with `referee gate --format json` or `referee behavior --format json`",
			path)
	}
	if report.GetGate() == nil && report.GetBehavior() == nil {
		return nil, refusal.Invalid("%s: is not the report of `referee gate` or `referee behavior`, which are all that a trace takes", path)
	}
	return WithoutAttachments(report), nil
}

// readSavedJSON reads what a shell saved of a command's output, in whatever encoding.
func readSavedJSON(path string) ([]byte, error) {
	document, err := workspace.Read(path)
	if err != nil {
		return nil, err
	}
	decoded, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	text := []byte(decoded)
	if server.CheckNesting(text) != nil {
		return nil, refusal.In(refusal.LimitExceeded, path, "nesting is deeper than the limit of %d levels", yamltree.MaxDepth)
	}
	return text, nil
}

// WithoutAttachments drops screenshots and transcripts, which are most of a report's size and which a trace does not read.
func WithoutAttachments(report *pb.Report) *pb.Report {
	for _, result := range report.GetChecks() {
		result.Attachments = nil
	}
	return report
}
