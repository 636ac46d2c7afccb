package cli

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/engine/behavior/contract"
	"github.com/specreferee/referee/internal/service"
)

type behaviorFlags struct {
	contract, openapi, request, url, launch, targetType, authEnv string
	rerunFailed, saveContract, evidence, timeout, tree           string
	only, exclude                                                []string
	seed                                                         *int64
	readOnly, persistent, assist                                 bool
}

var targetTypes = []string{"api", "cli", "web", "artifact"}

func newBehavior(common *commonFlags) *cobra.Command {
	var f behaviorFlags
	var seed int64
	command := &cobra.Command{
		Use:   "behavior [CONTRACT]",
		Short: "Tell a product that works from one that only looks as if it did",
		Long: `Judges a running API, CLI, web app or generated file from outside, against a behavior
contract. With --openapi or --request it writes the contract first.

A contract's commands run with your rights, so run only one that you trust. Probes create,
change and delete data of their own on the target, unless you give --read-only.`,
		Example: `  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000
  referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000 --auth-env API_TOKEN --save-contract behavior.md
  referee behavior behavior.md --evidence evidence --format json > report.json
  referee behavior --rerun-failed report.json
  referee behavior behavior.md --assist`,
		Args:    atMostOne("behavior contract", "a request goes in quotes after --request"),
		PreRunE: exclusive([2]string{"openapi", "request"}),
		RunE: runs(func(command *cobra.Command, args []string) error {
			c, err := newCall(command, common)
			if err != nil {
				return err
			}
			if command.Flags().Changed("seed") {
				f.seed = &seed
			}
			f.contract = strings.Join(args, "")
			return f.run(c)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.openapi, "openapi", "", "write the contract from this OpenAPI `file`")
	flags.StringVar(&f.request, "request", "", "write the contract from this `text`, which says what the product should do")
	flags.StringVar(&f.url, "url", "", "the `URL` at which the API or web app answers")
	flags.StringVar(&f.launch, "launch", "", "the `command` that starts the API or web app, or that names the CLI")
	flags.StringVar(&f.targetType, "type", "", "the `type` of target: api, cli, web or artifact")
	flags.StringVar(&f.authEnv, "auth-env", "", "fill the OpenAPI security scheme from the environment variable of this `name`")
	flags.Int64Var(&seed, "seed", 0, "replay the fresh values of the run that had this `number` (default: a new one)")
	flags.StringSliceVar(&f.only, "only", nil, "run just the clauses with these `ids`, what they need and the probes of the same resource")
	flags.StringSliceVar(&f.exclude, "exclude", nil,
		"leave out the clauses or operations with these `names`, such as task-2 or 'POST /feedback'")
	flags.StringVar(&f.rerunFailed, "rerun-failed", "", "run the clauses that failed or were blocked in this JSON `report`")
	flags.BoolVar(&f.readOnly, "read-only", false, "send the target nothing that can write")
	flags.BoolVar(&f.persistent, "persistent", false, "probe that the data survives a restart; needs --launch")
	flags.StringVar(&f.saveContract, "save-contract", "", "keep the contract that was written in this `file`, to edit and run again")
	flags.StringVar(&f.evidence, "evidence", "", "keep the transcripts and screenshots in this `folder`")
	flags.StringVar(&f.tree, "tree", "", "stamp the report with the files of this `folder`, for a trace (default: the working folder)")
	flags.StringVar(&f.timeout, "timeout", "", "the longest `duration` of one step (default: 10s for a request or a page, 60s for a command)")
	flags.BoolVar(&f.assist, "assist", false, "have the model of REFEREE_MODEL_URL draft the missing steps into a copy of the contract, and run nothing")
	completeWith(command, "type", targetTypes...)
	common.addRunFlags(command)
	return command
}

func (f *behaviorFlags) run(c *call) error {
	in, err := f.inputs()
	if err != nil {
		return err
	}
	if f.rerunFailed != "" {
		if err := f.chooseFailed(c.ctx, in); err != nil {
			return err
		}
		if len(in.GetOnly()) == 0 {
			c.tell("Nothing to rerun: no clause failed or was blocked in " + f.rerunFailed + ".")
			return nil
		}
	}
	if err := f.gather(c, in); err != nil {
		return err
	}
	if err := f.checkOutputs(c, in); err != nil {
		return err
	}
	if err := cmp.Or(c.reads(in.GetContract()), c.spare(in.read...), c.spare(f.rerunFailed, f.saveContract), c.spare(strings.Fields(f.launch)...)); err != nil {
		return err
	}
	for _, value := range in.GetEnv() {
		c.sources.secrets.Add(value)
	}
	c.policy = service.Policy{Roots: []string{in.GetDir()}, AllowExec: true, Targets: egress.Rules{egress.Anywhere}}
	in.Detach, in.RequestId = c.detach, c.requestID
	if f.tree != "" && !isFolder(f.tree) {
		return refuse("--tree: %s is no folder", f.tree)
	}
	tree := codebase.ReadTree(c.ctx, cmp.Or(f.tree, productFolder(cmp.Or(f.openapi, in.GetContract().GetPath()))))
	in.Tree = tree.Stamp()
	report, err := c.run(func(conn *grpc.ClientConn) (eventStream, error) {
		return pb.NewBehaviorServiceClient(conn).ValidateBehavior(c.ctx, in.ValidateBehaviorRequest)
	})
	if err != nil {
		return err
	}
	if f.assist {
		return f.deliverCopy(c, in, report)
	}
	report.Tree = tree.AfterRun(c.ctx).Stamp()
	if details := report.GetBehavior(); in.repeatsDraft && details != nil {
		details.Contract, details.ContractDrafted = in.GetContract(), true // So that this report can be rerun in its turn.
	}
	return f.deliver(c, report)
}

// productFolder gives the working folder or, where that is in no repository, the repository of the contract.
func productFolder(contractPath string) string {
	isRepository := func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, ".git"))
		return err == nil
	}
	if around := workspace.Around(contractPath); !isRepository(workspace.Around("any")) && isRepository(around) {
		return around
	}
	return "."
}

