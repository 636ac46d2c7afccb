package generate

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/fields"
	"github.com/specreferee/referee/internal/spec/pins"
)

// followSchemas leaves an entity that has a pinned schema with the pinned fields alone, and links those that name an entity.
func (job *featureJob) followSchemas() {
	entities := pins.Entities(job.Source)
	for _, entity := range job.Source.GetEntities() {
		if entity.GetSchema() == nil {
			continue
		}
		read, last, kept := map[string]*fields.Field{}, map[string]*pb.PinnedField{}, &fields.Set{}
		for _, field := range job.fields[entity].All {
			read[field.Key] = field
		}
		for _, pin := range entity.GetPinnedFields() {
			last[pin.GetName()] = pin // A person's pin of one field comes after the schema's.
			if field := read[pin.GetName()]; field != nil && pin.ReadOnly != nil {
				field.ReadOnly = pin.GetReadOnly()
			}
		}
		for _, pin := range entity.GetPinnedFields() {
			field := read[pin.GetName()]
			if field == nil {
				continue // A later pin has spelled its name in another way.
			}
			if target := entities[pins.EntityKey(last[pin.GetName()].GetEntity())]; target != nil {
				if field.Entity = target; job.embeds(target, entity, map[*pb.Entity]bool{}) {
					*field = field.AsID(job.fields[target])
				}
			}
			kept.Add(*field)
			delete(read, pin.GetName())
		}
		job.fields[entity] = kept
	}
}

// embeds reports whether an entity is another, or holds it at any depth.
func (job *featureJob) embeds(outer, inner *pb.Entity, seen map[*pb.Entity]bool) bool {
	if outer == nil || outer == inner || seen[outer] {
		return outer == inner
	}
	seen[outer] = true
	return slices.ContainsFunc(job.fields[outer].All, func(field *fields.Field) bool { return job.embeds(field.Entity, inner, seen) })
}

// isOnlyProposed reports whether none but a model asks for an operation. It then counts as a guess, so that no failure rests on it.
func (job *featureJob) isOnlyProposed(op *operation) bool {
	isSpelled := func(route infer.Route) bool { return route.Spelled && route.Key() == op.Key() }
	return job.adopted[op.Key()] == nil && !slices.ContainsFunc(op.requirements, func(e *endpoint) bool {
		return e.GetPin().GetModel() == "" || slices.ContainsFunc(infer.ReadAlone(e.GetText()).Routes, isSpelled)
	})
}

// pinnedStatuses gives those that pins name for an operation. People's win over models'.
func (op *operation) pinnedStatuses() (statuses []int, confidence pb.Confidence) {
	var byPerson, byModel []int
	for _, requirement := range op.requirements {
		into := &byModel
		if requirement.GetPin().GetModel() == "" {
			into = &byPerson
		}
		for _, pinned := range requirement.GetPin().GetOperations() {
			if (infer.Route{Method: pinned.GetMethod(), Path: pinned.GetPath()}).Key() == op.Key() {
				*into = append(*into, lists.Map(pinned.GetStatuses(), func(status int32) int { return int(status) })...)
			}
		}
	}
	if len(byPerson) > 0 {
		return byPerson, infer.High
	}
	return byModel, infer.Medium
}

// followStatuses puts pinned statuses in place of those that were inferred. What a requirement states by number stays.
func (job *featureJob) followStatuses(op *operation) {
	pinned, confidence := op.pinnedStatuses()
	if len(pinned) == 0 {
		return
	}
	hasSuccess := slices.ContainsFunc(pinned, isSuccess)
	var result *ordered.Map
	for _, status := range slices.Sorted(maps.Keys(op.responses)) {
		if isSuccess(status) {
			result = cmp.Or(result, op.responses[status].schema)
		}
		isNeeded := isSuccess(status) && !hasSuccess || status == http.StatusUnauthorized && op.security != ""
		if stated := job.adopted[op.Key()]; stated != nil && confidence != infer.High {
			isNeeded = isNeeded || slices.Contains(stated.Statuses, status) // A model has not read that file.
		}
		if !isNeeded && !slices.Contains(pinned, status) && !op.mustKeep(status) {
			delete(op.responses, status)
		}
	}
	for _, status := range pinned {
		switch {
		case op.responses[status] != nil:
		case status >= http.StatusBadRequest:
			op.fail(status, "", "", confidence)
		case status == http.StatusNoContent || !isSuccess(status):
			op.respond(status, "", "", nil)
		case result != nil:
			op.respond(status, "", "", result)
		default:
			op.respond(status, "", "", job.schemaOf(op, job.entities.Find(op.Resource)))
		}
	}
	if slices.Contains(pinned, http.StatusUnauthorized) && !op.precedesSignIn() {
		op.security = cmp.Or(op.security, job.policy.security, bearerScheme)
	}
}

// isSuccess knows the statuses that validation takes for an operation's success.
func isSuccess(status int) bool {
	return slices.Contains([]int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}, status)
}

// mustKeep reports whether a requirement of the operation states a status, and its pin gives that status to no other operation.
func (op *operation) mustKeep(status int) bool {
	return slices.ContainsFunc(op.requirements, func(e *endpoint) bool {
		isPlaced := slices.ContainsFunc(e.GetPin().GetOperations(), func(pinned *pb.PinnedOperation) bool {
			return slices.ContainsFunc(pinned.GetStatuses(), func(other int32) bool { return int(other) == status })
		})
		return !isPlaced && (slices.Contains(e.ErrorStatuses, status) || slices.Contains(e.SuccessStatuses, status))
	})
}

// schemaRows lists the pinned schemas for the summary.
func (job *featureJob) schemaRows() (rows [][]string) {
	for _, entity := range job.Source.GetEntities() {
		if schema := entity.GetSchema(); schema != nil {
			rows = append(rows, []string{quote(pins.SpecName(entity)), "schema " + job.names[entity], pinnedBy(schema.GetModel())})
		}
	}
	return rows
}

func pinnedBy(model string) string {
	if model == "" {
		return "a person"
	}
	return "the model " + quote(model)
}
