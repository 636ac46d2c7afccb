package acceptance

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

const (
	// code is an id such as S5b, S1.1, AC-01, UT-C1 or AC-CTX-CEIL.
	code = `(?:AC[-_ ]\d+[a-z]?(?:[-._]\d+[a-z]?)*|[A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)*[-_.]?\d+[a-z]?(?:[-.]\d+[a-z]?)*(?:-[A-Z][A-Z0-9]*)*|AC(?:[-_][A-Z0-9]+)+|ac-?\d+|S\d+[A-Z]|AC-?\d+[A-Z])`
	// label is a word that announces a criterion.
	label = `(?i:(?:acceptance |test |edge |error )?(?:scenario(?: outline)?|criterion|case)|시나리오|엣지 케이스)`
	// ending sets an id apart from the words after it.
	ending = "[\\])`]?(\\s*[:：—–(\\[|]|\\s+-+\\s|[.)]\\s|\\.?$|\\s)"
)

var (
	leadingCode  = lazy.Regexp("^[\\[(`@]?(" + code + ")" + ending)
	leadingLabel = lazy.Regexp(`^(` + label + `)(?:\s*#?(\d+(?:\.\d+)*[a-z]?)\b\s*[-:：.)—–]?|\s*[:：]|\s+([A-Z]))\s*`)
	trailingCode = lazy.Regexp(`[(\[](AC[-_]?[A-Z0-9]+(?:[-._][A-Z0-9]+)*[a-z]?)[)\]]\.?$`)
	wholeCode    = lazy.Regexp("^[\\[`@]?(" + code + ")[\\]`]?$")
	// ornament is a check box, a section number or an emoji before the words.
	ornament = lazy.Regexp(`^(?:\[[ xX~-]\]\s*|\d+(?:\.\d+)*[.)]?\s+|[\p{So}\x{FE0F}]+\s*)+`)
	checkBox = lazy.Regexp(`^\[[ xX~-]\]\s`)
	specCode = lazy.Regexp(`\bSPEC(?:-[A-Z][A-Z0-9]*)*-\d+`)
)

// opening is what the start of a heading or a line says about a criterion.
type opening struct {
	id, title string
	// labelled says that a word such as "Scenario" announces it.
	labelled bool
	// setApart says that more than a space follows the id.
	setApart bool
}

func readOpening(text string) opening {
	text = raiseCode(ornament().ReplaceAllString(text, ""), lowerCode())
	found := opening{title: text}
	if at := leadingLabel().FindStringSubmatchIndex(text); at != nil {
		switch {
		case at[6] < 0:
			if found = (opening{title: text[at[1]:], labelled: true, setApart: true}); at[4] >= 0 {
				found.id = text[:at[3]] + " " + text[at[4]:at[5]]
			}
		case leadingCode().MatchString(text[at[6]:]):
			found = opening{title: text[at[6]:], labelled: true}
		}
	}
	if match := leadingCode().FindStringSubmatch(found.title); match != nil && isCriterionCode(match[1]) {
		setApart := strings.TrimSpace(match[2]) != "" || match[2] == "" || strings.ContainsAny(match[0], "])")
		// In "Scenario 2: S3 is down", the id is the number.
		if !found.setApart || setApart && (found.id == "" || !isReference(match[1])) || isAcceptanceCode(match[1]) {
			found.id, found.setApart = match[1], setApart
			found.title = strings.TrimLeft(found.title[len(match[0])-len(match[2]):], " :：.)—–-")
			return found
		}
	}
	if match := trailingCode().FindStringSubmatch(found.title); match != nil && isAcceptanceCode(match[1]) && wholeCode().MatchString(match[1]) {
		found.id, found.setApart = match[1], true
	}
	return found
}

// family gives the letters that an id starts with.
func family(id string) string {
	if end := strings.IndexAny(id, "-_. 0123456789"); end >= 0 {
		id = id[:end]
	}
	return strings.ToUpper(id)
}

func isAcceptanceCode(id string) bool { return family(id) == "AC" }

// isCriterionCode leaves out priorities, the names of specs and technical terms.
func isCriterionCode(id string) bool {
	isPriority := len(id) == 2 && id[0] == 'P'
	return !isPriority && !slices.Contains([]string{"E2E", "A2A", "B2B", "P2P", "I18N", "A11Y", "K8S"}, id) &&
		!slices.Contains([]string{"SPEC", "UTF", "SHA", "HTTP", "ISO", "RFC", "TLS", "AES", "CVE", "MD"}, family(id))
}

// isReference reports whether an id is of a kind that criteria mostly just cite.
func isReference(id string) bool {
	return slices.Contains([]string{"REQ", "R", "FR", "INV", "T", "TASK", "US", "Q", "ADR"}, family(id))
}

// token is a run of digits, or a word of an identifier, by its offsets.
type token struct{ start, end int }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func tokenize(text string) []token {
	var tokens []token
	for i := range len(text) {
		b := text[i]
		if !isDigit(b) && !isUpper(b) && !isLower(b) {
			continue
		}
		last := len(tokens) - 1
		if last < 0 || tokens[last].end != i || isDigit(b) != isDigit(text[i-1]) ||
			isUpper(b) && (isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1])) {
			tokens = append(tokens, token{i, i + 1})
		} else {
			tokens[last].end++
		}
	}
	return tokens
}

// keyPart gives what a token adds to a key. Only a mark after a number matters.
func keyPart(text string, tokens []token, i int, first bool) string {
	part := strings.ToLower(text[tokens[i].start:tokens[i].end])
	if !first && isDigit(text[tokens[i-1].start]) && tokens[i-1].end < tokens[i].start {
		return "." + part
	}
	return part
}

// keyOf gives the form in which AC-01, AC01 and ac_01 are one id.
func keyOf(id string) string {
	var key strings.Builder
	tokens := tokenize(id)
	for i := range tokens {
		key.WriteString(keyPart(id, tokens, i, i == 0))
	}
	return key.String()
}