// inputs starts the request with what the flags alone say.
func (f *behaviorFlags) inputs() (*behaviorInputs, error) {
	targetType, known := contract.ParseType(f.targetType)
	seconds, inRange := parseTimeout(f.timeout)
	switch drafts := f.openapi != "" || f.request != ""; {
	case !known && f.targetType != "":
		return nil, notOneOf("type", f.targetType, targetTypes...)
	case !inRange:
		return nil, refuse("--timeout takes a duration from 1s to 1h, not %q", f.timeout)
	case strings.HasPrefix(f.contract, "http://"), strings.HasPrefix(f.contract, "https://"):
		return nil, refuse("a behavior contract is a file; give the target's address with --url")
	case isMarkdown(f.openapi):
		return nil, refuse("%s: an OpenAPI document is YAML or JSON, not Markdown; give a behavior contract without --openapi", f.openapi)
	case f.contract != "" && drafts:
		return nil, refuse("a contract runs as written, so name either it or one of --openapi and --request")
	case f.assist && (f.contract == "" || f.rerunFailed != "" || f.evidence != ""):
		return nil, refuse("--assist drafts steps into a copy of a contract and runs nothing, so it takes a contract, and no --rerun-failed or --evidence")
	case f.saveContract != "" && !drafts && !f.assist:
		return nil, refuse("--save-contract keeps a contract that is written from --openapi, --request or --assist")
	case f.contract == "" && !drafts && f.rerunFailed == "":
		return nil, refuse("name a behavior contract, or have one written: referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000")
	case strings.ContainsAny(f.authEnv, "$= .:-/+"):
		return nil, refuse("--auth-env takes the name of an environment variable, such as API_TOKEN, and not its value")
	}
	return &behaviorInputs{ValidateBehaviorRequest: &pb.ValidateBehaviorRequest{
		Type: targetType, Url: f.url, Launch: f.launch, AuthEnv: f.authEnv, Seed: f.seed, Only: f.only, Exclude: f.exclude,
		ReadOnly: f.readOnly, Persistent: f.persistent, StepTimeoutSeconds: seconds, Assist: f.assist,
	}}, nil
}

// parseTimeout reads a duration or a number of seconds. None gives 0, which leaves the choice to the service.
func parseTimeout(text string) (seconds int32, inRange bool) {
	timeout, err := time.ParseDuration(text)
	if err != nil {
		timeout, _ = time.ParseDuration(text + "s") // What is not a number either gives 0.
	}
	return int32(math.Ceil(timeout.Seconds())), text == "" || timeout > 0 && timeout <= time.Hour
}

// deliver prints the report even if a file cannot be written.
func (f *behaviorFlags) deliver(c *call, report *pb.Report) error {
	var saveErr, evidenceErr error
	if f.saveContract != "" {
		saveErr = saveDraft(c, f.saveContract, report)
	}
	if f.evidence != "" {
		evidenceErr = writeEvidence(f.evidence, report, c.force)
	}
	if err := cmp.Or(c.print(report), saveErr, evidenceErr); err != nil {
		return err
	}
	if f.saveContract != "" {
		c.tell("Contract saved: " + f.saveContract)
	} else if c.format == "text" && (f.openapi != "" || f.request != "") && report.GetVerdict() != pb.Verdict_VERDICT_PASS {
		c.tell("To read and edit the contract, add: --save-contract FILE")
	}
	if f.evidence != "" {
		c.tell("Evidence: " + f.evidence)
	}
	return exitFor(report)
}
