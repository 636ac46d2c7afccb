package generate

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/generate/ordered"
	"github.com/specreferee/referee/internal/infer"
	"github.com/specreferee/referee/internal/infer/fields"
)

// endpoint is a requirement with routes, and what it demands of each of them.
type endpoint struct {
	infer.Reading
	text, security string
	open           bool
	listing        fields.Set
	// suited has the stated error statuses that suit at least one route.
	suited map[int]bool
}

func newEndpoint(reading infer.Reading) *endpoint {
	e := &endpoint{
		Reading: reading, text: quote(reading.Requirement.GetText()),
		security: statedScheme(reading.Words), open: isOpen(reading.Words), suited: map[int]bool{},
	}
	readListing(&e.listing, reading.Words)
	for _, status := range reading.ErrorStatuses {
		e.suited[status] = slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return suits(status, route) })
	}
	return e
}

// shape gives an operation what its own requirements and the spec's rules say of it.
func (job *featureJob) shape(op *operation, rules policy) {
	entity := job.entities.Find(op.Resource)
	var texts []string
	open := op.precedesSignIn()
	for _, requirement := range job.requirements[op] {
		texts = append(texts, requirement.text)
		if requirement.security != "" && !open {
			op.security = requirement.security
		}
		open = open || requirement.open
		op.addStatedErrors(requirement)
		op.addListing(requirement.listing)
	}
	op.description = strings.Join(texts, "\n\n")
	op.trace = ordered.Of("x-fr-id", oneOrList(op.public.GetRequirementIds()))
	if op.security == "" && !open {
		op.security = rules.security
	}
	job.addRequest(op, entity)
	job.addSuccess(op, entity)
	rules.apply(op, entity)
	job.typeFilters(op, entity)
	op.addUsualErrors()
}

// schemaOf refers to the schema of an operation's resource, or to an open one that stands in for it.
func (job *featureJob) schemaOf(op *operation, entity *pb.Entity) *ordered.Map {
	if entity != nil {
		return job.refer(entity)
	}
	name := op.Resource
	if len(name) == 0 {
		name = append(slices.Clone(op.Name), "result")
	}
	return job.derive(name.Pascal(), unspecified)
}

func unspecified() *ordered.Map { return objectSchema("The spec does not give its fields.", nil, nil) }

// derive refers to a schema that it builds the first time it is asked for.
func (job *featureJob) derive(name string, build func() *ordered.Map) *ordered.Map {
	if job.derived[name] == "" {
		job.derived[name] = job.api.addSchema(name, build())
	}
	return reference(job.derived[name])
}

func (job *featureJob) addRequest(op *operation, entity *pb.Entity) {
	needed := slices.ContainsFunc(job.requirements[op], func(e *endpoint) bool { return e.NeedsBody(op.Method, op.Path) })
	switch {
	case !op.takesBody():
	case op.Method == http.MethodPatch && op.Kind == infer.Change && entity != nil:
		op.body = job.derive(job.names[entity]+"Update", func() *ordered.Map {
			return objectSchema("The fields to change.", changeable(job.fields[entity].All), job.refer)
		})
	case op.Kind == infer.Create || op.Kind == infer.Change:
		op.body = job.schemaOf(op, entity)
	case needed || op.Kind == infer.SignIn || op.Kind == infer.SignUp:
		op.body = job.derive(op.Name.Pascal()+"Request", unspecified)
	}
}

func (job *featureJob) addSuccess(op *operation, entity *pb.Entity) {
	status := http.StatusOK
	switch {
	case op.Kind == infer.Create || op.Kind == infer.SignUp:
		status = http.StatusCreated
	case op.Method == http.MethodDelete || op.Kind == infer.SignOut:
		status = http.StatusNoContent
	}
	for _, reading := range job.requirements[op] {
		for _, stated := range reading.SuccessStatuses {
			switch {
			case len(reading.Routes) > 1 && (stated != http.StatusAccepted || op.Method == http.MethodGet):
			case slices.Contains([]int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}, stated):
				status = stated
			case op.responses[stated] == nil:
				op.respond(stated, "", reading.Requirement.GetId(), nil)
			}
		}
	}
	var schema *ordered.Map
	if status != http.StatusNoContent {
		if schema = job.schemaOf(op, entity); op.Many {
			schema = listOf(schema)
		}
	}
	op.respond(status, "", "", schema)
}

// typeFilters gives a filter the type of the field that it filters on.
func (job *featureJob) typeFilters(op *operation, entity *pb.Entity) {
	if entity == nil {
		return
	}
	for _, filter := range op.query.All {
		if field := job.fields[entity].Find(filter.Name); field != nil && field.Entity == nil && field.Type != "object" {
			filter.Type, filter.Format, filter.Enum = field.Type, field.Format, field.Enum
		}
	}
}

// addStatedErrors adds the statuses of a requirement that suit this one of its
// operations, and those that suit none of them.
func (op *operation) addStatedErrors(requirement *endpoint) {
	for _, status := range requirement.ErrorStatuses {
		if suits(status, op.Route) || !requirement.suited[status] {
			op.failOnce(status, requirement.Requirement.GetId(), infer.High)
		}
	}
}

func (op *operation) addListing(parameters fields.Set) {
	if !op.Many {
		return
	}
	for _, field := range parameters.All {
		op.query.Add(*field)
	}
}

// addUsualErrors adds what follows from an operation's form.
func (op *operation) addUsualErrors() {
	if op.body != nil {
		op.failOnce(http.StatusBadRequest, "", infer.Medium)
	}
	if op.security != "" || op.Kind == infer.SignIn {
		op.failOnce(http.StatusUnauthorized, "", infer.Medium)
	}
	if len(op.Parameters()) > 0 {
		op.failOnce(http.StatusNotFound, "", infer.Medium)
	}
}

func (op *operation) failOnce(status int, source string, confidence pb.Confidence) {
	if op.responses[status] == nil {
		op.fail(status, "", source, confidence)
	}
}

// suits reports whether a route could answer with an error status.
func suits(status int, route infer.Route) bool {
	writes := route.Method != http.MethodGet && route.Method != http.MethodHead
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return strings.Contains(route.Path, "{")
	case http.StatusConflict, http.StatusPreconditionFailed, http.StatusPreconditionRequired:
		return writes
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
		return writes && route.Method != http.MethodDelete && route.Kind != infer.Act
	}
	return true
}
