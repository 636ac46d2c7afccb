package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

type validateFlags struct {
	source, mapping, report string
	noMapping               bool
	criteria                []string
}

func newValidate(common *commonFlags) *cobra.Command {
	var flags validateFlags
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
		RunE: runs(func(command *cobra.Command, args []string) error {
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			return flags.run(c, args[0], command.Flags().Changed("report"))
		}),
	}
	command.Flags().StringVar(&flags.source, "source", "", "the use case or feature spec `file` that the contract was made from")
	command.Flags().StringVar(&flags.mapping, "mapping", "", "the mapping `file` (default: NAME-mapping.md or contracts-summary.md beside the contract)")
	command.Flags().BoolVar(&flags.noMapping, "no-mapping", false, "check the annotations alone in step 6")
	command.Flags().StringVar(&flags.report, "report", "", "write the Markdown report to this `file`; - prints it and '' writes none")
	command.Flags().StringArrayVar(&flags.criteria, "success-criteria", nil, "`text` to quote in the report for the reviewer (repeatable)")
	common.addRunFlags(command)
	return command
}

func (f *validateFlags) run(c *call, contract string, reportChosen bool) error {
	if f.report == "-" {
		if c.format != "text" && c.format != "markdown" {
			return refuse("--report - and --format %s both want standard output; send the report to a file", c.format)
		}
		f.report, c.format, c.isWhole = "", "markdown", true
	} else if !reportChosen && !c.detach {
		f.report = openapi.ReportPath(contract)
	} else if err := checkOutputFile("report", f.report); err != nil {
		return err
	}
	request, err := f.request(c.ctx, contract)
	if err != nil {
		return err
	}
	inputs := append(request.GetFiles(), request.GetContract(), request.GetSource(), request.GetMapping(), request.GetPins())
	if err := cmp.Or(c.reads(inputs...), c.spare(f.report)); err != nil {
		return err
	}
	for _, input := range inputs {
		if workspace.SameFile(f.report, input.GetPath()) {
			return refuse("the report would overwrite %s, which is an input; choose another --report", input.GetPath())
		}
	}
	if reportChosen {
		if err := c.checkReplaceable("report", f.report); err != nil {
			return err
		}
	}
	request.Detach, request.RequestId = c.detach, c.requestID
	report, err := c.run(func(conn *grpc.ClientConn) (eventStream, error) {
		return pb.NewContractServiceClient(conn).ValidateContractStream(c.ctx, request)
	})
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
		err = c.saveReport("report", f.report, text)
	}
	if err == nil {
		c.tell("Report: " + f.report)
	}
	return err
}

func (f *validateFlags) request(ctx context.Context, contractPath string) (*pb.ValidateContractRequest, error) {
	contract, err := workspace.ReadText(contractPath)
	if workspace.IsMissing(err) {
		return nil, refuse("%s: the contract does not exist; `referee generate SOURCE` makes one", contractPath)
	} else if err != nil {
		return nil, err
	}
	if isMarkdown(contractPath) {
		return nil, refuse("%s: a contract is YAML or JSON, not Markdown; give a use case or feature spec with --source", contractPath)
	}
	if f.source == "" {
		return nil, refuse("validation needs both files, the contract and its source; name the use case or feature spec with --source")
	}
	source, err := workspace.ReadText(f.source)
	if workspace.IsMissing(err) {
		return nil, refuse("%s: the source does not exist; validation needs both files, the contract and its source", f.source)
	} else if err != nil {
		return nil, err
	}
	request := &pb.ValidateContractRequest{
		ContractInput:   &pb.ValidateContractRequest_Contract{Contract: contract},
		SourceInput:     &pb.ValidateContractRequest_Source{Source: source},
		SuccessCriteria: f.criteria,
	}
	if request.Files, err = referencedFiles(ctx, contract); err != nil {
		return nil, err
	}
	if request.Pins, err = readCompanion(companion(filepath.Dir(f.source), pins.FileName)); err != nil {
		return nil, err
	}
	return request, f.addMapping(request)
}

func (f *validateFlags) addMapping(request *pb.ValidateContractRequest) error {
	if f.noMapping {
		request.MappingInput = &pb.ValidateContractRequest_NoMapping{NoMapping: true}
		return nil
	}
	if f.mapping != "" {
		mapping, err := workspace.Read(f.mapping)
		if workspace.IsMissing(err) {
			mapping, err = &pb.Document{Path: f.mapping}, nil // Its absence is a gap, for step 6 to report.
		}
		request.MappingInput = &pb.ValidateContractRequest_Mapping{Mapping: mapping}
		return err
	}
	// The service tells the kind of source, so it gets the mapping document of either.
	for _, kind := range []pb.SourceKind{pb.SourceKind_SOURCE_KIND_USE_CASE, pb.SourceKind_SOURCE_KIND_FEATURE_SPEC} {
		mapping, err := workspace.Read(openapi.MappingPath(request.GetContract().GetPath(), kind))
		if err == nil {
			request.Files = append(request.Files, mapping)
		} else if !workspace.IsMissing(err) {
			return err
		}
	}
	return nil
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// referencedFiles reads what a contract's references name, as far as its workspace has it.
func referencedFiles(ctx context.Context, contract *pb.Document) ([]*pb.Document, error) {
	root, size := workspace.Around(contract.GetPath()), 0
	return openapi.Gather(ctx, contract, func(name string) (*pb.Document, error) {
		file, err := workspace.ReadWithin(root, filepath.FromSlash(name))
		if size += len(file.GetData()); size > server.MaxRequestBytes {
			return nil, refuse("the files that %s refers to pass the limit of %d MiB for a request", contract.GetPath(), server.MaxRequestBytes>>20)
		}
		if workspace.IsTooLarge(err) {
			return nil, err
		}
		return file, nil
	})
}
