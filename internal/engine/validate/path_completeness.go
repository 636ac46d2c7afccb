package validate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	operationMissing = rules.Error("contract.operation-missing", "A consumer interaction or endpoint requirement has no operation.",
		"Something that the source promises cannot be called. Add the operation with the id of its source, or generate again.")
	pinUnmet = rules.Error("contract.pin-unmet", "An operation that a person pinned to a requirement is missing, or does not name it.",
		"The contract departs from a decision that a person recorded. Generate again, or change the pin in `referee.pins.yaml`.")
)

func checkPathCompleteness(_ context.Context, pass *check.Pass, j *job) error {
	accountForSource(pass, j)
	rows := j.demands()
	var unmapped []string
	for _, row := range rows {
		if len(row.GetOperations()) == 0 {
			unmapped = append(unmapped, row.GetSourceId())
			pass.Report(operationMissing, unmappedFinding(j, row))
		} else {
			reportUnmetPin(pass, j.requirements[ids.Key(row.GetSourceId())].Requirement, row)
		}
	}
	reportSpelledRoutes(pass, j)
	evidence := share(pass, len(rows)-len(unmapped), len(rows), j.demand+"s", "have an operation")
	pass.Evidence("%s%s", evidence, listing("; unmapped: ", unmapped))
	return nil
}

// reportUnmetPin holds a contract to a person's pin. A model's proposal decides no verdict.
func reportUnmetPin(pass *check.Pass, requirement *pb.Requirement, row *pb.MatrixRow) {
	if requirement.GetPin().GetModel() != "" {
		return
	}
	has := lists.Set(lists.Map(row.GetOperations(), keyOf))
	for _, pinned := range requirement.GetPin().GetOperations() {
		if route := pinned.GetMethod() + " " + pinned.GetPath(); !has[routeKey(pinned.GetMethod(), pinned.GetPath())] {
			pass.Report(pinUnmet, &pb.Finding{
				Message:  fmt.Sprintf("%s is pinned to %s, and no such operation names it.", requirement.GetId(), route),
				Remedy:   fmt.Sprintf("Add the operation, with x-fr-id: %s, or change the pin.", requirement.GetId()),
				Subjects: []string{requirement.GetId(), route}, Location: requirement.GetPin().GetLocation(),
			})
		}
	}
}

func unmappedFinding(j *job, row *pb.MatrixRow) *pb.Finding {
	id := row.GetSourceId()
	expected := lists.Map(j.hints().routes[ids.Key(id)], func(route infer.Route) string { return route.Method + " " + route.Path })
	finding := &pb.Finding{
		Message:  fmt.Sprintf("No operation names %s in %s%s: %s", id, j.linkKey, listing("; expected ", expected), quote(row.GetText())),
		Remedy:   fmt.Sprintf("Add the operation, with %s: %s.", j.linkKey, id),
		Subjects: []string{id},
		Location: row.GetLocation(),
	}
	var candidates []string
	for _, operation := range j.hints().operationsFor[ids.Key(id)] {
		candidates = append(candidates, operation.Route())
		finding.RelatedLocations = append(finding.RelatedLocations, operation.Model.GetLocation())
	}
	switch {
	case len(candidates) > 0:
		finding.Remedy = fmt.Sprintf("It looks like %s: if so, add %s: %s there.", strings.Join(candidates, " and "), j.linkKey, id)
	case !j.isUseCase():
		finding.Remedy = "Name it in the x-fr-id of the operation that serves it or, if it needs none, list it under x-domain-rules."
	}
	return finding
}

// demands lists what needs an operation, with the operations that it has.
func (j *job) demands() []*pb.MatrixRow {
	var rows []*pb.MatrixRow
	for _, interaction := range lists.Filter(j.source.GetInteractions(), spec.IsConsumer) {
		rows = append(rows, &pb.MatrixRow{
			SourceId: interaction.GetId(), Text: interaction.GetRequestDescription(), Location: interaction.GetLocation(),
			SourceStep: interaction.GetSourceStep(), SourceFlow: interaction.GetSourceFlow(),
		})
	}
	for _, reading := range lists.Filter(j.readings, j.isEndpoint) {
		rows = append(rows, &pb.MatrixRow{SourceId: reading.GetId(), Text: reading.GetText(), Location: reading.GetLocation()})
	}
	for _, row := range rows {
		row.Operations = lists.Map(j.operationsNaming(row.GetSourceId()), modelOf)
	}
	return rows
}

