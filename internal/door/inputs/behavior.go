package inputs

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/request"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// Behavior holds the arguments of a behavior run.
type Behavior struct {
	// Contract and OpenAPI name files, and RerunFailed an earlier report.
	Contract, ContractText, OpenAPI, Request, RerunFailed string
	URL, Launch, Type, AuthEnv, Timeout                   string
	// Source and Features name what the product is held to.
	Source   string
	Features []string
	// Tree is the folder whose files the report is stamped with.
	Tree                                     string
	Only, Exclude                            []string
	Seed                                     *int64
	ReadOnly, Persistent, Assist, Disposable bool
}

// TargetTypes lists the values of Behavior.Type.
var TargetTypes = []string{"api", "cli", "web", "artifact"}

// BehaviorCall is a request, with what is needed to complete its report.
type BehaviorCall struct {
	*pb.ValidateBehaviorRequest
	// Read lists the files that no output may replace.
	Read []string
	// StepsPath is where the steps of the spec are saved, or would be. It is empty without a spec.
	StepsPath string
	gatherer  Gatherer
	tree      *codebase.Tree
	// repeatsDraft says that the contract is a draft out of an earlier report.
	repeatsDraft bool
}

// Behavior gathers the documents, fixtures, variables and folder that a run needs, and stamps the product's files.
func (g Gatherer) Behavior(ctx context.Context, args Behavior) (*BehaviorCall, error) {
	if err := args.SortOut(ctx); err != nil {
		return nil, err
	}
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
	if err := in.addSpec(ctx, &args); err != nil {
		return nil, err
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
	steps, _ := workspace.Text(in.GetSteps()) // The service refuses what is not text.
	if err := in.addVariables(slices.Concat(needs.Variables, step.EnvNames(steps), []string{in.GetAuthEnv()})); err != nil {
		return err
	}
	// A server with no workspace root can still judge a target that is already running.
	if !args.Assist && (in.gatherer.Service == InProcess || cmp.Or(in.GetLaunch(), needs.Target.GetLaunch()) != "") {
		in.Dir, err = in.gatherer.workspacePath(filepath.Dir(in.GetContract().GetPath()))
	}
	return err
}

// request starts the request with what the arguments alone say.
func (args *Behavior) request() (*pb.ValidateBehaviorRequest, error) {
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
	case args.Contract == "" && args.ContractText == "" && !drafts && args.RerunFailed == "" && !args.HasSpec():
		return nil,
			refusal.Invalid("name a behavior contract, or have one written: referee behavior --openapi openapi.yaml --url http://127.0.0.1:3000")
	case strings.ContainsAny(args.AuthEnv, "$= .:-/+"):
		return nil, refusal.Invalid("--auth-env takes the name of an environment variable, such as API_TOKEN, and not its value")
	}
	return &pb.ValidateBehaviorRequest{
		Type: targetType, Url: args.URL, Launch: args.Launch, AuthEnv: args.AuthEnv, Seed: args.Seed, Only: args.Only, Exclude: args.Exclude,
		ReadOnly: args.ReadOnly, Persistent: args.Persistent, StepTimeoutSeconds: seconds, Assist: args.Assist, Disposable: args.Disposable,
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
