package spec

import (
	"iter"
	"strings"
)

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
