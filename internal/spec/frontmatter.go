package spec

import (
	"iter"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
)

// maxTitleLines is how many lines of plain text may stand above front matter.
const maxTitleLines = 2

// frontMatter is a document cut in two. Both parts keep their line numbers,
// with empty lines in the place of the other.
type frontMatter struct {
	yaml, body string
	closed     bool
}

// cutFrontMatter finds YAML between lines of dashes, below any blank lines,
// comments and title.
func cutFrontMatter(text string) (matter frontMatter, found bool) {
	start, titled, found := frontMatterStart(text)
	if !found {
		return frontMatter{body: text}, false
	}
	end := start
	for line := range strings.Lines(text[start:]) {
		if isFence(line) || line[0] == '.' && strings.TrimSpace(line) == "..." {
			body, stop := text, end+len(line)
			// Below a title, dashes are as likely to be rules around ordinary text.
			if !titled && startsWithKey(text[start:end]) {
				body = blankLines(text[:stop]) + text[stop:]
			}
			return frontMatter{blankLines(text[:start]) + text[start:end], body, true}, true
		}
		end += len(line)
	}
	return frontMatter{blankLines(text[:start]) + text[start:], text, false}, true
}

func frontMatterStart(text string) (offset int, titled, found bool) {
	inComment, titleLines := false, 0
	for line := range strings.Lines(text) {
		offset += len(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case inComment || strings.HasPrefix(trimmed, "<!--"):
			inComment = !strings.Contains(trimmed, "-->")
		case isFence(trimmed):
			return offset, titled, true
		case trimmed == "":
		case trimmed[0] == '#':
			titled = true
		default:
			titled = true
			titleLines++
			if titleLines > maxTitleLines {
				return 0, false, false
			}
		}
	}
	return 0, false, false
}

// isFence also knows the long dash that editors make of three hyphens.
func isFence(line string) bool {
	if !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "—") {
		return false
	}
	return strings.Trim(strings.TrimRight(line, " \t\n"), "-—") == ""
}

func blankLines(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// fencedUseCase finds a use case in a document's first fenced block, as a chat
// gives it. The YAML keeps its line numbers. A spec that only shows one is none.
func fencedUseCase(text string) (yaml string, found bool) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return "", false
	}
	for start, end := range between(text, isCodeFence) {
		above, body, below := text[:start], text[start:end], text[end:]
		isUseCase := scanKeys(body).isUseCase() || strings.HasPrefix(strings.TrimSpace(body), "{") && strings.Contains(body, `"work_type"`)
		if isUseCase && !scanKeys(above).data && !statesRequirements(above+below) {
			return blankLines(above) + body, true
		}
		break
	}
	return "", false
}

// lateUseCase finds a use case's front matter below a longer preamble, or a title that is underlined with dashes.
func lateUseCase(text string) (yaml string, found bool) {
	for start, end := range between(text, isFence) {
		if above, body := text[:start], text[start:end]; scanKeys(body).isUseCase() {
			isShown := strings.Contains(above, "```") || strings.Contains(above, "~~~") || scanKeys(above).data || statesRequirements(above)
			return blankLines(above) + body, !isShown
		}
	}
	return "", false
}

func statesRequirements(text string) bool {
	return citedID().MatchString(text) || obligation().MatchString(text)
}

// between yields the offsets of what follows each fence, up to the next one or the end.
func between(text string, isBorder func(line string) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, offset := -1, 0
		for line := range strings.Lines(text) {
			if isBorder(line) {
				if start >= 0 && !yield(start, offset) {
					return
				}
				start = offset + len(line)
			}
			offset += len(line)
		}
		if start >= 0 {
			yield(start, offset)
		}
	}
}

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
