package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/generate"
)

type generateFlags struct {
	out, schemaDraft, describe string
	check, assist              bool
}

var schemaDrafts = map[string]pb.SchemaDraft{"2020-12": pb.SchemaDraft_SCHEMA_DRAFT_2020_12, "07": pb.SchemaDraft_SCHEMA_DRAFT_07}

func newGenerate(common *commonFlags) *cobra.Command {
	var flags generateFlags
	command := &cobra.Command{
		Use:   "generate {SOURCE | --describe TEXT}",
		Short: "Derive OpenAPI, JSON Schemas and Gherkin from a feature spec, use case or description",
		Long: `Derives contracts from a feature spec or a use case; the content tells which.

A feature spec gives openapi.yaml, JSON Schemas, Gherkin and contracts-summary.md,
in contracts/ beside the spec. A referee.pins.yaml and a data-model.md beside the spec
are read too. A description gives the same files, and description.md, in contracts/.
A use case gives a contract and its mapping document, in
projects/$JERRY_PROJECT/contracts/ if that variable is set, else in work/contracts/.

A later run records what changed, and removes the files that it no longer makes.`,
		Example: `  referee generate specs/001-orders/spec.md
  referee generate use-cases/UC-LIB-001-borrow-a-book.md --out contracts
  referee generate --describe "Customers can place an order and cancel it"
  referee generate specs/001-orders/spec.md --check`,
		Args: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("describe") {
				return exactlyOne("feature spec or use case", "a description goes in quotes after --describe")(command, args)
			}
			return nil
		},
		RunE: runs(func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("describe") && len(args) > 0 {
				return refuse("give a source or --describe, not both; put a description in quotes")
			}
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			return flags.run(c, strings.Join(args, ""))
		}),
	}
	command.Flags().StringVar(&flags.out, "out", "", "write the generated files to this `folder`")
	command.Flags().StringVar(&flags.describe, "describe", "", "generate from this `text` instead of a source")
	command.Flags().StringVar(&flags.schemaDraft, "schema-draft", "2020-12", "the JSON Schema `draft`: 2020-12 or 07")
	command.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 1 if the files on disk are out of date")
	command.Flags().BoolVar(&common.force, "force", false, "replace files that a person wrote or edited, or that another source gave")
	command.Flags().BoolVar(&flags.assist, "assist", false, "send the source to a language model, and save what it proposes as pins")
	completeWith(command, "schema-draft", "2020-12", "07")
	common.addRunFlags(command)
	return command
}

func (f *generateFlags) run(c *call, source string) error {
	in, err := f.gather(c.ctx, source, func(folder outputFolder) error {
		if f.check || c.detach {
			return nil
		}
		return checkOutputFolder("out", folder.path)
	})
	if err != nil {
		return err
	}
	request := in.request
	if err := c.reads(append(request.GetFiles(), request.GetSource(), request.GetPins())...); err != nil {
		return err
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	report, err := c.run(func(conn *grpc.ClientConn) (eventStream, error) {
		return pb.NewContractServiceClient(conn).GenerateContractsStream(c.ctx, request)
	})
	if err != nil {
		return err
	}
	return f.save(c, report, in)
}

// save brings the disk in line with the report, and refuses before anything is written if that would cost the user a file.
func (f *generateFlags) save(c *call, report *pb.Report, in *generateInputs) error {
	for _, file := range report.GetFiles() {
		if err := c.spare(in.folder.at(file.GetPath())); err != nil {
			return err
		}
	}
	plan, err := in.plan(report)
	if err != nil {
		return err
	}
	if f.check {
		return concludeCheck(c, report, in.folder, plan.changed, plan.stale)
	}
	if err := plan.refuseLosses("choose another --out, or replace the files with --force"); err != nil && !c.force {
		return err
	}
	var proposed *pb.Document
	if f.assist {
		proposed = report.GetGeneration().GetPins()
	}
	written, removed, err := plan.carryOut(proposed)
	if err != nil {
		return err
	}
	report.Notices = append(report.Notices, plan.copyNotices()...)
	var lines []string
	for _, path := range written {
		lines = append(lines, "Wrote "+path)
	}
	for _, path := range removed {
		lines = append(lines, "Removed "+path)
	}
	if err := printWith(c, report, append(lines, in.folder.unchanged(report, plan.changed)...)); err != nil {
		return err
	}
	return exitFor(report)
}

func concludeCheck(c *call, report *pb.Report, folder outputFolder, changed []*pb.Document, stale []string) error {
	isOutdated := exitFor(report).code == exitPass && len(changed)+len(stale) > 0
	if isOutdated {
		generate.FailAsOutdated(report, changed, stale, folder.at)
	}
	if err := printWith(c, report, folder.unchanged(report, changed)); err != nil {
		return err
	}
	if isOutdated {
		return exit{exitFail, "the files in " + folder.path + " are out of date; generate again without --check"}
	}
	return exitFor(report)
}

func (o outputFolder) unchanged(report *pb.Report, changed []*pb.Document) []string {
	if count := len(report.GetFiles()) - len(changed); count > 0 {
		return []string{"Up to date: " + check.Count(count, "file") + " in " + o.path}
	}
	return nil
}

func printWith(c *call, report *pb.Report, lines []string) error {
	if err := c.print(report); err != nil {
		return err
	}
	for _, line := range lines {
		c.tell(line)
	}
	return nil
}
