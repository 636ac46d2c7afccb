package parity

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/parity/shapes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

func (c *contract) bodiesOf(operation *openapi.Operation) (b shapes.Bodies) {
	jsonOf := func(holder openapi.Value, hidden string) *shapes.Shape {
		return c.shapeOf(c.Resolve(holder).Get("content", "application/json", "schema"), hidden, 0)
	}
	for status, response := range operation.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			b.Response = cmp.Or(b.Response, jsonOf(response, "writeOnly"))
		}
	}
	b.Request = jsonOf(operation.Get("requestBody"), "readOnly")
	return b
}

// shapeOf reads a schema, without the properties that are marked as hidden.
func (c *contract) shapeOf(schema openapi.Value, hidden string, depth int) *shapes.Shape {
	schema = c.Resolve(schema)
	s := &shapes.Shape{Kind: strings.Replace(schema.Get("type").Text(), "integer", "number", 1), Open: schema.Get("allOf").Exists()}
	if s.Kind == "" || depth > shapes.MaxNesting || schema.Get("oneOf").Exists() || schema.Get("anyOf").Exists() {
		return nil
	}
	s.Item, s.Open = c.shapeOf(schema.Get("items"), hidden, depth+1), s.Open || schema.Get("properties").Len() == 0
	isRequired := map[string]bool{}
	for _, name := range schema.Get("required").IDs() {
		isRequired[name] = true
	}
	for name, property := range schema.Get("properties").Pairs() {
		if isHidden, _ := c.Lookup(property, hidden).Bool(); isHidden {
			continue
		}
		m := shapes.Member{Name: name.Text(), Shape: c.shapeOf(property, hidden, depth+1)}
		if isRequired[m.Name] {
			m.Need = outline.Required
		}
		s.Fields = append(s.Fields, m)
	}
	return s
}
