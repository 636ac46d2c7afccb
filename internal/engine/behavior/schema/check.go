package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/specreferee/referee/internal/spec/openapi"
)

// Check says how a value departs from a schema, or nothing if it does not. The error is for a schema that cannot be used.
func (r *Reader) Check(schema openapi.Value, value any) (departure string, err error) {
	compiled, err := r.compiler.Compile(r.register(schema))
	if err != nil {
		return "", errors.New("the schema is not valid, or refers to one that is missing; referee validate says where")
	}
	invalid, departs := errors.AsType[*jsonschema.ValidationError](compiled.Validate(value))
	if !departs {
		return "", nil
	}
	printer := message.NewPrinter(language.English)
	describe := func(cause *jsonschema.ValidationError) string {
		return strings.Join(append([]string{"$"}, cause.InstanceLocation...), ".") + ": " + cause.ErrorKind.LocalizedString(printer)
	}
	// The library finds causes in no fixed order.
	for len(invalid.Causes) > 0 {
		invalid = slices.MinFunc(invalid.Causes, func(a, b *jsonschema.ValidationError) int { return strings.Compare(describe(a), describe(b)) })
	}
	return describe(invalid), nil
}

// register hands the compiler a schema under a name of its own, so that it never follows a reference itself.
func (r *Reader) register(v openapi.Value) string {
	if r.names[v.Node] == "" {
		r.names[v.Node] = fmt.Sprintf("referee:///%d", len(r.names))
		if v.Exists() {
			_ = r.compiler.AddResource(r.names[v.Node], r.convert(v)) // The name is new and well formed.
		}
	}
	return r.names[v.Node]
}

// convert gives a schema of OpenAPI 3.0 or 3.1 as the JSON Schema of a response.
func (r *Reader) convert(v openapi.Value) any {
	if !v.IsMap() {
		return Plain(v.Node)
	}
	out := map[string]any{}
	for key, value := range v.Pairs() {
		if converted := r.convertKeyword(v, key.Text(), value); converted != nil || key.Text() == "const" {
			out[key.Text()] = converted
		}
	}
	for closed, open := range map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"} {
		if isTrue(v.Get(open)) && out[closed] != nil {
			out[open] = out[closed]
		}
	}
	if isTrue(v.Get("nullable")) {
		return orNull(out)
	}
	return out
}

// convertProperty lets an optional field of Swagger 2.0 be null, since that version has no way to say so.
func (r *Reader) convertProperty(owner openapi.Value, name string, property openapi.Value) any {
	if r.IsConverted && !slices.Contains(owner.Get("required").IDs(), name) {
		return orNull(r.convert(property))
	}
	return r.convert(property)
}

func orNull(schema any) any {
	return map[string]any{"if": map[string]any{"type": "null"}, "else": schema}
}

func (r *Reader) convertKeyword(schema openapi.Value, keyword string, value openapi.Value) any {
	switch keyword {
	case "$ref":
		return r.register(r.Target(schema))
	case "items", "additionalProperties", "unevaluatedProperties", "not", "if", "then", "else", "contains", "propertyNames":
		return r.convert(value)
	case "allOf", "anyOf", "oneOf", "prefixItems":
		// Several may fit where a discriminator chooses among them, or a format, which is not checked.
		list, mayOverlap := []any{}, schema.Get("discriminator").Exists()
		for _, item := range value.Items() {
			list, mayOverlap = append(list, r.convert(item)), mayOverlap || r.Lookup(item, "format").Exists()
		}
		if keyword == "oneOf" && mayOverlap {
			return []any{map[string]any{"anyOf": list}}
		}
		return list
	case "properties", "patternProperties", "dependentSchemas":
		object := map[string]any{}
		for name, item := range value.Pairs() {
			object[name.Text()] = r.convertProperty(schema, name.Text(), item)
		}
		return object
	case "required":
		names, _ := Plain(value.Node).([]any)
		return append([]any{}, slices.DeleteFunc(names, func(name any) bool {
			return isTrue(r.Lookup(schema.Get("properties", fmt.Sprint(name)), "writeOnly"))
		})...)
	case "pattern":
		if _, err := regexp.Compile(value.Text()); err == nil { // Go has no lookahead.
			return value.Text()
		}
	case "exclusiveMinimum", "exclusiveMaximum":
		if value.IsNumber() {
			return Plain(value.Node)
		}
	case "type", "enum", "const", "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
		"minProperties", "maxProperties", "dependentRequired":
		return Plain(value.Node)
	}
	return nil
}
