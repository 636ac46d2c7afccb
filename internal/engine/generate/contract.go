package generate

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/generate/ordered"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/fields"
)

const contractVersion = "0.1.0"

// operation is an operation while it is being built.
type operation struct {
	infer.Route
	// public is its entry in the report.
	public      *pb.Operation
	description string
	// trace has the annotations that link it to its source.
	trace    *ordered.Map
	query    fields.Set
	body     *ordered.Map
	security string
	// idType is the schema of the parameter that holds its resource's id, if the source gives one.
	idType    *ordered.Map
	responses map[int]*response
	// requirements are those of a feature spec that bear on it.
	requirements []*endpoint
}

type response struct {
	descriptions []string
	schema       *ordered.Map
	// sources are the extensions or requirements that ask for it.
	sources    []string
	confidence pb.Confidence
}

// contract is an OpenAPI document while it is being built.
type contract struct {
	operations   []*operation
	operationIDs infer.Namer
	schemas      *ordered.Map
	schemaNames  infer.Namer
	// sourceKey is the annotation that holds a response's sources.
	sourceKey string
}

func newContract(sourceKey string) *contract {
	c := &contract{schemas: &ordered.Map{}, sourceKey: sourceKey}
	c.schemaNames.Take(infer.ErrorSchema)
	return c
}

func (c *contract) add(route infer.Route, summary string) *operation {
	op := &operation{Route: route, responses: map[int]*response{}, public: &pb.Operation{
		OperationId: c.operationIDs.Take(route.Name.Camel()), Method: route.Method, Path: route.Path,
		Summary: summary, MethodInference: route.Confidence,
	}}
	c.operations = append(c.operations, op)
	return op
}

// addSchema adds a schema under a name like the one given, and gives that name.
func (c *contract) addSchema(name string, schema *ordered.Map) string {
	name = c.schemaNames.Take(infer.SchemaName(name))
	c.schemas.Set(name, schema)
	return name
}

// pinIDs gives operations the ids that pins ask for, by their routes' keys. An inferred id gives way to a pinned one.
func (c *contract) pinIDs(pinned map[string]string) {
	c.operationIDs = infer.Namer{}
	for _, op := range c.operations {
		if id := pinned[op.Key()]; id != "" {
			op.public.OperationId = c.operationIDs.Take(id)
		}
	}
	for _, op := range c.operations {
		if pinned[op.Key()] == "" {
			op.public.OperationId = c.operationIDs.Take(op.Name.Camel())
		}
	}
}

// respond adds a response, or another cause to the one with that status.
func (op *operation) respond(status int, description, source string, schema *ordered.Map) *response {
	if op.responses[status] == nil {
		op.responses[status] = &response{schema: schema}
	}
	r := op.responses[status]
	r.descriptions = append(r.descriptions, cmp.Or(description, http.StatusText(status)))
	if source != "" {
		r.sources = append(r.sources, source)
	}
	return r
}

func (op *operation) fail(status int, description, source string, confidence pb.Confidence) {
	r := op.respond(status, description, source, reference(infer.ErrorSchema))
	r.confidence = max(r.confidence, confidence) // The least sure has the highest number.
}

func (op *operation) takesBody() bool {
	return op.Method == http.MethodPost || op.Method == http.MethodPut || op.Method == http.MethodPatch
}

// write adds the document to the output, with the given keys under info and at the top level.
func (c *contract) write(out *output, name string, info, extensions *ordered.Map) error {
	title := cmp.Or(quote(out.Source.GetTitle()), out.Source.GetId(), sourceName(out.Source))
	out.Contract = &pb.Contract{Path: name, Title: title, Version: contractVersion}
	document := ordered.Of("openapi", "3.1.0").
		Set("info", ordered.Of("title", title).Set("version", contractVersion).Set("x-prototype", true).Merge(info))
	c.nameGoTypes()
	paths, components := document.Child("paths"), document.Child("components")
	components.Set("schemas", c.schemas.Set(infer.ErrorSchema, errorSchema()))
	for _, op := range c.operations {
		paths.Child(op.Path).Set(strings.ToLower(op.Method), c.operationObject(op))
		if op.security != "" {
			components.Child("securitySchemes").Set(op.security, securitySchemes[op.security])
		}
		op.public.Location = &pb.Location{Path: name}
		out.Contract.Operations = append(out.Contract.Operations, op.public)
	}
	text, err := document.Merge(extensions).YAML()
	out.addFile(name, "# "+marker+"\n"+text)
	return err
}

func (c *contract) operationObject(op *operation) *ordered.Map {
	parameters := parametersOf(op)
	object := ordered.Of("operationId", op.public.GetOperationId()).
		Set("summary", op.public.GetSummary()).
		SetIf(op.description != "", "description", op.description).
		Merge(op.trace).
		Set("x-method-inference", enumWord(op.Confidence)).
		SetIf(op.Doubtful, "x-confidence", "low").
		SetIf(op.security != "", "security", []*ordered.Map{ordered.Of(op.security, []string{})}).
		SetIf(len(parameters) > 0, "parameters", parameters).
		SetIf(op.body != nil, "requestBody", ordered.Of("required", true).Set("content", asJSON(op.body)))
	responses := object.Child("responses")
	for _, status := range slices.Sorted(maps.Keys(op.responses)) {
		r := op.responses[status]
		responses.Child(strconv.Itoa(status)).
			Set("description", strings.Join(r.descriptions, "; ")).
			SetIf(len(r.sources) > 0, c.sourceKey, oneOrList(r.sources)).
			SetIf(r.confidence > infer.High, "x-error-inference", enumWord(r.confidence)).
			SetIf(r.schema != nil, "content", asJSON(r.schema))
	}
	return object
}

func parametersOf(op *operation) []*ordered.Map {
	var parameters []*ordered.Map
	for _, name := range op.Parameters() {
		schema := ordered.Of("type", "string")
		isOwn := name == "id" && len(op.Parameters()) == 1 && (op.Kind == infer.Act || strings.HasSuffix(op.Path, "}"))
		if op.idType != nil && (isOwn || name == op.Resource.Camel()+"Id") {
			schema = op.idType
		}
		parameters = append(parameters, ordered.Of("name", name).Set("in", "path").Set("required", true).Set("schema", schema))
	}
	for _, field := range op.query.All {
		parameters = append(parameters, ordered.Of("name", field.Key).Set("in", "query").
			SetIf(field.Source != "", "description", quote(field.Source)).
			Set("schema", valueSchema(field, nil)))
	}
	return parameters
}

func asJSON(schema *ordered.Map) *ordered.Map {
	return ordered.Of("application/json", ordered.Of("schema", schema))
}

func oneOrList(values []string) any {
	if len(values) == 1 {
		return values[0]
	}
	return values
}
