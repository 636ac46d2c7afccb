package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Operation is a method and a path.
type Operation struct {
	*openapi.Operation
	// Base is what its server puts before Path.
	Method, Path, Base string
	Parameters         []Parameter
	// Slots are the parameters of its path, in order.
	Slots []Slot
	// MediaType and Body are those of its request, and Response is the schema of its first success.
	MediaType      string
	Body, Response *schema.Schema
	// Envelope names the field of the body that holds the record, as in {"data": {…}}, if there is one.
	Envelope string
	// Resource is the one that it creates, lists, reads, updates or deletes, and Subject that of the last id in its path. Either may be nil.
	Resource, Subject *Resource
	// IsOnSelf says that it is about the signed-in user, IsElsewhere that another host serves it, and IsExcluded that it must not be sent.
	IsOnSelf, IsElsewhere, IsExcluded bool
	// IsProbed is set by a probe that looks for what it writes.
	IsProbed bool

	Lesson Lesson
	// Seen is its last successful answer in this run, or nil.
	Seen *api.Answer

	// security holds the alternatives of its own security, or else the document's.
	security openapi.Value
	// shape is its path with {} for each item, and isItem says that it ends in one.
	shape  string
	isItem bool
	// lastWords and idWords are those of the last segment of its path and of its id.
	lastWords, idWords Words
	// isStored says that the shape of the API shows its path to be a collection or an item, whatever the names suggest.
	isStored, takesPassword bool
}

// Parameter is one of an operation's, in any place.
type Parameter struct {
	Name, In, Style string
	// IsJSON says that its value is sent as JSON, and not in a style.
	Required, Explode, IsJSON bool
	Schema                    *schema.Schema
}

func (a *API) readOperation(source *openapi.Operation) *Operation {
	op := &Operation{Operation: source, Method: source.Model.GetMethod(), Path: source.Model.GetPath()}
	op.lastWords, op.idWords = WordsOf(path.Base(op.Path)), WordsOf(op.Model.GetOperationId())
	mediaType, body := a.Media(op.Get("requestBody"))
	op.MediaType, op.Body = mediaType, a.Read(body)
	if op.security = op.Get("security"); !op.security.Exists() {
		op.security = a.Root.Get("security")
	}
	op.takesPassword = RecordIn(op.Body, "password") != nil
	for _, written := range source.Parameters() {
		p := a.readParameter(written)
		op.Parameters = append(slices.DeleteFunc(op.Parameters, func(shared Parameter) bool {
			return shared.Name == p.Name && shared.In == p.In
		}), p)
	}
	for status, response := range op.Get("responses").Pairs() {
		if _, body := a.Media(response); strings.HasPrefix(status.Text(), "2") {
			op.Response = cmp.Or(op.Response, a.Read(body))
		}
	}
	a.readServer(op)
	return op
}

func (a *API) readParameter(written openapi.Value) Parameter {
	p := Parameter{Name: a.Lookup(written, "name").Text(), In: a.Lookup(written, "in").Text(), Style: a.Lookup(written, "style").Text()}
	mediaType, content := a.Media(written)
	own := *cmp.Or(a.Read(a.Lookup(written, "schema")), a.Read(content), &schema.Schema{Type: "string"})
	example := a.Lookup(written, "example")
	for _, named := range a.Lookup(written, "examples").Pairs() {
		example = cmp.Or(a.Lookup(named, "value"), example)
		break
	}
	if example.Exists() {
		own.Example = schema.Plain(example.Node)
	}
	explode, isSaid := a.Lookup(written, "explode").Bool()
	p.Required, _ = a.Lookup(written, "required").Bool()
	p.Explode = explode || !isSaid && (p.Style == "form" || p.Style == "" && strings.HasPrefix(p.In, "query"))
	p.IsJSON, p.Schema = schema.IsJSON(mediaType), &own
	return p
}

// Reply is Response, and is safe to ask of an operation that a resource lacks.
func (op *Operation) Reply() *schema.Schema {
	if op == nil {
		return nil
	}
	return op.Response
}

// Creates reports whether it is the creation of its resource.
func (op *Operation) Creates() bool { return op.Resource != nil && op == op.Resource.Create }

// Updates reports whether it is a PUT or a PATCH of an item of its resource.
func (op *Operation) Updates() bool {
	return op.Resource != nil && slices.Contains(op.Resource.Updates, op)
}

// IsItem reports whether its path ends in a parameter.
func (op *Operation) IsItem() bool { return op.isItem }

// ActsOnOwn reports whether the item in its path is of a sort that can be created.
func (op *Operation) ActsOnOwn() bool { return op.Subject != nil && op.Subject.Create != nil }

// IsSafe reports whether its method promises to change nothing.
func (op *Operation) IsSafe() bool { return egress.IsSafe(op.Method) }

// Documents reports whether it lists a status, such as "404".
func (op *Operation) Documents(status string) bool { return op.Get("responses", status).Exists() }

// Mentions reports whether the end of an operation's path or its id has one of some words.
func (op *Operation) Mentions(terms ...string) bool {
	return op.lastWords.Have(terms...) || op.idWords.Have(terms...)
}

// IsCalled reports whether an operation is what a word says, as /auth/login is and /login-banners is not.
func (op *Operation) IsCalled(terms ...string) bool {
	if op.isStored {
		return false
	}
	if slices.Contains(terms, strings.Join(op.lastWords, "")) {
		return true
	}
	// The end of a longer name is too weak a sign against a read or a creation.
	return !op.IsSafe() && !op.Documents("201") && (op.lastWords.EndIn(terms...) || op.idWords.EndIn(terms...) && !op.isPlural())
}

func (op *Operation) isPlural() bool {
	if len(op.lastWords) == 0 || op.isItem {
		return false
	}
	last := op.lastWords[len(op.lastWords)-1]
	return inflector().Singular(last) != last
}

// IsFiltered reports whether a listing needs a filter that a new item may not pass.
func (op *Operation) IsFiltered() bool {
	return slices.ContainsFunc(op.Parameters, func(p Parameter) bool {
		return p.Required && p.In == "query" && ReferenceStem(p.Name) == "" &&
			!IsPageSize(p.Name) && !text.OneOf(p.Name, "page", "offset", "skip")
	})
}
