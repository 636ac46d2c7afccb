package cli

import (
	"cmp"
	"context"
	"path/filepath"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/mcp"
	"github.com/specreferee/referee/internal/engine/behavior/contract"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

// mcpHost gathers and writes for the tools of `referee mcp` as the commands do, but within one folder.
type mcpHost struct{ folder *mcp.Folder }

// localCall is a call with none of the common flags set.
func localCall(ctx context.Context) *call { return &call{commonFlags: &commonFlags{}, ctx: ctx} }

func (mcpHost) Explain(err error) string { return classify(err).message }

func (h mcpHost) Generate(ctx context.Context, in mcp.GenerateInput) (*mcp.Generation, error) {
	flags := generateFlags{out: in.Out, describe: in.Description, schemaDraft: cmp.Or(in.SchemaDraft, "2020-12")}
	inputs, err := flags.gather(ctx, in.Source, func(out outputFolder) error {
		if err := h.folder.Confine(out.path, out.companion(pins.FileName), out.companion(generate.DataModelName)); err != nil {
			return err
		}
		return checkWritable(out.path)
	})
	if err != nil {
		return nil, err
	}
	save := func(report *pb.Report, merged *pb.Document) (written, removed []string, err error) {
		return h.save(inputs, report, merged)
	}
	return &mcp.Generation{Request: inputs.request, PinsPath: inputs.pinsPath, Save: save}, nil
}

// save refuses before anything is written if that would cost the user a file.
func (h mcpHost) save(in *generateInputs, report *pb.Report, merged *pb.Document) (written, removed []string, err error) {
	for _, file := range report.GetFiles() {
		if err := h.folder.Confine(in.folder.at(file.GetPath())); err != nil {
			return nil, nil, err
		}
	}
	plan, err := in.plan(report)
	if err != nil {
		return nil, nil, err
	}
	if err := plan.refuseLosses("choose another out, or ask a person to run `referee generate --force`"); err != nil {
		return nil, nil, err
	}
	report.Notices = append(report.Notices, plan.copyNotices()...)
	return plan.carryOut(merged)
}

func (h mcpHost) Validate(ctx context.Context, in mcp.ValidateInput) (*pb.ValidateContractRequest, error) {
	companions := []string{companion(filepath.Dir(in.Source), pins.FileName)}
	if in.Mapping == "" && !in.NoMapping {
		companions = append(companions,
			openapi.MappingPath(in.Contract, pb.SourceKind_SOURCE_KIND_USE_CASE), openapi.MappingPath(in.Contract, pb.SourceKind_SOURCE_KIND_FEATURE_SPEC))
	}
	if err := cmp.Or(h.folder.Confine(companions...), h.confineReferences(ctx, in.Contract)); err != nil {
		return nil, err
	}
	flags := validateFlags{source: in.Source, mapping: in.Mapping, noMapping: in.NoMapping}
	return flags.request(ctx, in.Contract)
}

// confineReferences follows an OpenAPI document's $refs before the commands' own gathering does, which may range over a whole git checkout.
func (h mcpHost) confineReferences(ctx context.Context, path string) error {
	read := func(name string) (*pb.Document, error) {
		if err := h.folder.Confine(filepath.FromSlash(name)); err != nil {
			return nil, err
		}
		document, _ := workspace.Read(filepath.FromSlash(name)) // The command's gathering says why one cannot be read.
		return document, nil
	}
	contract, err := read(path)
	if contract != nil {
		_, err = openapi.Gather(ctx, contract, read)
	}
	return err
}

func (mcpHost) Gate(ctx context.Context, in mcp.GateInput) (*pb.RunGateRequest, error) {
	flags := gateFlags{
		mode: in.Mode, base: in.Base, all: in.All, only: in.Only, skip: in.Skip, exclude: in.Exclude, acceptance: in.Acceptance, task: in.Task,
		maxRetries: defaultMaxRetries, gate: defaultGate, debtFile: gate.DefaultDebtFile,
	}
	return flags.request(localCall(ctx), in.Dir)
}

func (h mcpHost) Behavior(ctx context.Context, in mcp.BehaviorInput) (*pb.ValidateBehaviorRequest, error) {
	flags := behaviorFlags{
		contract: in.Contract, openapi: in.OpenAPI, request: in.Request, url: in.URL, launch: in.Launch, targetType: in.Type,
		exclude: in.Exclude, authEnv: in.AuthEnv, only: in.Only, readOnly: in.ReadOnly, persistent: in.Persistent, timeout: in.Timeout, seed: in.Seed,
	}
	var document *pb.Document
	if in.ContractText != "" {
		flags.contract = "contract_text"
		document = workspace.TextDocument(flags.contract, in.ContractText)
	}
	inputs, err := flags.inputs()
	if err == nil && in.Contract != "" {
		document, err = workspace.Read(in.Contract)
	}
	if err != nil {
		return nil, err
	}
	api := in.OpenAPI
	if document != nil {
		inputs.Basis, api = &pb.ValidateBehaviorRequest_Contract{Contract: document}, namedOpenAPI(ctx, document)
	}
	// Fixtures need no check here: they are read only within the contract's own folder.
	if err := h.confineReferences(ctx, api); err != nil {
		return nil, err
	}
	return inputs.ValidateBehaviorRequest, flags.gather(localCall(ctx), inputs)
}

// namedOpenAPI says where addNamedOpenAPI will look. A contract that cannot be read names nothing.
func namedOpenAPI(ctx context.Context, document *pb.Document) string {
	parsed, err := contract.Parse(ctx, document)
	if err != nil || parsed.OpenAPI == "" {
		return ""
	}
	return findOpenAPI(filepath.Dir(document.GetPath()), parsed.OpenAPI)
}

func (mcpHost) Trace(ctx context.Context, in mcp.TraceInput) (*pb.BuildTraceRequest, error) {
	path, err := workspacePath(localCall(ctx), in.Dir)
	if err != nil {
		return nil, err
	}
	request := &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{Path: validText(path)}}
	for _, name := range in.Reports {
		report, err := readEvidence(name)
		if err != nil {
			return nil, err
		}
		request.Reports = append(request.Reports, report)
	}
	return request, nil
}
