package inputs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/request"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Behavior holds the arguments of a behavior run.
type Behavior struct {
	// Contract and OpenAPI name files, and RerunFailed an earlier report.
	Contract, ContractText, OpenAPI, Request, RerunFailed string
	URL, Launch, Type, AuthEnv, Timeout                   string
	// Tree is the folder whose files the report is stamped with.
	Tree                         string
	Only, Exclude                []string
	Seed                         *int64
	ReadOnly, Persistent, Assist bool
}

// TargetTypes lists the values of Behavior.Type.
var TargetTypes = []string{"api", "cli", "web", "artifact"}

// BehaviorCall is a request, with what is needed to complete its report.
type BehaviorCall struct {
	*pb.ValidateBehaviorRequest
	// Read lists the files that no output may replace.
	Read     []string
	gatherer Gatherer
	tree     *codebase.Tree
	// repeatsDraft says that the contract is a draft out of an earlier report.
	repeatsDraft bool
}

// Behavior gathers the documents, fixtures, variables and folder that a run needs, and stamps the product's files.
func (g Gatherer) Behavior(ctx context.Context, args Behavior) (*BehaviorCall, error) {
	started, err := args.request()
	if err != nil {
		return nil, err
	}
	in := &BehaviorCall{ValidateBehaviorRequest: started, gatherer: g}
	if args.ContractText != "" {
		in.Basis = &pb.ValidateBehaviorRequest_Contract{Contract: workspace.TextDocument("contract_text", args.ContractText)}
	}
	if args.RerunFailed != "" {
		if err := in.chooseFailed(ctx, &args); err != nil {
			return nil, err
		}
	}
	if err := in.addNeeds(ctx, args); err != nil {
		return nil, err
	}
	in.tree = codebase.ReadTree(ctx, cmp.Or(args.Tree, productFolder(cmp.Or(args.OpenAPI, in.GetContract().GetPath()))))
	in.Tree = in.tree.Stamp()
	return in, nil
}

// Complete adds to the run's report what only this machine knows.
func (in *BehaviorCall) Complete(ctx context.Context, report *pb.Report) {
	report.Tree = in.tree.AfterRun(ctx).Stamp()
	if details := report.GetBehavior(); in.repeatsDraft && details != nil {
		details.Contract, details.ContractDrafted = in.GetContract(), true // So that this report can be rerun in its turn.
	}
}

func (in *BehaviorCall) addNeeds(ctx context.Context, args Behavior) (err error) {
	needs := &behaviordoc.Contract{Variables: step.EnvNames(args.Request + " " + args.Launch)}
	switch {
	case args.Request != "":
		in.Basis = &pb.ValidateBehaviorRequest_Request{Request: args.Request}
		// The service refuses a request that cannot be drafted. Here only the files that it names matter.
		if draft, unread := request.Draft(args.Request,
			&pb.Target{Type: in.GetType(), Url: in.GetUrl(), Launch: in.GetLaunch()}, in.GetReadOnly()); unread == nil {
			err = in.addFixtures(".", draft.Fixtures)
		}
	case args.OpenAPI != "":
		var document *pb.Document
		document, err = in.addOpenAPI(ctx, args.OpenAPI, filepath.ToSlash(args.OpenAPI))
		in.Basis = &pb.ValidateBehaviorRequest_Openapi{Openapi: document}
	default:
		needs, err = in.addContract(ctx, args.Contract)
	}
	if err != nil {
		return err
	}
	if err := in.addVariables(append(needs.Variables, in.GetAuthEnv())); err != nil {
		return err
	}
	// A server with no workspace root can still judge a target that is already running.
	if !args.Assist && (in.gatherer.Service == InProcess || cmp.Or(in.GetLaunch(), needs.Target.GetLaunch()) != "") {
		in.Dir, err = in.gatherer.workspacePath(filepath.Dir(in.GetContract().GetPath()))
	}
	return err
}

// request starts the request with what the arguments alone say.
func (args Behavior) request() (*pb.ValidateBehaviorRequest, error) {
	targetType, known := behaviordoc.ParseType(args.Type)
	seconds, inRange := parseTimeout(args.Timeout)
	switch drafts := args.OpenAPI != "" || args.Request != ""; {
	case !known && args.Type != "":
		return nil, refusal.NotOneOf("type", args.Type, TargetTypes...)
	case !inRange:
		return nil, refusal.Invalid("--timeout takes a duration from 1s to 1h, not %q", args.Timeout)
	case strings.HasPrefix(args.Contract, "http://"), strings.HasPrefix(args.Contract, "https://"):
		return nil, refusal.Invalid("a behavior contract is a file; give the target's address with --url")
	case isMarkdown(args.OpenAPI):
		return nil, refusal.Invalid("%s: an OpenAPI document is YAML or JSON, not Markdown; give a behavior contract without --openapi",
			args.OpenAPI)
	case args.Contract != "" && drafts:
		return nil, refusal.Invalid("a contract runs as written, so name either it or one of --openapi and --request")
	case args.Contract == "" && args.ContractText == "" && !drafts && args.RerunFailed == "":
		return nil,
			refusal.Invalid("name a behavior contract, or have one written: referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000")
	case strings.ContainsAny(args.AuthEnv, "$= .:-/+"):
		return nil, refusal.Invalid("--auth-env takes the name of an environment variable, such as API_TOKEN, and not its value")
	}
	return &pb.ValidateBehaviorRequest{
		Type: targetType, Url: args.URL, Launch: args.Launch, AuthEnv: args.AuthEnv, Seed: args.Seed, Only: args.Only, Exclude: args.Exclude,
		ReadOnly: args.ReadOnly, Persistent: args.Persistent, StepTimeoutSeconds: seconds, Assist: args.Assist,
	}, nil
}

