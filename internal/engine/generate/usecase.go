package generate

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

var vagueVerbs = rules.Warning("generate.vague-verbs",
	"More than 20% of a use case's requests have no clear verb, so its contract will not pass validation.",
	"HTTP methods are chosen by the verbs. Reword the requests with verbs such as create, list, update or delete.")

// maxStemPart bounds the id and the slug in a file's name.
const maxStemPart = 80

type useCaseJob struct {
	output
	api        *contract
	operations map[*pb.Interaction]*operation
	// internalFailures are the extensions that a provider's own entry carries.
	internalFailures map[*pb.Interaction][]string
	resources        map[string]*resource
	resourceOrder    []*resource
	// The rows of the mapping document's tables.
	errorRows, schemaRows [][]string
	warnings              []string
}

func newUseCaseJob(src *pb.Source) *useCaseJob {
	return &useCaseJob{
		output: output{GenerationDetails: &pb.GenerationDetails{Source: src}}, api: newContract("x-source-extension"),
		operations: map[*pb.Interaction]*operation{}, internalFailures: map[*pb.Interaction][]string{}, resources: map[string]*resource{},
	}
}

func useCaseStages() []check.Check[*useCaseJob] {
	return []check.Check[*useCaseJob]{
		{ID: "source", Step: "1", Title: "Source", Run: announceUseCase},
		{ID: "operations", Step: "2", Title: "Operations", Run: mapInteractions},
		{ID: "errors", Step: "3", Title: "Error responses", Run: mapExtensions},
		{ID: "schemas", Step: "4", Title: "Schemas", Run: writeUseCaseContract},
		{ID: "summary", Step: "5", Title: "Mapping document", Run: writeMapping},
	}
}

func announceUseCase(_ context.Context, pass *check.Pass, job *useCaseJob) error {
	counts := check.Count(len(job.Source.GetInteractions()), "interaction") + ", " + check.Count(len(job.Source.GetExtensions()), "extension")
	pass.Progress("%s: use case %s, %s", job.Source.GetPath(), job.Source.GetId(), counts)
	accountForSource(pass, job.Source)
	pass.Evidence("%s", counts)
	return nil
}

func mapInteractions(ctx context.Context, pass *check.Pass, job *useCaseJob) error {
	routes := infer.InteractionRoutes(job.Source)
	shared := conditionsOf(job.Source.GetPreconditions(), job.Source.GetSuccessPostconditions())
	var vague []*pb.Interaction
	for _, interaction := range job.Source.GetInteractions() {
		pass.Judged(check.Item{Kind: check.Requirement, Name: interaction.GetId(), Location: interaction.GetLocation()})
		route, isConsumer := routes[interaction]
		if !isConsumer || ctx.Err() != nil {
			continue
		}
		op := job.api.add(route, english.Capitalize(quote(interaction.GetRequestDescription())))
		op.public.InteractionId = interaction.GetId()
		op.trace = ordered.Of("x-source-interaction", interaction.GetId()).
			Set("x-source-step", int(interaction.GetSourceStep())).Set("x-source-flow", interaction.GetSourceFlow())
		job.shape(op, interaction, shared)
		job.operations[interaction] = op
		job.rows = append(job.rows, &pb.MatrixRow{
			SourceId: interaction.GetId(), Text: quote(interaction.GetRequestDescription()), Location: interaction.GetLocation(),
			SourceStep: interaction.GetSourceStep(), SourceFlow: interaction.GetSourceFlow(), Operations: []*pb.Operation{op.public},
		})
		if route.Confidence == infer.Low {
			vague = append(vague, interaction)
		}
	}
	job.reportVague(pass, vague, len(routes))
	job.Summary = fmt.Sprintf("%s: %s, %d internal", check.Count(len(job.Source.GetInteractions()), "interaction"),
		check.Count(len(routes), "operation"), len(job.Source.GetInteractions())-len(routes))
	pass.Evidence("%s", job.Summary)
	return nil
}

func (job *useCaseJob) reportVague(pass *check.Pass, vague []*pb.Interaction, total int) {
	const remedy = "Start request_description with what the actor does, such as creates, views, updates or cancels."
	for _, interaction := range vague {
		job.warn(pass, lowConfidence, &pb.Finding{
			Message: fmt.Sprintf("%s has no clear verb in %q, so POST is a guess.", interaction.GetId(), quote(interaction.GetRequestDescription())),
			Remedy:  remedy, Subjects: []string{interaction.GetId()}, Location: interaction.GetLocation(),
		})
	}
	if len(vague)*5 > total {
		named := lists.Map(vague, (*pb.Interaction).GetId)
		ratio := check.FormatRatio(&pb.Ratio{Count: int32(len(vague)), Total: int32(total)})
		job.warn(pass, vagueVerbs, &pb.Finding{
			Message: fmt.Sprintf("The contract will not pass validation: %s of its operations have no clear verb (%s), and the limit is 20%%.",
				ratio, strings.Join(named, ", ")),
			Remedy: remedy, Subjects: named, Location: vague[0].GetLocation(),
		})
	}
}

// warn reports a finding, and keeps it for the mapping document.
func (job *useCaseJob) warn(pass *check.Pass, rule check.Rule, finding *pb.Finding) {
	job.warnings = append(job.warnings, asWarning(finding))
	pass.Report(rule, finding)
}

