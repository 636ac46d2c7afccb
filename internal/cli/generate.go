package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/generate"
	"github.com/specreferee/referee/internal/workspace"
)

type generateFlags struct {
	out, schemaDraft string
	check, force     bool
}

var schemaDrafts = map[string]pb.SchemaDraft{"2020-12": pb.SchemaDraft_SCHEMA_DRAFT_2020_12, "07": pb.SchemaDraft_SCHEMA_DRAFT_07}

func newGenerate(common *commonFlags) *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use:   "generate SOURCE",
		Short: "Derive OpenAPI, JSON Schemas and Gherkin from a feature spec or use case",
		Long: `Derives contracts from a feature spec or a use case; the content tells which.

A feature spec gives openapi.yaml, JSON Schemas, Gherkin and contracts-summary.md,
in contracts/ beside the spec. A use case gives a contract and its mapping document,
in projects/$JERRY_PROJECT/contracts/ if that variable is set, else in work/contracts/.`,
		Example: `  referee generate specs/001-orders/spec.md
  referee generate use-cases/UC-LIB-001-borrow-a-book.md --out contracts
  referee generate specs/001-orders/spec.md --check`,
		Args: exactlyOne("feature spec or use case"),
		RunE: runs(func(command *cobra.Command, args []string) error {
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			return flags.run(c, args[0])
		}),
	}
	command.Flags().StringVar(&flags.out, "out", "", "write to this `folder`")
	command.Flags().StringVar(&flags.schemaDraft, "schema-draft", "2020-12", "the JSON Schema `draft`: 2020-12 or 07")
	command.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 1 if the files on disk are out of date")
	command.Flags().BoolVar(&flags.force, "force", false, "replace files that Referee did not write")
	completeWith(command, "schema-draft", "2020-12", "07")
	return command
}

func (f *generateFlags) run(c *call, sourcePath string) error {
	draft, known := schemaDrafts[f.schemaDraft]
	if !known {
		return refuse("--schema-draft is 2020-12 or 07, not %q", f.schemaDraft)
	}
	source, err := workspace.Read(sourcePath)
	if err != nil {
		return err
	}
	request := &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}, SchemaDraft: draft}
	report, err := c.run(func(conn *grpc.ClientConn) (eventStream, error) {
		return pb.NewContractServiceClient(conn).GenerateContractsStream(c.ctx, request)
	})
	if err != nil {
		return err
	}
	folder, err := f.folder(report.GetGeneration().GetSource().GetKind(), sourcePath)
	if err != nil {
		return err
	}
	changed, err := f.changedFiles(folder, report.GetFiles(), sourcePath)
	if err == nil && !f.check {
		err = workspace.WriteAll(folder, changed)
	}
	if err != nil {
		return err
	}
	if err := c.print(report); err != nil {
		return err
	}
	return f.conclude(c, report, folder, changed)
}

func (f *generateFlags) conclude(c *call, report *pb.Report, folder string, changed []*pb.Document) error {
	label := "Wrote "
	if f.check {
		label = "Out of date: "
	}
	for _, file := range changed {
		c.tell(label + filepath.Join(folder, file.GetPath()))
	}
	if current := len(report.GetFiles()) - len(changed); current > 0 {
		c.tell("Up to date: " + check.Count(current, "file") + " in " + folder)
	}
	if f.check && len(changed) > 0 {
		return exit{exitFail, "the files in " + folder + " are out of date; generate again without --check"}
	}
	return exitFor(report)
}

func (f *generateFlags) folder(kind pb.SourceKind, sourcePath string) (string, error) {
	switch project := os.Getenv("JERRY_PROJECT"); {
	case f.out != "":
		return f.out, nil
	case kind != pb.SourceKind_SOURCE_KIND_USE_CASE:
		return filepath.Join(filepath.Dir(sourcePath), "contracts"), nil
	case project == "":
		return filepath.Join("work", "contracts"), nil
	case !filepath.IsLocal(project):
		return "", refuse("JERRY_PROJECT must name a folder under projects/, and %q does not", project)
	default:
		return filepath.Join("projects", project, "contracts"), nil
	}
}

// changedFiles finds what differs from the disk, and refuses before anything
// is written if that would cost the user a file.
func (f *generateFlags) changedFiles(folder string, files []*pb.Document, sourcePath string) ([]*pb.Document, error) {
	var changed []*pb.Document
	var foreign []string
	for _, file := range files {
		path := filepath.Join(folder, file.GetPath())
		if workspace.SameFile(path, sourcePath) {
			return nil, refuse("%s would be overwritten, and it is the source; choose another --out", path)
		}
		existing, err := workspace.Read(path)
		if err != nil && !workspace.IsMissing(err) {
			return nil, err
		}
		// A checkout that changed only the line ends is up to date.
		if text, _ := workspace.Text(existing); text == file.GetText() {
			continue
		}
		if changed = append(changed, file); existing != nil && !generate.Wrote(existing.GetData()) {
			foreign = append(foreign, path)
		}
	}
	if len(foreign) > 0 && !f.force && !f.check {
		return nil, refuse("Referee did not write %s, so nothing was changed; choose another --out, or replace it with --force", strings.Join(foreign, ", "))
	}
	return changed, nil
}
