package spec

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
)

// topKeys is what the outermost keys of some YAML say about it.
type topKeys struct {
	data     bool // It is a use case or an OpenAPI document, so no feature spec.
	workType bool
	doubtful bool // It says "confidence: low".
	title    string
}

func (k topKeys) isUseCase() bool { return k.data && k.workType }

// scanKeys reads YAML by lines, so that the kind of a broken document can still be told.
func scanKeys(yaml string) topKeys {
	var keys topKeys
	var saysUseCase, saysInteractions bool
	first := firstLine(yaml)
	margin := first[:len(first)-len(strings.TrimLeft(first, " "))]
	for line := range strings.Lines(yaml) {
		if isCodeFence(line) {
			break
		}
		if line = strings.TrimPrefix(line, margin); line == "" || line[0] <= ' ' || line[0] == '-' {
			continue
		}
		// Prose may say "Interactions:" too, so other spellings count only together.
		switch key, value := cutKey(line); text.Fold(key) {
		case "interactions", "basicflow":
			saysInteractions, keys.data = true, keys.data || key == "interactions" || key == "basic_flow"
		case "openapi", "swagger":
			keys.data = keys.data || key == strings.ToLower(key) && text.HasAnyPrefix(value, "3.", "2.")
		case "worktype":
			saysUseCase, keys.workType = strings.HasPrefix(enumValue(value), useCaseWorkType), keys.workType || key == "work_type"
			keys.data = keys.data || saysUseCase && key == "work_type"
		case "confidence":
			keys.doubtful = strings.EqualFold(value, "low")
		case "title":
			keys.title = value
		}
	}
	if saysUseCase && saysInteractions {
		keys.data, keys.workType = true, true
	}
	return keys
}

func isCodeFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// firstLine gives the first line that is not blank and no YAML comment.
func firstLine(yaml string) string {
	for line := range strings.Lines(yaml) {
		if words := strings.TrimSpace(line); words != "" && words[0] != '#' {
			return line
		}
	}
	return ""
}

// startsWithKey reports whether a text opens with a mapping.
func startsWithKey(yaml string) bool {
	key, _ := cutKey(strings.TrimSpace(firstLine(yaml)))
	return key != "" && !strings.Contains(key, " ") && !startsWithID(key)
}

func cutKey(line string) (key, value string) {
	end := strings.IndexAny(line, ":：")
	if end < 0 || strings.ContainsAny(line[:end], "\t*`[<|") {
		return "", ""
	}
	return strings.Trim(line[:end], ` "'`), strings.Trim(strings.TrimLeft(line[end:], ":："), " \t\n\"'")
}
