package cli

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
)

func newTrace(common *commonFlags) *cobra.Command {
	var with, exclude []string
	command := &cobra.Command{
		Use:   "trace [DIR]",
		Short: "Follow each requirement to its operation, route, handler, tests and behavior",
		Long: `Finds the specs, use cases, contracts, routes and tests of a repository, and shows for each
requirement which links hold. It runs nothing: tests and behavior are "not checked" unless
--with gives a gate and a behavior report. A report of other files than the present ones proves nothing.`,
		Example: `  referee trace
  referee gate --all --format json > gate.json
  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000 --format json > behavior.json
  referee trace --with gate.json --with behavior.json
  referee trace --server 127.0.0.1:7420 --with "$GATE_RUN" --with "$BEHAVIOR_RUN"`,
		Args: atMostOne("folder", "each report needs a --with of its own"),
		RunE: runs(func(command *cobra.Command, args []string) error {
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			return runTrace(c, cmp.Or(strings.Join(args, ""), "."), with, exclude)
		}),
	}
	command.Flags().StringArrayVar(&with, "with", nil, "take evidence from this gate or behavior `report`: a JSON file or, with --server, a run id (repeatable)")
	command.Flags().StringArrayVar(&exclude, "exclude", nil, "leave out the files that match this `pattern`, as in .gitignore (repeatable)")
	common.addRunFlags(command)
	return command
}

func runTrace(c *call, dir string, with, exclude []string) error {
	if strings.HasSuffix(dir, ".json") && isFile(dir) {
		return refuse("%s: is a file; each report needs a --with of its own", dir)
	}
	path, err := workspacePath(c, dir)
	if err != nil {
		return err
	}
	request := &pb.BuildTraceRequest{
		Workspace: &pb.BuildTraceRequest_Path{Path: validText(path)}, Exclude: exclude, Detach: c.detach, RequestId: c.requestID,
	}
	for _, name := range with {
		report, err := readEvidence(name)
		switch isRun := workspace.IsMissing(err) && uuid.Validate(name) == nil; {
		case isRun && c.server == "":
			return needsServer("--with RUN_ID")
		case isRun:
			request.RunIds = append(request.RunIds, name)
		case err != nil:
			return err
		default:
			request.Reports = append(request.Reports, report)
		}
	}
	c.judges(dir, path)
	if err := c.spare(with...); err != nil {
		return err
	}
	c.policy = service.Policy{Roots: []string{path}}
	report, err := c.run(func(conn *grpc.ClientConn) (eventStream, error) {
		return pb.NewTraceServiceClient(conn).BuildTrace(c.ctx, request)
	})
	if err != nil {
		return err
	}
	if err := c.print(report); err != nil {
		return err
	}
	return exitFor(report)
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
		return nil, refuse("%s: --format %s leaves out what a trace needs; make the report with --format json", path, render.BehaviorFormat)
	}
	report := &pb.Report{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, report); err != nil {
		return nil, refuse("%s: is not a JSON report; make one with `referee gate --format json` or `referee behavior --format json`", path)
	}
	if report.GetGate() == nil && report.GetBehavior() == nil {
		return nil, refuse("%s: is not the report of `referee gate` or `referee behavior`, which are all that a trace takes", path)
	}
	for _, result := range report.GetChecks() {
		result.Attachments = nil // Screenshots and transcripts are most of a report's size, and a trace reads none.
	}
	return report, nil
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
