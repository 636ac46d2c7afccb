package main

import (
	"strings"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// schemas holds, by name, the canonical JSON form of each message and enum that a route reaches.
type schemas map[string]object

func reference(name string) object { return object{"$ref": "#/components/schemas/" + name} }

func errorSchema() object {
	text := object{"type": "string"}
	detail := object{"type": "object", "properties": object{
		"@type": text, "reason": text, "domain": text, "metadata": object{"type": "object", "additionalProperties": text},
	}}
	return object{
		"type":        "object",
		"description": "An error: a canonical gRPC code, a message, and for a refusal its reason.", "properties": object{
			"code": object{"type": "integer"}, "message": text, "details": object{"type": "array", "items": detail},
		},
	}
}

func (all schemas) message(message *protogen.Message) object {
	name := message.GoIdent.GoName
	if message.Desc.FullName() == "google.protobuf.Timestamp" {
		return object{"type": "string", "format": "date-time"}
	}
	if all[name] == nil {
		properties := object{}
		all[name] = object{"type": "object", "description": prose(message.Comments.Leading), "properties": properties}
		for _, field := range message.Fields {
			property := all.value(field)
			if field.Desc.IsMap() {
				property = object{"type": "object", "additionalProperties": property}
			} else if field.Desc.IsList() {
				property = object{"type": "array", "items": property}
			}
			property["description"], properties[field.Desc.JSONName()] = prose(field.Comments.Leading), property
		}
	}
	return reference(name)
}

func (all schemas) enum(enum *protogen.Enum) object {
	var names []string
	lines := []string{prose(enum.Comments.Leading), ""}
	for _, value := range enum.Values {
		names, lines = append(names, string(value.Desc.Name())), append(lines, "- "+string(value.Desc.Name())+": "+prose(value.Comments.Leading))
	}
	all[enum.GoIdent.GoName] = object{"type": "string", "description": strings.Join(lines, "\n"), "enum": names}
	return reference(enum.GoIdent.GoName)
}

// value gives the schema of one of a field's values.
func (all schemas) value(field *protogen.Field) object {
	switch kind := field.Desc.Kind(); {
	case field.Desc.IsMap():
		return all.value(field.Message.Fields[1])
	case field.Message != nil:
		return all.message(field.Message)
	case field.Enum != nil:
		return all.enum(field.Enum)
	case kind == protoreflect.BoolKind:
		return object{"type": "boolean"}
	case kind == protoreflect.StringKind:
		return object{"type": "string"}
	case kind == protoreflect.BytesKind:
		return object{"type": "string", "contentEncoding": "base64"}
	case kind == protoreflect.DoubleKind || kind == protoreflect.FloatKind:
		return object{"type": "number"}
	case strings.HasSuffix(kind.String(), "64"):
		return object{"type": "string", "format": "int64"}
	}
	return object{"type": "integer", "format": "int32"}
}
