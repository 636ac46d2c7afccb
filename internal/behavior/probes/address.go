package probes

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/behavior/schema"
	"github.com/specreferee/referee/internal/behavior/step"
)

// address fills an operation's path and required query. It first adds the steps that get the ids, and those that set required headers.
func (s *script) address(op *operation) string {
	declared, query := map[string]*schema.Schema{}, []string{}
	var headers []string
	for _, parameter := range op.Parameters() {
		name, place := s.Lookup(parameter, "name").Text(), s.Lookup(parameter, "in").Text()
		own := *cmp.Or(s.Read(s.Lookup(parameter, "schema")), &schema.Schema{Type: "string"})
		if example := s.Lookup(parameter, "example"); example.Exists() {
			own.Example = schema.Plain(example.Node)
		}
		switch isRequired, _ := s.Lookup(parameter, "required").Bool(); {
		case place == "path":
			declared[name] = &own
		case place == "query" && isRequired:
			query = append(query, url.QueryEscape(name)+"="+s.requiredQuery(name, &own))
		case place == "query" && own.Maximum != nil && op.resource != nil && op == op.resource.list && isPageSize(name):
			query = append(query, fmt.Sprintf("%s=%d", url.QueryEscape(name), int(min(*own.Maximum, 100))))
		case place == "header" && isRequired && !slices.Contains([]string{"authorization", "accept", "contenttype", "ifmatch"}, schema.Fold(name)):
			headers = append(headers, fmt.Sprintf("header %s: %s", name, bare(s.parameter(name, &own))))
		}
	}
	filled := s.fillPath(op.path, declared)
	s.steps = append(s.steps, headers...)
	return strings.TrimSuffix(s.base+filled+"?"+strings.Join(query, "&"), "?")
}

func (s *script) requiredQuery(name string, own *schema.Schema) string {
	if known, _ := s.referred(name); known != nil {
		return inURL(s.parameter(name, own))
	}
	return s.madeUpOnce(name, name, own)
}

func isPageSize(name string) bool {
	return slices.Contains([]string{"limit", "pagesize", "perpage", "size", "maxresults"}, schema.Fold(name))
}

// bare takes the quotes off a JSON text.
func bare(json string) string {
	if text, isText := first(step.Decode(json)).(string); isText {
		return text
	}
	return strings.Trim(json, `[]"`)
}

func first(value any, _ bool) any { return value }

// inURL writes a value for a URL. Placeholders are escaped when they are filled.
func inURL(json string) string {
	if text := bare(json); !strings.Contains(json, "{{") {
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	}
	return strings.ReplaceAll(bare(json), " ", "%20")
}

// parameter prefers what the document suggests, since a parameter chooses among things that exist.
func (s *script) parameter(name string, own *schema.Schema) string {
	if known, _ := s.referred(name); known == nil && !strings.Contains(schema.Fold(name), "idempotency") {
		for _, suggested := range append([]any{own.Default, own.Example}, own.Enum...) {
			if suggested != nil {
				return literal(suggested)
			}
		}
	}
	if own.Type == "integer" && slices.Contains([]string{"page", "offset", "skip"}, name) {
		return map[bool]string{true: "1", false: "0"}[name == "page"]
	}
	return s.sample(wish{label: s.label(name)}, name, own).json
}

// madeUpOnce gives a parameter the same value throughout the clause, so that its requests are about the same thing.
func (s *script) madeUpOnce(key, name string, own *schema.Schema) string {
	if s.madeUp[key] == "" {
		s.madeUp[key] = inURL(s.parameter(name, own))
	}
	return s.madeUp[key]
}

func (s *script) fillPath(written string, declared map[string]*schema.Schema) string {
	segments := strings.Split(written, "/")
	filled := slices.Clone(segments)
	for i, segment := range segments {
		before, rest, hasParameter := strings.Cut(segment, "{")
		name, after, _ := strings.Cut(rest, "}")
		if !hasParameter {
			filled[i] = strings.ReplaceAll(segment, " ", "%20")
			continue
		}
		own := cmp.Or(declared[name], &schema.Schema{Type: "string"})
		key := shapeOf(path.Join("/", strings.Join(segments[:i], "/"), "{id}"))
		if found := s.itemOf(s.owners[key]); found != nil {
			filled[i] = before + found.id + after
		} else {
			filled[i], s.invented = before+s.madeUpOnce(key, name, own)+after, s.invented || own.Enum == nil
		}
	}
	return strings.Join(filled, "/")
}
