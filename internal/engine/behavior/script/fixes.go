package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/api"
	"github.com/specreferee/referee/internal/engine/behavior/model"
	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// refusal is what an error says, less what it only echoes.
type refusal struct {
	text  string
	words model.Words
	// quoted holds the fields whose values it repeats.
	quoted []string
}

func readRefusal(answer *api.Answer) refusal {
	const longest = 4000
	var parts []string
	var add func(name string, value any)
	add = func(name string, value any) {
		items, isList := value.([]any)
		object, isObject := value.(map[string]any)
		if !isList && text.OneOf(name, "input", "url", "path", "instance", "timestamp", "type", "info", "location", "stack", "trace") {
			return
		}
		if isList || !text.OneOf(name, "", "message", "error", "detail", "code", "status", "title", "name", "description", "field", "msg") {
			parts = append(parts, name+":")
		}
		for _, item := range items {
			add("", item)
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			add(key, object[key])
		}
		if said, isText := value.(string); isText && !isList && !isObject {
			parts = append(parts, said)
		}
	}
	if add("", answer.Value); answer.Value == nil {
		parts = []string{answer.Text}
	}
	r := refusal{text: strings.Join(parts, "\n")}
	r.text = r.text[:min(len(r.text), longest)]
	r.words = model.WordsOf(r.text)
	step.EachLeaf("", answer.Sent, func(name string, leaf any) {
		if sent, _ := leaf.(string); len(sent) >= 8 && strings.Contains(r.text, sent) {
			r.quoted = append(r.quoted, name)
		}
	})
	return r
}

// isOwnReason tells a 405 that the operation itself gives from a router's or a stub's.
func (r refusal) isOwnReason() bool {
	const fewest = 4
	return len(r.words) >= fewest && !r.words.Have("method", "methods", "allowed", "supported", "implemented", "route")
}

func (r refusal) names(field string) bool {
	return slices.Contains(r.quoted, field) || r.words.Have(strings.Join(model.WordsOf(field), ""))
}

var (
	choiceList = lazy.Regexp(`(?i)(?:one of(?: the following)?(?: values)?|(?:allowed|valid|permitted|supported) ` +
		`(?:values|choices|options)(?: are)?)[\s:\[({"'\x60]*([\w.-]*\w)|(?:should be|must be|expected) ["'\x60]([\w.-]+)["'\x60]`)
	missingField = lazy.Regexp(`(?i)\b(?:data|body)\.(\w+)|(\w+)["'\x60]?(?: field| is|:\s+this field ` +
		`is|\s+field)* required|missing (?:required )?(?:field|property|parameter)s?:? ["'\x60]?(\w+)`)
)

func (m *mending) fix(op *model.Operation, name string, fix model.Fix) {
	fixes := map[string]model.Fix{}
	maps.Copy(fixes, op.Lesson.Fixes) // The lesson before the mending keeps its own.
	fix.Add = fix.Add || fixes[name].Add && !fix.Omit
	fixes[name] = fix
	op.Lesson.Fixes = fixes
}

// tryNext takes a field's next fix, if it has one left.
func (m *mending) tryNext(r *request, name string, options []model.Fix) bool {
	if _, isChosen := r.With[name]; isChosen || m.fixes[name] >= len(options) {
		return false
	}
	m.fix(r.Op, name, options[m.fixes[name]])
	m.fixes[name]++
	return true
}

// fixNamed changes each field that a refusal names, and adds those that it misses.
func (m *mending) fixNamed(r *request, said refusal) (isFixed bool) {
	op, seen := r.Op, map[string]bool{r.Op.Envelope: true}
	for _, f := range slices.Concat(r.record, r.parameters).flat() {
		if !seen[f.Name] && said.names(f.Name) {
			isFixed = m.tryNext(r, f.Name, m.options(r, f, said)) || isFixed
		}
		seen[f.Name] = true
	}
	if isFixed {
		return true
	}
	record := cmp.Or(op.Body.Property(op.Envelope), op.Body, &schema.Schema{})
	var unsent []string
	for _, p := range record.Properties {
		if !p.ReadOnly {
			unsent = append(unsent, p.Name)
		}
	}
	for _, p := range op.Parameters {
		if p.In == "query" {
			unsent = append(unsent, p.Name)
		}
	}
	for _, match := range missingField().FindAllStringSubmatch(said.text, -1) {
		if op.MediaType != "" && (record.Open || record.Properties == nil) {
			unsent = append(unsent, match[1]+match[2]+match[3])
		}
	}
	for _, name := range unsent {
		if _, isChosen := r.With[name]; !isChosen && !seen[name] && op.Lesson.Fixes[name] == (model.Fix{}) && said.names(name) {
			m.fix(op, name, model.Fix{Add: true})
			isFixed = true
		}
	}
	return isFixed
}

