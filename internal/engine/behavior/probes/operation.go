package probes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/spec/openapi"
)

type operation struct {
	*openapi.Operation
	method, path string
	parameters   []parameter
	// security holds the alternatives of its own security, or else the document's.
	security openapi.Value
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
	if op.security = op.Get("security"); !op.security.Exists() {
		op.security = d.Root.Get("security")
	}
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

// words are those of a name or a sentence, in lower case.
type words []string

var wordStart = lazy.Regexp(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})|(\pL)(\d)`)

var word = lazy.Regexp(`[\pL\d]+`)

// wordsOf splits signIn, sign_in, sign-in and "Sign in" alike.
func wordsOf(name string) words {
	return word().FindAllString(strings.ToLower(wordStart().ReplaceAllString(name, "$1$3$5 $2$4$6")), -1)
}

// longestCompound is how many words one term may be written as, as in date_of_birth.
const longestCompound = 3

// endIn reports whether the last word, or the last few joined, are one of some terms.
func (w words) endIn(terms ...string) bool {
	for count := 1; count <= min(len(w), longestCompound); count++ {
		if slices.Contains(terms, strings.Join(w[len(w)-count:], "")) {
			return true
		}
	}
	return false
}

// have reports whether a whole word, or a few in a row, are one of some terms.
func (w words) have(terms ...string) bool {
	for end := range w {
		if w[:end+1].endIn(terms...) {
			return true
		}
	}
	return false
}

func mentions(name string, terms ...string) bool { return wordsOf(name).have(terms...) }

func endsIn(name string, terms ...string) bool { return wordsOf(name).endIn(terms...) }

// suggests also takes a word's start or end, as in "expires" and "firstname". It only chooses values, and switches nothing off.
func suggests(name string, stems ...string) bool {
	return mentions(name, stems...) || slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return text.HasAnyPrefix(word, stems...) || text.HasAnySuffix(word, stems...)
	})
}

// isEventTime tells createdAt, updated_on and the like.
func isEventTime(name string) bool {
	all := wordsOf(name)
	return len(all) > 1 && all.endIn("at", "on", "date", "time") && strings.HasSuffix(all[len(all)-2], "ed") ||
		all.endIn("createdat", "updatedat")
}
