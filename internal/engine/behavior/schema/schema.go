// Package schema reads the schemas of an OpenAPI document, to make values from them and to check values against them.
package schema

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// Schema is a schema with its references followed and its allOf merged. Of
// alternatives it is the first. A nil Schema says nothing, and is safe to ask.
type Schema struct {
	Type, Format, Pattern string
	Enum                  []any
	Example, Default      any
	// Minimum and Maximum are nil where there is no bound.
	Minimum, Maximum           *float64
	OpenMinimum, OpenMaximum   bool
	MultipleOf                 float64
	MinLength, MaxLength       int
	MinItems                   int
	Items                      *Schema
	Properties                 []Property
	Required                   []string
	ReadOnly, WriteOnly, Loose bool
	// Open says that an object declares that it takes any other fields too.
	Open bool
	// Deprecated says so by its keyword or, as Swagger 2.0 has none, at the start of its description.
	Deprecated bool

	byName     map[string]*Schema
	isRequired map[string]bool
}

// Property is a named part of an object.
type Property struct {
	Name string
	*Schema
}

// Reader reads the schemas of one document, each once.
type Reader struct {
	*openapi.Document
	read map[*yamltree.Node]*Schema
	// compiler knows, by their names, the schemas that values have been checked against.
	compiler *jsonschema.Compiler
	names    map[*yamltree.Node]string
}

// NewReader starts on a document.
func NewReader(document *openapi.Document) *Reader {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	return &Reader{document, map[*yamltree.Node]*Schema{}, compiler, map[*yamltree.Node]string{}}
}

// Read gives a schema. Two references to one schema give the same pointer.
func (r *Reader) Read(v openapi.Value) *Schema {
	if v.Len() == 1 {
		v = r.Resolve(v)
	}
	if !v.IsMap() {
		return nil
	}
	if r.read[v.Node] == nil {
		r.read[v.Node] = &Schema{byName: map[string]*Schema{}, isRequired: map[string]bool{}}
		r.merge(r.read[v.Node], v, map[*yamltree.Node]bool{})
	}
	return r.read[v.Node]
}

func (r *Reader) merge(s *Schema, v openapi.Value, seen map[*yamltree.Node]bool) {
	if !v.IsMap() || seen[v.Node] {
		return
	}
	seen[v.Node] = true
	s.mergeScalars(v)
	s.Items = cmp.Or(s.Items, r.Read(v.Get("items")))
	for name, property := range v.Get("properties").Pairs() {
		if s.Property(name.Text()) == nil {
			s.byName[name.Text()] = cmp.Or(r.Read(property), &Schema{})
			s.Properties = append(s.Properties, Property{name.Text(), s.byName[name.Text()]})
		}
	}
	for _, name := range v.Get("required").Items() {
		if !s.Requires(name.Text()) {
			s.Required, s.isRequired[name.Text()] = append(s.Required, name.Text()), true
		}
	}
	r.merge(s, r.Target(v), seen)
	for _, part := range v.Get("allOf").Items() {
		r.merge(s, part, seen)
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		var options []openapi.Value
		for _, option := range v.Get(keyword).Items() {
			if r.Lookup(option, "type").Text() != "null" {
				options = append(options, option)
			}
		}
		if s.Loose = s.Loose || len(options) > 1; options != nil {
			r.merge(s, options[0], seen)
		}
	}
	if s.Type == "" && s.Properties != nil {
		s.Type = "object"
	}
}

