package behaviordoc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
)

var typeNames = map[pb.TargetType]string{
	pb.TargetType_TARGET_TYPE_API: "API", pb.TargetType_TARGET_TYPE_CLI: "CLI",
	pb.TargetType_TARGET_TYPE_WEB_APP: "web app", pb.TargetType_TARGET_TYPE_ARTIFACT: "generated artifact",
}

// TypeName gives a sort of target as a contract writes it.
func TypeName(targetType pb.TargetType) string { return typeNames[targetType] }

// ParseType reads a sort of target by the first word that names one.
func ParseType(written string) (pb.TargetType, bool) {
	lower := strings.ToLower(written)
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "api", "rest", "http", "service":
			return pb.TargetType_TARGET_TYPE_API, true
		case "cli", "command", "terminal":
			return pb.TargetType_TARGET_TYPE_CLI, true
		case "web", "webapp", "website", "browser", "ui":
			if !text.ContainsAny(lower, "web api", "web service") {
				return pb.TargetType_TARGET_TYPE_WEB_APP, true
			}
		case "artifact", "artefact", "artifacts", "generated", "file", "files":
			return pb.TargetType_TARGET_TYPE_ARTIFACT, true
		}
	}
	return pb.TargetType_TARGET_TYPE_UNSPECIFIED, false
}

var (
	urlPattern      = lazy.Regexp("(?i:https?)://[^\\s`<>\"')]*[^\\s`<>\"').,;]")
	variablePattern = lazy.Regexp(`\$\{?([A-Za-z_]\w*)|\b([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)(?:[^\w./]|\.\s|\.?$)`)
	labelPattern    = lazy.Regexp(`^([\pL /-]+?)\s*[:：]\s*`)
)

// readTarget reads the "Label: value" lines of a list item, a paragraph or a table.
func (r *reader) readTarget(block *markdown.Block) {
	if block.Kind == markdown.Grid && len(block.Children) == 2 && isHeaderOfLabels(block.Children[0]) {
		labels, values := block.Children[0].Children, block.Children[1].Children
		for i := range min(len(labels), len(values)) {
			r.setTarget(labels[i].Text.Plain, values[i].Text, nil, block.Children[1])
		}
		return
	}
	if block.Kind == markdown.Cells && len(block.Children) > 1 {
		r.setTarget(block.Children[0].Text.Plain, block.Children[1].Text, nil, block)
		return
	}
	text, starts := block.Text, []int{0}
	for _, line := range text.Lines {
		if line.Offset > 0 && labelPattern().MatchString(text.Plain[line.Offset:]) && !strings.HasPrefix(text.Plain[line.Offset:], "http") {
			starts = append(starts, line.Offset)
		}
	}
	starts = append(starts, len(text.Plain))
	for i, start := range starts[:len(starts)-1] {
		field := text.Slice(start, starts[i+1])
		if label := labelPattern().FindStringSubmatch(field.Plain); label != nil && block.Kind != markdown.Code {
			r.setTarget(label[1], field.Slice(len(label[0]), len(field.Plain)), block.Children, block)
		}
	}
	for _, child := range block.Children {
		r.readTarget(child)
	}
}

// isHeaderOfLabels tells a table with a column for each label from one with a row for each.
func isHeaderOfLabels(row *markdown.Block) bool {
	cells := row.Texts()
	_, hasValue := ParseType(cells[len(cells)-1])
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.EqualFold(cell, "type") }) && (len(cells) != 2 || !hasValue)
}

func (r *reader) setTarget(label string, value markdown.Text, below []*markdown.Block, block *markdown.Block) {
	switch label = strings.ToLower(strings.TrimRight(label, ":： ")); {
	case text.OneOf(label, "type", "target type", "product type", "kind"):
		var known bool
		if r.Target.Type, known = ParseType(value.Plain); !known {
			r.refuse(block.In(r.path), "the type must be API, CLI, web app or generated artifact, not %q", value.Plain)
		}
	case label == "url" || label == "base url" ||
		strings.HasSuffix(label, "url") && r.Target.GetUrl() == "" && urlPattern().MatchString(value.Plain):
		r.Target.Url = cmp.Or(urlPattern().FindString(value.Plain), strings.Trim(value.Plain, "`<>"))
		if !strings.Contains(r.Target.GetUrl(), ":") || strings.Contains(r.Target.GetUrl(), " ") {
			r.Target.Url = "" // "none" and the like.
		}
	case strings.Contains(label, "launch") || label == "access" || label == "command":
		r.readLaunch(value, below)
	case label == "openapi":
		r.OpenAPI = append(codeSpans(value), value.Plain)[0]
	case text.ContainsAny(label, "fixture", "credential"):
		r.readAllowed(value)
		for _, item := range below {
			r.readAllowed(item.Text)
		}
	}
}

func codeSpans(text markdown.Text) (spans []string) {
	for _, span := range text.Code {
		written := text.Plain[span.Start:span.End]
		fence := len(written) - len(strings.TrimLeft(written, "`"))
		spans = append(spans, strings.TrimSpace(written[fence:max(fence, len(written)-fence)]))
	}
	return spans
}

// readLaunch takes a command from code, or from words that are plainly one. The rest is prose, perhaps with the URL.
func (r *reader) readLaunch(value markdown.Text, below []*markdown.Block) {
	commands := codeSpans(value)
	if len(below) > 0 && below[0].Kind == markdown.Code {
		commands = append(commands, strings.TrimSpace(below[0].Text.Plain))
	}
	program, _, _ := strings.Cut(value.Plain, " ")
	runners := strings.Fields("node npm npx pnpm yarn bun deno python python3 uv uvicorn go cargo java make sh bash")
	isLoneName := program == value.Plain && program == strings.ToLower(program) && !text.OneOf(program, "", "-", "none", "n/a")
	if len(commands) == 0 && (text.HasAnyPrefix(program, "./", "/") || slices.Contains(runners, program) || isLoneName) {
		commands = []string{value.Plain}
	}
	commands = slices.DeleteFunc(commands, func(command string) bool { return text.HasAnyPrefix(command, "http://", "https://") })
	if len(commands) > 0 {
		r.Target.Launch = strings.TrimPrefix(commands[0], "$ ")
	}
	r.Target.Url = cmp.Or(r.Target.GetUrl(), urlPattern().FindString(strings.Replace(value.Plain, r.Target.GetLaunch(), "", 1)))
}

func (r *reader) readAllowed(value markdown.Text) {
	for _, match := range variablePattern().FindAllStringSubmatch(value.Plain, -1) {
		r.Variables = append(r.Variables, match[1]+match[2])
	}
	names := codeSpans(value)
	if names == nil {
		names = strings.FieldsFunc(value.Plain, func(r rune) bool { return r == ',' || r == '，' || r == '、' || r == ' ' })
	}
	for _, name := range names {
		name = strings.ReplaceAll(strings.TrimRight(name, ".;"), `\`, "/")
		isPath := len(path.Ext(name)) > 2 && len(path.Ext(name)) <= 8 ||
			value.Code != nil && (strings.Contains(name, "/") || len(path.Ext(name)) == 2)
		if isPath && !strings.ContainsAny(name, "$@={:") {
			r.Fixtures = append(r.Fixtures, path.Clean(name))
		}
	}
}
