package generate

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

// endpoint is a requirement with routes, and what it demands of each of them.
type endpoint struct {
	infer.Reading
	text, security string
	open           bool
	listing        fields.Set
	// suited has the stated error statuses that suit at least one route.
	suited map[int]bool
	// given has what it has callers send, by the noun that the list follows.
	given map[string][]*fields.Field
}

func newEndpoint(reading infer.Reading) *endpoint {
	e := &endpoint{
		Reading: reading, text: quote(reading.GetText()),
		security: statedScheme(reading.Words), open: isOpen(reading.Words), suited: map[int]bool{}, given: fields.Given(reading.Words),
	}
	readListing(&e.listing, reading.Words)
	for _, status := range reading.ErrorStatuses {
		e.suited[status] = slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return suits(status, route) })
	}
	return e
}

// excerpt shortens a long requirement where it is quoted once for each of its routes.
func excerpt(text string, routes int) string {
	const longest = 2000
	if routes == 1 || len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// prepareShapes settles the operations' ids, adds the entities' schemas, and reads the rules that shape operations.
func (job *featureJob) prepareShapes() {
	pinned, addressed := map[string]string{}, map[*pb.Entity]bool{}
	for _, route := range infer.AllRoutes(job.readings) {
		pinned[route.Key()] = cmp.Or(pinned[route.Key()], route.OperationID)
		if strings.HasSuffix(route.Path, "}") || route.Kind == infer.Create || route.Kind == infer.Act {
			addressed[job.entities.Find(route.Resource)] = true
		}
	}
	job.api.pinIDs(pinned)
	for _, entity := range job.Source.GetEntities() {
		if own := job.fields[entity]; addressed[entity] && len(own.All) > 0 && !job.hasID(entity) {
			own.All = append(requiredFields("id"), own.All...)
			own.All[0].ReadOnly = true
		}
		job.api.schemas.Set(job.api.schemaNames.Take(job.names[entity]), job.readShape(entity, addressed[entity]))
	}
	job.policy = job.readPolicy()
}

// shape gives an operation what its own requirements and the spec's rules say of it.
func (job *featureJob) shape(op *operation) {
	entity := job.entities.Find(op.Resource)
	if owner := job.ownerOf(op, nil); entity == nil && owner != nil {
		entity = job.entities.Named(slices.Concat(infer.EntityName(owner), op.Resource)) // The lines of an order are order lines.
	}
	var texts []string
	open := op.precedesSignIn()
	for _, requirement := range op.requirements {
		texts = append(texts, excerpt(requirement.text, len(requirement.Routes)))
		if requirement.security != "" && !open {
			op.security = requirement.security
		}
		open = open || requirement.open
		// A stated status goes to the operations that it suits, or to all if it suits none.
		for _, status := range requirement.ErrorStatuses {
			if suits(status, op.Route) || !requirement.suited[status] {
				op.failOnce(status, requirement.GetId(), infer.High)
			}
		}
		op.addListing(&requirement.listing)
	}
	op.description = strings.Join(texts, "\n\n")
	op.trace = ordered.Of("x-fr-id", oneOrList(op.public.GetRequirementIds()))
	if op.security == "" && !open {
		op.security = job.policy.security
	}
	result := job.addCustomaryRequest(op)
	if op.custom() == noCustom {
		job.addRequest(op, entity)
	}
	job.addSuccess(op, entity, result)
	job.policy.apply(op, entity)
	job.typeFilters(op, entity)
	op.addUsualErrors(job.policy.hasPrivileges)
	if id := job.fields[entity].Find(idName); id != nil && id.Entity == nil && !id.List && (id.Type == "string" || id.Type == "integer") {
		op.idType = valueSchema(&fields.Field{Type: id.Type, Format: id.Format}, nil)
	}
}

// addSuccess answers with the result, if there is one, or else with the resource.
func (job *featureJob) addSuccess(op *operation, entity *pb.Entity, result *ordered.Map) {
	status := http.StatusOK
	switch custom := op.custom(); {
	case custom == signIn || custom == refresh:
	case custom == forgotPassword || custom == resetPassword || custom == changePassword || op.Method == http.MethodOptions:
		status = http.StatusNoContent
	case op.Kind == infer.Create && (entity != nil || op.makesSomething()) || op.Kind == infer.SignUp:
		status = http.StatusCreated
	case op.Method == http.MethodDelete || op.Kind == infer.SignOut:
		status = http.StatusNoContent
	}
	for _, reading := range op.requirements {
		for _, stated := range reading.SuccessStatuses {
			switch {
			case len(reading.Routes) > 1 && (stated != http.StatusAccepted || op.Method == http.MethodGet):
			case slices.Contains([]int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent}, stated):
				status = stated
			case op.responses[stated] == nil:
				op.respond(stated, "", reading.GetId(), nil)
			}
		}
	}
	if status == http.StatusNoContent {
		result = nil
	} else if result == nil {
		result = job.schemaOf(op, entity)
		if op.Many {
			result = listOf(result)
		}
	}
	op.respond(status, "", "", result)
}

