package validate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/validate"
)

func TestMatrixListsMappedAndUnmappedInteractions(t *testing.T) {
	files := loadFixture(t, "use-case")
	files.edit(t, "x-source-interaction: INT-04", "")
	report := files.validate(t)

	rows := report.GetMatrix().GetRows()
	if len(rows) != 2 || rows[0].GetOperations()[0].GetOperationId() != "createHire" || len(rows[1].GetOperations()) != 0 {
		t.Fatalf("rows = %v", rows)
	}
	if got := check.FormatRatio(report.GetMatrix().GetCoverage()); got != "1/2 = 50%" {
		t.Errorf("coverage = %s", got)
	}
	if finding := report.GetChecks()[1].GetFindings()[0]; !strings.Contains(finding.GetRemedy(), "GET /hires") {
		t.Errorf("the remedy does not suggest the unlinked operation: %v", finding)
	}
}

func TestOperationThatCitesARequirementIsSuggestedForIt(t *testing.T) {
	files := loadFixture(t, "feature")
	files.edit(t, "x-fr-id: [FR-002]", "description: Also keeps FR-003.")
	remedy := files.validate(t).GetChecks()[5].GetFindings()[0].GetRemedy()
	if !strings.Contains(remedy, "FR-003, FR-002") {
		t.Errorf("remedy = %q", remedy)
	}
}

func TestOperationIsSuggestedForTheRequirementWithItsWords(t *testing.T) {
	files := loadFixture(t, "feature")
	files.edit(t, "paths:", "paths:\n  /names: {get: {summary: Says whether a name exceeds the allowed characters}}")
	if remedy := files.validate(t).GetChecks()[5].GetFindings()[0].GetRemedy(); !strings.Contains(remedy, "FR-003") {
		t.Errorf("remedy = %q", remedy)
	}
}

func TestMappingIsFoundAmongTheFilesOrWaived(t *testing.T) {
	files := loadFixture(t, "use-case")
	among, waived := files.request(), files.request()
	among.MappingInput, among.Files = nil, []*pb.Document{workspace.TextDocument("./contract-mapping.md", files["mapping.md"])}
	waived.MappingInput = &pb.ValidateContractRequest_NoMapping{NoMapping: true}
	for evidence, request := range map[string]*pb.ValidateContractRequest{"2 of 2 mapping rows": among, "the user chose": waived} {
		report, err := validate.Run(t.Context(), request, nil)
		if err != nil || report.GetVerdict() != pb.Verdict_VERDICT_PASS || !strings.Contains(report.GetChecks()[5].GetEvidence(), evidence) {
			t.Errorf("want a pass with %q, got %v, %v", evidence, report, err)
		}
	}
}

func TestAMappingThatCannotBeReadBlocks(t *testing.T) {
	for text, want := range map[string]pb.Verdict{"# Map\n": pb.Verdict_VERDICT_PASS, "- GET /gone: INT-09\n": pb.Verdict_VERDICT_BLOCKED} {
		files := loadFixture(t, "use-case")
		if files["mapping.md"] = text; files.validate(t).GetVerdict() != want {
			t.Errorf("%q: want %s", text, want)
		}
	}
}

func TestSecretsAndAddressesAreMasked(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1", 18)
	files := loadFixture(t, "use-case")
	files.edit(t, "request_description: views her hires",
		"request_description: views her hires as rider@example.org "+strings.Repeat("again ", 18)+secret)
	files.edit(t, "summary: Start a hire", "summary: Start a hire with "+secret)
	files.edit(t, "x-source-interaction: INT-04", "x-source-interaction: "+secret)
	request := files.request()
	request.SuccessCriteria = []string{"Approved by rider@example.org"}

	var events []*pb.Event
	report, err := validate.Run(t.Context(), request, check.NewStream(func(event *pb.Event) error {
		events = append(events, proto.CloneOf(event))
		return nil
	}))
	if all := fmt.Sprint(report, events); err != nil || strings.Contains(all, "ghp_") || strings.Contains(all, "rider@") {
		t.Errorf("got %s, %v", all, err)
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	files := loadFixture(t, "use-case")
	files.edit(t, "summary: List hires", "")
	before := files.validate(t).GetChecks()[2].GetFindings()[0]
	files.edit(t, "paths:", "\n\npaths:")
	after := files.validate(t).GetChecks()[2].GetFindings()[0]
	if before.GetFingerprint() != after.GetFingerprint() || after.GetLocation().GetLine() != before.GetLocation().GetLine()+2 {
		t.Errorf("before %v, after %v", before, after)
	}
}

func TestRefusalsComeBeforeAnyEvent(t *testing.T) {
	for message, spoil := range map[string]func(*pb.ValidateContractRequest){
		"no contract text": func(r *pb.ValidateContractRequest) { r.ContractInput = nil },
		"both files":       func(r *pb.ValidateContractRequest) { r.SourceInput = nil },
		"contract.yaml:2:1: not valid YAML or JSON: the key \"a\" is repeated": func(r *pb.ValidateContractRequest) {
			r.GetContract().Content = &pb.Document_Text{Text: "a: 1\na: 2\n"}
		},
	} {
		request := loadFixture(t, "use-case").request()
		spoil(request)
		_, err := validate.Run(t.Context(), request, check.NewStream(func(event *pb.Event) error {
			t.Errorf("event before the refusal: %v", event)
			return nil
		}))
		if _, refused := errors.AsType[*refusal.Error](err); !refused || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want a refusal with %q", err, message)
		}
	}
}

func TestCancelledRunStopsAndGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	results := 0
	report, err := validate.Run(ctx, loadFixture(t, "use-case").request(), check.NewStream(func(event *pb.Event) error {
		if event.GetCheck() != nil {
			results++
			cancel()
		}
		return nil
	}))
	if report != nil || !errors.Is(err, context.Canceled) || results != 1 {
		t.Errorf("got %v, %v after %d results", report, err, results)
	}
}
