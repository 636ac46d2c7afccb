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
			if titleLines++; titleLines > maxTitleLines {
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