// fixUnnamed is for a refusal that says nothing: a required field may be a reference, or need its example.
func (m *mending) fixUnnamed(r *request) bool {
	return slices.ContainsFunc(r.record, func(f Field) bool { return m.tryNext(r, f.Name, m.suggested(r, f)) })
}

// suggested lists the fixes that the document hints at.
func (m *mending) suggested(r *request, f Field) (fixes []model.Fix) {
	own := cmp.Or(f.Schema.Items, f.Schema)
	if named := cmp.Or(m.Named(f.Name), m.KeyedBy(f.Name)); named != nil &&
		named != r.Op.Resource && own.Enum == nil && own.Type != "boolean" && own.Type != "object" {
		fixes = references(named, own)
	}
	for _, value := range []any{own.Example, own.Default} {
		if value != nil && Literal(value) != f.JSON {
			fixes = append(fixes, model.Fix{JSON: Literal(value)})
		}
	}
	return fixes
}

func references(r *model.Resource, own *schema.Schema) []model.Fix {
	switch {
	case own.Format == "uri":
		return []model.Fix{{Refers: r, Form: model.ByPath}, {Refers: r, Form: model.ByURL}}
	case own.Type == "string" && own.Format == "":
		return []model.Fix{{Refers: r, Form: model.ByName}, {Refers: r}}
	}
	return []model.Fix{{Refers: r}}
}

// options lists the fixes for a field that a refusal names, the likeliest first.
func (m *mending) options(r *request, f Field, said refusal) (fixes []model.Fix) {
	own := cmp.Or(f.Schema.Items, f.Schema)
	if match := choiceList().FindStringSubmatch(said.text); match != nil && own.Type == "string" {
		fixes = append(fixes, model.Fix{JSON: Literal(match[1] + match[2])})
	}
	if strings.HasPrefix(r.Op.MediaType, "multipart/") && own.Type == "string" && said.words.Have("file", "upload") {
		fixes = append(fixes, model.Fix{Format: "binary"})
	}
	if !f.Required && !r.Op.Lesson.Fixes[f.Name].Add {
		return append(fixes, model.Fix{Omit: true})
	}
	if it := r.subject(); it != nil && !r.isNew && model.RecordIn(it.Resource.Read.Reply(), f.Name) != nil && it.Fields.Get(f.Name) == "" {
		fixes = append(fixes, model.Fix{FromItem: true})
	}
	fixes = slices.Concat(fixes, m.suggested(r, f), plainFixes(f, own, said))
	if own.Format == "uri" || own.Type != "boolean" && said.words.Have("exist", "exists", "found", "pk") && !said.words.Have("already") {
		for _, other := range m.Resources {
			if other != r.Op.Resource && m.CanMake(other) && len(other.Create.Slots) == 0 && !other.Create.IsExcluded &&
				(own.Format == "uri" || said.words.Have(text.Fold(other.Singular))) {
				fixes = append(fixes, references(other, own)[0])
			}
		}
	}
	return fixes
}

func plainFixes(f Field, own *schema.Schema, said refusal) (fixes []model.Fix) {
	var values []string
	switch {
	case own.Enum != nil:
		// All are listed, since a list that left out the one last sent would shift under the count of tries.
		return lists.Map(own.Enum[:min(len(own.Enum), 4)], func(member any) model.Fix { return model.Fix{JSON: Literal(member)} })
	case own.Type == "boolean":
		values = []string{"true", "false"}
	case (own.Type == "integer" || own.Type == "number") && model.ReferenceStem(f.Name) == "" && !strings.Contains(f.JSON, "{{"):
		values = []string{"1", "100"}
	case own.Type == "string" || own.Type == "":
		for cue := range strings.FieldsSeq(
			"base64:byte email:email url:uri uuid:uuid future:past datetime:date-time date:date hex:color decimal:decimal") {
			if word, format, _ := strings.Cut(cue, ":"); said.words.Have(word) && format != own.Format {
				fixes = append(fixes, model.Fix{Format: format})
			}
		}
	}
	for _, value := range values {
		if value != f.JSON {
			fixes = append(fixes, model.Fix{JSON: value})
		}
	}
	return fixes
}
