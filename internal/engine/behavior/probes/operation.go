package probes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

type operation struct {
	*openapi.Operation
	method, path string
	parameters   []parameter
	// mediaType and body are those of its request, and response is the schema of its first success.
	mediaType      string
	body, response *schema.Schema
	// lastWords and idWords are those of the last segment of its path and of its id.
	lastWords, idWords words
	// isStored says that the shape of the API shows its path to be a collection or an item, whatever the names suggest.
	isStored bool
	// resource is the one that it creates, lists, reads, updates or deletes, and subject that of the last id in its path.
	resource, subject *resource
	takesPassword     bool
	// isLeft says that it is never sent, and isProbed that a probe looks for what it writes.
	isLeft, isProbed bool
}

type parameter struct {
	name, place string
	required    bool
	schema      *schema.Schema
}

func (d *drafter) readOperation(source *openapi.Operation) *operation {
	op := &operation{Operation: source, method: source.Model.GetMethod(), path: source.Model.GetPath()}
	op.lastWords, op.idWords = wordsOf(path.Base(op.path)), wordsOf(op.Model.GetOperationId())
	mediaType, body := d.Media(op.Get("requestBody"))
	op.mediaType, op.body = mediaType, d.Read(body)
	op.takesPassword = recordIn(op.body, "password") != nil
	for _, written := range op.Parameters() {
		own := *cmp.Or(d.Read(d.Lookup(written, "schema")), &schema.Schema{Type: "string"})
		if example := d.Lookup(written, "example"); example.Exists() {
			own.Example = schema.Plain(example.Node)
		}
		required, _ := d.Lookup(written, "required").Bool()
		op.parameters = append(op.parameters, parameter{d.Lookup(written, "name").Text(), d.Lookup(written, "in").Text(), required, &own})
	}
	for status, response := range op.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			_, body := d.Media(response)
			op.response = d.Read(body)
			break
		}
	}
	return op
}

// reply is safe to ask of an operation that a resource lacks.
func (op *operation) reply() *schema.Schema {
	if op == nil {
		return nil
	}
	return op.response
}

// creates reports whether it is the creation of its resource.
func (op *operation) creates() bool { return op.resource != nil && op == op.resource.create }

// actsOnOwn reports whether the item in its path is one that a probe can create.
func (op *operation) actsOnOwn() bool { return op.subject != nil && op.subject.create != nil }

func (op *operation) isSafe() bool { return egress.IsSafe(op.method) }

func (op *operation) documents(status string) bool { return op.Get("responses", status).Exists() }

// mentions reports whether the end of an operation's path or its id has one of some words.
func (op *operation) mentions(terms ...string) bool {
	return op.lastWords.have(terms...) || op.idWords.have(terms...)
}

// isCalled reports whether an operation is what a word says, as /auth/login is and /login-banners is not.
func (op *operation) isCalled(terms ...string) bool {
	if op.isStored {
		return false
	}
	if slices.Contains(terms, strings.Join(op.lastWords, "")) {
		return true
	}
	// The end of a longer name is too weak a sign against a read or a creation.
	return !op.isSafe() && !op.documents("201") && (op.lastWords.endIn(terms...) || op.idWords.endIn(terms...) && !op.isPlural())
}

func (op *operation) isPlural() bool {
	if len(op.lastWords) == 0 || parameterAtEnd(op.path) != "" {
		return false
	}
	last := op.lastWords[len(op.lastWords)-1]
	return inflector().Singular(last) != last
}

func (op *operation) isFiltered() bool {
	return slices.ContainsFunc(op.parameters, func(p parameter) bool {
		return p.required && p.place == "query" && referenceStem(p.name) == "" &&
			!isPageSize(p.name) && !text.OneOf(p.name, "page", "offset", "skip")
	})
}
