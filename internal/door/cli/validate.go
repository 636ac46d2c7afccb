package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/spec/openapi"
)

type validateFlags struct {
	inputs.Validate
	report string
}

func newValidate(common *commonFlags) *cobra.Command {
	var f validateFlags
	command := &cobra.Command{
		Use:   "validate CONTRACT --source SOURCE",
		Short: "Judge an OpenAPI contract against its use case or feature spec",
		Long: `Judges an OpenAPI 3.1 contract against the use case or feature spec that it was
made from, in nine steps, and traces each operation to its source. It changes
neither file. The full report is written to NAME-validation.md beside the contract.`,
		Example: `  referee validate contracts/openapi.yaml --source spec.md
  referee validate UC-LIB-001-borrow-a-book.openapi.yaml --source borrow-a-book.md --report -
  referee validate openapi.yaml --source spec.md --no-mapping --report '' --format json`,
		Args:    exactlyOne("contract", "its source goes after --source"),
		PreRunE: exclusive([2]string{"mapping", "no-mapping"}),
		RunE:    withCall(common, f.run),
	}
	flags := command.Flags()
	flags.StringVar(&f.Source, "source", "", "the use case or feature spec `file` that the contract was made from")
	flags.StringVar(&f.Mapping, "mapping", "",
		"the mapping `file` (default: NAME-mapping.md or contracts-summary.md beside the contract)")
	flags.BoolVar(&f.NoMapping, "no-mapping", false, "check the annotations alone in step 6")
	flags.StringVar(&f.report, "report", "", "write the Markdown report to this `file`; - prints it and '' writes none")
	flags.StringArrayVar(&f.SuccessCriteria, "success-criteria",
		nil, "`text` to quote in the report for the reviewer (repeatable)")
	common.addRunFlags(command)
	return command
}

func (f *validateFlags) run(c *call, contract string) error {
	f.Contract = contract
	reportChosen := c.isSet("report")
	if f.report == "-" {
		if c.format != "text" && c.format != "markdown" {
			return refusal.Invalid("--report - and --format %s both want standard output; send the report to a file", c.format)
		}
		f.report, c.format, c.isWhole = "", "markdown", true
	} else if !reportChosen && !c.detach {
		f.report = openapi.ReportPath(f.Contract)
	} else if err := outputs.CheckFile("report", f.report); err != nil {
		return err
	}
	request, err := c.gatherer().Validate(c.ctx, f.Validate)
	if err != nil {
		return err
	}
	read := append(request.GetFiles(), request.GetContract(), request.GetSource(), request.GetMapping(), request.GetPins())
	if err := c.reads(read...); err != nil {
		return err
	}
	if err := c.spare(f.report); err != nil {
		return err
	}
	for _, input := range read {
		if workspace.SameFile(f.report, input.GetPath()) {
			return refusal.Invalid("the report would overwrite %s, which is an input; choose another --report", input.GetPath())
		}
	}
	if reportChosen {
		if err := outputs.CheckReplaceable("report", f.report, c.force); err != nil {
			return err
		}
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	report, err := callEngine(c, pb.NewContractServiceClient, pb.ContractServiceClient.ValidateContractStream, request)
	if err != nil {
		return err
	}
	if err := c.print(report); err != nil {
		return err
	}
	if err := f.writeReport(c, report); err != nil {
		if reportChosen {
			return err
		}
		// A read-only checkout can still be judged, and so can one where a person's file has the report's name.
		fmt.Fprintf(c.stderr, "referee: no report was written: %s\n", render.Plain(err.Error()))
	}
	return exitFor(report)
}

func (f *validateFlags) writeReport(c *call, report *pb.Report) error {
	if f.report == "" {
		return nil
	}
	text, err := render.Markdown(report, c.options)
	if err == nil {
		err = outputs.SaveReport("report", f.report, text, render.Format{IsForPeople: true}, c.force, c.tell)
	}
	if err == nil {
		c.tell("Report: " + f.report)
	}
	return err
}
