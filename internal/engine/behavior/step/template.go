package step

import (
	"bytes"
	"encoding/json"
	"fmt"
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

// AsText is the Escape for plain text.
func AsText(_ string, value any) string { return Text(value) }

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

// IsFixed reports whether it has no placeholder.
func (t Template) IsFixed() bool { return !placeholder().MatchString(string(t)) }

func (t Template) names() (names []string, err error) {
	found := placeholder().FindAllStringSubmatch(string(t), MaxPlaceholders+1)
	if len(found) > MaxPlaceholders {
		return nil, fmt.Errorf("a step may have %d placeholders", MaxPlaceholders)
	}
	for _, match := range found {
		if _, _, isFresh := freshKind(match[1]); strings.Contains(match[1], ":") && !isFresh {
			return nil, fmt.Errorf("%s is no placeholder; a length from 1 to %d may follow only random and number", match[0], MaxFreshLength)
		}
		names = append(names, match[1])
	}
	return names, nil
}

func (t Template) fill(lookup func(name string) (any, error), escape Escape) (string, error) {
	var out strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(string(t), -1) {
		value, err := lookup(string(t[at[2]:at[3]]))
		if err != nil {
			return "", err
		}
		out.WriteString(string(t[end:at[0]]))
		out.WriteString(escape(out.String(), value))
		end = at[1]
	}
	return out.String() + string(t[end:]), nil
}

// Text gives a string as it is, and any other value as JSON.
func Text(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return Encode(value)
}

// Encode writes a JSON value on one line.
func Encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What was decoded from JSON always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// Decode reads one JSON value, keeping each number as it was written.
func Decode(text string) (value any, ok bool) {
	text = strings.TrimPrefix(text, "\ufeff")
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err == nil && strings.TrimSpace(text[decoder.InputOffset():]) == ""
}
