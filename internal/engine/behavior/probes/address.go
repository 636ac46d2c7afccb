package probes

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// address fills an operation's path and required query. It first adds the steps that get the ids, and those that set required headers.
func (s *script) address(op *operation) string {
	declared := map[string]*schema.Schema{}
	var query, headers []string
	for _, p := range op.parameters {
		switch {
		case p.place == "path":
			declared[p.name] = p.schema
		case p.place == "query" && p.required:
			query = append(query, url.QueryEscape(p.name)+"="+s.requiredQuery(p.name, p.schema))
		case p.place == "query" && p.schema.Maximum != nil && op.resource != nil && op == op.resource.list && isPageSize(p.name):
			query = append(query, fmt.Sprintf("%s=%d", url.QueryEscape(p.name), int(min(*p.schema.Maximum, 100))))
		case p.place == "header" && p.required && !text.OneOf(text.Fold(p.name), "authorization", "accept", "contenttype", "ifmatch"):
			headers = append(headers, "header "+s.parameterName(p.name)+": "+s.headerValue(s.parameter(p.name, p.schema)))
		}
	}
	filled := s.fillPath(op.path, declared)
	s.steps = append(s.steps, headers...)
	return strings.TrimSuffix(s.base+filled+"?"+strings.Join(query, "&"), "?")
}

func (s *script) requiredQuery(name string, own *schema.Schema) string {
	if s.referred(name) != nil {
		return inURL(s.parameter(name, own))
	}
	return s.madeUpOnce(name, name, own)
}

// headerValue lets only the probes' own placeholders through.
func (s *script) headerValue(json string) string {
	if strings.Contains(json, "{{") && !strings.Contains(json, `\u007b`) {
		return bare(json)
	}
	return s.verbatim(bare(json))
}

func isPageSize(name string) bool {
	return text.OneOf(text.Fold(name), "limit", "pagesize", "perpage", "size", "maxresults")
}

// bare takes the quotes off a JSON text.
func bare(json string) string {
	value, _ := step.Decode(json)
	if text, isText := value.(string); isText {
		return text
	}
	return strings.Trim(json, `[]"`)
}

// inURL writes a value for a URL. Placeholders are escaped when they are filled.
func inURL(json string) string {
	if !strings.Contains(json, "{{") || strings.Contains(json, `\u007b`) {
		return strings.ReplaceAll(url.QueryEscape(bare(json)), "+", "%20")
	}
	return strings.ReplaceAll(bare(json), " ", "%20")
}

// parameter prefers what the document suggests, since a parameter chooses among things that exist.
func (s *script) parameter(name string, own *schema.Schema) string {
	if s.referred(name) == nil && !strings.Contains(text.Fold(name), "idempotency") {
		for _, suggested := range append([]any{own.Default, own.Example}, own.Enum...) {
			if suggested != nil {
				return literal(suggested)
			}
		}
	}
	if first := map[string]string{"page": "1", "offset": "0", "skip": "0"}[name]; first != "" && own.Type == "integer" {
		return first
	}
	return s.sample(want{label: s.label(name)}, name, own).json
}

// madeUpOnce gives a parameter the same value throughout the clause, so that its requests are about the same thing.
func (s *script) madeUpOnce(key, name string, own *schema.Schema) string {
	if s.madeUp[key] == "" {
		s.madeUp[key] = inURL(s.parameter(name, own))
	}
	return s.madeUp[key]
}

func (s *script) fillPath(written string, declared map[string]*schema.Schema) string {
	var filled strings.Builder
	written = "/" + strings.TrimPrefix(written, "/")
	for rest := written; rest != ""; {
		before, opened, hasParameter := strings.Cut(rest, "{")
		filled.WriteString(inPath(before))
		if !hasParameter {
			break
		}
		lead := written[:len(written)-len(opened)-1]
		folder, start := path.Split(lead)
		var name string
		name, rest, _ = strings.Cut(opened, "}")
		key := shapeOf(path.Join(folder, "{id}"))
		if strings.Contains(start, "{") {
			key = lead // The second parameter of {base}...{head} is no item's id.
		}
		own := cmp.Or(declared[name], &schema.Schema{Type: "string"})
		if found := s.itemOf(s.owners[key]); found != nil {
			filled.WriteString(found.id)
		} else {
			filled.WriteString(s.madeUpOnce(key, name, own))
			s.invented = s.invented || own.Enum == nil
		}
	}
	return filled.String()
}

// inPath escapes what would end a step's path, or keep it from ending.
func inPath(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`[]}"\`, r) {
			out.WriteString(url.PathEscape(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
