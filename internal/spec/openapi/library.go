package openapi

import (
	"context"
	"encoding/binary"
	"errors"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/specreferee/referee/internal/base/yamltree"
)

// library has kin-openapi judge one object at a time, with the objects inside
// it cut away. Its own loader would parse the text again, stop at the first
// dangling reference, reject $anchor, and name one defect of a schema, without
// a line.
type library struct {
	ctx context.Context
	// objections holds the answer for each shape. Most objects of a contract are alike once they are cut out.
	objections map[string][]error
	// shallow and shape are reused from one object to the next.
	shallow *yamltree.Node
	shape   []byte
}

func newLibrary(ctx context.Context) *library {
	return &library{objections: map[string][]error{}, shallow: emptyMapping(), ctx: openapi3.WithValidationOptions(ctx,
		openapi3.IsOpenAPI31OrLater(),
		openapi3.EnableMultiError(),
		openapi3.SetRegexCompiler(checkPattern),
		// OpenAPI only recommends that these suit their schema.
		openapi3.DisableExamplesValidation(),
		openapi3.DisableSchemaDefaultsValidation(),
	)}
}

type validator interface {
	Validate(ctx context.Context, options ...openapi3.ValidationOption) error
}

// libraryTypes holds the kinds that have rules beyond the types of their
// fields, with the nested objects and free values that those rules look at.
var libraryTypes = map[string]struct {
	make  func() validator
	needs []string
}{
	"schema":         {func() validator { return new(openapi3.Schema) }, nil},
	"parameter":      {func() validator { return new(openapi3.Parameter) }, []string{"schema", "content"}},
	"header":         {func() validator { return new(openapi3.Header) }, []string{"schema", "content"}},
	"requestBody":    {func() validator { return new(openapi3.RequestBody) }, []string{"content"}},
	"response":       {func() validator { return new(openapi3.Response) }, nil},
	"encoding":       {func() validator { return new(openapi3.Encoding) }, nil},
	"link":           {func() validator { return new(openapi3.Link) }, nil},
	"server":         {func() validator { return new(openapi3.Server) }, []string{"variables"}},
	"securityScheme": {func() validator { return new(openapi3.SecurityScheme) }, []string{"flows"}},
	"license":        {func() validator { return new(openapi3.License) }, nil},
	"tag":            {func() validator { return new(openapi3.Tag) }, nil},
	"externalDocs":   {func() validator { return new(openapi3.ExternalDocs) }, nil},
	"discriminator":  {func() validator { return new(openapi3.Discriminator) }, nil},
}

// judge gives the library's objections to an object whose fields have the right types.
func (l *library) judge(o *object) []error {
	target, judged := libraryTypes[o.kind.name]
	if !judged {
		return nil
	}
	l.shallow.Content = l.shallow.Content[:0]
	for key, value := range o.Node.Pairs() {
		f, known := o.kind.field(key.Value)
		switch {
		case slices.Contains(target.needs, key.Value):
			l.shallow.Content = append(l.shallow.Content, key, outline(f, value))
		case known && isProse(key.Value):
			l.shallow.Content = append(l.shallow.Content, key, anyProse)
		case known && isJudged(f, key.Value):
			l.shallow.Content = append(l.shallow.Content, key, value)
		}
	}
	l.shape = appendShape(append(l.shape[:0], o.kind.name...), l.shallow)
	objections, asked := l.objections[string(l.shape)]
	if !asked {
		objections = l.ask(target.make())
		l.objections[string(l.shape)] = objections
	}
	return objections
}

func (l *library) ask(decoded validator) []error {
	err := l.shallow.Decode(decoded)
	if err == nil {
		err = decoded.Validate(l.ctx)
	}
	if several, ok := errors.AsType[openapi3.MultiError](err); ok || err == nil {
		return several
	}
	return []error{err}
}

// appendShape writes all that decoding reads of a node, so that only equal nodes give equal bytes.
func appendShape(shape []byte, node *yamltree.Node) []byte {
	shape = append(binary.AppendUvarint(append(shape, byte(node.Kind)), uint64(len(node.Value))), node.Value...)
	shape = binary.AppendUvarint(shape, uint64(len(node.Content)))
	for _, child := range node.Content {
		shape = appendShape(shape, child)
	}
	return shape
}

// isProse names the fields of which the library asks only whether they are there.
func isProse(name string) bool { return name == "description" || name == "title" }

var (
	anyProse  = &yamltree.Node{Kind: yamltree.String, Value: "text"}
	anyObject = emptyMapping()
)

func emptyMapping() *yamltree.Node { return &yamltree.Node{Kind: yamltree.Map} }

func isJudged(f field, name string) bool {
	return f.object == nil && f.scalar != "any" && f.scalar != "count" && name != "$ref" && name != "mapping"
}

// outline keeps as much of a nested object as its owner's rules look at.
func outline(f field, value *yamltree.Node) *yamltree.Node {
	if f.object.name != "schema" && f.object.name != "mediaType" {
		return value
	}
	if !f.inMap {
		return anyObject
	}
	out := emptyMapping()
	for key := range value.Pairs() {
		out.Content = append(out.Content, key, anyObject)
	}
	return out
}

// checkPattern objects only to what is broken in ECMAScript too. Go's syntax
// lacks lookaround, back-references and \u escapes, which are valid there.
func checkPattern(pattern string) (openapi3.RegexMatcher, error) {
	_, err := syntax.Parse(strings.NewReplacer("[^]", ".", "[]", ".").Replace(pattern), syntax.Perl)
	broken := []syntax.ErrorCode{
		syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen,
		syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash,
	}
	if cause, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains(broken, cause.Code) {
		return nil, err
	}
	return nil, nil
}
