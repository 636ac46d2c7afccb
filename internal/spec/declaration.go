package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/ids"
)

// The forms of an id: FR-001, FR-001a, FR-AUTH-01, FR1, FR-1.1, FR-A1, FR-1-NEW.
// Editors also write other hyphens in one, or a dash before its number.
const (
	idNumber     = `(?:[-‑‐–_][A-Z][A-Z0-9]*)*?[-‑‐–_]?[A-Z]{0,8}\d+[a-zA-Z]?(?:[-‑.]\d+[a-z]?|\.[a-z]\b|[-‑][a-z]\b|[-‑][A-Z]+\d*\b)*`
	functionalID = `(?:[A-Z]{2,8}[-‑])?(?:FR|REQ|RF|[fF]r[-‑]|[rR]eq[-‑])` + idNumber
	// maxIDLength bounds what is searched for an id at the start of a text.
	maxIDLength = 80
)

var (
	leadingID = lazy.Regexp(`^(?:(` + functionalID + `)|[A-Z]{1,8}` + idNumber + `)\b`)
	citedID   = lazy.Regexp(`\b` + functionalID + `\b`)
	// itemDecoration is a checkbox, an emoji, a bracket or the like before an item's words.
	itemDecoration = lazy.Regexp("^(?:\\[[ xX]\\] |\\d+(?:\\.\\d+)*[a-z]?\\.? |[^\\pL\\pN(（\"“'→])*")
	annotation     = lazy.Regexp(`^ ?(?:\([^()]*\)|（[^（）]*）|\[[^\[\]]*\])`)
	separator      = lazy.Regexp(`^ ?(?:[:：]|[.)] |[–—]|--? |\.$)`)
	// moreIDs follows an id that is one of a list or a range.
	moreIDs = lazy.Regexp(`^(?:[ ,、/&~〜…–—+.-]|and |to |through )*` + functionalID + `(?:$|[ ,、]*[:：,、/)]| and )`)
)

// declaration is a text that starts with an id.
type declaration struct {
	id, text   string
	notes      []string // Annotations between the id and the text, such as "(P1)".
	functional bool     // The id is of a kind that only functional requirements have.
	marked     bool     // Punctuation or bold type sets the id apart from the text.
}

func startsWithID(text string) bool {
	head := text[:min(len(text), maxIDLength)]
	if !strings.ContainsAny(head, "0123456789") {
		return false
	}
	match := leadingID().FindStringSubmatch(head)
	return match != nil && match[1] != ""
}

// parseDeclaration is false for a sentence that merely begins with an id.
func parseDeclaration(text markdown.Text) (declaration, bool) {
	head := text.Plain[:min(len(text.Plain), maxIDLength)]
	if !strings.ContainsAny(head, "0123456789") {
		return declaration{}, false
	}
	start := len(itemDecoration().FindString(head))
	match := leadingID().FindStringSubmatch(head[start:])
	if match == nil {
		return declaration{}, false
	}
	d := declaration{id: ids.PlainHyphens(strings.ReplaceAll(match[0], "–", "-")), functional: match[1] != "" && !isQualityID(match[0])}
	after := text.Plain[start+len(match[0]):]
	rest := strings.TrimLeft(after, "]`】~")
	if moreIDs().MatchString(rest[:min(len(rest), maxIDLength)]) {
		return declaration{}, false
	}
	bold := len(text.Strong) > 0 && text.Strong[0].Start <= start && text.Strong[0].End > start
	rest, d.notes, d.marked = cutSeparator(rest)
	d.text = strings.TrimSpace(rest)
	if d.marked {
		return d, true
	}
	first, _ := utf8.DecodeRuneInString(d.text)
	d.marked = bold && !unicode.IsLower(first)
	continuesSentence := unicode.IsLower(first) || strings.ContainsRune(",;.)/'’、，。）のはをにでとが", first)
	return d, !continuesSentence || (bold && unicode.IsLetter(first) && obligation().MatchString(d.text))
}

// cutSeparator drops the annotations and punctuation after an id, if there is such punctuation.
func cutSeparator(text string) (rest string, notes []string, found bool) {
	for rest = text; ; {
		if mark := separator().FindString(rest); mark != "" {
			return rest[len(mark):], notes, true
		}
		note := annotation().FindString(rest)
		if note == "" {
			return text, nil, false
		}
		notes, rest = append(notes, strings.TrimSpace(note)), rest[len(note):]
	}
}

// isQualityID reports whether an id is that of a non-functional requirement,
// a success criterion, a story, a test or the like.
func isQualityID(id string) bool {
	parts := strings.FieldsFunc(strings.ToUpper(id), func(r rune) bool { return !unicode.IsLetter(r) })
	isNonFunctional := func(part string) bool { return text.OneOf(part, "NFR", "NF", "RNF") }
	return slices.ContainsFunc(parts, isNonFunctional) || text.OneOf(parts[0], "SC", "US", "AC", "AS", "TC", "EC", "P", "Q")
}
