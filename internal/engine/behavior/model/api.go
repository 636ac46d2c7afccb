// Package model holds what is known of an HTTP API: its operations, its resources and how they refer to each other, and its ways of
// signing up and in. Read works these out from an OpenAPI document, and sends nothing. During a run, package script adds what it
// learns to each Operation (its Lesson and Seen) and Resource (its KeyFields).
package model

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// API is what a document says of an API. Its operations and resources also carry what the run has learnt.
type API struct {
	*schema.Reader
	Request *pb.ValidateBehaviorRequest
	// Operations and Resources are in the document's order.
	Operations []*Operation
	Resources  []*Resource
	// SignUp, SignIn, Me (which reads one's own account) and Leave (which deletes it) may each be nil.
	SignUp, SignIn, Me, Leave *Operation
	// Accounts is what SignUp creates. It is nil unless a new user could then sign in.
	Accounts *Resource

	// owners finds a resource by the shape of its item's path, and byStem by its folded singular.
	owners, byStem map[string]*Resource
	atShape        map[string][]*Operation
	// itemShapes holds each start of a path that ends in a parameter.
	itemShapes map[string]bool
	singulars  map[string]string
}

// Read works out a document's resources, and how they hang together.
func Read(document *openapi.Document, request *pb.ValidateBehaviorRequest) *API {
	a := &API{
		Reader: schema.NewReader(document), Request: request, owners: map[string]*Resource{}, byStem: map[string]*Resource{},
		atShape: map[string][]*Operation{}, itemShapes: map[string]bool{}, singulars: map[string]string{},
	}
	excluded := map[string]bool{}
	for _, written := range request.GetExclude() {
		method, rest, _ := strings.Cut(strings.TrimSpace(written), " ")
		excluded[strings.ToUpper(method)+" "+strings.TrimSpace(rest)] = true
	}
	for _, source := range document.Operations {
		op := a.readOperation(source)
		op.IsExcluded, a.Operations = excluded[op.Route()], append(a.Operations, op)
	}
	a.readPaths()
	a.findResources()
	a.joinCart()
	a.findAccess()
	a.relate()
	return a
}

// Find gives the first operation of some sort, or nil.
func (a *API) Find(is func(*Operation) bool) *Operation { return lists.Find(a.Operations, is) }

// Beside gives the operation with one of some methods at the same path as another, or nil.
func (a *API) Beside(op *Operation, methods ...string) *Operation {
	return lists.Find(a.atShape[op.shape], func(other *Operation) bool { return slices.Contains(methods, other.Method) })
}

// Lesson is what a run has learnt about one operation.
type Lesson struct {
	// Fixes holds, by name, how the fields and parameters that were refused are to be sent.
	Fixes map[string]Fix
	// Thrift says how much of what is optional is left out.
	Thrift Thrift
	// Needs lists the resources of which an item must exist first, though the request names none, as a cart's for an order.
	Needs []*Resource
	// NeedsGiven says that an ordinary user is refused, and the given credential is not.
	NeedsGiven bool
}

// Thrift is a degree of leaving out what is optional.
type Thrift int

// The degrees.
const (
	Generous Thrift = iota
	// NoFreeValues keeps flags, choices and prose.
	NoFreeValues
	// OnlyAName keeps a name or a title, by which to know the item again.
	OnlyAName
	OnlyRequired
)

// Fix is a way to send a field. The zero Fix is the way that its schema suggests.
type Fix struct {
	Omit, Add bool
	// JSON is its very value, and Format the format that it turned out to have.
	JSON, Format string
	// Refers is the resource whose item it names, and Form how.
	Refers *Resource
	Form   Form
	// FromItem has it repeat the field of the same name in the item that is acted on, as a version does.
	FromItem bool
}

// Form is a way to refer to an item.
type Form int

// The forms.
const (
	ByID Form = iota
	ByName
	ByPath
	ByURL
)
