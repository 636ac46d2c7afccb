package step

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Template is a text with {{placeholders}}.
type Template string

// MaxPlaceholders bounds those of a step, since an Escape reads all that comes before each.
const MaxPlaceholders = 2000

var placeholder = lazy.Regexp(`\{\{\s*([A-Za-z_][\w.:-]*)\s*\}\}`)

// An Escape writes a value so that it stays a value where it stands. It is given all that comes before.
type Escape func(before string, value any) string

func asText(_ string, value any) string { return Text(value) }

// InJSON is the Escape for a JSON document, inside a string or outside.
func InJSON(before string, value any) string {
	inString := false
	for i := 0; i < len(before); i++ {
		switch before[i] {
		case '\\':
			i++
		case '"':
			inString = !inString
		}
	}
	if !inString {
		return Encode(value)
	}
	quoted := Encode(Text(value))
	return quoted[1 : len(quoted)-1]
}

// InURL is the Escape for a URL. A saved link that starts it stays as it is.
func InURL(before string, value any) string {
	switch text := Text(value); {
	case before == "":
		return text
	case strings.Contains(before, "?"):
		return url.QueryEscape(text)
	case strings.Trim(text, ".") == "":
		return strings.ReplaceAll(text, ".", "%2E")
	default:
		return url.PathEscape(text)
	}
}

// IsFixed reports whether it has no placeholder.
func (t Template) IsFixed() bool { return !placeholder().MatchString(string(t)) }

func (t Template) isLone() bool { return t != "" && placeholder().FindString(string(t)) == string(t) }

// sample fills it with a stand-in, so that its syntax can be checked.
func (t Template) sample(escape Escape) string {
	return t.fill(func(string) any { return Integer(0) }, escape)
}

func (t Template) names() (names []string, err error) {
	found := placeholder().FindAllStringSubmatch(string(t), MaxPlaceholders+1)
	if len(found) > MaxPlaceholders {
		return nil, fmt.Errorf("a step may have %d placeholders", MaxPlaceholders)
	}
	for _, match := range found {
		if strings.Contains(match[1], ":") && !isFresh(match[1]) {
			return nil, fmt.Errorf("%s is no placeholder; a length from 1 to %d may follow only random and number", match[0], MaxFreshLength)
		}
		names = append(names, match[1])
	}
	return names, nil
}

// Replace puts the text of a value in place of each placeholder.
func (t Template) Replace(lookup func(name string) any) string { return t.fill(lookup, asText) }

func (t Template) fill(lookup func(name string) any, escape Escape) string {
	var out strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(string(t), -1) {
		out.WriteString(string(t[end:at[0]]))
		out.WriteString(escape(out.String(), lookup(string(t[at[2]:at[3]]))))
		end = at[1]
	}
	return out.String() + string(t[end:])
}