func writeUseCaseContract(_ context.Context, pass *check.Pass, job *useCaseJob) error {
	primary, supporting := job.actors()
	// Supporting actors are named once: on the first resource, else on the first internal operation.
	for _, r := range job.resourceOrder {
		description := "The " + r.noun.String() + " of " + job.Source.GetId() + "." + supporting
		job.api.schemas.Set(r.schema, objectSchema(description, r.fields.All, nil))
		job.addSchemaRow(r.schema, r.fields.All, strings.Join(r.interactions, ", "))
		supporting = ""
	}
	var internal []*ordered.Map
	for _, interaction := range job.Source.GetInteractions() {
		if job.operations[interaction] != nil {
			continue
		}
		failures := job.internalFailures[interaction]
		internal = append(internal, ordered.Of("interaction_id", interaction.GetId()).
			Set("source_step", int(interaction.GetSourceStep())).Set("source_flow", interaction.GetSourceFlow()).
			Set("description", quote(interaction.GetRequestDescription())+supporting).
			SetIf(len(failures) > 0, "x-source-extension", oneOrList(failures)))
		supporting = ""
	}
	info := ordered.Of("x-source-use-case", job.Source.GetId()).SetIf(primary != "", "x-primary-actor", primary)
	err := job.api.write(&job.output, job.stem()+".openapi.yaml", info,
		new(ordered.Map).SetIf(len(internal) > 0, "x-internal-operations", internal))
	pass.Evidence("%s", check.Count(job.api.schemas.Len(), "schema"))
	return err
}

// actors gives the primary actor's name, and a sentence that names the others.
func (job *useCaseJob) actors() (primary, supporting string) {
	var names []string
	for _, actor := range job.Source.GetActors() {
		if actor.GetPrimary() {
			primary = actor.GetName()
		} else {
			names = append(names, actor.GetName())
		}
	}
	if len(names) > 0 {
		supporting = " Supporting actors: " + strings.Join(names, ", ") + "."
	}
	return primary, supporting
}

// stem gives ID-slug, in characters that are safe in any file name.
func (job *useCaseJob) stem() string {
	id := strings.Join(strings.FieldsFunc(job.Source.GetId(), func(r rune) bool {
		return r != '_' && len(english.NameOf(string(r))) == 0 || r > 'z'
	}), "-")
	slug := english.NameOf(strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(job.Source.GetTitle()))).Kebab()
	return strings.Trim(cmp.Or(id[:min(len(id), maxStemPart)], "use-case")+"-"+slug[:min(len(slug), maxStemPart)], "-")
}

var unanchoredExtension = rules.Warning("generate.extension-unanchored",
	"A failure is anchored to a step with no interaction, so the contract will not pass validation.",
	"No operation can carry the failure's response. Anchor the extension to a step that has an interaction.")

func mapExtensions(ctx context.Context, pass *check.Pass, job *useCaseJob) error {
	carriers := spec.Carriers(job.Source)
	failures, carried := 0, 0
	for _, extension := range job.Source.GetExtensions() {
		switch {
		case ctx.Err() != nil:
		case extension.GetOutcome() == pb.Outcome_OUTCOME_SUCCESS:
			job.addSuccess(extension, carriers[extension])
		case extension.GetOutcome() == pb.Outcome_OUTCOME_FAILURE:
			job.addFailure(pass, extension, carriers[extension])
			failures, carried = failures+1, carried+min(len(carriers[extension]), 1)
		}
	}
	pass.Evidence("%s of failure extensions carried", pass.Measure(carried, failures))
	return nil
}

// addSuccess adds a 2xx beside the usual one.
func (job *useCaseJob) addSuccess(extension *pb.Extension, carriers []*pb.Interaction) {
	for _, carrier := range carriers {
		op := job.operations[carrier]
		if op == nil {
			continue
		}
		status := http.StatusOK
		if usual := op.responses[status]; usual != nil && len(usual.sources) == 0 {
			status = http.StatusAccepted
		}
		op.respond(status, quote(extension.GetCondition()), extension.GetId(), reference(job.resources[op.Resource.String()].schema))
	}
}

func (job *useCaseJob) addFailure(pass *check.Pass, extension *pb.Extension, carriers []*pb.Interaction) {
	id, condition := extension.GetId(), quote(extension.GetCondition())
	status, confidence := infer.FailureStatus(condition)
	finding := &pb.Finding{Subjects: []string{id}, Location: extension.GetLocation()}
	switch {
	case len(carriers) == 0:
		finding.Message = fmt.Sprintf("The contract will not pass validation: %s is anchored to step %d, which has no interaction.",
			id, extension.GetAnchorStep())
		finding.Remedy = "Add an interaction for that step, or anchor the extension to a step that has one."
		job.warn(pass, unanchoredExtension, finding)
	case confidence == infer.Low:
		finding.Message = fmt.Sprintf("The condition of %s, %q, suggests no status, so %d is a guess.", id, condition, status)
		finding.Remedy = "Say in the condition what is invalid, denied, absent, in conflict or unavailable."
		job.warn(pass, lowConfidence, finding)
	}
	for _, carrier := range carriers {
		carriedBy := carrier.GetId() + " (internal)"
		if op := job.operations[carrier]; op != nil {
			op.fail(status, condition, id, confidence)
			carriedBy = op.public.GetOperationId()
		} else {
			job.internalFailures[carrier] = append(job.internalFailures[carrier], id)
		}
		job.errorRows = append(job.errorRows,
			[]string{id, strconv.Itoa(int(extension.GetAnchorStep())), condition, strconv.Itoa(status), carriedBy, enumWord(confidence)})
	}
}
