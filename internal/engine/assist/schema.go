package assist

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The answers' JSON schemas are written as text, since the order of properties matters: a server that follows a
// schema has the model write them in that order, and it must name a requirement before it can say what that needs.

const aBoolean = `{"type":"boolean"}`

// dialect says whether a schema bounds its lists and strings. Without bounds a small model
// repeats itself until its context is full, but some endpoints refuse their keywords.
type dialect bool

const (
	plain   dialect = false
	bounded dialect = true
)

func (d dialect) typed(name, bounds string) string {
	if d == plain {
		return `{"type":` + name + `}`
	}
	return `{"type":` + name + `,` + bounds + `}`
}

func (d dialect) list(items string, least, most int) string {
	return d.typed(`"array","items":`+items, fmt.Sprintf(`"minItems":%d,"maxItems":%d`, least, most))
}

func (d dialect) matching(pattern string) string {
	return d.typed(`"string"`, `"pattern":`+asJSON("^"+pattern+"$"))
}

func (d dialect) text(longest int) string {
	return d.typed(`"string"`, fmt.Sprintf(`"maxLength":%d`, longest))
}

// object takes pairs of names and schemas. Strict mode wants it closed, with every property required.
func object(pairs ...string) string {
	var names, properties []string
	for pair := range slices.Chunk(pairs, 2) {
		names, properties = append(names, pair[0]), append(properties, fmt.Sprintf("%q:%s", pair[0], pair[1]))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
		strings.Join(properties, ","), asJSON(names))
}

// oneOf allows any string where there is none to choose from.
func oneOf(values ...string) string {
	if len(values) == 0 {
		return `{"type":"string"}`
	}
	return `{"type":"string","enum":` + asJSON(values) + `}`
}

func (d dialect) pins(requirementIDs, entityNames []string) string {
	const (
		name                          = `[A-Z][A-Za-z0-9]{0,40}`
		mostStatuses, mostNewEntities = 12, 4
		longestValue                  = 60
	)
	operation := object("method", oneOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"),
		"path", d.matching(`(/[A-Za-z0-9_.:@~${}-]{0,40}){1,10}`), "operation_id", d.matching(`[a-z][A-Za-z0-9]{0,60}`),
		"statuses", d.list(d.typed(`"integer"`, `"minimum":200,"maximum":599`), 0, mostStatuses))
	proposal := func(kinds string, least, most int) string {
		return object("requirement", oneOf(requirementIDs...), "kind", kinds, "operations", d.list(operation, least, most))
	}
	either, specName := proposal(oneOf("endpoint", "rule"), 0, 0), oneOf()
	if d == bounded {
		either = `{"anyOf":[` + proposal(oneOf("endpoint"), 1, mostOperations) + "," + proposal(oneOf("rule"), 0, 0) + `]}`
		specName = oneOf(append(entityNames, "")...)
	}
	field := object("name", d.matching(`[A-Za-z_][A-Za-z0-9_-]{0,40}`),
		"type", d.matching(`(string|integer|number|boolean|object|date|date-time|email|uri|uuid|`+name+`)(\[\])?`),
		"values", d.list(d.text(longestValue), 0, mostValues), "required", aBoolean, "read_only", aBoolean)
	entity := object("name", d.matching(name), "spec_name", specName, "fields", d.list(field, 1, mostFields))
	open := len(requirementIDs)
	return object("proposals", d.list(either, open, open), "entities", d.list(entity, 0, len(entityNames)+mostNewEntities+open/4))
}

func (d dialect) steps(clauseIDs []string) string {
	const longest = 500
	return object("drafts", d.list(object("clause", oneOf(clauseIDs...), "steps", d.list(d.text(longest), 0, mostSteps)), 0, len(clauseIDs)))
}

// asJSON writes one of this package's own values, none of which can fail.
func asJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n")
}