func (s *Schema) mergeScalars(v openapi.Value) {
	types := slices.DeleteFunc(v.Get("type").IDs(), func(name string) bool { return name == "null" || name == "" })
	s.Type, s.Loose = cmp.Or(s.Type, append(types, "")[0]), s.Loose || len(types) > 1
	s.Format, s.Pattern = cmp.Or(s.Format, v.Get("format").Text()), cmp.Or(s.Pattern, v.Get("pattern").Text())
	if members, _ := Plain(v.Get("enum").Node).([]any); s.Enum == nil {
		s.Enum = slices.DeleteFunc(members, func(member any) bool { return member == nil })
	}
	if v.Get("const").Exists() {
		s.Enum = []any{Plain(v.Get("const").Node)}
	}
	examples, _ := Plain(v.Get("examples").Node).([]any)
	for _, example := range append(examples, Plain(v.Get("example").Node)) {
		if s.Example == nil {
			s.Example = example
		}
	}
	if s.Default == nil {
		s.Default = Plain(v.Get("default").Node)
	}
	bound(v, "minimum", "exclusiveMinimum", &s.Minimum, &s.OpenMinimum)
	bound(v, "maximum", "exclusiveMaximum", &s.Maximum, &s.OpenMaximum)
	step, _ := finite(v.Get("multipleOf"))
	s.MultipleOf = cmp.Or(s.MultipleOf, max(step, 0))
	for name, field := range map[string]*int{"minLength": &s.MinLength, "maxLength": &s.MaxLength, "minItems": &s.MinItems} {
		count, _ := v.Get(name).Int()
		*field = cmp.Or(*field, max(int(count), 0))
	}
	others := v.Get("additionalProperties")
	s.Open = s.Open || isTrue(others) || others.IsMap() && others.Len() == 0
	s.Deprecated = s.Deprecated || isTrue(v.Get("deprecated")) || strings.HasPrefix(strings.ToLower(v.Get("description").Text()), "deprecated")
	s.ReadOnly, s.WriteOnly = s.ReadOnly || isTrue(v.Get("readOnly")), s.WriteOnly || isTrue(v.Get("writeOnly"))
}

func isTrue(v openapi.Value) bool {
	value, _ := v.Bool()
	return value
}

// bound reads a limit in the form of OpenAPI 3.0 or 3.1.
func bound(v openapi.Value, closed, open string, limit **float64, isOpen *bool) {
	if number, is := finite(v.Get(open)); is && *limit == nil {
		*limit, *isOpen = &number, true
	}
	if number, is := finite(v.Get(closed)); is && *limit == nil {
		*limit, *isOpen = &number, isTrue(v.Get(open))
	}
}

func finite(v openapi.Value) (float64, bool) {
	number, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, false
	}
	return number, true
}

// Property finds a property by name, or gives nil.
func (s *Schema) Property(name string) *Schema {
	if s == nil {
		return nil
	}
	return s.byName[name]
}

// Requires reports whether an object must have a property.
func (s *Schema) Requires(name string) bool { return s != nil && s.isRequired[name] }

// Plain gives a node as a JSON value.
func Plain(n *yamltree.Node) any {
	truth, isBool := n.Bool()
	switch {
	case n.IsNull():
		return nil
	case isBool:
		return truth
	case n.IsNumber() && json.Valid([]byte(n.Text())):
		return json.Number(n.Text())
	case n.IsList():
		list := []any{}
		for _, item := range n.Items() {
			list = append(list, Plain(item))
		}
		return list
	case n.IsMap():
		object := map[string]any{}
		for key, value := range n.Pairs() {
			object[key.Text()] = Plain(value)
		}
		return object
	}
	return n.Value
}

// Media picks from a request body or a response the JSON form, or else the first, and gives its type and schema.
func (r *Reader) Media(holder openapi.Value) (mediaType string, schema openapi.Value) {
	for name, media := range r.Resolve(holder).Get("content").Pairs() {
		if mediaType == "" || IsJSON(name.Text()) && !IsJSON(mediaType) || name.Text() == "application/json" {
			mediaType, schema = name.Text(), media.Get("schema")
		}
	}
	return mediaType, schema
}

// IsJSON reports whether a media type is JSON or built on it.
func IsJSON(mediaType string) bool {
	bare, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	return strings.HasSuffix(strings.TrimSpace(bare), "/json") || strings.HasSuffix(strings.TrimSpace(bare), "+json")
}
