package generate_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/engine/validate"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func load(t failer, path string) *pb.Document {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return &pb.Document{Path: path, Content: &pb.Document_Data{Data: data}}
}

// featureSpec numbers the requirements, and puts the entities after them.
func featureSpec(entities string, requirements ...string) *pb.Document {
	var text strings.Builder
	text.WriteString("# Feature Specification: Shop\n\n## Requirements\n\n")
	for i, requirement := range requirements {
		fmt.Fprintf(&text, "- **FR-%03d**: %s\n", i+1, requirement)
	}
	return workspace.TextDocument("spec.md", text.String()+"\n### Key Entities\n\n"+entities+"\n")
}

func request(source *pb.Document) *pb.GenerateContractsRequest {
	return &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}}
}

func run(t failer, req *pb.GenerateContractsRequest) *pb.Report {
	t.Helper()
	report, err := generate.Run(context.Background(), req, nil)
	if err != nil {
		t.Fatalf("generation: %v", err)
	}
	return report
}

// file gives the generated file whose path has the suffix, or nil.
func file(report *pb.Report, suffix string) *pb.Document {
	for _, document := range report.GetFiles() {
		if strings.HasSuffix(document.GetPath(), suffix) {
			return document
		}
	}
	return nil
}

func tree(t failer, report *pb.Report, suffix string) *yamltree.Node {
	t.Helper()
	root, err := yamltree.Parse(context.Background(), suffix, file(report, suffix).GetText())
	if err != nil || root == nil {
		t.Fatalf("%s is absent or malformed: %v", suffix, err)
	}
	return root
}

func judge(t failer, source, contract, mapping *pb.Document) *pb.Report {
	t.Helper()
	req := &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: contract},
		SourceInput:   &pb.ValidateContractRequest_Source{Source: source},
	}
	if mapping != nil {
		req.MappingInput = &pb.ValidateContractRequest_Mapping{Mapping: mapping}
	}
	report, err := validate.Run(context.Background(), req, nil)
	if err != nil {
		t.Fatalf("validation: %v", err)
	}
	return report
}

func failedSteps(report *pb.Report) (steps []string, messages string) {
	for _, result := range report.GetChecks() {
		if result.GetStatus() != pb.Status_STATUS_PASS {
			steps = append(steps, result.GetStep())
		}
		for _, finding := range result.GetFindings() {
			if check.Fails(finding) {
				messages += "\n" + finding.GetMessage()
			}
		}
	}
	return steps, messages
}

// mustPass holds a contract to a pass, but for what generation itself said that it could not read.
func mustPass(t failer, source *pb.Document, generated *pb.Report) {
	t.Helper()
	verdict := judge(t, source, file(generated, "openapi.yaml"), file(generated, ".md"))
	steps, messages := failedSteps(verdict)
	unread := map[string]bool{}
	for _, omission := range generated.GetAccount().GetOmissions() {
		unread[omission.GetName()] = omission.GetDisposition() == pb.Disposition_DISPOSITION_FORGONE
	}
	for _, omission := range verdict.GetAccount().GetOmissions() {
		if omission.GetDisposition() != pb.Disposition_DISPOSITION_LEFT_OUT && !unread[omission.GetName()] {
			t.Fatalf("only validation could not read %v", omission)
		}
	}
	isHeldBack := len(unread) > 0 && messages == "" && strings.Join(steps, "") == "2"
	if verdict.GetVerdict() != pb.Verdict_VERDICT_PASS && !isHeldBack {
		t.Fatalf("the contract fails steps %v:%s", steps, messages)
	}
}

func routes(report *pb.Report) string {
	var all []string
	for _, op := range report.GetGeneration().GetContract().GetOperations() {
		all = append(all, op.GetMethod()+" "+op.GetPath())
	}
	return strings.Join(all, ", ")
}

// compileSchemas compiles every schema file, each of which may refer to the others.
func compileSchemas(t *testing.T, report *pb.Report) map[string]*jsonschema.Schema {
	t.Helper()
	compiler, schemas := jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
	for _, document := range report.GetFiles() {
		if strings.HasPrefix(document.GetPath(), "schema/") {
			schemas[document.GetPath()] = nil
			if err := compiler.AddResource("mem:///"+document.GetPath(), parseJSON(t, document.GetText())); err != nil {
				t.Fatal(err)
			}
		}
	}
	for path := range schemas {
		var err error
		if schemas[path], err = compiler.Compile("mem:///" + path); err != nil {
			t.Fatal(err)
		}
	}
	return schemas
}

func parseJSON(t *testing.T, text string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}
