package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/generate/gherkin"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
	"github.com/specreferee/referee/internal/spec/pins"
)

var repeatedID = rules.Warning("generate.requirement-id-repeated", "A requirement has the id of an earlier one, and was not processed.",
	"The later requirement is missing from the contract. Give it an id of its own.")

type featureJob struct {
	output
	adoption
	dialect  string
	api      *contract
	readings []infer.Reading
	entities infer.Entities
	names    map[*pb.Entity]string
	fields   map[*pb.Entity]*fields.Set
	// pinFindings are about the pins that are stale or unused.
	pinFindings []*pb.Finding
	byRoute     map[string]*operation
	policy      *policy
	// derived gives the schemas that are no entity's own, by the name asked for.
	derived map[string]string
	// The summary's lists.
	doubts [][]string
	skips  []string
}

func newFeatureJob(src *pb.Source, dialect string) *featureJob {
	return &featureJob{
		output: output{GenerationDetails: &pb.GenerationDetails{Source: src}}, dialect: dialect, api: newContract("x-source-requirement"),
		entities: infer.IndexEntities(src), names: infer.SchemaNames(src),
		derived: map[string]string{}, byRoute: map[string]*operation{},
	}
}

func featureStages() []check.Check[*featureJob] {
	return []check.Check[*featureJob]{
		{ID: "source", Step: "1", Title: "Source", Run: announceSpec},
		{ID: "operations", Step: "2", Title: "Operations", Run: mapRequirements},
		{ID: "schemas", Step: "3", Title: "Schemas", Run: writeSchemas},
		{ID: "features", Step: "4", Title: "Features", Run: writeFeatures},
		{ID: "summary", Step: "5", Title: "Summary", Run: writeSummary},
	}
}

func announceSpec(_ context.Context, pass *check.Pass, job *featureJob) error {
	names := lists.Map(job.Source.GetEntities(), (*pb.Entity).GetName)
	counts := check.Count(len(job.Source.GetRequirements()), "requirement") + ", " + check.Count(len(names), "entity", "entities")
	listed := ""
	if len(names) > 0 {
		listed = " (" + strings.Join(names, ", ") + ")"
	}
	pass.Progress("%s: %s%s", job.Source.GetPath(), counts, listed)
	for _, finding := range job.pinFindings {
		pass.Report(check.Rule{ID: finding.GetRule(), Severity: finding.GetSeverity()}, finding)
	}
	accountForSource(pass, job.Source)
	pass.Evidence("%s, %s", counts, check.Count(len(job.Source.GetScenarios()), "scenario"))
	return nil
}

func mapRequirements(ctx context.Context, pass *check.Pass, job *featureJob) error {
	job.readings = infer.ReadRequirements(job.Source)
	if err := ctx.Err(); err != nil {
		return err
	}
	job.fields = fields.OfEntities(job.Source, job.readings)
	job.followSchemas()
	if err := job.adoptRoutes(ctx, pass); err != nil {
		return err
	}
	job.Questions, job.StatedRoutes = job.openQuestions(), job.statedRoutes()
	for _, reading := range job.readings {
		accountForRequirement(pass, reading)
		if len(reading.Routes) == 0 {
			job.leaveUnresolved(pass, reading)
		} else {
			job.mapRequirement(reading)
		}
	}
	job.Summary = fmt.Sprintf("%s: %d mapped, %d unresolved", check.Count(len(job.readings), "FR"), len(job.rows), len(job.Unresolved))
	if job.theirs != nil {
		job.prepareShapes() // It also settles the entities' fields.
		job.linkTheirs(pass)
		return nil
	}
	if job.addUnlinked(pass); len(job.api.operations) == 0 {
		job.skip(pass, ContractName, job.whyNoContract())
		return nil
	}
	pass.Evidence("%s from %s", check.Count(len(job.api.operations), "operation"), check.Count(len(job.rows), "requirement"))
	job.reportDoubts(pass)
	return job.writeContract(ctx)
}

func (job *featureJob) mapRequirement(reading infer.Reading) {
	requirement, demands := reading.Requirement, newEndpoint(reading)
	row := &pb.MatrixRow{SourceId: requirement.GetId(), Text: demands.text, Location: requirement.GetLocation()}
	for _, route := range reading.Routes {
		op := job.byRoute[route.Key()]
		if op == nil {
			op = job.api.add(route, english.Capitalize(route.Name.String()))
			job.byRoute[route.Key()] = op
		}
		// The surest requirement speaks for the operation.
		op.Doubtful, op.Confidence = op.Doubtful && route.Doubtful, min(op.Confidence, route.Confidence)
		op.public.MethodInference = op.Confidence
		op.public.RequirementIds = append(op.public.RequirementIds, requirement.GetId())
		op.addQuery(route.Query)
		op.requirements = append(op.requirements, demands)
		row.Operations = append(row.Operations, op.public)
	}
	job.rows = append(job.rows, row)
}

