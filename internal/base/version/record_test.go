package version_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/reviews"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/spec/pins"
)

// Earlier releases' files hold these, so they cannot change.
const taskFolder, task, model = "/project", "T-1", "a-model"

func failure() *pb.Report {
	finding := &pb.Finding{Severity: pb.Severity_SEVERITY_ERROR, Fingerprint: "0123"}
	return &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL, Checks: []*pb.CheckResult{{Id: "tests", Findings: []*pb.Finding{finding}}}}
}

func acceptance() *pb.Reviews {
	return &pb.Reviews{
		Open:     []*pb.OpenFinding{{CheckId: "lint", Finding: &pb.Finding{Fingerprint: "0123", Review: pb.Review_REVIEW_NEEDED}}},
		Accepted: []*pb.Acceptance{{Fingerprint: "0123", AcceptedBy: "main", AcceptTime: &timestamppb.Timestamp{Seconds: 1}}},
	}
}

func (r release) validation() *pb.ValidateContractRequest {
	return &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{
			Contract: workspace.TextDocument("openapi.yaml", "openapi: 3.1.0\ninfo: {title: Notes, version: '1'}\npaths: {}\n"),
		},
		SourceInput:  &pb.ValidateContractRequest_Source{Source: workspace.TextDocument("spec.md", r.read("spec.md"))},
		MappingInput: &pb.ValidateContractRequest_NoMapping{NoMapping: true},
		RequestId:    "first",
	}
}

const spec = `# Feature Specification: Notes

## Requirements

### Functional Requirements

- **FR-001**: Users MUST be able to list notes.
- **FR-002**: A note MUST look its best.
`

// record has this release write each of its stored formats, and keeps the files in a folder.
func (r release) record(folder string) {
	r.enter()
	r.write("spec.md", spec)
	r.recordPins()
	r.recordFailure(attempts.Files{})
	r.recordAcceptance(reviews.Files{})
	code := testenv.NewTree(r, "go.mod", "module notes\n", "notes.go",
		"package notes\n\nfunc List() []string { panic(\"not implemented\") }\n")
	r.write("report.json", r.json("gate", code.Dir, "--all", "--only", "stub-keywords,stub-bodies"))
	r.Run("ended", func(t *testing.T) { release{t}.recordEndedRun() })
	r.Run("queued", func(t *testing.T) { release{t}.recordQueuedRun() })
	r.write("runs.sql", r.dump())
	for _, pattern := range []string{"runs.db*", "contracts", "state/referee/*/lock"} {
		unwanted, _ := filepath.Glob(pattern)
		for _, name := range unwanted {
			r.must(os.RemoveAll(name))
		}
	}
	r.must(errors.Join(os.RemoveAll(folder), os.CopyFS(folder, os.DirFS("."))))
}

func (r release) write(name, text string) { r.must(os.WriteFile(name, []byte(text), 0o600)) }

func (r release) recordPins() {
	src := r.report("generate", "spec.md", "--out", "contracts").GetGeneration().GetSource()
	operation, err := pins.ParseOperation("POST /notes/{id}/polish polishNote")
	r.must(err)
	src.Requirements[1].Pin = &pb.Pin{
		Kind: pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT, Operations: []*pb.PinnedOperation{operation}, Model: model,
	}
	written, err := pins.WithProposals(r.Context(),
		workspace.TextDocument(pins.FileName, "version: 1\nrequirements:\n  FR-001: GET /notes listNotes\n"), src)
	r.must(err)
	r.write(pins.FileName, written.GetText())
}

func (r release) recordFailure(counts attempts.Store) {
	r.must(counts.Update(r.Context(), taskFolder, task, func(state *attempts.State) { state.Record(failure(), "") }))
}

func (r release) recordAcceptance(kept reviews.Store) {
	r.must(kept.Update(r.Context(), taskFolder, func(stored *pb.Reviews) error {
		proto.Merge(stored, acceptance())
		return nil
	}))
}

func (r release) recordEndedRun() {
	ctx, conn, db := r.serve(server.Config{Runs: run.Config{Workers: 1}})
	r.recordFailure(db.Attempts())
	r.recordAcceptance(db.Reviews())
	_, err := pb.NewContractServiceClient(conn).ValidateContract(ctx, r.validation())
	r.must(err)
}

// recordQueuedRun leaves a sealed request in the queue, and notes what the server says of every run.
func (r release) recordQueuedRun() {
	target := httptest.NewServer(http.NotFoundHandler())
	defer target.Close()
	ctx, conn, _ := r.serve(server.Config{Policy: service.Policy{Targets: []string{target.URL}}})
	contract := workspace.TextDocument("behavior.md",
		"## Target\n- Type: API\n\n## User Tasks\n- It answers.\n\n      GET /\n      expect status 404\n")
	r.receive(pb.NewBehaviorServiceClient(conn).ValidateBehavior(ctx, &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Contract{Contract: contract}, Url: target.URL, Detach: true,
	}))
	runs := pb.NewRunServiceClient(conn)
	all, err := runs.ListRuns(ctx, &pb.ListRunsRequest{})
	r.must(err)
	for i, listed := range all.GetRuns() {
		all.Runs[i], err = runs.GetRun(ctx, &pb.GetRunRequest{Id: listed.GetId()})
		r.must(err)
	}
	text, err := json.MarshalIndent(json.RawMessage(protojson.Format(all)), "", "  ")
	r.must(err)
	r.write("runs.json", string(text)+"\n")
}

// dump gives runs.db as SQL.
func (r release) dump() string {
	db, err := sql.Open("sqlite", "runs.db")
	r.must(err)
	defer db.Close()
	// A queued job must be due whatever the clock of the machine that reads it says.
	_, err = db.ExecContext(r.Context(), "UPDATE river_job SET scheduled_at = '2000-01-01 00:00:00'")
	r.must(err)
	query := func(text string, args ...any) string {
		var joined sql.NullString
		r.must(db.QueryRowContext(r.Context(), text, args...).Scan(&joined))
		return joined.String
	}
	script := query("SELECT group_concat(sql || ';' || char(10), '') FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'")
	for table := range strings.FieldsSeq(
		query("SELECT group_concat(name, ' ') FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")) {
		values := query(`SELECT group_concat('quote("' || name || '")', ' || '', '' || ') FROM pragma_table_info($1)`, table)
		script += query(fmt.Sprintf("SELECT group_concat('INSERT INTO %s VALUES (' || %s || ');' || char(10), '') FROM %[1]s", table, values))
	}
	return script
}
