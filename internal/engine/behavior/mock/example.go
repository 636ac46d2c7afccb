package mock

import (
	"cmp"
	"math"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// example gives the first example of a media type or a header, or else a value made from its schema.
func (s *server) example(holder openapi.Value) any {
	if own := s.Lookup(holder, "example"); own.Exists() {
		return schema.Plain(own.Node)
	}
	for _, named := range s.Lookup(holder, "examples").Pairs() {
		return schema.Plain(s.Lookup(named, "value").Node)
	}
	maker := &sampler{within: map[*schema.Schema]bool{}, left: 2000}
	value, _ := step.Decode(step.Encode(maker.sample(s.Read(s.Lookup(holder, "schema"))))) // A copy, since an echo changes it.
	return value
}

// sampler makes one value. Schemas may refer to themselves, and to each other many times over.
type sampler struct {
	within map[*schema.Schema]bool
	left   int
}

func (m *sampler) sample(s *schema.Schema) any {
	if m.left--; s == nil || m.within[s] || m.left < 0 {
		return nil
	}
	m.within[s] = true
	defer delete(m.within, s)
	switch {
	case s.Example != nil:
		return s.Example
	case s.Default != nil:
		return s.Default
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == "array":
		return []any{m.sample(s.Items)}
	case s.Type == "object":
		return m.object(s)
	case s.Type == "boolean":
		return true
	case s.Type == "integer", s.Type == "number":
		return step.Integer(int(math.Ceil(max(1, *cmp.Or(s.Minimum, new(1.0))))))
	}
	return cmp.Or(map[string]string{
		"date": "2020-01-01", "date-time": "2020-01-01T00:00:00Z", "email": "user@example.com", "uri": "https://example.com/",
		"uuid": "00000000-0000-4000-8000-000000000001",
	}[s.Format], "string")
}

func (m *sampler) object(s *schema.Schema) map[string]any {
	object := map[string]any{}
	for _, property := range s.Properties {
		// A listing that always had a next page would have no end.
		if !property.WriteOnly && !text.ContainsAny(strings.ToLower(property.Name), "next", "cursor", "more") {
			object[property.Name] = m.sample(property.Schema)
		}
	}
	return object
}
