package parity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/syntax"
)

// shape is the JSON form of a type. A nil shape is not known, and agrees with any.
type shape struct {
	// kind is one of JSON's names for types.
	kind string
	// source is the class that declares it, if one does.
	source *class
	fields []member
	item   *shape
	// open says that it may have more fields than those listed.
	open bool
	// foldsCase says that it is read whatever the letter case of its names, as in Go.
	foldsCase bool
}

type member struct {
	name  string
	shape *shape
	need  need
}

// bodies are the shapes of a request and of its successful response.
type bodies struct{ request, response *shape }

const maxNesting = 3

func kindNamed(name string) string {
	switch bare := strings.TrimRight(strings.ToLower(name), "0123456789"); {
	case oneOf(bare, "string", "str", "emailstr", "httpurl", "uuid"):
		return "string"
	case oneOf(bare, "number", "int", "uint", "float", "integer", "long", "double", "short", "i", "u", "f", "usize") && len(name) > 1:
		return "number"
	case oneOf(bare, "bool", "boolean"):
		return "boolean"
	}
	return ""
}

func (p *program) shapeOfType(typ *expr, depth int) *shape {
	if typ == nil || depth > maxNesting {
		return nil
	}
	values := p.eval(typ, nil)
	switch v := values[0]; {
	case len(values) > 1:
	case v.kind == library && kindNamed(v.name()) != "":
		return &shape{kind: kindNamed(v.name())}
	case v.kind == sequence && len(v.items) == 1 && v.items[0].name() != "byte":
		return &shape{kind: "array", item: p.shapeOfType(v.items[0], depth)}
	case v.kind == generic && len(v.items) > 0 && oneOf(v.of.name(), "list", "List", "Sequence", "Array", "Vec", "Set", "set", "Collection"):
		return &shape{kind: "array", item: p.shapeOfType(v.items[0], depth)}
	case v.kind == generic && len(v.items) > 0 && oneOf(v.of.name(), "Optional", "Option", "Promise", "Annotated", "ResponseEntity", "Mono", "Json", "Result", "Readonly"):
		return p.shapeOfType(v.items[0], depth)
	case v.kind == generic && v.of.kind == unknown && len(v.items) > 0: // A Rust tuple ends in the body.
		return p.shapeOfType(v.last(), depth)
	case v.kind == declared:
		return p.shapeOfClass(v.class, depth)
	}
	return nil
}

func (p *program) shapeOfClass(c *class, depth int) *shape {
	s := &shape{kind: "object", source: c, foldsCase: c.file.language == syntax.Go}
	seen := map[string]bool{}
	for _, owner := range p.lineage(c) {
		if owner.custom || p.methods[memberKey{owner, "MarshalJSON"}] != nil || p.methods[memberKey{owner, "UnmarshalJSON"}] != nil {
			return nil
		}
		for _, base := range owner.bases {
			if v := p.first(base, nil); v.class == nil && !oneOf(v.name(), "BaseModel", "SQLModel", "TypedDict") {
				s.open = true
			}
		}
		for _, f := range owner.fields {
			if !seen[f.name] {
				seen[f.name] = true
				s.fields = append(s.fields, member{f.name, p.shapeOfType(f.typ, depth+1), f.need})
			}
		}
	}
	if len(s.fields) == 0 {
		return nil
	}
	return s
}

func (s *shape) has(name string) bool {
	return slices.ContainsFunc(s.fields, func(m member) bool { return m.name == name })
}

// shapeOfValue gives the shape of what is sent: its declared type, or else what a literal shows.
func (p *program) shapeOfValue(v *value, depth int) *shape {
	switch {
	case v == nil || depth > maxNesting || v.unsure:
		return nil
	case v.as != nil && (v.kind != record || p.classOf(*v) != nil):
		return p.shapeOfType(v.as, depth)
	case v.isText():
		return &shape{kind: "string"}
	case v.kind == numeric:
		return &shape{kind: "number"}
	case v.kind == boolean:
		return &shape{kind: "boolean"}
	case v.kind != record || len(v.items) == 0:
		return nil
	}
	// Fields may be added to a literal that is kept in a variable.
	s := &shape{kind: "object", open: p.amended[v.expr]}
	for _, item := range v.items {
		if item.key == spread {
			s.open = true
		} else if values := p.eval(item, v.env); len(values) == 1 {
			s.fields = append(s.fields, member{item.key, p.shapeOfValue(&values[0], depth+1), required})
		} else {
			s.fields = append(s.fields, member{name: item.key})
		}
	}
	return s
}

func (c *contract) bodiesOf(operation *openapi.Operation) (b bodies) {
	jsonOf := func(holder openapi.Value, hidden string) *shape {
		return c.shapeOf(c.Resolve(holder).Get("content", "application/json", "schema"), hidden, 0)
	}
	for status, response := range operation.Get("responses").Pairs() {
		if strings.HasPrefix(status.Text(), "2") {
			b.response = cmp.Or(b.response, jsonOf(response, "writeOnly"))
		}
	}
	b.request = jsonOf(operation.Get("requestBody"), "readOnly")
	return b
}

// shapeOf reads a schema, without the properties that are marked as hidden.
func (c *contract) shapeOf(schema openapi.Value, hidden string, depth int) *shape {
	schema = c.Resolve(schema)
	s := &shape{kind: strings.Replace(schema.Get("type").Text(), "integer", "number", 1), open: schema.Get("allOf").Exists()}
	if s.kind == "" || depth > maxNesting || schema.Get("oneOf").Exists() || schema.Get("anyOf").Exists() {
		return nil
	}
	s.item, s.open = c.shapeOf(schema.Get("items"), hidden, depth+1), s.open || schema.Get("properties").Len() == 0
	isRequired := map[string]bool{}
	for _, name := range schema.Get("required").IDs() {
		isRequired[name] = true
	}
	for name, property := range schema.Get("properties").Pairs() {
		if isHidden, _ := c.Lookup(property, hidden).Bool(); isHidden {
			continue
		}
		m := member{name: name.Text(), shape: c.shapeOf(property, hidden, depth+1)}
		if isRequired[m.name] {
			m.need = required
		}
		s.fields = append(s.fields, m)
	}
	return s
}