// matrix masks the operations' models in place, so it comes after the steps.
func (j *job) matrix() *pb.TraceabilityMatrix {
	matrix := &pb.TraceabilityMatrix{Rows: j.demands(), Coverage: &pb.Ratio{}}
	for _, row := range matrix.GetRows() {
		row.Text = redact.Text(row.GetText())
		for _, operation := range row.GetOperations() {
			operation.Summary, operation.Path = redact.Text(operation.GetSummary()), redact.Text(operation.GetPath())
			operation.OperationId = redact.Text(operation.GetOperationId())
		}
		matrix.Coverage.Total++
		matrix.Coverage.Count += int32(min(len(row.GetOperations()), 1))
	}
	return matrix
}

// listing gives the items after their introduction, or nothing if there are none.
func listing(introduction string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return introduction + strings.Join(items, ", ")
}

// reportSpelledRoutes holds a contract to each method and path that a requirement spells out, whatever its annotations claim.
func reportSpelledRoutes(pass *check.Pass, j *job) {
	var offered map[string][][]string
	reported := map[string]bool{}
	for _, reading := range j.readings {
		id := reading.GetId()
		if _, isListed := j.documented[ids.Key(id)]; !isListed && len(j.operationsNaming(id)) == 0 {
			continue // It is reported as having no operation at all.
		}
		for _, route := range reading.Routes {
			wanted := segmentsOf(route.Path)
			if !route.Spelled || route.Implied || route.Pinned || route.Confidence != infer.High || len(wanted) == 0 || reported[route.Key()] {
				continue
			}
			if offered == nil {
				offered = pathsByEnding(slices.Concat(j.contract.Operations, j.contract.Webhooks))
			}
			if slices.ContainsFunc(offered[endingOf(route.Method, wanted)], func(path []string) bool { return isSamePath(wanted, path) }) {
				continue
			}
			name := route.Method + " " + route.Path
			reported[route.Key()] = true
			pass.Report(operationMissing, &pb.Finding{
				Message:  fmt.Sprintf("The spec spells out %s for %s, and the contract has no such operation.", name, id),
				Remedy:   fmt.Sprintf("Add the operation, with x-fr-id: %s, or correct the requirement, or pin it to the right operation.", id),
				Subjects: []string{id, name}, Location: reading.GetLocation(),
			})
		}
	}
}

var (
	prefixSegment = lazy.Regexp(`^(?:api|v\d[\w.]*)$`)
	sampleID      = lazy.Regexp(`^(?:\d+|\w+[-_]\d+|[a-z]*\d{3,}\w*|[0-9a-f-]{32,})$`)
)

// segmentsOf leaves out "api" and versions, and gives {} for a parameter and for a sample value such as 42.
func segmentsOf(path string) (segments []string) {
	for segment := range strings.FieldsFuncSeq(strings.ToLower(infer.Shape(path)), func(r rune) bool { return r == '/' }) {
		if !prefixSegment().MatchString(segment) {
			segments = append(segments, sampleID().ReplaceAllString(segment, "{}"))
		}
	}
	return segments
}

func pathsByEnding(operations []*openapi.Operation) map[string][][]string {
	paths := map[string][][]string{}
	for _, operation := range operations {
		path := segmentsOf(operation.Model.GetPath())
		ending := endingOf(operation.Model.GetMethod(), path)
		paths[ending] = append(paths[ending], path)
	}
	return paths
}

// endingOf gives a method, and a path from its last fixed word on.
func endingOf(method string, path []string) string {
	start := max(len(path)-1, 0)
	for start > 0 && path[start] == "{}" {
		start--
	}
	return method + " " + strings.Join(path[start:], "/")
}

// isSamePath lets either path have a prefix, but no parent: /users/{}/notes is not /notes.
func isSamePath(a, b []string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix := a[:len(a)-len(b)]
	return slices.Equal(a[len(prefix):], b) && !slices.Contains(prefix, "{}")
}
