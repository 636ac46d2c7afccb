package generate

import (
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

// resource is a thing that a use case's operations answer with.
type resource struct {
	noun         english.Name
	schema       string
	fields       fields.Set
	interactions []string
}

// conditions is what the conditions of a use case or an interaction say.
type conditions struct {
	stated          bool
	security        string
	inputs, outputs []fields.Field
}

func conditionsOf(before, after []string) conditions {
	return conditions{
		stated: len(before) > 0, security: statedScheme(english.Split(strings.Join(before, ". "))),
		inputs: fields.Inputs(before), outputs: fields.Outputs(after),
	}
}

// shape gives an operation its request and its success response.
func (job *useCaseJob) shape(op *operation, interaction *pb.Interaction, shared conditions) {
	own := conditionsOf(interaction.GetPreconditions(), interaction.GetPostconditions())
	if !own.stated && (op.takesBody() || len(op.Parameters()) == 0) {
		own.stated, own.inputs = shared.stated, shared.inputs
	}
	if len(interaction.GetPostconditions()) == 0 {
		own.outputs = shared.outputs
	}
	op.security = own.security
	if op.security == "" && !op.precedesSignIn() {
		op.security = shared.security
	}
	job.shapeRequest(op, interaction, own)

	said := interaction.GetResponseDescription()
	status, schema := http.StatusOK, job.resourceSchema(op, interaction, own.outputs)
	switch words := english.Split(said); {
	case op.Kind == infer.Create || op.Kind == infer.SignUp:
		status = http.StatusCreated
	case op.Method == http.MethodDelete && (!words.Has("returns", "return", "returned", "shows", "displays") || words.Has("nothing", "no")):
		status, schema = http.StatusNoContent, nil
	case op.Many:
		schema = listOf(schema)
	}
	op.respond(status, english.Capitalize(quote(said)), "", schema)
}

func (job *useCaseJob) shapeRequest(op *operation, interaction *pb.Interaction, own conditions) {
	var inputs fields.Set
	asked := interaction.GetRequestDescription()
	named := fields.Filters(english.Split(asked))
	if op.takesBody() {
		named = fields.Outputs([]string{asked})
	}
	ownID := append(slices.Clone(op.Resource), "id").Camel()
	for _, field := range slices.Concat(named, own.inputs) {
		if inPath := len(op.Parameters()) > 0 && (field.Key == ownID || field.Key == "id"); !inPath {
			inputs.Add(field)
		}
	}
	switch {
	case !op.takesBody():
		op.query = inputs
		if len(inputs.All) == 0 && own.stated && len(op.Parameters()) == 0 && op.security == "" {
			op.Doubtful = true
			op.query.Add(fields.Field{
				Key: "filter", Name: english.Name{"filter"}, Type: "string", Source: "Stands for the preconditions, which name no data.",
			})
		}
	case len(inputs.All) > 0 || own.stated || op.Kind != infer.Act && op.Kind != infer.SignOut:
		name := job.api.addSchema(op.public.GetOperationId()+" request",
			objectSchema("What is sent in "+interaction.GetId()+".", inputs.All, nil))
		job.addSchemaRow(name, inputs.All, interaction.GetId())
		op.body = reference(name)
	}
}

// resourceSchema adds an interaction's outputs to its resource, and refers to that.
func (job *useCaseJob) resourceSchema(op *operation, interaction *pb.Interaction, outputs []fields.Field) *ordered.Map {
	r := job.resources[op.Resource.String()]
	if r == nil {
		r = &resource{noun: op.Resource, schema: job.api.addSchema(op.Resource.String(), nil)}
		r.fields.Add(*requiredFields("id")[0])
		job.resources[op.Resource.String()], job.resourceOrder = r, append(job.resourceOrder, r)
	}
	r.interactions = append(r.interactions, interaction.GetId())
	for _, field := range slices.Concat(outputs, fields.Outputs([]string{interaction.GetResponseDescription()})) {
		// A loan's "loan status" is its status.
		if rest, ok := strings.CutPrefix(field.Name.String(), r.noun.String()+" "); ok {
			field.Name = strings.Fields(rest)
			field.Key = field.Name.Camel()
		}
		r.fields.Add(field)
	}
	return reference(r.schema)
}

func (job *useCaseJob) addSchemaRow(name string, all []*fields.Field, source string) {
	keys := lists.Map(all, func(field *fields.Field) string { return field.Key })
	job.schemaRows = append(job.schemaRows, []string{name, strings.Join(keys, ", "), source})
}
