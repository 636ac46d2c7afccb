// Package openapi reads a contract once into a tree with positions, resolves
// its references and says where it departs from OpenAPI 3.1.
package openapi

import (
	"context"
	"iter"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// Document is a loaded contract. It is safe for concurrent use.
type Document struct {
	Root Value
	// Operations are those under paths, with OpenAPI 3.2's query and additionalOperations.
	Operations []*Operation
	// Webhooks are the requests that the API sends. The path of each is its webhook's name.
	Webhooks []*Operation
	// Unread lists what may be or hold operations, and is in neither list above.
	Unread []Unread
	// Dangling lists the references that lead nowhere, first those that operations reach.
	Dangling []Dangling
	// IsConverted says that it was written as Swagger 2.0.
	IsConverted bool

	objects []*object
	targets map[*yamltree.Node]Value
}

// Value is a node with the file that it is in. As with a node, an absent value
// is safe to read.
type Value struct {
	*yamltree.Node
	file *file
}

// Get follows keys through nested mappings. It follows no reference.
func (v Value) Get(names ...string) Value { return Value{v.Node.Get(names...), v.file} }

// Key gives the node of a mapping's key, which is where people look for an entry.
func (v Value) Key(name string) Value {
	key, _ := v.Entry(name)
	return Value{key, v.file}
}

// Exists reports whether the value is present, even as null.
func (v Value) Exists() bool { return v.Node != nil }

// Pairs yields a mapping's keys and values in order.
func (v Value) Pairs() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for key, value := range v.Node.Pairs() {
			if !yield(Value{key, v.file}, Value{value, v.file}) {
				return
			}
		}
	}
}

// Items yields a list's items with their indexes.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, item := range v.Node.Items() {
			if !yield(i, Value{item, v.file}) {
				return
			}
		}
	}
}

// IDs reads an annotation that is one id, a comma-separated string or a list.
func (v Value) IDs() []string {
	var listed []string
	for _, item := range v.Items() {
		listed = append(listed, item.IDs()...)
	}
	for id := range strings.SplitSeq(v.Text(), ",") {
		if id = strings.TrimSpace(id); id != "" {
			listed = append(listed, id)
		}
	}
	return listed
}

// Location gives the value's place.
func (v Value) Location() *pb.Location {
	if v.file == nil {
		return nil
	}
	return v.Node.Location(v.file.path)
}

// Load parses a contract and those of the files that its references name.
// The error is a refusal, or the context's.
func Load(ctx context.Context, contract *pb.Document, files []*pb.Document) (*Document, error) {
	main, err := parseFile(ctx, contract)
	if err != nil {
		return nil, err
	}
	if main.root == nil {
		return nil, refusal.In(refusal.DocumentMissing, main.path, "the contract is empty; `referee generate` makes one")
	}
	if !main.root.IsMap() {
		return nil, refusal.At(refusal.DocumentMalformed, main.root.Location(main.path),
			"not an OpenAPI document: the top level must be a mapping with the keys openapi, info and paths")
	}
	return walkFile(ctx, main, files)
}

func walkFile(ctx context.Context, main *file, files []*pb.Document) (*Document, error) {
	document := &Document{Root: Value{main.root, main}, targets: map[*yamltree.Node]Value{}}
	w := &walker{ctx: ctx, document: document, resolver: newResolver(main, files), seen: map[seenKey]bool{}}
	if err := w.walkDocument(); err != nil {
		return nil, err
	}
	return document, nil
}

// Target gives what a value's own $ref names. It is absent if there is no
// reference or it dangles.
func (d *Document) Target(v Value) Value { return d.targets[v.Node] }

// Resolve follows references to the object at their end. It is absent if one dangles.
func (d *Document) Resolve(v Value) Value {
	for v.Get("$ref").IsString() {
		v = d.Target(v)
	}
	return v
}

// Lookup reads a key of an object that may be a reference. A key beside the
// $ref wins over one behind it.
func (d *Document) Lookup(v Value, name string) Value {
	for v.Exists() && !v.Get(name).Exists() {
		v = d.Target(v)
	}
	return v.Get(name)
}

func parseFile(ctx context.Context, document *pb.Document) (*file, error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	root, err := yamltree.Parse(ctx, document.GetPath(), text)
	return &file{path: document.GetPath(), root: root}, err
}

// Operation is a method under paths.
type Operation struct {
	Value
	// Model is the operation as reports show it.
	Model *pb.Operation
	// Servers holds its own servers, or else its path's. It is absent where the document's apply.
	Servers Value
	// pathParameters is the list that the path's operations share.
	pathParameters Value
}

// IsGuess reports whether generation marked it as one. Nobody has promised it, so its absence from the code fails nothing.
func (o *Operation) IsGuess() bool { return o.IsGenerated() && o.Get("x-confidence").Text() == "low" }

// IsGenerated reports whether generation wrote it. Its bodies and parameters are then guesses, even if its route is not.
func (o *Operation) IsGenerated() bool { return o.Get("x-method-inference").Exists() }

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
		RequirementIds:  servedIDs(value),
		MethodInference: pb.Confidence(pb.Confidence_value[inference]),
		Location:        key.Location(),
	}}
}

// servedIDs is empty where x-fr-id only names the nearest requirement, so that the operation is no evidence for it.
func servedIDs(operation Value) []string {
	if operation.Get("x-fr-inference").Text() == "low" {
		return nil
	}
	return operation.Get("x-fr-id").IDs()
}

// Route names the operation for people: "GET /loans/{id}".
func (o *Operation) Route() string { return o.Model.GetMethod() + " " + o.Model.GetPath() }

// Parameters gives the path's parameters and the operation's own, unresolved.
func (o *Operation) Parameters() (parameters []Value) {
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
