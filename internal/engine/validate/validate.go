// Package validate judges an OpenAPI contract against the use case or feature
// spec that it was made from, in nine steps.
package validate

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// stepsFor gives the nine steps. Their ids are the same for both kinds of source.
func stepsFor(j *job) []check.Check[*job] {
	steps := []check.Check[*job]{
		{Step: "1", ID: "structure", Title: "Structure", Run: checkStructure},
		{Step: "2", ID: "path-completeness", Title: "Path completeness", Run: checkPathCompleteness},
		{Step: "3", ID: "operation-correctness", Title: "Operation correctness", Run: checkOperations},
		{Step: "4", ID: "schema-completeness", Title: "Schema completeness", Run: checkSchemas},
		{Step: "5", ID: "error-responses", Title: "Error responses", Run: byKind(checkFailureExtensions, checkStatedStatuses)},
		{Step: "6", ID: "trace-annotations", Title: "Trace annotations", Run: checkTrace},
		{Step: "7", ID: "prototype-label", Title: "Prototype label", Run: checkPrototypeLabel},
		{Step: "8", ID: "internal-operations", Title: "Internal operations", Run: byKind(checkInternalOperations, checkDomainRules)},
		{Step: "9", ID: "supporting-actors", Title: "Supporting actors", Run: byKind(checkSupportingActors, checkEntities)},
	}
	if !j.isUseCase() {
		steps[7].Title, steps[8].Title = "Domain rules", "Key entities"
	}
	return steps
}

// Run validates a contract. A refusal comes before the first event.
func Run(ctx context.Context, request *pb.ValidateContractRequest, events *check.Stream) (*pb.Report, error) {
	j, err := load(ctx, request)
	if err != nil {
		return nil, err
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_VALIDATE, check.Citing(j.source, stepsFor(j)), j)
	if err != nil {
		return nil, err
	}
	report.Matrix = j.matrix()
	report.Notices = check.Settle(j.notices())
	details := &pb.ValidationDetails{
		ContractPath:    j.contractPath,
		SourcePath:      j.source.GetPath(),
		SourceKind:      j.source.GetKind(),
		MappingPath:     j.mapping.found,
		MappingWaived:   j.mapping.waived,
		SuccessCriteria: lists.Map(request.GetSuccessCriteria(), redact.Text),
	}
	report.Details = &pb.Report_Validation{Validation: details}
	return report, nil
}

// byKind makes a step of its two forms.
func byKind(forUseCase, forFeatureSpec func(*check.Pass, *job)) func(context.Context, *check.Pass, *job) error {
	return func(_ context.Context, pass *check.Pass, j *job) error {
		if j.isUseCase() {
			forUseCase(pass, j)
		} else {
			forFeatureSpec(pass, j)
		}
		return nil
	}
}

// named gives a document that came without a path a name for findings to use.
func named(document *pb.Document, fallback string) *pb.Document {
	return &pb.Document{Path: cmp.Or(document.GetPath(), fallback), Content: document.GetContent()}
}

var rules check.RuleSet

// Rules lists every rule that validation reports by.
func Rules() []check.Rule { return rules }

// lettersOf keeps what is left of a name when case and punctuation do not matter.
func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isMisspelling reports whether key was meant to be the annotation, as
// X-Prototype, x_prototype and prototype are.
func isMisspelling(key, annotation string) bool {
	return key != annotation && strings.TrimPrefix(lettersOf(key), "x") == strings.TrimPrefix(lettersOf(annotation), "x")
}

// spellingHint is a sentence to add to a remedy where the annotation is there
// under a wrong spelling.
func spellingHint(owner openapi.Value, annotation string) string {
	for key := range owner.Pairs() {
		if isMisspelling(key.Value, annotation) {
			return " The key " + key.Value + " does not count: it must be spelled exactly " + annotation + "."
		}
	}
	return ""
}

const excerptLength = 160

// quote gives the start of a text from the inputs. It masks before it cuts,
// since half a secret is no longer recognised as one.
func quote(text string) string {
	runes := []rune(redact.Text(strings.Join(strings.Fields(text), " ")))
	if len(runes) > excerptLength {
		runes = append(runes[:excerptLength], '…')
	}
	return `"` + string(runes) + `"`
}