// makesSomething tells POST /orders from POST /chat, which only answers.
func (op *operation) makesSomething() bool {
	return english.EndsInS(op.Path) || !op.Spelled || op.custom() != noCustom ||
		slices.ContainsFunc(op.requirements, func(e *endpoint) bool { return e.Words.Has("create", "creates", "creating", "creation") })
}

// addUsualErrors adds what follows from an operation's form.
func (op *operation) addUsualErrors(hasPrivileges bool) {
	if op.body != nil || len(op.query.All) > 0 {
		op.failOnce(http.StatusBadRequest, "", infer.Medium)
	}
	if op.security != "" || op.custom() == signIn || op.custom() == refresh {
		op.failOnce(http.StatusUnauthorized, "", infer.Medium)
	}
	isForAll := slices.ContainsFunc(op.requirements, func(e *endpoint) bool { return !isForAdministrators(e.Words) })
	if op.security != "" && (hasPrivileges || !isForAll) {
		op.failOnce(http.StatusForbidden, "", infer.Medium)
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
	writes := route.Method != http.MethodGet && route.Method != http.MethodHead && route.Method != http.MethodOptions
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

// readListing adds the parameters for the searching, filtering, sorting and paging that the words state.
func readListing(query *fields.Set, words english.Words) {
	filters := fields.Filters(words)
	for _, filter := range filters {
		query.Add(filter)
	}
	if len(filters) == 0 && words.Has("search", "searching", "searchable") {
		query.Add(fields.Named(english.Name{"q"}))
	}
	if english.List("sign.sorting").In(words) {
		sort := fields.Named(english.Name{"sort"})
		sort.Enum = english.Distinct(lists.Map(fields.SortKeys(words), func(key fields.Field) string { return key.Key }))
		if len(sort.Enum) == 1 {
			sort.Enum = nil // One key is an example, or the default.
		}
		query.Add(sort)
	}
	if !english.List("sign.paging").In(words) {
		return
	}
	start, size, first := english.Name{"page"}, english.Name{"page", "size"}, 1.0
	if words.Has("offset", "offset-based") {
		start, size, first = english.Name{"offset"}, english.Name{"limit"}, 0
	}
	position := fields.Field{Key: start.Camel(), Name: start, Type: "integer", Min: &first}
	if words.Has("cursor", "cursor-based") {
		position, size = fields.Named(english.Name{"cursor"}), english.Name{"limit"}
	}
	query.Add(position)
	query.Add(fields.Field{Key: size.Camel(), Name: size, Type: "integer", Min: new(1.0)})
}

func (op *operation) addListing(parameters *fields.Set) {
	if !op.Many || parameters == nil {
		return
	}
	for _, field := range parameters.All {
		op.query.Add(*field)
	}
}

// typeFilters gives a filter the type of the field that it filters on. A filter on another entity takes its id.
func (job *featureJob) typeFilters(op *operation, entity *pb.Entity) {
	var typed fields.Set
	for _, filter := range op.query.All {
		if field := job.fields[entity].Find(filter.Name); field != nil && field.Entity == nil && field.Type != "object" {
			filter.Type, filter.Format, filter.Enum = field.Type, field.Format, field.Enum
		}
		if target := job.entities.Named(filter.Name); target != nil && target != entity && !slices.Contains(op.Query, filter.Key) {
			*filter = filter.AsID(job.fields[target])
		}
		if filter.Type == "object" {
			filter.Type = "string"
		}
		if !slices.Contains(op.Parameters(), filter.Key) {
			typed.Add(*filter)
		}
	}
	op.query = typed
}
