package spec

import "strings"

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
		return frontMatter{}, false
	}
	end := start
	for line := range strings.Lines(text[start:]) {
		if isFence(line) || strings.TrimRight(line, " \t\n") == "..." {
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
			if titleLines++; titleLines > maxTitleLines {
				return 0, false, false
			}
		}
	}
	return 0, false, false
}

func isFence(line string) bool {
	line = strings.TrimRight(line, " \t\n")
	return len(line) >= 3 && strings.Trim(line, "-") == ""
}

func blankLines(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// startsWithKey reports whether the first line that is no YAML comment opens a mapping.
func startsWithKey(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, _ := cutKey(line)
			return key != "" && !startsWithID(key)
		}
	}
	return false
}

// cutKey splits a line of YAML without parsing it, so that the kind of a
// broken document can still be told. An indented line has no key.
func cutKey(line string) (key, value string) {
	key, value, found := strings.Cut(narrowColons(line), ":")
	key = strings.Trim(strings.TrimRight(key, " "), `"'`)
	if !found || strings.ContainsAny(key, " \t*`[<|") {
		return "", ""
	}
	return key, strings.Trim(value, " \t\n\"'")
}

// narrowColons mends keys that end in a full-width colon. Few texts have one, and the expression is slow.
func narrowColons(text string) string {
	if !strings.Contains(text, "：") {
		return text
	}
	return wideColon().ReplaceAllString(text, "$1: ")
}
