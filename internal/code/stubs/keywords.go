package stubs

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// mention is a keyword in a comment, a string or a name.
type mention struct {
	line          int
	keyword, text string
}

// mayInvent is a cheap test for the invented list.
func mayInvent(written string) bool {
	return text.ContainsAny(written, "mock", "Mock", "MOCK", "fake", "Fake", "FAKE",
		"ummy", "DUMMY", "laceholder", "PLACEHOLDER", "stub", "Stub", "STUB")
}

// mayConfess is a cheap test for the confession list.
func mayConfess(written string) bool {
	return text.ContainsAny(written, "real", "or now", "roduction", "would", " here", "mplementation", "eplace", "demo") || mayInvent(written)
}

// markerPattern finds a marker in capitals, or in any case where it opens a comment as a label.
var markerPattern = lazy.Regexp(
	"(?:^|[^\\w.\"'`/]|//)(TODO|FIXME)(?:$|[^\\w\"'`/,])|^[\\s/*#!@]*((?i:todo|fixme))\\s*(?:[:(]|$)|@(todo)\\b")

func commentKeyword(line string) string {
	if text.ContainsAny(line, "TODO", "FIXME", "odo", "ixme") {
		if match := markerPattern().FindStringSubmatch(line); match != nil {
			return strings.ToUpper(match[1] + match[2] + match[3])
		}
	}
	if !strings.Contains(line, "mplement") && !mayInvent(line) {
		return ""
	}
	prose := words.Split(withoutQuotations(line))
	if phrase := words.Unimplemented.Find(prose); strings.Contains(phrase, "implemented") && !strings.Contains(line, "NotImplemented") {
		return phrase
	}
	if word := inventedValue(prose); word != "" {
		return word
	}
	// A comment that is hardly more than the keyword labels the code, where a longer one talks about something.
	rest := slices.DeleteFunc(prose, func(word string) bool { return words.Filler.Has(word) })
	opening := strings.TrimLeft(line, "/*#! \t")
	if len(rest) == 1 || len(rest) > 1 && strings.HasPrefix(strings.ToLower(opening), rest[0]+":") {
		return words.Invented.Find(rest[:1])
	}
	return ""
}

// withoutQuotations drops what a comment quotes, since that is talk about words.
func withoutQuotations(line string) string {
	var kept strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(line, "`", `"`), `"`) {
		if i%2 == 0 {
			kept.WriteString(part + " ")
		}
	}
	return kept.String()
}

// inventedValue gives the keyword of a phrase that names made-up data.
func inventedValue(text words.Words) string {
	for i := 1; i < len(text); i++ {
		if words.Invented.Has(text[i-1]) && words.DataNoun.Has(text[i]) {
			return text[i-1]
		}
	}
	return ""
}

func valueKeyword(written string, isString bool) string {
	if isString && text.ContainsAny(written, "ot implemented", "yet implemented") {
		return words.Unimplemented.Find(words.Split(written))
	}
	if !mayInvent(written) || len(written) > maxQuoted {
		return ""
	}
	return inventedValue(words.Split(written))
}

// mentionsIn finds the keywords of layer 1, at most one on a line.
func mentionsIn(file *syntax.File) []mention {
	var mentions []mention
	waived, seen := map[int]bool{}, map[string]bool{}
	for _, comment := range file.Comments {
		for i, line := range strings.Split(comment.Text, "\n") {
			if isWaiver(line) {
				waived[comment.Line+i] = true
			} else if keyword := commentKeyword(strings.TrimSpace(line)); keyword != "" {
				mentions = append(mentions, mention{comment.Line + i, keyword, quote(strings.Trim(line, "/*# \t\r"))})
			}
		}
	}
	if mayInvent(file.Text) || text.ContainsAny(file.Text, "ot implemented", "yet implemented") {
		file.Reader.EachValue(file, func(line int, written string, isString bool) {
			if keyword := valueKeyword(written, isString); keyword != "" && !waived[line] && (isString || !seen[written]) {
				seen[written] = true
				mentions = append(mentions, mention{line, keyword, quote(written)})
			}
		})
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return a.line - b.line })
	return slices.CompactFunc(mentions, func(a, b mention) bool { return a.line == b.line })
}
