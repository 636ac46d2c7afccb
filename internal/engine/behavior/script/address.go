package script

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// locate fills a request's path and query, after the steps that get its ids.
func (s *Script) locate(r *request) string {
	s.focus(r.Item)
	w, slots := want{request: r}, r.Op.Slots
	var segments, query []string
	for segment := range strings.SplitSeq(strings.TrimPrefix(r.Op.Path, "/"), "/") {
		shape, _ := openapi.Template(segment)
		parts := strings.Split(shape, "{}")
		filled := inPath(parts[0])
		for _, part := range parts[1:] {
			filled, slots = filled+s.fill(w, slots[0])+inPath(part), slots[1:]
		}
		segments = append(segments, filled)
	}
	for _, p := range r.Op.Parameters {
		_, isChosen := r.Query[p.Name]
		isWanted := (p.Required || r.Op.Lesson.Fixes[p.Name].Add) && !isChosen
		switch {
		case strings.HasPrefix(p.In, "query") && isWanted:
			query = append(query, inQuery(p, s.parameter(w, p))...)
		case p.In == "query" && !isChosen && p.Schema.Maximum != nil &&
			r.Op.Resource != nil && r.Op == r.Op.Resource.List && model.IsPageSize(p.Name):
			query = append(query, fmt.Sprintf("%s=%d", url.QueryEscape(p.Name), int(min(*p.Schema.Maximum, 100))))
		case p.In == "header" && isWanted && !text.OneOf(text.Fold(p.Name), "authorization", "accept", "contenttype", "ifmatch"):
			r.headers = append(r.headers, "header "+s.parameterName(p.Name)+": "+joined(p, s.parameter(w, p), ",", s.headerValue))
		case p.In == "cookie" && isWanted:
			r.headers = append(r.headers, "cookie "+s.parameterName(p.Name)+" = "+joined(p, s.parameter(w, p), ",", s.headerValue))
		}
	}
	return strings.TrimSuffix(r.Op.Base+"/"+strings.Join(segments, "/")+"?"+strings.Join(append(query, r.chosenQuery()...), "&"), "?")
}

func (r *request) chosenQuery() (query []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		p := lists.Find(r.Op.Parameters, func(p model.Parameter) bool { return p.In == "query" && p.Name == name })
		f := Field{JSON: r.Query[name]}
		if value, isJSON := step.Decode(f.JSON); isJSON && !strings.Contains(f.JSON, "{{") {
			f = fieldOf(name, value)
		}
		if p.Name = name; f.JSON != "" {
			query = append(query, inQuery(p, f)...)
		}
	}
	return query
}

// fill gives what stands for a path parameter.
func (s *Script) fill(w want, slot model.Slot) string {
	var f Field
	if it := s.itemFor(w.request, slot); it != nil && len(it.Keys) > 0 {
		f.JSON, w.items = it.Keys[min(slot.Key, len(it.Keys)-1)], append(w.items, it)
		w.isGuess = w.isGuess || slot.IsGuess || it.Resource.HasOddKeys
	} else {
		f = s.parameter(w, slot.Parameter)
		w.isGuess = w.isGuess || slot.Schema.Enum == nil
	}
	switch name := url.QueryEscape(slot.Name); {
	case slot.Style == "label" && slot.Explode:
		return "." + joined(slot.Parameter, f, ".", inURL)
	case slot.Style == "label":
		return "." + joined(slot.Parameter, f, ",", inURL)
	case slot.Style == "matrix" && slot.Explode && f.Fields != nil:
		return ";" + joined(slot.Parameter, f, ";", inURL)
	case slot.Style == "matrix" && slot.Explode:
		return ";" + name + "=" + joined(slot.Parameter, f, ";"+name+"=", inURL)
	case slot.Style == "matrix":
		return ";" + name + "=" + joined(slot.Parameter, f, ",", inURL)
	}
	return joined(slot.Parameter, f, ",", inURL)
}

func inQuery(p model.Parameter, f Field) []string {
	name := url.QueryEscape(p.Name)
	switch {
	case p.IsJSON && p.In == "querystring":
		return []string{escaped(f.JSON)}
	case p.IsJSON:
		return []string{name + "=" + escaped(f.JSON)}
	case p.Style == "deepObject":
		return lists.Map(f.Fields, func(own Field) string { return url.QueryEscape(p.Name+"["+own.Name+"]") + "=" + inURL(own.JSON) })
	case p.Explode && f.Fields != nil:
		return []string{joined(p, f, "&", inURL)}
	case p.Explode:
		return []string{name + "=" + joined(p, f, "&"+name+"=", inURL)}
	}
	return []string{name + "=" + joined(p, f, cmp.Or(map[string]string{"spaceDelimited": "%20", "pipeDelimited": "%7C"}[p.Style], ","), inURL)}
}

// joined writes a list's items, or an object's names and values.
func joined(p model.Parameter, f Field, separator string, write func(json string) string) string {
	parts := lists.Map(f.Items, func(item Field) string { return write(item.JSON) })
	for _, own := range f.Fields {
		if parts = append(parts, write(Literal(own.Name)), write(own.JSON)); p.Explode {
			parts = append(parts[:len(parts)-2], strings.Join(parts[len(parts)-2:], "="))
		}
	}
	if len(parts) == 0 || p.IsJSON {
		return write(f.JSON)
	}
	return strings.Join(parts, separator)
}

// headerValue lets only the probes' own placeholders through.
func (s *Script) headerValue(json string) string {
	if strings.Contains(json, "{{") && !strings.Contains(json, `\u007b`) {
		return bare(json)
	}
	return s.verbatim(bare(json))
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
	if strings.Contains(json, `\u007b`) {
		return strings.ReplaceAll(url.QueryEscape(bare(json)), "+", "%20")
	}
	return escaped(bare(json))
}

var placeholderOrNot = lazy.Regexp(`(?s)\{\{[\w.:-]+\}\}|.`)

func escaped(text string) string {
	return placeholderOrNot().ReplaceAllStringFunc(text, func(part string) string {
		if strings.HasPrefix(part, "{{") {
			return part
		}
		return strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	})
}

// parameter prefers what the document suggests, since a parameter chooses among things that exist.
// It keeps its value throughout the clause, so that the requests are about the same thing.
func (s *Script) parameter(w want, p model.Parameter) (f Field) {
	own, fix := p.Schema, w.Op.Lesson.Fixes[p.Name]
	defer func() { w.parameters = append(w.parameters, f) }()
	key, isFixed := fmt.Sprint(p.In, p.Name, own.Type, fix), s.referred(w, p.Name, own) == nil &&
		!strings.Contains(text.Fold(p.Name), "idempotency")
	if f = s.madeUp[key]; f.JSON != "" && isFixed {
		return f
	}
	suggested := lists.Find(append([]any{own.Default, own.Example}, own.Enum...), func(value any) bool { return value != nil })
	if first := map[string]int{"page": 1, "offset": 0, "skip": 0}; suggested == nil &&
		own.Type == "integer" && text.OneOf(p.Name, "page", "offset", "skip") {
		suggested = first[p.Name]
	}
	if f = fieldOf(p.Name, suggested); suggested == nil || !isFixed || fix != (model.Fix{Add: fix.Add}) {
		w.label = s.Label(p.Name)
		f = s.sample(w, p.Name, own)
	}
	f.Required, f.Schema = true, own
	s.madeUp[key] = f
	return f
}

// inPath escapes what would end a step's path, or keep it from ending.
func inPath(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`[]{}"\`, r) {
			out.WriteString(url.PathEscape(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
