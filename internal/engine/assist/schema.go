package assist

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The answers' JSON schemas are written as text, since the order of properties matters: a server that follows a
// schema has the model write them in that order, and it must name a requirement before it can say what that needs.

const (
	aString  = `{"type":"string"}`
	anInt    = `{"type":"integer"}`
	aBoolean = `{"type":"boolean"}`
)

// object takes pairs of names and schemas. Strict mode wants it closed, with every property required.
func object(pairs ...string) string {
	var names, properties []string
	for pair := range slices.Chunk(pairs, 2) {
		names, properties = append(names, pair[0]), append(properties, fmt.Sprintf("%q:%s", pair[0], pair[1]))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
		strings.Join(properties, ","), asJSON(names))
}

func listOf(items string) string { return `{"type":"array","items":` + items + `}` }

// oneOf allows any string where there is none to choose from.
func oneOf(values ...string) string {
	if len(values) == 0 {
		return aString
	}
	return `{"type":"string","enum":` + asJSON(values) + `}`
}

func pinsSchema(requirementIDs []string) string {
	operation := object("method", oneOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"), "path", aString,
		"operation_id", aString, "statuses", listOf(anInt))
	field := object("name", aString, "type", aString, "values", listOf(aString), "required", aBoolean, "read_only", aBoolean)
	return object(
		"proposals", listOf(object("requirement", oneOf(requirementIDs...), "kind", oneOf("endpoint", "rule"), "operations", listOf(operation))),
		"entities", listOf(object("name", aString, "spec_name", aString, "fields", listOf(field))))
}

func stepsSchema(clauseIDs []string) string {
	return object("drafts", listOf(object("clause", oneOf(clauseIDs...), "steps", listOf(aString))))
}

// asJSON writes one of this package's own values, none of which can fail.
func asJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n")
}