// parseTimeout reads a duration or a number of seconds. None gives 0, which leaves the choice to the service.
func parseTimeout(text string) (seconds int32, inRange bool) {
	timeout, err := time.ParseDuration(text)
	if err != nil {
		timeout, _ = time.ParseDuration(text + "s") // What is not a number either gives 0.
	}
	return int32(math.Ceil(timeout.Seconds())), text == "" || timeout > 0 && timeout <= time.Hour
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

// The errors for an earlier report in which no clause failed or was blocked.
var (
	ErrAllPassed     = errors.New("the report is a pass")
	ErrNoClauseFails = errors.New("the report is no pass, but no clause in it failed or was blocked")
)

// chooseFailed limits the run to what did not pass in an earlier report.
func (in *BehaviorCall) chooseFailed(ctx context.Context, args *Behavior) error {
	report, err := readBehaviorReport(args.RerunFailed)
	if err != nil {
		return err
	}
	if in.Read = append(in.Read, args.RerunFailed); len(in.GetOnly()) == 0 {
		if in.Only = render.Unpassed(report); len(in.GetOnly()) > 0 {
			in.Only = append(in.Only, render.Unproven(report)...) // Or the rerun would pass outright.
		}
	}
	passing := []pb.Verdict{pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS}
	switch {
	case len(in.GetOnly()) == 0 && !slices.Contains(passing, report.GetVerdict()):
		return ErrNoClauseFails
	case len(in.GetOnly()) == 0:
		return ErrAllPassed
	case args.Contract != "" || args.OpenAPI != "" || args.Request != "":
		return nil
	case report.GetBehavior() == nil:
		return refusal.Invalid("%s: does not say which contract was run; name it too, or rerun from a report of --format json", args.RerunFailed)
	}
	return in.repeat(ctx, args, report.GetBehavior())
}

// repeat takes the contract and the target from a report. A contract that the
// user wrote is read again: it may have been mended, and the report's copy is masked.
func (in *BehaviorCall) repeat(ctx context.Context, args *Behavior, earlier *pb.BehaviorDetails) error {
	if args.Contract = earlier.GetContract().GetPath(); earlier.GetContractDrafted() {
		in.Basis, in.repeatsDraft = &pb.ValidateBehaviorRequest_Contract{Contract: earlier.GetContract()}, true
		in.AuthEnv, in.Persistent = "", false // The draft has them written in.
	}
	in.ReadOnly = in.GetReadOnly() || earlier.GetReadOnly()
	in.Exclude = append(in.Exclude, earlier.GetExcluded()...)
	var written *pb.Target
	if parsed, err := behaviordoc.Parse(ctx, earlier.GetContract()); err == nil {
		written = parsed.Target
	}
	// Where the target differs from the contract's, a flag chose it.
	ran := earlier.GetTarget()
	if ran.GetType() != written.GetType() {
		in.Type = cmp.Or(in.GetType(), ran.GetType())
	}
	if ran.GetUrl() != written.GetUrl() {
		in.Url = cmp.Or(in.GetUrl(), ran.GetUrl())
	}
	if ran.GetLaunch() != written.GetLaunch() && !earlier.GetContractDrafted() {
		in.Launch = cmp.Or(in.GetLaunch(), ran.GetLaunch())
	}
	if strings.Contains(in.GetUrl()+in.GetLaunch(), redact.Mask) {
		return refusal.Invalid("%s: has a secret masked in its target; give --url or --launch again", args.RerunFailed)
	}
	return nil
}

// readBehaviorReport reads either JSON form. The orchestrators' gives only the verdict and the statuses.
func readBehaviorReport(path string) (*pb.Report, error) {
	text, err := readSavedJSON(path)
	if err != nil {
		return nil, err
	}
	var summary render.BehaviorSummary
	if json.Unmarshal(text, &summary) == nil && summary.OverallBehavior != "" {
		return summary.Statuses(), nil
	}
	report := &pb.Report{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, report); err != nil || report.GetBehavior() == nil {
		return nil, refusal.Invalid("%s: is not a report of `referee behavior` with --format json or %s", path, render.BehaviorFormat)
	}
	return report, nil
}
