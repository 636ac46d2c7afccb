package openapi

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Operation is a method under paths.
type Operation struct {
	Value
	// Model is the operation as reports show it.
	Model *pb.Operation
	// pathParameters is the list that the path's operations share.
	pathParameters Value
}

// Unread is a path item or an operation that could not be read.
type Unread struct {
	// Name is the path or the webhook's name, after the method if that is known.
	Name, Cause string
	Location    *pb.Location
}

func newOperation(path, key, value, pathParameters Value, method string) *Operation {
	inference := "CONFIDENCE_" + strings.ToUpper(value.Get("x-method-inference").Text())
	return &Operation{Value: value, pathParameters: pathParameters, Model: &pb.Operation{
		OperationId:     value.Get("operationId").Text(),
		Method:          method,
		Path:            path.Value,
		Summary:         value.Get("summary").Text(),
		InteractionId:   value.Get("x-source-interaction").Text(),
		RequirementIds:  value.Get("x-fr-id").IDs(),
		MethodInference: pb.Confidence(pb.Confidence_value[inference]),
		Location:        key.Location(),
	}}
}

// Route names the operation for people: "GET /loans/{id}".
func (o *Operation) Route() string { return o.Model.GetMethod() + " " + o.Model.GetPath() }

// Parameters gives the path's parameters and the operation's own, unresolved.
func (o *Operation) Parameters() []Value {
	var parameters []Value
	for _, list := range []Value{o.pathParameters, o.Get("parameters")} {
		for _, parameter := range list.Items() {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}

// At gives the place of one of the operation's keys, or else of the operation.
func (o *Operation) At(key string) *pb.Location {
	if node := o.Key(key); node.Exists() {
		return node.Location()
	}
	return o.Model.GetLocation()
}

// Template splits a path into its shape, "/loans/{}", and its parameters' names.
func Template(path string) (shape string, names []string) {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(path, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + path, names
		}
		out.WriteString(before + "{}")
		names, path = append(names, name), after
	}
}
