package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/engine/generate"
)

type generateFlags struct{ inputs.Generate }

func newGenerate(common *commonFlags) *cobra.Command {
	var f generateFlags
	command := &cobra.Command{
		Use:   "generate {SOURCE | --describe TEXT}",
		Short: "Derive OpenAPI, JSON Schemas and Gherkin from a feature spec, use case or description",
		Long: `Derives contracts from a feature spec or a use case; the content tells which.

A feature spec gives openapi.yaml, JSON Schemas, Gherkin and contracts-summary.md,
in contracts/ beside the spec. A referee.pins.yaml and a data-model.md beside the spec
are read too. Routes that its plan, tasks, design, quickstart or contracts/*.md spell out
are adopted, and inferred ones are written as the code writes its own. A contract that a
person wrote is left alone, and linked to the requirements.
A description gives the same files, and description.md, in contracts/.
A use case gives a contract and its mapping document, in
projects/$JERRY_PROJECT/contracts/ if that variable is set, else in work/contracts/.

A later run records what changed, and removes the files that it no longer makes.`,
		Example: `  referee generate specs/001-orders/spec.md
  referee generate use-cases/UC-LIB-001-borrow-a-book.md --out contracts
  referee generate --describe "Customers can place an order and cancel it"
  referee generate specs/001-orders/spec.md --check
  referee generate specs/001-orders/spec.md --assist-command "claude -p"`,
		Args: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("describe") {
				return exactlyOne("feature spec or use case", "a description goes in quotes after --describe")(command, args)
			}
			if len(args) > 0 {
				return exit{exitRefused, "give a source or --describe, not both; put a description in quotes"}
			}
			return nil
		},
		RunE: withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVar(&f.Out, "out", "", "write the generated files to this `folder`")
	flags.StringVar(&f.Description, "describe", "", "generate from this `text` instead of a source")
	flags.StringVar(&f.SchemaDraft, "schema-draft", "2020-12", "the JSON Schema `draft`: 2020-12 or 07")
	flags.BoolVar(&f.Check, "check", false, "write nothing, and exit 1 if the files on disk are out of date")
	flags.BoolVar(&f.SpecOnly, "spec-only", false, "take no routes from the feature's other files, an existing contract or the code")
	flags.BoolVar(&common.force, "force", false, "replace files that a person wrote or edited, or that another source gave")
	flags.BoolVar(&f.Assist, "assist", false, "send the source to a language model, and save what it proposes as pins")
	completeWith(command, "schema-draft", "2020-12", "07")
	common.addAssistCommand(command)
	common.addRunFlags(command)
	return command
}

func (f *generateFlags) run(c *call, source string) error {
	f.Source, f.Assist = source, f.Assist || c.assistCommand != ""
	f.Force = c.force
	if f.Assist && f.Check {
		return refusal.Invalid("--assist saves pins and --check writes nothing; use one of them")
	}
	in, err := c.gatherer().Generate(c.ctx, f.Generate, func(folder string) error {
		if f.Check || c.detach {
			return nil
		}
		return outputs.CheckFolder("out", folder)
	})
	if err != nil {
		return err
	}
	request := in.Request
	if err := c.reads(append(request.GetFiles(), request.GetSource(), request.GetPins())...); err != nil {
		return err
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	report, err := callEngine(c, pb.NewContractServiceClient, pb.ContractServiceClient.GenerateContractsStream, request)
	if err != nil {
		return err
	}
	return f.save(c, report, &in.Generation)
}

// save brings the disk in line with the report, and refuses before anything is written if that would cost the user a file.
func (f *generateFlags) save(c *call, report *pb.Report, in *outputs.Generation) error {
	plan, err := in.Plan(report, c.spare)
	if err != nil {
		return err
	}
	if f.Check {
		return concludeCheck(c, report, plan)
	}
	if err := plan.RefuseLosses("choose another --out, or replace the files with --force"); err != nil && !c.force {
		return err
	}
	var proposed *pb.Document
	if f.Assist {
		proposed = report.GetGeneration().GetPins()
	}
	written, removed, err := plan.Save(proposed)
	if err != nil {
		return err
	}
	lines := slices.Concat(lists.Prefixed("Wrote ", written), lists.Prefixed("Removed ", removed), unchanged(report, plan))
	return c.conclude(report, nil, lines...)
}

func concludeCheck(c *call, report *pb.Report, plan *outputs.Plan) error {
	isOutdated := exitFor(report).code == exitPass && len(plan.Changed)+len(plan.Stale) > 0
	if isOutdated {
		generate.FailAsOutdated(report, plan.Changed, plan.Stale, plan.Folder.At)
	}
	err := c.conclude(report, nil, unchanged(report, plan)...)
	if isOutdated && errors.Is(err, exit{code: exitFail}) {
		return exit{exitFail, "the files in " + plan.Folder.Path + " are out of date; generate again without --check"}
	}
	return err
}

func unchanged(report *pb.Report, plan *outputs.Plan) []string {
	if count := len(report.GetFiles()) - len(plan.Changed); count > 0 {
		return []string{"Up to date: " + check.Count(count, "file") + " in " + plan.Folder.Path}
	}
	return nil
}