func (job *featureJob) leaveUnresolved(pass *check.Pass, reading infer.Reading) {
	requirement := reading.Requirement
	job.Unresolved = append(job.Unresolved,
		&pb.UnresolvedRequirement{Id: requirement.GetId(), Reason: reading.Reason, Location: requirement.GetLocation()})
	if requirement.GetRepeatedId() {
		pass.Report(repeatedID, &pb.Finding{
			Message: requirement.GetId() + " is the id of an earlier requirement, so this one was not processed.",
			Remedy:  "Give it an id of its own.", Subjects: []string{requirement.GetId()}, Location: requirement.GetLocation(),
		})
	}
}

func (job *featureJob) writeContract(ctx context.Context) error {
	job.prepareWithRules()
	for _, op := range job.api.operations {
		if err := ctx.Err(); err != nil {
			return err
		}
		job.shape(op)
		job.followFiles(op)
		job.followStatuses(op)
		op.Doubtful = op.Doubtful || job.isOnlyProposed(op)
	}
	var rules []*ordered.Map
	for _, reading := range job.readings {
		if requirement := reading.Requirement; len(reading.Routes) == 0 && !requirement.GetRepeatedId() {
			description := strings.Join(append([]string{requirement.GetText()}, requirement.GetDetails()...), " ")
			rule := ordered.Of("fr_id", requirement.GetId()).Set("description", cmp.Or(job.quote(description), "The spec gives no text."))
			// Validation takes the contract's word for a rule, and Referee must not give that word for what it could not read.
			rules = append(rules, rule.SetIf(reading.Standing() == infer.Unread, "unread", true))
		}
	}
	return job.api.write(&job.output, ContractName, ordered.Of("x-source-spec", sourceName(job.Source)),
		new(ordered.Map).SetIf(len(rules) > 0, "x-domain-rules", rules))
}

func (job *featureJob) refer(entity *pb.Entity) *ordered.Map { return reference(job.names[entity]) }

func (job *featureJob) entitySchema(entity *pb.Entity, refer referrer) *ordered.Map {
	return ordered.Of("title", pins.SpecName(entity)).Merge(objectSchema(job.quote(entity.GetDescription()), job.fields[entity].All, refer))
}

func writeSchemas(ctx context.Context, pass *check.Pass, job *featureJob) error {
	if len(job.Source.GetEntities()) == 0 {
		job.skip(pass, "schema/", "the spec names no key entities")
		return nil
	}
	sibling := func(entity *pb.Entity) *ordered.Map { return ordered.Of("$ref", job.names[entity]+".json") }
	for _, entity := range job.Source.GetEntities() {
		name := "schema/" + job.names[entity] + ".json"
		text, err := ordered.Of("$schema", job.dialect).Set("$comment", marker).Merge(job.entitySchema(entity, sibling)).JSON()
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		job.addFile(name, text)
		if len(job.fields[entity].All) == 0 {
			job.doubts = append(job.doubts, []string{entity.GetName(), name, "no field could be read", job.quote(entity.GetDescription())})
		}
	}
	pass.Evidence("%s", check.Count(len(job.Source.GetEntities()), "schema"))
	return nil
}

func writeFeatures(_ context.Context, pass *check.Pass, job *featureJob) error {
	if len(job.Source.GetScenarios()) == 0 {
		job.skip(pass, "features/", "the spec has no acceptance scenarios")
		return nil
	}
	for i, scenario := range job.Source.GetScenarios() {
		pass.Judged(check.Item{Kind: check.Scenario, Name: fmt.Sprint("scenario ", i+1), Location: scenario.GetLocation()})
	}
	job.files = append(job.files, gherkin.Files(job.Source, marker)...)
	pass.Evidence("%s", check.Count(len(job.Source.GetScenarios()), "scenario"))
	return nil
}

func (job *featureJob) skip(pass *check.Pass, name, reason string) {
	job.skips = append(job.skips, name+" was not written: "+reason+".")
	pass.Skip("%s", reason)
}
