package acceptance

import (
	"regexp"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/ids"
)

const (
	// code is an id such as S5b, S1.1, AC-01, UT-C1 or AC-CTX-CEIL.
	code = `(?:AC[-_ ]\d+[a-z]?(?:[-._]\d+[a-z]?)*|[A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)*[-_.]?\d+[a-z]?(?:[-.]\d+[a-z]?)*(?:-[A-Z][A-Z0-9]*)*|` +
		`AC(?:[-_][A-Z0-9]+)+|ac-?\d+|S\d+[A-Z]|AC-?\d+[A-Z])`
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
			found = opening{title: text[at[1]:], labelled: true, setApart: true}
			if at[4] >= 0 {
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
	match := trailingCode().FindStringSubmatch(found.title)
	if match != nil && isAcceptanceCode(match[1]) && wholeCode().MatchString(match[1]) {
		found.id, found.setApart = match[1], true
	}
	return found
}

func isAcceptanceCode(id string) bool { return ids.Family(id) == "AC" }

// isCriterionCode leaves out priorities, the names of specs and technical terms.
func isCriterionCode(id string) bool {
	isPriority := len(id) == 2 && id[0] == 'P'
	return !isPriority && !text.OneOf(id, "E2E", "A2A", "B2B", "P2P", "I18N", "A11Y", "K8S") &&
		!text.OneOf(ids.Family(id), "SPEC", "UTF", "SHA", "HTTP", "ISO", "RFC", "TLS", "AES", "CVE", "MD")
}

// isReference reports whether an id is of a kind that criteria mostly just cite.
func isReference(id string) bool {
	return text.OneOf(ids.Family(id), "REQ", "R", "FR", "INV", "T", "TASK", "US", "Q", "ADR")
}

var (
	joinedHeading = lazy.Regexp(`^(#{2,6})([^#\s])`)
	// lowerCode finds an id that nothing else looks like in lower case, and lowerHeadingCode what is one in a heading.
	lowerCode        = lazy.Regexp(announced + `((?i:ac)(?:[-_][A-Za-z]+)+(?:[-_]\d+)*|[aA]c[-_]?\d+)` + colon)
	lowerHeadingCode = lazy.Regexp(announced + `((?:e2e|[a-z]{1,3})(?:-[a-z]+)?-?\d)[\w.-]*` + colon)
)

const (
	announced = `^(?:` + label + `(?: \d+)?[:：]? *)?`
	colon     = `(?:\s*[:：]|\s+[-–—]\s)`
)

// raiseCode puts in capitals the id that a pattern finds at the start of a text.
func raiseCode(text string, lower *regexp.Regexp) string {
	if at := lower.FindStringSubmatchIndex(text); at != nil {
		return text[:at[2]] + strings.ToUpper(text[at[2]:at[3]]) + text[at[3]:]
	}
	return text
}

// mendTyping mends the slips of typing by which a criterion would be lost: other
// bullets, and a heading with no space after its marks. Lines keep their numbers.
func mendTyping(text string) string {
	var meant strings.Builder
	meant.Grow(len(text))
	for line := range strings.Lines(text) {
		meant.WriteString(mendLine(line))
	}
	return meant.String()
}

func mendLine(line string) string {
	line = ids.PlainHyphens(markdown.WithPlainBullet(markdown.WithoutColours(line)))
	if words := strings.TrimLeft(line, " \t"); strings.HasPrefix(words, "##") {
		return line[:len(line)-len(words)] + joinedHeading().ReplaceAllString(words, "$1 $2")
	}
	return line
}
