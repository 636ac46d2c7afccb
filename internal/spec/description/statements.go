package description

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// maxLeadWords bounds a line that is repeated before each item of its list.
const maxLeadWords = 20

var (
	listMarker  = lazy.Regexp(`^(?:[-*+—] |[•◦▪‣●・·–] ?|\d+[.)] |\d+[．）] ?)(?:\[[ xX]\] )?`)
	sentenceEnd = lazy.Regexp(`[.!?;] |[。！？]`)
)

// passage is a paragraph or a list item, on one line.
type passage struct {
	lines []string
	item  bool
}

func (p passage) text() string { return strings.Join(p.lines, " ") }

// statements gives the sentences and list items of a text, in order.
func statements(text string) []string {
	var found []string
	for rest := passages(text); len(rest) > 0; {
		parts, count := sentences(rest[0].text()), 1
		for !rest[0].item && count < len(rest) && rest[count].item {
			count++
		}
		if last := len(parts) - 1; rest[0].item {
			parts = []string{rest[0].text()}
		} else if count > 1 && strings.HasSuffix(parts[last], ":") {
			parts = append(parts[:last], underLead(strings.TrimSuffix(parts[last], ":"), rest[1:count])...)
		} else {
			count = 1
		}
		found, rest = append(found, parts...), rest[count:]
	}
	return found
}

func passages(text string) []passage {
	var found []passage
	open := false
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(markdown.PlainSpaces(line)), " "); strings.HasSuffix(line, "：") {
			line = strings.TrimSuffix(line, "：") + ":"
		}
		marker := listMarker().FindString(line)
		switch {
		case line == marker:
		case open && marker == "" && !startsSentence(found[len(found)-1], line):
			found[len(found)-1].lines = append(found[len(found)-1].lines, line)
		default:
			found = append(found, passage{[]string{line[len(marker):]}, marker != ""})
		}
		open = line != marker
	}
	return found
}

// startsSentence tells a sentence on a line of its own from a wrapped line.
func startsSentence(before passage, line string) bool {
	words := english.Split(before.lines[len(before.lines)-1])
	last := words.At(len(words) - 1)
	return line[0] >= 'A' && line[0] <= 'Z' && (english.IsContent(last) || english.Pronoun.Has(last))
}

func sentences(text string) []string {
	var found []string
	start := 0
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if before := text[:end[0]]; !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") {
			found, start = append(found, strings.TrimRight(text[start:end[1]], "; ")), end[1]
		}
	}
	if start < len(text) {
		found = append(found, strings.TrimSpace(text[start:]))
	}
	return found
}

// underLead completes a list's items with the words that lead into it.
func underLead(lead string, items []passage) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.text()
	}
	words := english.Split(lead)
	switch last := words.At(len(words) - 1); {
	case len(words) <= maxLeadWords && (english.Modal.Has(last) || last == "to"):
		for i, text := range texts {
			texts[i] = lead + " " + lowerFirst(text)
		}
	case last == "has" || last == "have":
		return []string{lead + " " + strings.Join(texts, ", ")}
	case len(words) > 2:
		return append([]string{lead}, texts...)
	}
	return texts
}

// lowerFirst spares a word in capitals, such as GET.
func lowerFirst(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(word); english.Capitalize(lower) == word {
		return lower + text[len(word):]
	}
	return text
}
