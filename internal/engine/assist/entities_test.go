package assist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/engine/assist/assisttest"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/spec/pins"
)

const (
	japanese = `# Feature Specification: 注文

## Requirements

- **FR-001**: 顧客は注文を作成できなければならない。
- **FR-002**: 顧客は請求書の発行を依頼できなければならない。
- **FR-003**: 応答は速くなければならない。

### Key Entities

- **注文**: 顧客の注文。合計と状態を持つ。
- **Customer**: A person with a name and a shoe size.
`
	japaneseAnswer = `{"proposals": [
		{"requirement": "FR-001", "operations": [
			{"method": "POST", "path": "/orders", "statuses": [201, 409]}, {"method": "GET", "path": "/orders/{id}"}]},
		{"requirement": "FR-002", "operations": [{"method": "POST", "path": "/invoices", "statuses": [202]}]},
		{"requirement": "FR-003", "kind": "rule"}],
	"entities": [
		{"name": "Order", "spec_name": "注文", "fields": [
			{"name": "total", "type": "number", "required": true, "read_only": true}, {"name": "invoice", "type": "Invoice"},
			{"name": "kind", "type": "string", "values": ["true", "a: b", "急ぎ"], "required": true}, {"name": "gift", "type": "Gift"}]},
		{"name": "Invoice", "spec_name": "請求書", "fields": [{"name": "order", "type": "Order"}]}]}`
)

func answered(t *testing.T, request *pb.GenerateContractsRequest, answers string) *pb.Report {
	t.Helper()
	request.Answers = &pb.Answers{}
	if err := protojson.Unmarshal([]byte(answers), request.GetAnswers()); err != nil {
		t.Fatal(err)
	}
	report, err := assist.Generate(t.Context(), nil, request, nil, generate.Run)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func fileOf(report *pb.Report, name string) *pb.Document {
	return report.GetFiles()[slices.IndexFunc(report.GetFiles(), func(file *pb.Document) bool { return file.GetPath() == name })]
}

func TestASpecInAnotherLanguageGivesAValidContract(t *testing.T) {
	request := requestFor(japanese)
	report := assisted(t, assisttest.Start(t, assisttest.Says(japaneseAnswer)), request)
	wantNotices(t, report, "proposed 3 pins and 2 schemas")
	request.Pins = report.GetGeneration().GetPins()
	wantSameFiles(t, report, request)
	contract := fileOf(report, "openapi.yaml")
	for _, want := range []string{"title: 注文", "schemas/OrderCreate'", "schemas/Invoice'", `"409"`, `"202"`, "'a: b'", "orderId:"} {
		if !strings.Contains(contract.GetText(), want) {
			t.Errorf("no %s in\n%s", want, contract.GetText())
		}
	}
	judged, err := validate.Run(t.Context(), &pb.ValidateContractRequest{
		ContractInput: &pb.ValidateContractRequest_Contract{Contract: contract}, Pins: request.GetPins(),
		SourceInput:  &pb.ValidateContractRequest_Source{Source: request.GetSource()},
		MappingInput: &pb.ValidateContractRequest_Mapping{Mapping: fileOf(report, "contracts-summary.md")},
	}, nil)
	if err != nil || judged.GetVerdict() != pb.Verdict_VERDICT_PASS || len(report.GetGeneration().GetQuestions()) > 0 {
		t.Errorf("%v: %v\n%v", err, judged, report.GetGeneration().GetQuestions())
	}
}

func TestOnlyAStaleSchemaIsAskedAgain(t *testing.T) {
	endpoint, request := assisttest.Start(t, assisttest.Says(japaneseAnswer)), requestFor(japanese)
	request.Pins = assisted(t, endpoint, request).GetGeneration().GetPins()
	wantNotices(t, assisted(t, endpoint, request), "nothing was sent")
	request.Input = requestFor(strings.Replace(japanese, "合計", "金額", 1)).GetInput()
	report := assisted(t, endpoint, request)
	wantNotices(t, report, "proposed 1 schema", `"Invoice" was dropped: it has a schema already`)
	if saved := report.GetGeneration().GetPins().GetText(); !strings.Contains(saved, "  # Order:\n") || strings.Count(saved, "Invoice:") != 1 {
		t.Error(saved)
	}
}

func TestACallersAnswersReplaceProposalsAndNoPersonsPin(t *testing.T) {
	const persons = "schemas:\n    Customer:\n        fields: {nickname: string}\nrequirements:\n  FR-003: rule\n"
	request := requestFor(japanese)
	request.Pins = workspace.TextDocument(pins.FileName, persons)
	request.Pins, request.AnsweredBy = answered(t, request, japaneseAnswer).GetGeneration().GetPins(), "my agent"
	report := answered(t, request, `{"proposals": [{"requirement": "FR-002"}], "entities": [
		{"name": "Purchase", "spec_name": "注文", "fields": [{"name": "sum", "type": "integer"}]},
		{"name": "Invoice", "fields": [{"name": "due", "type": "date"}]},
		{"name": "Customer", "fields": [{"name": "wealth", "type": "integer"}]}]}`)
	wantNotices(t, report, "my agent proposed 1 pin and 2 schemas", `"Customer" was dropped: a person has pinned it`)
	contract := fileOf(report, "openapi.yaml").GetText()
	for word, wanted := range map[string]bool{
		"sum:": true, "due:": true, "nickname:": true, "/invoices": false, "total:": false, "shoeSize": false, "wealth:": false,
	} {
		if strings.Contains(contract, word) != wanted {
			t.Errorf("%s, wanted %t:\n%s\n%s", word, wanted, contract, report.GetGeneration().GetPins().GetText())
		}
	}
	request.AnsweredBy = "two\nlines"
	if _, err := assist.Generate(t.Context(), nil, request, nil, generate.Run); err == nil {
		t.Error("the name was taken")
	}
}

func TestBadEntitiesAreDroppedAndListed(t *testing.T) {
	const good = `{"name": "a", "type": "string"}`
	for _, test := range []struct{ name, specName, fields, want string }{
		{"注文", "", good, "not one word of ASCII"},
		{"../X", "", good, "not one word of ASCII"},
		{"Customer", "注文", good, "another schema has its name"},
		{"ErrorResponse", "", good, "another schema has its name"},
		{"X", "", "", "it has 0 fields"},
		{"X", "", strings.Repeat(good+",", 100) + good, "it has 101 fields"},
		{"X", "", `{"name": "a: b\nc", "type": "string"}`, "no name for a field"},
		{"X", "", `{"name": "a", "type": "money"}`, "is unknown"},
		{"X", "", `{"name": "a", "type": "integer", "values": ["1"]}`, "does not suit its values"},
		{"X", "", `{"name": "a", "type": "string", "values": ["a\nb"]}`, "short lines"},
		{"X", "", `{"name": "a", "type": "string", "values": ["postgres://app:hunter2hunter2@db/x"]}`, "a secret"},
	} {
		report := answered(t, requestFor(japanese),
			fmt.Sprintf(`{"entities": [{"name": %q, "spec_name": %q, "fields": [%s]}]}`, test.name, test.specName, test.fields))
		if wantNotices(t, report, test.want); report.GetGeneration().GetPins() != nil {
			t.Error(report.GetGeneration().GetPins())
		}
	}
}
