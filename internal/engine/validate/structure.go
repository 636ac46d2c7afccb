package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	versionUnsupported = rules.Error("contract.version-unsupported", "The openapi field is not a 3.1.x version.",
		"Schemas mean different things in other versions of OpenAPI. Convert the contract to 3.1.")
	fieldMissing = rules.Error("contract.field-missing", "A part that every contract needs is absent or empty.",
		"Tools and readers rely on this part. Add the field that the finding names.")
	notConformant = rules.Error("contract.not-conformant", "An object departs from OpenAPI 3.1.",
		"Generators and gateways may refuse or misread the contract. Change the object as the finding says.")
)

func checkStructure(ctx context.Context, pass *check.Pass, j *job) error {
	root := j.contract.Root
	operations := check.Count(len(j.contract.Operations), "operation")
	pass.Progress("checking %s (%s) against OpenAPI 3.1", j.contractPath, operations)
	accountForContract(pass, j)
	checkVersion(pass, j)
	checkRequiredParts(pass, j)
	reportDangling(pass, j, false)

	// Nearly every object of a Swagger 2.0 file would be listed, for the one defect of its version.
	if !root.Get("swagger").Exists() || root.Get("openapi").Exists() {
		defects, err := j.contract.Defects(ctx)
		if err != nil {
			return err
		}
		for _, defect := range slices.DeleteFunc(defects, misspeltAnnotations(j)) {
			object := cmp.Or(defect.Object, "The contract")
			pass.Report(notConformant, &pb.Finding{
				Message: object + " " + defect.Message + ".", Remedy: defect.Remedy, Subjects: []string{object}, Location: defect.Location,
			})
		}
	}
	pass.Evidence("OpenAPI %s, %s, %s, %s", cmp.Or(root.Get("openapi").Text(), "version missing"), operations,
		check.Count(root.Get("components", "schemas").Len(), "schema"), check.Count(pass.Findings(), "defect"))
	return nil
}

func checkVersion(pass *check.Pass, j *job) {
	version := j.contract.Root.Get("openapi")
	patch, is31 := strings.CutPrefix(version.Text(), "3.1.")
	patch, _, _ = strings.Cut(patch, "-")
	if is31 && patch != "" && strings.Trim(patch, "0123456789") == "" {
		return
	}
	finding := &pb.Finding{
		Message:  fmt.Sprintf("openapi is %s, not a 3.1.x version.", cmp.Or(version.Text(), "missing")),
		Remedy:   "Set openapi: 3.1.0.",
		Subjects: []string{"openapi"},
		Location: j.keyOrRoot("openapi"),
	}
	switch {
	case strings.HasPrefix(version.Text(), "3.0"):
		finding.Remedy = `Set openapi: 3.1.0. In 3.1, "null" in a type list replaces nullable, and exclusiveMinimum takes the number itself.`
	case j.contract.Root.Get("swagger").Exists():
		finding.Remedy = "This is a Swagger 2.0 document: convert it to OpenAPI 3.1."
	}
	pass.Report(versionUnsupported, finding)
}

func checkRequiredParts(pass *check.Pass, j *job) {
	root, sourceKey := j.contract.Root, j.sourceKey
	missing := func(name, near, remedy string) {
		pass.Report(fieldMissing,
			&pb.Finding{Message: name + " is missing or empty.", Remedy: remedy, Subjects: []string{name}, Location: j.keyOrRoot(near)})
	}
	examples := map[string]string{
		"title":   cmp.Or(j.source.GetTitle(), "the API's name"),
		"version": "0.1.0",
		sourceKey: cmp.Or(j.source.GetId(), openapi.BaseName(j.source.GetPath())),
	}
	for name, example := range examples {
		// A list or a mapping in place of the title or version is a defect of conformance.
		if value := root.Get("info", name); value.Text() == "" && (value.Len() == 0 || name == sourceKey) {
			missing("info."+name, "info", fmt.Sprintf("Add %s: %s under info.%s", name, example, spellingHint(root.Get("info"), name)))
		}
	}
	if !root.Get("paths").Exists() {
		missing("paths", "paths", "Add paths; paths: {} will do for a contract with no operations.")
	}
	if !root.Get("components", "schemas").Exists() {
		missing("components.schemas", "components", "Add schemas under components, and define the bodies there.")
	}
}

// misspeltAnnotations finds the keys that were meant as an annotation which a
// step misses, and so reports. They are not unknown fields as well.
func misspeltAnnotations(j *job) func(openapi.Defect) bool {
	required := sync.OnceValue(func() map[*yamltree.Node][]string {
		onOperations := []string{j.linkKey}
		if j.isUseCase() {
			onOperations = append(onOperations, "x-source-step", "x-source-flow")
		}
		byOwner := map[*yamltree.Node][]string{j.contract.Root.Get("info").Node: {"x-prototype", j.sourceKey}}
		for _, operation := range j.contract.Operations {
			byOwner[operation.Node] = onOperations
		}
		return byOwner
	})
	return func(defect openapi.Defect) bool {
		return defect.UnknownField != "" && slices.ContainsFunc(required()[defect.Owner.Node], func(annotation string) bool {
			return isMisspelling(defect.UnknownField, annotation) && !defect.Owner.Get(annotation).Exists()
		})
	}
}

var referenceDangling = rules.Error("contract.reference-dangling", "A $ref leads nowhere.",
	"Tools cannot load the contract, and what the reference stands for is unchecked. Correct the `$ref` or add its target.")

// reportDangling reports the references that operations reach, or the others.
// Those with one cause, such as one missing file, are one defect.
func reportDangling(pass *check.Pass, j *job, reachedByOperations bool) {
	byCause := map[string]*pb.Finding{}
	for _, dangling := range j.contract.Dangling {
		if first := byCause[dangling.Cause]; first != nil {
			first.RelatedLocations = append(first.RelatedLocations, dangling.Ref.Location())
			continue
		}
		finding := &pb.Finding{
			Message:  fmt.Sprintf("The $ref %s does not resolve: %s.", dangling.Ref.Text(), dangling.Cause),
			Remedy:   "Correct the reference, or add what it names to the contract or to a file beside it.",
			Subjects: []string{dangling.Ref.Text()},
			Location: dangling.Ref.Location(),
		}
		if dangling.Operation != nil {
			finding.Message = dangling.Operation.Route() + ": " + finding.GetMessage()
			finding.Subjects = append(finding.Subjects, j.subjects(dangling.Operation)...)
		}
		// The references that operations reach come first, so step 4 gets a cause that both steps have.
		byCause[dangling.Cause] = finding
		if reachedByOperations == (dangling.Operation != nil) {
			pass.Report(referenceDangling, finding)
		}
	}
	for _, finding := range byCause {
		if others := len(finding.GetRelatedLocations()); others > 0 {
			finding.Message += fmt.Sprintf(" The same goes for %s.", check.Count(others, "more reference"))
		}
	}
}
